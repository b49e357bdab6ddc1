//! The commands that a program offers, for `manifest` and for MCP.

#[cfg(feature = "mcp")]
mod marks;
pub(crate) mod values;

#[cfg(feature = "mcp")]
pub(crate) use marks::with_marks_spread;

use crate::args::{Program, tree};
use crate::command::{Role, RouteFacts};
use clap::{Arg, ArgAction, Command};

/// One command, or one group of commands.
pub(crate) struct Entry<'a> {
    /// The dotted path; for the root, the program's name.
    pub(crate) name: String,
    pub(crate) route: Vec<String>,
    /// The root, then each subcommand on the route.
    pub(crate) levels: Vec<&'a Command>,
    pub(crate) facts: RouteFacts,
}

/// The built `root` and all beneath it that is not hidden, each parent before its subcommands.
pub(crate) fn entries<'a>(program: &Program, root: &'a Command) -> Vec<Entry<'a>> {
    let mut name = root.get_name().to_owned();
    while name.is_empty() || root.find_subcommand(&name).is_some() {
        name.push('_');
    }
    let mut entries = Vec::new();
    let mut pending = vec![(name, Vec::new(), vec![root])];
    while let Some((name, route, levels)) = pending.pop() {
        let entry = Entry { name, facts: program.facts(&route), route, levels };
        let below: Vec<_> = entry.subcommands().collect();
        for sub in below.into_iter().rev() {
            let route = [&entry.route[..], &[sub.get_name().to_owned()]].concat();
            pending.push((route.join("."), route, [&entry.levels[..], &[sub]].concat()));
        }
        entries.push(entry);
    }
    entries
}

impl<'a> Entry<'a> {
    pub(crate) fn command(&self) -> &'a Command {
        self.levels[self.route.len()]
    }

    pub(crate) fn subcommands(&self) -> impl Iterator<Item = &'a Command> + use<'a> {
        let command = self.command();
        let is_shown = move |sub: &&Command| {
            !sub.is_hide_set() && !tree::is_automatic_help(command, sub.get_name())
        };
        command.get_subcommands().filter(is_shown)
    }

    /// Whether it does something without a further subcommand.
    pub(crate) fn runs(&self) -> bool {
        self.facts.runner.is_some() && !self.command().is_subcommand_required_set()
    }

    /// What the derives say of `arg`, which is found `depth` subcommands down.
    pub(crate) fn role(&self, depth: usize, arg: &Arg) -> Option<Role> {
        let reaches = |declared| declared == depth || (declared < depth && arg.is_global_set());
        let mut fields = self.facts.fields.iter();
        fields
            .find(|field| arg.get_id() == field.id && reaches(field.depth))
            .map(|field| field.role)
    }
}

/// The program's version, or agentcli's if it has none.
pub(crate) fn version(root: &Command) -> &str {
    root.get_version().unwrap_or(env!("CARGO_PKG_VERSION"))
}

/// Whether a caller should be told of `arg`.
pub(crate) fn is_offered(arg: &Arg) -> bool {
    use ArgAction::{Help, HelpLong, HelpShort, Version};
    !matches!(arg.get_action(), Help | HelpLong | HelpShort | Version)
        && (!arg.is_hide_set() || arg.is_required_set())
}
