//! A command's flags and positionals, as the manifest writes them.

use crate::args::{AgentFlag, Kind, tree};
use crate::describe::catalog::Entry;
use crate::describe::catalog::values::{Arity, Scalar, Takes, describe, variable};
use clap::Arg;
use serde::Serialize;
use serde_json::Value;
use std::collections::BTreeMap;
use std::ops::Not;

/// By name, without the `--`.
pub(super) type Flags = BTreeMap<String, FlagEntry>;

#[derive(Clone, PartialEq, Serialize)]
pub(super) struct FlagEntry {
    #[serde(flatten)]
    value: Typed,
    required: bool,
    description: String,
    #[serde(skip_serializing_if = "Option::is_none")]
    default: Option<Value>,
    #[serde(skip_serializing_if = "Option::is_none")]
    short: Option<char>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pattern_type: Option<&'static str>,
    #[serde(skip_serializing_if = "Option::is_none")]
    env_vars: Option<[Variable; 1]>,
    /// It may stand before the command's name too.
    #[serde(skip)]
    pub(super) goes_anywhere: bool,
}

#[derive(Serialize)]
pub(super) struct Positional {
    name: String,
    #[serde(flatten)]
    value: Typed,
    required: bool,
    description: String,
    #[serde(skip_serializing_if = "Not::not")]
    variadic: bool,
}

#[derive(Clone, PartialEq, Serialize)]
#[serde(tag = "type", rename_all = "lowercase")]
enum Typed {
    String,
    Integer,
    Number,
    /// A flag that takes no value.
    Boolean,
    Enum {
        enum_values: Vec<String>,
    },
    Array {
        schema: Value,
    },
}

#[derive(Clone, PartialEq, Serialize)]
struct Variable {
    name: String,
}

impl From<&Scalar> for Typed {
    fn from(scalar: &Scalar) -> Self {
        match scalar {
            Scalar::Boolean => Self::Enum { enum_values: vec!["true".into(), "false".into()] },
            Scalar::Integer => Self::Integer,
            Scalar::Number => Self::Number,
            Scalar::Choice(choices) => Self::Enum { enum_values: choices.clone() },
            Scalar::Path | Scalar::Text | Scalar::Parsed => Self::String,
        }
    }
}

fn takes(entry: &Entry<'_>, arg: &Arg) -> Takes {
    let mut takes = Takes::of(arg, entry.role(entry.route.len(), arg).is_some());
    if matches!(tree::framework_flag(arg).and_then(|flag| flag.row().value), Some((_, Kind::Count)))
    {
        takes.scalar = Scalar::Integer;
    }
    takes
}

pub(super) fn flags(entry: &Entry<'_>) -> Flags {
    let mut flags = Flags::new();
    let options = entry.command().get_arguments().filter(|arg| !arg.is_positional());
    // The spec keeps secrets off the command line, so only `--NAME-from-file` is listed.
    let depth = entry.route.len();
    let is_listed =
        |arg: &&Arg| entry.offers(depth, arg) && entry.secret_file(depth, arg).is_none();
    for arg in options.filter(is_listed) {
        let mut flag = flag(entry, arg);
        if tree::framework_flag(arg) == Some(AgentFlag::Limit) {
            flag.default = Some(entry.facts.limit().into());
        }
        // The spec's name for `--output` is `--format`, so both are listed.
        let listed = if tree::framework_flag(arg) == Some(AgentFlag::Output) { 2 } else { 1 };
        let longs = tree::longs(arg).take(listed).map(str::to_owned);
        let short = arg.get_short().filter(|_| arg.get_long().is_none()).map(String::from);
        flags.extend(longs.chain(short).map(|name| (name, flag.clone())));
    }
    flags
}

