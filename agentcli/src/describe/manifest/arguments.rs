//! A command's flags and positionals, as the manifest writes them.

use crate::args::{AgentFlag, FlagValueKind, tree};
use crate::describe::catalog::CatalogEntry;
use crate::describe::catalog::values::{ArgType, Arity, Scalar, env_variable, help_with_notes};
use clap::Arg;
use serde::Serialize;
use serde_json::Value;
use std::collections::BTreeMap;
use std::ops::Not;

/// Flags by their names, without the leading dashes.
pub(super) type FlagTable = BTreeMap<String, ManifestFlag>;

#[derive(Clone, PartialEq, Serialize)]
pub(super) struct ManifestFlag {
    #[serde(flatten)]
    value_type: ManifestType,
    required: bool,
    description: String,
    #[serde(skip_serializing_if = "Option::is_none")]
    default: Option<Value>,
    #[serde(skip_serializing_if = "Option::is_none")]
    short: Option<char>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pattern_type: Option<&'static str>,
    #[serde(skip_serializing_if = "Option::is_none")]
    env_vars: Option<[ManifestVariable; 1]>,
    /// The flag may stand before the command's name as well as after it.
    #[serde(skip)]
    pub(super) goes_anywhere: bool,
}

#[derive(Serialize)]
pub(super) struct ManifestPositional {
    name: String,
    #[serde(flatten)]
    value_type: ManifestType,
    required: bool,
    description: String,
    #[serde(skip_serializing_if = "Not::not")]
    variadic: bool,
}

