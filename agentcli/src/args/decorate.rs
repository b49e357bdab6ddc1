//! Adding the framework's flags to a clap command, so that they are shown.

use super::flags::Flag;
use super::tree;
use crate::App;
use crate::shape::{Danger, Shape};
use clap::{Arg, Command};

/// A name of the framework's that one of the author's arguments has too.
pub(crate) struct Claim<'a> {
    pub(crate) name: &'static str,
    pub(crate) arg: &'a Arg,
}

/// The names that are the author's anywhere on `route`. An `#[agent(cwd)]` flag claims nothing: it
/// means what the framework's would.
pub(crate) fn claims<'a>(
    root: &'a Command,
    route: &'a [String],
    shape: &'a Shape,
) -> impl Iterator<Item = Claim<'a>> {
    tree::levels(root, route).flat_map(Command::get_arguments).flat_map(move |arg| {
        let is_base = move || shape.base_fields().any(|field| arg.get_id() == field.id);
        tree::longs(arg)
            .filter_map(Flag::named)
            .filter(move |(flag, _)| *flag != Flag::Cwd || !is_base())
            .map(move |(_, name)| Claim { name, arg })
    })
}

/// The author's command tree with the flags that each command takes, less the `withheld` names.
pub(crate) fn with_framework_flags(app: &App, withheld: &[&str]) -> Command {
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
    withheld: &'a [&'a str],
}

impl Decorator<'_> {
    fn decorate(&self, level: &mut Command, built: &Command, route: &mut Vec<String>) {
        // clap allows no arguments beside the applets of a multicall binary.
        if !built.is_multicall_set() {
            let flags = self.flags(built, route);
            tree::edit(level, |level| level.args(flags));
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

    fn flags(&self, built: &Command, route: &mut Vec<String>) -> Vec<Arg> {
        let shape = self.app.shape(route);
        let takes_cwd = self.any_takes_cwd(built, route);
        let mut taken: Vec<&str> =
            claims(self.twin, route, &shape).map(|claim| claim.name).collect();
        taken.extend(built.get_arguments().flat_map(tree::longs));
        taken.extend(built.get_subcommands().filter_map(Command::get_long_flag));
        taken.extend(self.withheld);
        let applies = |flag: &Flag| match flag {
            Flag::Cwd => takes_cwd,
            flag => !flag.is_for_destructive() || shape.danger() == Danger::Destructive,
        };
        let free = |flag: Flag| {
            flag.names().iter().copied().filter(|name| !taken.contains(name)).collect::<Vec<_>>()
        };
        Flag::ALL.into_iter().filter(applies).filter_map(|flag| flag.arg(&free(flag))).collect()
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
