//! Adding the framework's flags to a clap tree, so that help, did-you-mean and completions show them.
//!
//! A deferred command has its arguments only once it is built, and then it is too late to add more.
//! So two copies of the tree are walked together: a built copy to look at, and an unbuilt copy to
//! add the flags to.

use super::flags::{AgentFlag, CommandScope, FlagValueKind, ProgramScope};
use super::program::{Program, taken_names};
use super::{secrets, tree};
use crate::call::Danger;
use crate::command::RouteFacts;
use clap::builder::ValueParser;
use clap::{Arg, ArgAction, Command, ValueHint};
use std::collections::HashMap;

/// The command tree of `program`, with the framework's flags that each command offers.
pub(crate) fn with_framework_flags(program: &Program) -> Command {
    with_flags_except(program, &[])
}

/// As [`with_framework_flags`], but no command gets a flag under one of the `withheld` names.
pub(super) fn with_flags_except(program: &Program, withheld: &[&str]) -> Command {
    let mut built_root = program.command();
    built_root.build();

    let mut root = program.command();
    let mut decorator = Decorator { program, withheld, route: Vec::new() };
    decorator.decorate(&mut root, &[&built_root]);
    root
}

/// `flag` as a clap argument, under those of its names that the author has left free.
pub(super) fn flag_arg(flag: AgentFlag, long: &'static str, alias: Option<&'static str>) -> Arg {
    let spec = flag.spec();
    let arg = Arg::new(spec.id)
        .long(long)
        .visible_alias(alias)
        .help(spec.help)
        .help_heading("Agent options")
        .overrides_with(spec.id);
    let Some((value_name, kind)) = spec.value else {
        return arg.action(ArgAction::SetTrue);
    };
    let arg = arg.value_name(value_name);
    match kind {
        FlagValueKind::Directory => {
            arg.value_parser(ValueParser::os_string()).value_hint(ValueHint::DirPath)
        }
        FlagValueKind::Format => arg.value_parser(["json", "text"]),
        FlagValueKind::Duration
        | FlagValueKind::Count
        | FlagValueKind::Token
        | FlagValueKind::Names => arg.value_hint(ValueHint::Other),
    }
}

/// Walks the tree, and adds the flags to each command.
struct Decorator<'a> {
    program: &'a Program,
    withheld: &'a [&'a str],
    /// The route of the command that the walk has reached.
    route: Vec<String>,
}

