//! Adding the framework's flags to a clap command, so that they are shown.

use super::flags::AgentFlag;
use super::tree::{self, TakenName};
use crate::args::Program;

use clap::Command;

/// The author's command tree with the flags that each command takes, less the `withheld` names.
pub(crate) fn with_framework_flags(program: &Program, withheld: &[TakenName]) -> Command {
    // A deferred command shows its arguments only once built, when it is too late to add any. So
    // a built twin is consulted instead.
    let mut twin = program.command();
    twin.build();
    let mut root = program.command();
    Decorator { program, twin: &twin, withheld }.decorate(&mut root, &twin, &mut Vec::new());
    root
}

struct Decorator<'a> {
    program: &'a Program,
    twin: &'a Command,
    withheld: &'a [TakenName],
}

impl Decorator<'_> {
    fn decorate(&self, level: &mut Command, built: &Command, route: &mut Vec<String>) {
        // clap allows no arguments beside the applets of a multicall binary.
        if !built.is_multicall_set() {
            self.add_flags(level, built, route);
        }
        if hides_subcommands(level, built) {
            tree::build_level(level);
        }
        for sub in subcommands(built) {
            if let Some(below) = level.find_subcommand_mut(sub.get_name()) {
                route.push(sub.get_name().to_owned());
                self.decorate(below, sub, route);
                route.pop();
            }
        }
    }

    fn add_flags(&self, level: &mut Command, built: &Command, route: &mut Vec<String>) {
        let facts = self.program.facts(route);
        let taken_names = tree::taken_names(self.twin, route, &facts);
        let is_free = |name: &&str| {
            !taken_names.iter().chain(self.withheld).any(|taken| taken.name == *name)
                && tree::long_arg(built, &|long| long == *name).is_none()
                && !built.get_subcommands().any(|sub| sub.get_long_flag() == Some(name))
        };
        for flag in AgentFlag::all() {
            let applies = match flag {
                AgentFlag::Cwd => self.any_takes_cwd(built, route),
                flag => flag.suits(facts.danger()),
            };
            let mut names = flag.names().iter().copied().filter(is_free);
            if let (true, Some(long)) = (applies, names.next()) {
                let alias = names.next();
                tree::edit(level, |level| level.arg(flag.arg(long, alias)));
            }
        }
    }

    /// `--cwd` may stand before the subcommand that takes it.
    fn any_takes_cwd(&self, built: &Command, route: &mut Vec<String>) -> bool {
        self.program.takes_cwd(&self.program.facts(route))
            || subcommands(built).any(|sub| {
                route.push(sub.get_name().to_owned());
                let takes = self.program.builtin(route).is_none() && self.any_takes_cwd(sub, route);
                route.pop();
                takes
            })
    }
}

/// The author's subcommands of a built command.
fn subcommands(built: &Command) -> impl Iterator<Item = &Command> {
    built.get_subcommands().filter(|sub| !tree::is_automatic_help(built, sub.get_name()))
}

/// Whether some subcommand beneath `level` exists only after a deferred definition has run.
fn hides_subcommands(level: &Command, built: &Command) -> bool {
    subcommands(built).any(|sub| {
        level.find_subcommand(sub.get_name()).is_none_or(|below| hides_subcommands(below, sub))
    })
}
