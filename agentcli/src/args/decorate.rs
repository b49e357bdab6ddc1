//! Adding the framework's flags to a clap command, so that they are shown.

use super::flags::Flag;
use super::tree::{self, Claim};
use crate::App;

use clap::Command;

/// The author's command tree with the flags that each command takes, less the `withheld` names.
pub(crate) fn with_framework_flags(app: &App, withheld: &[Claim]) -> Command {
    // A deferred command shows its arguments only once built, when it is too late to add any. So
    // a built twin is consulted instead.
    let mut twin = app.command();
    twin.build();
    let mut root = app.command();
    Decorator { app, twin: &twin, withheld }.decorate(&mut root, &twin, &mut Vec::new());
    root
}

struct Decorator<'a> {
    app: &'a App,
    twin: &'a Command,
    withheld: &'a [Claim],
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
        let shape = self.app.shape(route);
        let claims = tree::claims(self.twin, route, &shape);
        let is_free = |name: &&str| {
            !claims.iter().chain(self.withheld).any(|claim| claim.name == *name)
                && tree::long_arg(built, &|long| long == *name).is_none()
                && !built.get_subcommands().any(|sub| sub.get_long_flag() == Some(name))
        };
        for flag in Flag::ALL {
            let applies = match flag {
                Flag::Cwd => self.any_takes_cwd(built, route),
                flag => flag.suits(shape.danger()),
            };
            let mut names = flag.names().iter().copied().filter(is_free);
            if let (true, Some(long)) = (applies, names.next()) {
                let alias = names.next();
                tree::edit(level, &mut |level| level.arg(flag.arg(long, alias)));
            }
        }
    }

    /// `--cwd` may stand before the subcommand that takes it.
    fn any_takes_cwd(&self, built: &Command, route: &mut Vec<String>) -> bool {
        self.app.takes_cwd(&self.app.shape(route))
            || subcommands(built).any(|sub| {
                route.push(sub.get_name().to_owned());
                let takes = self.app.builtin(route).is_none() && self.any_takes_cwd(sub, route);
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
