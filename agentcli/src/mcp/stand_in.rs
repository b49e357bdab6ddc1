//! A clap command in which nothing that a call says can be taken for anything but a value.
//!
//! The author's own grammar cannot promise that: a parent's positional may read as a subcommand,
//! `--` reaches only the last positionals, and a delimiter splits. So each argument on the route is
//! recast as a long option that takes any words, up to a terminator that no value may hold. Its id,
//! parser, default, variable and rules stay, so the author's type is built as it always is.

use super::param::Use;
use crate::args::tree;
use clap::builder::Resettable::Reset;
use clap::{Arg, ArgAction, ArgGroup, Command, ValueHint};
use std::ffi::OsString;
use std::iter;

const END: &str = "\0";

/// One command on a route, without its arguments.
pub(super) fn level(name: &'static str, built: &Command) -> Command {
    Command::new(name)
        // An argument whose action shows the version needs one to exist.
        .version("")
        .disable_version_flag(true)
        .disable_help_flag(true)
        .disable_help_subcommand(true)
        .arg_required_else_help(built.is_arg_required_else_help_set())
        .subcommand_negates_reqs(built.is_subcommand_negates_reqs_set())
        .groups(built.get_groups().map(ArgGroup::clone))
}

/// The `built` argument as `--name`.
pub(super) fn option(name: &'static str, built: &Arg) -> Arg {
    let arg = built.clone().long(name).short(Reset).alias(Reset).short_alias(Reset);
    // The groups of a built command list their members already.
    let arg = arg.group(Reset).index(Reset).last(false).trailing_var_arg(false);
    if tree::most_values(built) == 0 {
        return arg;
    }
    let arg = arg.require_equals(false).allow_hyphen_values(true).value_terminator(END);
    arg.value_hint(ValueHint::Unknown)
}

/// A switch that has only the id of `option`.
pub(super) fn bare(option: &Arg) -> Arg {
    Arg::new(option.get_id()).long("switch").num_args(0).action(ArgAction::SetTrue)
}

/// Appends the words for `used` to `argv`, and returns `option` made ready for them.
pub(super) fn give(option: Arg, used: &Use, argv: &mut Vec<OsString>) -> Arg {
    // What the call says stands, even `false` or an empty list.
    let mut option = option.env(Reset);
    let fewest = option.get_num_args().map_or(0, |count| count.min_values());
    if matches!(used, Use::Values(_)) && option.get_value_delimiter().is_some() {
        option = option.value_delimiter(Reset).num_args(fewest..);
    }
    let most = tree::most_values(&option);
    let flag = format!("--{}", option.get_long().unwrap_or_default());
    let write = |values: &[String]| {
        argv.extend(iter::once(&flag).chain(values).map(OsString::from));
        argv.extend((values.len() < most).then(|| END.into()));
    };
    match used {
        Use::Times(times) => iter::repeat_n(&[][..], (*times).into()).for_each(write),
        Use::Values(values) if values.is_empty() => {
            iter::repeat_n(&[][..], (fewest == 0).into()).for_each(write)
        }
        Use::Values(values) => values.chunks(most.max(1)).for_each(write),
    }
    option
}