/// The types that the spec has for an argument.
#[derive(Clone, PartialEq, Serialize)]
#[serde(tag = "type", rename_all = "lowercase")]
enum ManifestType {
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

/// An environment variable that a flag falls back to.
#[derive(Clone, PartialEq, Serialize)]
struct ManifestVariable {
    name: String,
}

/// The flags that the command offers.
pub(super) fn flags(entry: &CatalogEntry<'_>) -> FlagTable {
    let mut flags = FlagTable::new();
    for arg in entry.command().get_arguments() {
        if arg.is_positional() || !entry.offers_arg(entry.depth(), arg) {
            continue;
        }
        // The spec keeps secrets off the command line, so only `--NAME-from-file` is listed.
        if entry.secret_file_flag(entry.depth(), arg).is_some() {
            continue;
        }
        let flag = ManifestFlag::new(entry, arg);
        for name in flag_names(arg) {
            flags.insert(name, flag.clone());
        }
    }
    flags
}

/// The names under which the manifest lists the flag `arg`.
fn flag_names(arg: &Arg) -> Vec<String> {
    // The spec's name for `--output` is `--format`, so that alias is listed too.
    let long_count = if tree::framework_flag(arg) == Some(AgentFlag::Output) { 2 } else { 1 };
    let mut names: Vec<_> = tree::longs(arg).take(long_count).map(str::to_owned).collect();
    if arg.get_long().is_none()
        && let Some(short) = arg.get_short()
    {
        names.push(short.into());
    }
    names
}

impl ManifestFlag {
    fn new(entry: &CatalogEntry<'_>, arg: &Arg) -> Self {
        let arg_type = arg_type(entry, arg);
        let value_type = match arg_type.arity {
            Arity::Switch(_) | Arity::Count => ManifestType::Boolean,
            Arity::One | Arity::Optional => ManifestType::from(&arg_type.scalar),
            Arity::List => ManifestType::Array { schema: arg_type.scalar.schema() },
        };
        Self {
            value_type,
            required: is_flag_required(entry, arg),
            description: flag_description(entry, arg, arg_type.arity),
            default: flag_default(entry, arg, &arg_type),
            short: arg.get_short(),
            pattern_type: (arg_type.scalar == Scalar::Path).then_some("filepath"),
            env_vars: env_variable(arg).map(|name| [ManifestVariable { name: name.to_owned() }]),
            goes_anywhere: tree::framework_flag(arg).is_some() || is_global_at_root(entry, arg),
        }
    }
}

fn is_flag_required(entry: &CatalogEntry<'_>, arg: &Arg) -> bool {
    // `--NAME-from-file` is required if the manifest shows no other way to give a required secret.
    if let Some(secret) = entry.secret_read_by(arg) {
        let has_other_source = secret.get_env().is_some() || secret.is_positional();
        return secret.is_required_set() && !has_other_source;
    }
    // Only a person at a terminal may leave out a required `--cwd`, and agents read the manifest.
    let is_required_cwd = entry.facts.requires_cwd && arg.get_long() == Some("cwd");
    arg.is_required_set() || is_required_cwd
}

/// The flag's help, followed by the facts for which the spec has no key.
fn flag_description(entry: &CatalogEntry<'_>, arg: &Arg, arity: Arity) -> String {
    let mut notes = Vec::new();
    if arg.get_long().is_none() {
        notes.push("It has only the short form.");
    }
    if arity == Arity::Count {
        notes.push("It may be repeated.");
    }
    if arity == Arity::Optional {
        notes.push("The value may be left out.");
    }
    if arg.is_require_equals_set() {
        notes.push("Join the value to it with `=`.");
    }

    let is_local = tree::framework_flag(arg).is_none() && !arg.is_global_set();
    let subcommand_may_follow = entry.has_visible_subcommands()
        && !entry.command().is_args_conflicts_with_subcommands_set();
    if is_local && subcommand_may_follow {
        notes.push("It goes before the subcommand.");
    }
    help_with_notes(arg, notes)
}

fn flag_default(entry: &CatalogEntry<'_>, arg: &Arg, arg_type: &ArgType) -> Option<Value> {
    if tree::framework_flag(arg) == Some(AgentFlag::Limit) {
        return Some(entry.facts.limit().into());
    }
    match arg_type.arity {
        Arity::Switch(_) | Arity::Count => Some(Value::Bool(false)),
        Arity::List => arg_type.default_value(arg),
        Arity::One | Arity::Optional => match arg_type.default_value(arg)? {
            // A flag that takes `true` or `false` is listed as an enum of these two words.
            Value::Bool(default) => Some(Value::String(default.to_string())),
            default => Some(default),
        },
    }
}

fn is_global_at_root(entry: &CatalogEntry<'_>, arg: &Arg) -> bool {
    let root = entry.levels[0];
    root.get_arguments().any(|other| other.is_global_set() && other.get_id() == arg.get_id())
}

/// The positionals that the command offers, in order.
pub(super) fn positionals(entry: &CatalogEntry<'_>) -> Vec<ManifestPositional> {
    let mut args: Vec<_> = entry.command().get_positionals().collect();
    args.sort_by_key(|arg| arg.get_index());
    // Hidden positionals are dropped only from the end, since a gap would shift the later ones.
    while args.last().is_some_and(|arg| !entry.offers_arg(entry.depth(), arg)) {
        args.pop();
    }

    let mut positionals = Vec::new();
    for (index, arg) in args.iter().enumerate() {
        let arg_type = arg_type(entry, arg);
        // The spec allows only the last positional to be variadic.
        let is_variadic = arg_type.arity == Arity::List && index + 1 == args.len();
        positionals.push(ManifestPositional {
            name: positional_name(arg.get_id().as_str()),
            value_type: ManifestType::from(&arg_type.scalar),
            required: arg.is_required_set(),
            description: positional_description(entry, arg, &arg_type, is_variadic),
            variadic: is_variadic,
        });
    }
    positionals
}

/// The positional's help, followed by the facts for which the spec has no key.
fn positional_description(
    entry: &CatalogEntry<'_>,
    arg: &Arg,
    arg_type: &ArgType,
    is_variadic: bool,
) -> String {
    let mut notes = Vec::new();
    if let Some(flag) = entry.secret_file_flag(entry.depth(), arg) {
        notes.push(format!("It is a secret: write --{flag} PATH in its place."));
    }
    if arg_type.scalar == Scalar::Path {
        notes.push("It takes a path.".to_owned());
    }
    if arg_type.arity == Arity::List && !is_variadic {
        notes.push("It takes several values.".to_owned());
    }
    if arg.is_last_set() {
        notes.push("It goes after `--`.".to_owned());
    }
    if let Some(default) = arg_type.default_value(arg) {
        notes.push(format!("The default is {default}."));
    }
    help_with_notes(arg, notes.iter().map(String::as_str))
}

/// Converts `id` to a name that matches the spec's pattern, `^[a-z][a-z0-9_-]*$`.
fn positional_name(id: &str) -> String {
    let mut name = String::new();
    for c in id.chars() {
        let is_allowed = c.is_ascii_alphanumeric() || c == '-';
        name.push(if is_allowed { c.to_ascii_lowercase() } else { '_' });
    }
    if name.starts_with(|c: char| c.is_ascii_lowercase()) { name } else { format!("arg{name}") }
}

/// The environment variables that hold the secrets of the command and of its parents.
pub(super) fn secret_variables(entry: &CatalogEntry<'_>) -> Vec<String> {
    let secrets = &entry.facts.secrets;
    secrets
        .iter()
        .filter_map(|secret| tree::arg(entry.levels.get(secret.depth)?, secret.id))
        .filter_map(env_variable)
        .map(str::to_owned)
        .collect()
}

/// The type of `arg`. clap does not know that some of the framework's flags take an integer.
fn arg_type(entry: &CatalogEntry<'_>, arg: &Arg) -> ArgType {
    let mut arg_type = entry.arg_type(arg);
    if let Some(flag) = tree::framework_flag(arg)
        && let Some((_, FlagValueKind::Count)) = flag.spec().value
    {
        arg_type.scalar = Scalar::Integer;
    }
    arg_type
}

impl From<&Scalar> for ManifestType {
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
