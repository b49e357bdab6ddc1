//! Adding the framework's flags to a clap command, so that they are shown.

use super::Program;
use super::flags::{AgentFlag, Commands, Programs};
use super::{secrets, tree};
use crate::call::Danger;
use crate::command::RouteFacts;
use clap::{Arg, Command, ValueHint};
use std::collections::HashMap;

/// The author's command tree with the flags that each command takes.
///
/// `taken` is given when the tree is to explain one line, and has the names that are the author's
/// there.
pub(crate) fn with_framework_flags(program: &Program, taken: Option<&[&str]>) -> Command {
    // A deferred command shows its arguments only once built, when it is too late to add any. So
    // a built twin is consulted instead.
    let mut twin = program.command();
    twin.build();
    let mut root = program.command();
    let withheld = taken.unwrap_or_default();
    Decorator { program, withheld }.decorate(&mut root, &[&twin], &mut Vec::new());
    root
}

struct Decorator<'a> {
    program: &'a Program,
    withheld: &'a [&'a str],
}

impl Decorator<'_> {
    /// `twins` are the built levels, from the root down to that of `level`.
    fn decorate(&self, level: &mut Command, twins: &[&Command], route: &mut Vec<String>) {
        let built = twins[route.len()];
        // clap allows no arguments beside the applets of a multicall binary.
        if !built.is_multicall_set() {
            self.add_flags(level, twins, route);
        }
        if hides_subcommands(level, built) {
            tree::build_level(level);
        }
        let built_below = by_name(built);
        for below in level.get_subcommands_mut() {
            if let Some(&sub) = built_below.get(below.get_name()) {
                route.push(sub.get_name().to_owned());
                self.decorate(below, &[twins, &[sub]].concat(), route);
                route.pop();
            }
        }
    }

    fn add_flags(&self, level: &mut Command, twins: &[&Command], route: &mut Vec<String>) {
        let (built, facts) = (twins[route.len()], self.program.facts(route));
        let taken_names = tree::taken_names(twins, &facts);
        let is_free = |name: &&str| {
            !taken_names.iter().any(|taken| taken.name == *name)
                && !self.withheld.contains(name)
                && tree::long_arg(built, &|long| long == *name).is_none()
                && !built.get_subcommands().any(|sub| sub.get_long_flag() == Some(name))
        };
        for flag in AgentFlag::all().filter(|flag| flag.is_known_to(self.program)) {
            let is_offered = |facts: &RouteFacts| flag.is_offered(self.program, facts);
            let applies = match (flag.row().programs, flag.row().commands) {
                (Programs::Enabled, _) => route.len() < self.program.first_word(),
                // It may stand before the subcommand that takes it.
                (_, Commands::WithDirectory) => self.holds_beneath(built, route, &is_offered),
                _ => is_offered(&facts),
            };
            let mut names = flag.row().names.iter().copied().filter(is_free);
            if let (true, Some(long)) = (applies, names.next()) {
                let arg = flag.arg(long, names.next());
                let arg = match flag {
                    AgentFlag::Output => self.output(arg, &facts),
                    AgentFlag::Limit if facts.danger() != Danger::Safe => {
                        arg.help(AgentFlag::LIMIT_OF_CHANGES)
                    }
                    _ => arg,
                };
                tree::edit(level, |level| level.arg(arg));
            }
        }
        show_secrets(level, built, &facts, route.len());
    }

    /// `--output`, whose choices and default depend on the program.
    fn output(&self, arg: Arg, facts: &RouteFacts) -> Arg {
        let arg = if facts.is_list() { arg.value_parser(["json", "jsonl", "text"]) } else { arg };
        if self.program.adopted().is_some() {
            arg.help("Answer format; json is one line that holds the output")
        } else if self.program.text_by_default {
            arg.help("Answer format: text by default")
        } else {
            arg
        }
    }

    /// Whether `test` holds for the command at `route`, or for one of the author's beneath it.
    fn holds_beneath(
        &self,
        built: &Command,
        route: &mut Vec<String>,
        test: &dyn Fn(&RouteFacts) -> bool,
    ) -> bool {
        test(&self.program.facts(route))
            || subcommands(built).any(|sub| {
                route.push(sub.get_name().to_owned());
                let holds =
                    self.program.builtin(route).is_none() && self.holds_beneath(sub, route, test);
                route.pop();
                holds
            })
    }
}

/// Gives each secret of `level` its `--NAME-from-file`, and keeps its value out of the help.
fn show_secrets(level: &mut Command, built: &Command, facts: &RouteFacts, depth: usize) {
    for arg in built.get_arguments().filter(|arg| tree::most_values(arg) > 0) {
        let Some(secret) = facts.secret_of(depth, arg) else { continue };
        if tree::long_arg(built, &|long| long == secret.from_file).is_none() {
            let help = format!("Read {} from this file", tree::label(arg));
            let from_file = Arg::new(secret.from_file).long(secret.from_file).value_name("PATH");
            let from_file = from_file.value_hint(ValueHint::FilePath).help(help);
            tree::edit(level, |level| level.arg(from_file.hide(arg.is_hide_set())));
        }
    }
    let own = || facts.secrets.iter().filter(|secret| secret.depth == depth);
    if own().any(|secret| tree::arg(level, secret.id).is_none()) {
        tree::build_level(level);
    }
    for secret in own() {
        let conceal =
            |arg: Arg| if arg.get_id() == secret.id { secrets::concealed(arg) } else { arg };
        tree::edit(level, |level| level.mut_args(conceal));
        // A level that is built has handed its global arguments down already.
        level
            .get_subcommands_mut()
            .for_each(|below| tree::edit(below, |below| below.mut_args(conceal)));
    }
}

/// The author's subcommands of a built command.
fn subcommands(built: &Command) -> impl Iterator<Item = &Command> {
    built.get_subcommands().filter(|sub| !tree::is_automatic_help(built, sub.get_name()))
}

/// clap would search all the subcommands for each name.
fn by_name(level: &Command) -> HashMap<&str, &Command> {
    subcommands(level).map(|sub| (sub.get_name(), sub)).collect()
}

/// Whether some subcommand beneath `level` exists only after a deferred definition has run.
fn hides_subcommands(level: &Command, built: &Command) -> bool {
    let known = by_name(level);
    subcommands(built)
        .any(|sub| known.get(sub.get_name()).is_none_or(|below| hides_subcommands(below, sub)))
}
