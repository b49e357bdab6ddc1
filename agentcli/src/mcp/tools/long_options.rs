//! A clap command in which nothing that a call says can be taken for anything but a value.
//!
//! The author's own grammar cannot promise that: a parent's positional may read as a subcommand,
//! `--` reaches only the last positionals, and a delimiter splits. So each argument on the route is
//! recast as a long option that takes any words, up to a terminator that no value may hold. Its id,
//! parser, default, variable and rules stay, so the author's type is built as it always is.

use crate::args::tree;
use crate::mcp::tools::param::Use;
use clap::builder::Resettable::Reset;
use clap::{Arg, ArgAction, ArgGroup, Command, ValueHint};
use serde::{Deserialize, Serialize};
use std::borrow::Cow;
use std::ffi::OsString;
use std::iter;

const END: &str = "\0";

/// Borrowed in the server, whose tools last as long as it does. Owned in a worker, which is sent it.
type Name = Cow<'static, str>;

/// How to make the command for one call from the author's tree. The root comes first.
#[derive(Serialize, Deserialize)]
pub(crate) struct StandIn(pub(crate) Vec<Level>);

#[derive(Serialize, Deserialize)]
pub(crate) struct Level {
    pub(crate) name: Name,
    pub(crate) options: Vec<Recast>,
}

/// One of the author's arguments, as `--name`.
#[derive(Serialize, Deserialize)]
pub(crate) struct Recast {
    pub(crate) id: String,
    pub(crate) name: Name,
    pub(crate) ignores_variable: bool,
    /// The call gives it values, each of which is to stay whole.
    pub(crate) has_values: bool,
}

impl StandIn {
    /// The names of the subcommands.
    pub(crate) fn route(&self) -> Vec<String> {
        self.0.iter().skip(1).map(|level| level.name.to_string()).collect()
    }

    /// `root` is built along the route. If it lacks an argument that the call gives, as when the
    /// program has been replaced, clap refuses the words for that.
    pub(crate) fn command(&self, root: &Command) -> Command {
        let route = self.route();
        let levels = self.0.iter().zip(tree::levels(root, &route));
        nest(levels.map(|(level, built)| level.command(built)).collect())
    }
}

impl Level {
    pub(crate) fn command(&self, built: &Command) -> Command {
        let recast = |option: &Recast| Some(option.of(tree::arg(built, &option.id)?));
        Command::new(for_ever(&self.name))
            // An argument whose action shows the version needs one to exist.
            .version("")
            .disable_version_flag(true)
            .disable_help_flag(true)
            .disable_help_subcommand(true)
            .arg_required_else_help(built.is_arg_required_else_help_set())
            .subcommand_negates_reqs(built.is_subcommand_negates_reqs_set())
            .groups(built.get_groups().map(ArgGroup::clone))
            .args(self.options.iter().filter_map(recast))
    }
}

impl Recast {
    pub(crate) fn of(&self, built: &Arg) -> Arg {
        let arg = built.clone().long(for_ever(&self.name));
        let arg = arg.short(Reset).alias(Reset).short_alias(Reset);
        // The groups of a built command list their members already.
        let mut arg = arg.group(Reset).index(Reset).last(false).trailing_var_arg(false);
        if self.ignores_variable {
            arg = arg.env(Reset);
        }
        if tree::most_values(built) == 0 {
            return arg;
        }
        if self.has_values && built.get_value_delimiter().is_some() {
            arg = arg.value_delimiter(Reset).num_args(fewest_values(built)..);
        }
        let arg = arg.require_equals(false).allow_hyphen_values(true).value_terminator(END);
        arg.value_hint(ValueHint::Unknown)
    }
}

/// clap wants names that live for ever. Only a worker leaks any, and it has one call.
fn for_ever(name: &Name) -> &'static str {
    match name {
        Cow::Borrowed(name) => name,
        Cow::Owned(name) => name.clone().leak(),
    }
}

fn fewest_values(arg: &Arg) -> usize {
    arg.get_num_args().map_or(0, |count| count.min_values())
}

/// Each of `levels` as the subcommand of the one before.
pub(crate) fn nest(levels: Vec<Command>) -> Command {
    levels.into_iter().rev().reduce(|below, parent| parent.subcommand(below)).unwrap_or_default()
}

/// A switch that has only the id of `arg`.
pub(crate) fn bare(arg: &Arg) -> Arg {
    Arg::new(arg.get_id()).long("switch").num_args(0).action(ArgAction::SetTrue)
}

/// Appends the words that say `used` of the recast `option`.
pub(crate) fn write(option: &Arg, used: &Use, argv: &mut Vec<OsString>) {
    let most = tree::most_values(option);
    let flag = format!("--{}", option.get_long().unwrap_or_default());
    let write = |values: &[String]| {
        argv.extend(iter::once(&flag).chain(values).map(OsString::from));
        argv.extend((values.len() < most).then(|| END.into()));
    };
    match used {
        Use::Times(times) => iter::repeat_n(&[][..], (*times).into()).for_each(write),
        Use::Values(values) if values.is_empty() => {
            iter::repeat_n(&[][..], (fewest_values(option) == 0).into()).for_each(write)
        }
        Use::Values(values) => values.chunks(most.max(1)).for_each(write),
    }
}
