//! The list of arguments under a command's heading in the skill.

use super::prose::{one_line, sentence};
use super::usage::arg_usage;
use crate::args::tree;
use crate::describe::catalog::CatalogEntry;
use crate::describe::catalog::values::{self, Arity, Scalar};
use clap::Arg;
use serde_json::Value;

/// A line of Markdown for each of the author's arguments of `entry`.
pub(super) fn argument_lines(
    entry: &CatalogEntry<'_>,
    descendants: &[CatalogEntry<'_>],
) -> Vec<String> {
    let mut lines = Vec::new();
    for arg in entry.command().get_arguments() {
        if !is_listed(entry, arg) {
            continue;
        }
        let sentences = explain(entry, descendants, arg);
        let is_in_heading = entry.is_runnable() && arg.is_positional();
        if is_in_heading && sentences.is_empty() {
            continue;
        }

        let usage = arg_usage(entry, entry.depth(), arg);
        let line = if sentences.is_empty() {
            format!("- `{usage}`")
        } else {
            format!("- `{usage}`: {}", sentences.join(" "))
        };
        lines.push(one_line(&line));
    }
    lines
}

/// Only the author's arguments are listed, and a global one only where it is declared.
fn is_listed(entry: &CatalogEntry<'_>, arg: &Arg) -> bool {
    let is_added_by_framework =
        tree::framework_flag(arg).is_some() || entry.secret_read_by(arg).is_some();
    entry.offers_arg(entry.depth(), arg) && !is_added_by_framework && !is_inherited(entry, arg)
}

fn is_inherited(entry: &CatalogEntry<'_>, arg: &Arg) -> bool {
    let [.., parent, _] = &entry.levels[..] else { return false };
    arg.is_global_set() && tree::arg(parent, arg.get_id().as_str()).is_some()
}

/// The author's help for `arg`, and a sentence for each other fact that an agent needs.
fn explain(entry: &CatalogEntry<'_>, descendants: &[CatalogEntry<'_>], arg: &Arg) -> Vec<String> {
    let mut sentences = Vec::new();
    let help = sentence(&values::help(arg));
    if !help.is_empty() {
        sentences.push(help);
    }

    let arg_type = entry.arg_type(arg);
    if let Scalar::Choice(choices) = &arg_type.scalar {
        sentences.push(format!("One of `{}`.", choices.join("`, `")));
    }
    let takes_value = !matches!(arg_type.arity, Arity::Switch(_) | Arity::Count);
    if takes_value && let Some(default) = arg_type.default_value(arg) {
        sentences.push(format!("The default is `{}`.", as_words(&default)));
    }
    if let Some(repetition) = explain_repetition(arg, arg_type.arity) {
        sentences.push(repetition);
    }

    if entry.secret_file_flag(entry.depth(), arg).is_some() {
        sentences.push("It is a secret, so name a file that holds it.".to_owned());
    }
    if let Some(name) = values::env_variable(arg) {
        sentences.push(format!("Without it, the variable `{name}` is used."));
    }

    let subcommand_may_follow = descendants.iter().any(CatalogEntry::is_runnable)
        && !entry.command().is_args_conflicts_with_subcommands_set();
    if subcommand_may_follow && !arg.is_global_set() {
        sentences.push("It goes before the subcommand.".to_owned());
    }
    sentences
}

/// A sentence on how to give a flag several times, or with several values.
fn explain_repetition(arg: &Arg, arity: Arity) -> Option<String> {
    const MAY_BE_REPEATED: &str = "It may be repeated.";

    let is_option_with_one_value = !arg.is_positional() && tree::most_values(arg) == 1;
    match arity {
        Arity::Count => Some(MAY_BE_REPEATED.to_owned()),
        Arity::List if is_option_with_one_value => match arg.get_value_delimiter() {
            Some(delimiter) => Some(format!("Separate several with `{delimiter}`.")),
            None => Some(MAY_BE_REPEATED.to_owned()),
        },
        _ => None,
    }
}

/// `value` as a caller would type it on a command line.
fn as_words(value: &Value) -> String {
    match value {
        Value::String(text) => text.clone(),
        Value::Array(items) => items.iter().map(as_words).collect::<Vec<_>>().join(" "),
        other => other.to_string(),
    }
}
