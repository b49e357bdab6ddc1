//! The author's grammar, rewritten so that clap reads whatever a call sends as a value.
//!
//! The author's grammar cannot promise that: a parent's positional may read as a subcommand, `--`
//! reaches only the last positionals, and a delimiter splits a value. So each arg on the route
//! becomes a long option that takes any words, up to a terminator that no value may hold. The arg
//! keeps its id, parser, default, variable and rules, so the author's type is built as it always is.

use super::param::ArgInput;
use crate::args::tree;
use clap::builder::Resettable::Reset;
use clap::{Arg, ArgGroup, Command, ValueHint};
use serde::{Deserialize, Serialize};
use std::borrow::Cow;
use std::ffi::OsString;

/// The word that ends an option's values. A call with a NUL in a value is refused.
const TERMINATOR: &str = "\0";

/// A name is borrowed in the server, from its tools. It is owned in a worker, which deserializes it.
type StaticName = Cow<'static, str>;

/// How to rewrite the author's tree for one call. The server sends this to the call's worker.
#[derive(Serialize, Deserialize)]
pub(crate) struct LongOptionGrammar {
    /// The root command, and then each subcommand on the route.
    pub(crate) commands: Vec<LongOptionCommand>,
}

#[derive(Serialize, Deserialize)]
pub(crate) struct LongOptionCommand {
    pub(crate) name: StaticName,
    pub(crate) options: Vec<LongOption>,
}

/// How to rewrite one of the author's args as `--name`.
#[derive(Serialize, Deserialize)]
pub(crate) struct LongOption {
    pub(crate) id: String,
    pub(crate) name: StaticName,
    /// The option does not fall back to the arg's variable.
    pub(crate) ignores_variable: bool,
    /// The call gives the option values, which no delimiter may split.
    pub(crate) has_values: bool,
}

impl LongOptionGrammar {
    pub(crate) fn route(&self) -> Vec<String> {
        self.commands.iter().skip(1).map(|command| command.name.to_string()).collect()
    }

    /// `authors_root` must be built along the route. It may lack an arg that the call gives, if the
    /// executable has been replaced since the server started, and clap then refuses the line.
    pub(crate) fn rewrite(&self, authors_root: &Command) -> Command {
        let route = self.route();
        let pairs = self.commands.iter().zip(tree::levels(authors_root, &route));
        nest(pairs.map(|(command, authors)| command.rewrite(authors)).collect())
    }
}

impl LongOptionCommand {
    /// Rewrites one built command, and leaves out its subcommands.
    pub(super) fn rewrite(&self, authors: &Command) -> Command {
        let options = self.options.iter().filter_map(|option| {
            let arg = tree::arg(authors, &option.id)?;
            Some(option.rewrite(arg))
        });
        Command::new(to_static(&self.name))
            // An arg whose action shows the version needs a version to exist.
            .version("")
            .disable_version_flag(true)
            .disable_help_flag(true)
            .disable_help_subcommand(true)
            .arg_required_else_help(authors.is_arg_required_else_help_set())
            .subcommand_negates_reqs(authors.is_subcommand_negates_reqs_set())
            .groups(authors.get_groups().map(ArgGroup::clone))
            .args(options)
    }
}

impl LongOption {
    /// Rewrites an arg of a built command.
    pub(crate) fn rewrite(&self, authors: &Arg) -> Arg {
        let mut option = authors
            .clone()
            .long(to_static(&self.name))
            .short(Reset)
            .alias(Reset)
            .short_alias(Reset)
            // The groups of a built command list their members already.
            .group(Reset)
            .index(Reset)
            .last(false)
            .trailing_var_arg(false);
        if self.ignores_variable {
            option = option.env(Reset);
        }
        if tree::most_values(authors) == 0 {
            return option;
        }

        if self.has_values && authors.get_value_delimiter().is_some() {
            option = option.value_delimiter(Reset).num_args(tree::fewest_values(authors)..);
        }
        option
            .require_equals(false)
            .allow_hyphen_values(true)
            .value_terminator(TERMINATOR)
            .value_hint(ValueHint::Unknown)
    }
}

/// clap wants `'static` names. Only a worker leaks any, and it runs just one call.
fn to_static(name: &StaticName) -> &'static str {
    match name {
        Cow::Borrowed(name) => name,
        Cow::Owned(name) => name.clone().leak(),
    }
}

/// Makes each of `commands` the subcommand of the one before it, and returns the first.
pub(crate) fn nest(commands: Vec<Command>) -> Command {
    commands
        .into_iter()
        .rev()
        .reduce(|subcommand, parent| parent.subcommand(subcommand))
        .expect("a tool's commands begin with the root")
}

/// Appends the words that give `input` to a rewritten `option`.
pub(crate) fn push_words(option: &Arg, input: &ArgInput, argv: &mut Vec<OsString>) {
    let most_values = tree::most_values(option);
    let flag = tree::label(option);
    let mut push_occurrence = |values: &[String]| {
        argv.push(OsString::from(&flag));
        argv.extend(values.iter().map(OsString::from));
        if values.len() < most_values {
            argv.push(TERMINATOR.into());
        }
    };

    match input {
        ArgInput::Occurrences(times) => {
            for _ in 0..*times {
                push_occurrence(&[]);
            }
        }
        ArgInput::Values(values) if values.is_empty() => {
            if tree::fewest_values(option) == 0 {
                push_occurrence(&[]);
            }
        }
        ArgInput::Values(values) => {
            for chunk in values.chunks(most_values.max(1)) {
                push_occurrence(chunk);
            }
        }
    }
}