fn flag(entry: &Entry<'_>, arg: &Arg) -> FlagEntry {
    let takes = takes(entry, arg);
    let (value, default) = match takes.arity {
        Arity::Switch(_) | Arity::Count => (Typed::Boolean, Some(false.into())),
        Arity::List => (Typed::Array { schema: takes.scalar.schema() }, takes.default(arg)),
        Arity::One | Arity::Optional => {
            let as_choice = |value| match value {
                Value::Bool(value) => value.to_string().into(),
                other => other,
            };
            ((&takes.scalar).into(), takes.default(arg).map(as_choice))
        }
    };
    let is_frameworks = tree::framework_flag(arg).is_some();
    let is_local = !is_frameworks && !arg.is_global_set();
    let leads_on = entry.subcommands().next().is_some()
        && !entry.command().is_args_conflicts_with_subcommands_set();
    let notes = [
        (arg.get_long().is_none(), "It has only the short form."),
        (takes.arity == Arity::Count, "It may be repeated."),
        (takes.arity == Arity::Optional, "The value may be left out."),
        (arg.is_require_equals_set(), "Join the value to it with `=`."),
        (is_local && leads_on, "It goes before the subcommand."),
    ];
    // A person at a terminal may leave out a required directory, but no reader of this may.
    let is_required = match entry.secret_read_by(arg) {
        Some(secret) => {
            secret.is_required_set() && secret.get_env().is_none() && !secret.is_positional()
        }
        None => {
            arg.is_required_set() || (entry.facts.requires_cwd && arg.get_long() == Some("cwd"))
        }
    };
    let is_global = |top: &Arg| top.is_global_set() && top.get_id() == arg.get_id();
    FlagEntry {
        value,
        required: is_required,
        description: describe(arg, notes.into_iter().filter(|note| note.0).map(|note| note.1)),
        default,
        short: arg.get_short(),
        pattern_type: (takes.scalar == Scalar::Path).then_some("filepath"),
        env_vars: variable(arg).map(|name| [Variable { name: name.to_owned() }]),
        goes_anywhere: is_frameworks || entry.levels[0].get_arguments().any(is_global),
    }
}

/// The variables that hold the secrets of the command and of its parents.
pub(super) fn secret_variables(entry: &Entry<'_>) -> Vec<String> {
    let secrets = entry.facts.secrets.iter();
    let args = secrets.filter_map(|secret| tree::arg(entry.levels.get(secret.depth)?, secret.id));
    args.filter_map(variable).map(str::to_owned).collect()
}

pub(super) fn positionals(entry: &Entry<'_>) -> Vec<Positional> {
    // Leaving out a hidden one in the middle would shift those after it.
    let mut args: Vec<_> = entry.command().get_positionals().collect();
    args.sort_by_key(|arg| arg.get_index());
    while args.pop_if(|arg| !entry.offers(entry.route.len(), arg)).is_some() {}
    let positional = |(index, arg): (usize, &&Arg)| {
        let takes = takes(entry, arg);
        let (is_list, is_final) = (takes.arity == Arity::List, index + 1 == args.len());
        // The spec has no keys for these facts.
        let default = takes.default(arg).map(|value| format!("The default is {value}."));
        let secret = entry.secret_file(entry.route.len(), arg);
        let secret =
            secret.map(|flag| format!("It is a secret: write --{flag} PATH in its place."));
        let notes = [
            secret.as_deref(),
            (takes.scalar == Scalar::Path).then_some("It takes a path."),
            (is_list && !is_final).then_some("It takes several values."),
            arg.is_last_set().then_some("It goes after `--`."),
            default.as_deref(),
        ];
        Positional {
            name: positional_name(arg.get_id().as_str()),
            value: (&takes.scalar).into(),
            required: arg.is_required_set(),
            description: describe(arg, notes.into_iter().flatten()),
            variadic: is_list && is_final,
        }
    };
    args.iter().enumerate().map(positional).collect()
}

/// Bends `id` to `^[a-z][a-z0-9_-]*$`.
fn positional_name(id: &str) -> String {
    let bend = |c: char| if c.is_ascii_alphanumeric() || c == '-' { c } else { '_' };
    let name = id.chars().map(bend).collect::<String>().to_ascii_lowercase();
    if name.starts_with(|c: char| c.is_ascii_lowercase()) { name } else { format!("arg{name}") }
}
