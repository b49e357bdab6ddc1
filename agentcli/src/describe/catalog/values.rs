//! What an argument takes, as far as clap tells.

use clap::{Arg, ArgAction, ValueHint};
use serde_json::{Value, json};
use std::any::TypeId;
use std::ffi::{OsStr, OsString};
use std::num::NonZero;
use std::path::{Path, PathBuf};

#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) enum Arity {
    /// No value: the flag sets its field to this.
    Switch(bool),
    Count,
    One,
    /// One value, or the flag alone.
    Optional,
    List,
}

#[derive(Clone, PartialEq, Eq)]
pub(crate) enum Scalar {
    Boolean,
    Integer,
    Number,
    Choice(Vec<String>),
    Path,
    Text,
    /// Text for a parser of the author's, which may well want a number.
    Parsed,
}

#[derive(Clone)]
pub(crate) struct Takes {
    pub(crate) arity: Arity,
    pub(crate) scalar: Scalar,
}

impl Takes {
    /// `arg` must be built. `is_rooted` says that the derives know it for a path.
    pub(crate) fn of(arg: &Arg, is_rooted: bool) -> Self {
        let count = arg.get_num_args().unwrap_or_default();
        let arity = match arg.get_action() {
            ArgAction::SetTrue => Arity::Switch(true),
            ArgAction::SetFalse => Arity::Switch(false),
            ArgAction::Count => Arity::Count,
            ArgAction::Append => Arity::List,
            _ if count.max_values() > 1 || arg.get_value_delimiter().is_some() => Arity::List,
            _ if count.min_values() == 0 && !arg.is_positional() => Arity::Optional,
            _ => Arity::One,
        };
        Self { arity, scalar: if is_rooted { Scalar::Path } else { Scalar::of(arg) } }
    }

    /// The value that `arg` has when left out, unless the author hides it.
    pub(crate) fn default(&self, arg: &Arg) -> Option<Value> {
        let texts = defaults(arg).into_iter().filter(|_| !arg.is_hide_default_value_set());
        let mut values: Vec<_> =
            texts.map(|text| self.scalar.read(&text)).collect::<Option<_>>()?;
        match self.arity {
            Arity::List if !values.is_empty() => Some(values.into()),
            _ => values.pop(),
        }
    }
}

impl Scalar {
    fn of(arg: &Arg) -> Self {
        let parsed = arg.get_value_parser().type_id();
        macro_rules! is {
            ($($ty:ty),*) => { $(parsed == TypeId::of::<$ty>())||* };
        }
        macro_rules! is_integer {
            ($($ty:ty),*) => { is!($($ty, NonZero<$ty>),*) };
        }
        let choices = arg.get_possible_values();
        let shown = choices.iter().filter(|choice| !choice.is_hide_set());
        let choices: Vec<String> = shown.map(|choice| choice.get_name().to_owned()).collect();
        let hints = [ValueHint::AnyPath, ValueHint::FilePath, ValueHint::DirPath];
        let scalar = if is!(bool) {
            Self::Boolean
        } else if !choices.is_empty() {
            Self::Choice(choices)
        } else if is_integer!(u8, u16, u32, u64, u128, usize, i8, i16, i32, i64, i128, isize) {
            Self::Integer
        } else if is!(f32, f64) {
            Self::Number
        } else if is!(PathBuf, Box<Path>) || hints.contains(&arg.get_value_hint()) {
            Self::Path
        } else if is!(String, OsString, Box<str>, Box<OsStr>) {
            Self::Text
        } else {
            Self::Parsed
        };
        // A default such as `10MB` shows that the number comes out of a parser that takes text.
        let fits = defaults(arg).iter().all(|text| scalar.read(text).is_some());
        if fits { scalar } else { Self::Parsed }
    }

    fn read(&self, text: &str) -> Option<Value> {
        match self {
            Self::Boolean => text.parse::<bool>().ok().map(Into::into),
            Self::Integer => text.parse::<i128>().ok().and(serde_json::from_str(text).ok()),
            Self::Number => {
                text.parse().ok().and_then(serde_json::Number::from_f64).map(Into::into)
            }
            _ => Some(text.into()),
        }
    }

    /// The JSON Schema of one value.
    pub(crate) fn schema(&self) -> Value {
        match self {
            Self::Boolean => json!({"type": "boolean"}),
            Self::Integer => json!({"type": "integer"}),
            Self::Number => json!({"type": "number"}),
            Self::Choice(choices) => json!({"type": "string", "enum": choices}),
            Self::Path | Self::Text | Self::Parsed => json!({"type": "string"}),
        }
    }
}

fn defaults(arg: &Arg) -> Vec<String> {
    let split = |text: &str| -> Vec<String> {
        text.split(|mark| Some(mark) == arg.get_value_delimiter()).map(Into::into).collect()
    };
    arg.get_default_values().iter().flat_map(|value| split(&value.to_string_lossy())).collect()
}

/// The doc text of `arg`, with `notes` as further sentences.
pub(crate) fn describe<'a>(arg: &Arg, notes: impl IntoIterator<Item = &'a str>) -> String {
    let help = arg.get_long_help().or(arg.get_help());
    with_notes(help.map(ToString::to_string).unwrap_or_default(), notes)
}

pub(crate) fn with_notes<'a>(mut text: String, notes: impl IntoIterator<Item = &'a str>) -> String {
    for note in notes {
        if !text.is_empty() {
            text.push_str(if text.ends_with(['.', '!', '?']) { " " } else { ". " });
        }
        text.push_str(note);
    }
    text
}

/// The name of the variable that `arg` falls back to, unless the author hides it.
pub(crate) fn variable(arg: &Arg) -> Option<&str> {
    arg.get_env().filter(|_| !arg.is_hide_env_set())?.to_str().filter(|name| is_portable(name))
}

pub(crate) fn is_portable(name: &str) -> bool {
    name.starts_with(|c: char| !c.is_ascii_digit())
        && name.chars().all(|c| c.is_ascii_alphanumeric() || c == '_')
}