impl Decorator<'_> {
    /// Adds the flags to `level` and to everything beneath it. `built_levels` are the built copies
    /// of the levels from the root down to `level`.
    fn decorate(&mut self, level: &mut Command, built_levels: &[&Command]) {
        let built = built_levels[self.route.len()];
        // clap allows no arguments beside the applets of a multicall binary.
        if !built.is_multicall_set() {
            let facts = self.program.facts(&self.route);
            self.add_flags(level, built_levels, &facts);
            add_secret_file_flags(level, built, &facts, self.route.len());
            conceal_secrets(level, &facts, self.route.len());
        }

        if has_deferred_subcommands(level, built) {
            tree::build_level(level);
        }
        let built_subcommands = subcommands_by_name(built);
        for subcommand in level.get_subcommands_mut() {
            if let Some(&built_subcommand) = built_subcommands.get(subcommand.get_name()) {
                self.route.push(built_subcommand.get_name().to_owned());
                self.decorate(subcommand, &[built_levels, &[built_subcommand]].concat());
                self.route.pop();
            }
        }
    }

    fn add_flags(&mut self, level: &mut Command, built_levels: &[&Command], facts: &RouteFacts) {
        let built = built_levels[self.route.len()];
        let mut unavailable = self.withheld.to_vec();
        unavailable.extend(taken_names(built_levels, facts).iter().map(|taken| taken.name));
        let is_free =
            |name: &&str| !unavailable.contains(name) && !tree::uses_long_name(built, name);

        for flag in AgentFlag::all() {
            if !self.shows(flag, built, facts) {
                continue;
            }
            let mut free_names = flag.spec().names.iter().copied().filter(is_free);
            let Some(long) = free_names.next() else { continue };
            let arg = self.adapt_to_command(flag, flag_arg(flag, long, free_names.next()), facts);
            tree::edit(level, |level| level.arg(arg));
        }
    }

    /// Whether the help of the current command lists `flag`.
    fn shows(&mut self, flag: AgentFlag, built: &Command, facts: &RouteFacts) -> bool {
        if !flag.is_known_to(self.program) {
            return false;
        }
        if flag.spec().programs == ProgramScope::AdoptedIfEnabled {
            // The flag is about the whole tool, which is the root, or `x` for `cargo x`.
            return self.route.len() < self.program.first_caller_word();
        }
        if flag.spec().commands == CommandScope::WithDirectory {
            // `--cwd` may stand before the subcommand that takes it.
            return self.is_offered_here_or_beneath(flag, built);
        }
        flag.is_offered(self.program, facts)
    }

    /// Whether the current command offers `flag`, or any of the author's commands beneath it does.
    fn is_offered_here_or_beneath(&mut self, flag: AgentFlag, built: &Command) -> bool {
        if flag.is_offered(self.program, &self.program.facts(&self.route)) {
            return true;
        }
        for subcommand in tree::declared_subcommands(built) {
            self.route.push(subcommand.get_name().to_owned());
            let is_authors = self.program.builtin(&self.route).is_none();
            let is_offered = is_authors && self.is_offered_here_or_beneath(flag, subcommand);
            self.route.pop();
            if is_offered {
                return true;
            }
        }
        false
    }

    /// Changes the help and the choices of the flags for which these depend on the command.
    fn adapt_to_command(&self, flag: AgentFlag, mut arg: Arg, facts: &RouteFacts) -> Arg {
        if flag == AgentFlag::Output {
            if facts.is_list() {
                arg = arg.value_parser(["json", "jsonl", "text"]);
            }
            if self.program.is_adopted() {
                arg = arg.help("Answer format; json is one line that holds the output");
            } else if self.program.text_by_default {
                arg = arg.help("Answer format: text by default");
            }
        }
        if flag == AgentFlag::Limit && facts.danger() != Danger::Safe {
            arg = arg.help(AgentFlag::LIMIT_HELP_IF_NOT_SAFE);
        }
        arg
    }
}

/// Gives each secret argument of `level` its `--NAME-from-file`.
fn add_secret_file_flags(level: &mut Command, built: &Command, facts: &RouteFacts, depth: usize) {
    for arg in built.get_arguments().filter(|arg| tree::takes_value(arg)) {
        let Some(secret) = facts.find_secret(depth, arg) else { continue };
        if tree::find_long(built, secret.from_file).is_some() {
            continue;
        }
        let from_file = Arg::new(secret.from_file)
            .long(secret.from_file)
            .value_name("PATH")
            .value_hint(ValueHint::FilePath)
            .help(format!("Read {} from this file", tree::label(arg)))
            .hide(arg.is_hide_set());
        tree::edit(level, |level| level.arg(from_file));
    }
}

/// Keeps the values of the secrets that `level` declares out of the help.
fn conceal_secrets(level: &mut Command, facts: &RouteFacts, depth: usize) {
    let secrets_here = || facts.secrets.iter().filter(|secret| secret.depth == depth);
    let has_deferred_secret = secrets_here().any(|secret| tree::arg(level, secret.id).is_none());
    if has_deferred_secret {
        tree::build_level(level);
    }
    for secret in secrets_here() {
        let conceal =
            |arg: Arg| if arg.get_id() == secret.id { secrets::concealed(arg) } else { arg };
        tree::edit(level, |level| level.mut_args(conceal));
        // A level that is built has passed copies of its global arguments down already.
        for subcommand in level.get_subcommands_mut() {
            tree::edit(subcommand, |subcommand| subcommand.mut_args(conceal));
        }
    }
}

/// An index of the subcommands. clap's `find_subcommand` would search them all for each name.
fn subcommands_by_name(level: &Command) -> HashMap<&str, &Command> {
    tree::declared_subcommands(level)
        .map(|subcommand| (subcommand.get_name(), subcommand))
        .collect()
}

/// Whether some command beneath `level` exists only after a deferred definition has run.
fn has_deferred_subcommands(level: &Command, built: &Command) -> bool {
    let present = subcommands_by_name(level);
    tree::declared_subcommands(built).any(|built_subcommand| {
        match present.get(built_subcommand.get_name()) {
            Some(subcommand) => has_deferred_subcommands(subcommand, built_subcommand),
            None => true,
        }
    })
}
