//! What clap can tell about an argument's values: their number, type, default and help.

use clap::{Arg, ArgAction, ValueHint};
use serde_json::{Number, Value, json};
use std::any::TypeId;
use std::ffi::{OsStr, OsString};
use std::num::NonZero;
use std::path::{Path, PathBuf};

/// How many values an argument takes, and of which type.
#[derive(Clone)]
pub(crate) struct ArgType {
    pub(crate) arity: Arity,
    pub(crate) scalar: Scalar,
}

/// How many values an argument takes.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) enum Arity {
    /// No value. Passing the flag sets its field to this `bool`.
    Switch(bool),
    /// No value. The field counts how often the flag is passed.
    Count,
    One,
    /// One value, or the flag alone.
    Optional,
    List,
}

/// The type of each value of an argument.
#[derive(Clone, PartialEq, Eq)]
pub(crate) enum Scalar {
    Boolean,
    Integer,
    Number,
    /// One of these words.
    Choice(Vec<String>),
    Path,
    Text,
    /// Text for a parser of the author's, which may expect a number.
    Parsed,
}

impl ArgType {
    /// The type of `arg`, which must be built. `is_rooted` says that the author has marked the
    /// argument as a path, whatever its parser is.
    pub(crate) fn new(arg: &Arg, is_rooted: bool) -> Self {
        let scalar = if is_rooted { Scalar::Path } else { Scalar::from_arg(arg) };
        Self { arity: Arity::from_arg(arg), scalar }
    }

    /// The value that `arg` has when it is left out, unless the author hides the default.
    pub(crate) fn default_value(&self, arg: &Arg) -> Option<Value> {
        if arg.is_hide_default_value_set() {
            return None;
        }
        let mut values = Vec::new();
        for text in default_texts(arg) {
            values.push(self.scalar.parse(&text)?);
        }
        if self.arity == Arity::List && !values.is_empty() {
            return Some(Value::Array(values));
        }
        values.pop()
    }
}

impl Arity {
    fn from_arg(arg: &Arg) -> Self {
        let count = arg.get_num_args().unwrap_or_default();
        match arg.get_action() {
            ArgAction::SetTrue => Self::Switch(true),
            ArgAction::SetFalse => Self::Switch(false),
            ArgAction::Count => Self::Count,
            ArgAction::Append => Self::List,
            _ if count.max_values() > 1 || arg.get_value_delimiter().is_some() => Self::List,
            _ if count.min_values() == 0 && !arg.is_positional() => Self::Optional,
            _ => Self::One,
        }
    }
}

/// Whether the parser of `$arg` returns one of the listed types.
macro_rules! parses_to {
    ($arg:expr, $($ty:ty),*) => {
        [$(TypeId::of::<$ty>()),*].iter().any(|id| $arg.get_value_parser().type_id() == *id)
    };
}

/// Like `parses_to`, but each type's `NonZero` counts too.
macro_rules! parses_to_integer {
    ($arg:expr, $($ty:ty),*) => { parses_to!($arg, $($ty, NonZero<$ty>),*) };
}

impl Scalar {
    /// The type of `arg`'s values, as far as clap can tell.
    pub(crate) fn from_arg(arg: &Arg) -> Self {
        let scalar = Self::from_parser(arg);
        // A default such as `10MB` shows that the number comes out of a parser that takes text.
        let defaults_fit = default_texts(arg).iter().all(|text| scalar.parse(text).is_some());
        if defaults_fit { scalar } else { Self::Parsed }
    }

    fn from_parser(arg: &Arg) -> Self {
        const PATH_HINTS: [ValueHint; 3] =
            [ValueHint::AnyPath, ValueHint::FilePath, ValueHint::DirPath];

        let choices = visible_choices(arg);
        if parses_to!(arg, bool) {
            Self::Boolean
        } else if !choices.is_empty() {
            Self::Choice(choices)
        } else if parses_to_integer!(arg, u8, u16, u32, u64, u128, usize)
            || parses_to_integer!(arg, i8, i16, i32, i64, i128, isize)
        {
            Self::Integer
        } else if parses_to!(arg, f32, f64) {
            Self::Number
        } else if parses_to!(arg, PathBuf, Box<Path>) || PATH_HINTS.contains(&arg.get_value_hint())
        {
            Self::Path
        } else if parses_to!(arg, String, OsString, Box<str>, Box<OsStr>) {
            Self::Text
        } else {
            Self::Parsed
        }
    }

    /// `text` as a JSON value of this type. `None` if it is not of this type.
    fn parse(&self, text: &str) -> Option<Value> {
        match self {
            Self::Boolean => text.parse().ok().map(Value::Bool),
            // JSON alone would accept other things, such as `1.5`.
            Self::Integer if text.parse::<i128>().is_err() => None,
            Self::Integer => serde_json::from_str(text).ok(),
            Self::Number => Number::from_f64(text.parse().ok()?).map(Value::Number),
            Self::Choice(_) | Self::Path | Self::Text | Self::Parsed => Some(text.into()),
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

fn visible_choices(arg: &Arg) -> Vec<String> {
    arg.get_possible_values()
        .iter()
        .filter(|choice| !choice.is_hide_set())
        .map(|choice| choice.get_name().to_owned())
        .collect()
}

/// The default values of `arg`, split at its delimiter as clap would split them.
fn default_texts(arg: &Arg) -> Vec<String> {
    let mut texts = Vec::new();
    for value in arg.get_default_values() {
        let text = value.to_string_lossy();
        match arg.get_value_delimiter() {
            Some(delimiter) => texts.extend(text.split(delimiter).map(str::to_owned)),
            None => texts.push(text.into_owned()),
        }
    }
    texts
}

/// The fullest help that the author has written for `arg`, which may be empty.
pub(crate) fn help(arg: &Arg) -> String {
    arg.get_long_help().or(arg.get_help()).map(ToString::to_string).unwrap_or_default()
}

/// The help of `arg`, followed by each of `notes` as a further sentence.
pub(crate) fn help_with_notes<'a>(arg: &Arg, notes: impl IntoIterator<Item = &'a str>) -> String {
    append_sentences(help(arg), notes)
}

/// Appends `sentences` to `text`, and adds any full stop that is missing before one of them.
pub(crate) fn append_sentences<'a>(
    mut text: String,
    sentences: impl IntoIterator<Item = &'a str>,
) -> String {
    for sentence in sentences {
        if text.ends_with(['.', '!', '?']) {
            text.push(' ');
        } else if !text.is_empty() {
            text.push_str(". ");
        }
        text.push_str(sentence);
    }
    text
}

/// The name of the environment variable that `arg` falls back to, unless the author hides it or
/// the name is not portable.
pub(crate) fn env_variable(arg: &Arg) -> Option<&str> {
    if arg.is_hide_env_set() {
        return None;
    }
    arg.get_env()?.to_str().filter(|name| is_portable_variable_name(name))
}

/// Whether every shell can set an environment variable called `name`.
pub(crate) fn is_portable_variable_name(name: &str) -> bool {
    name.starts_with(|c: char| !c.is_ascii_digit())
        && name.chars().all(|c| c.is_ascii_alphanumeric() || c == '_')
}
