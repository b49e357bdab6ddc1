//! The usage line of a command, such as `tool add --title <TITLE> [PATH]`.

use super::prose::one_line;
use crate::command::PathRole;
use crate::describe::catalog::CatalogEntry;
use crate::describe::skill::call_syntax::CallSyntax;
use clap::Arg;

/// The command line of `entry`, with its positionals and with the options that are required.
pub(super) fn usage_line(syntax: &CallSyntax, entry: &CatalogEntry<'_>) -> String {
    let mut words = Vec::new();
    for (depth, level) in entry.levels.iter().enumerate() {
        if depth > syntax.start_depth {
            words.push(level.get_name().to_owned());
        }

        let mut args: Vec<_> =
            level.get_arguments().filter(|arg| is_in_usage(entry, depth, arg)).collect();
        // Options have no index, so they sort before the positionals.
        args.sort_by_key(|arg| arg.get_index());
        for arg in args {
            if arg.is_last_set() {
                words.push("--".to_owned());
            }
            words.push(arg_usage(entry, depth, arg));
        }
    }
    let words: Vec<_> = words.iter().map(String::as_str).collect();
    one_line(&syntax.line(&words))
}

/// `arg` as an agent should write it. A secret is written as a file, to keep it out of the agent's
/// transcript.
pub(super) fn arg_usage(entry: &CatalogEntry<'_>, depth: usize, arg: &Arg) -> String {
    match entry.secret_file_flag(depth, arg) {
        Some(flag) => format!("--{flag} <PATH>"),
        None => arg.to_string(),
    }
}

fn is_in_usage(entry: &CatalogEntry<'_>, depth: usize, arg: &Arg) -> bool {
    if !entry.offers_arg(depth, arg) {
        return false;
    }
    if depth == entry.depth() {
        return arg.is_positional() || must_be_typed(entry, depth, arg);
    }
    let parent = entry.levels[depth];
    let subcommand_lifts_requirements =
        parent.is_subcommand_negates_reqs_set() || parent.is_args_conflicts_with_subcommands_set();
    !subcommand_lifts_requirements && must_be_typed(entry, depth, arg)
}

/// Whether `arg` is required, and has to come from the command's own part of the line.
fn must_be_typed(entry: &CatalogEntry<'_>, depth: usize, arg: &Arg) -> bool {
    // The guide has already told the agent to pass the base.
    if entry.path_role(depth, arg) == Some(PathRole::Base) {
        return false;
    }
    // A secret is better left in its environment variable.
    if entry.secret_file_flag(depth, arg).is_some() && arg.get_env().is_some() {
        return false;
    }
    arg.is_required_set()
}
