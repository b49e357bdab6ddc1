//! The commands that a program offers, for the manifest, the skill and MCP.

mod data_schema;
mod marks;
pub(crate) mod values;

pub(crate) use marks::with_marks_spread;

use crate::args::{Program, tree};
use crate::command::{Role, RouteFacts};
use clap::{Arg, ArgAction, Command};
use serde_json::Value;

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
            let name = route.join(".");
            if !program.adopted().is_some_and(|tool| tool.hidden.contains(&name)) {
                pending.push((name, route, [&entry.levels[..], &[sub]].concat()));
            }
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

    /// The JSON Schema of the envelope's `data`, if the result's type has one.
    pub(crate) fn data_schema(&self) -> Option<Value> {
        let runner = self.facts.runner.filter(|_| self.runs() && !self.facts.is_raw())?;
        (runner.output_schema)().map(data_schema::of_data)
    }

    /// Whether a flag after the first positional may be taken for a value.
    pub(crate) fn needs_options_first(&self) -> bool {
        self.command().get_positionals().any(|arg| {
            arg.is_trailing_var_arg_set()
                || (tree::takes_hyphens(arg) && tree::most_values(arg) > 1)
        })
    }

    /// If `arg`, found `depth` subcommands down, is a secret: the flag that reads it from a file.
    pub(crate) fn secret_file(&self, depth: usize, arg: &Arg) -> Option<&'static str> {
        Some(self.facts.secret_of(depth, arg)?.from_file)
    }

    /// The secret that `arg` reads from a file.
    pub(crate) fn secret_read_by(&self, arg: &Arg) -> Option<&'a Arg> {
        let is_read = |secret: &&Arg| {
            self.secret_file(self.route.len(), secret).is_some_and(|flag| arg.get_id() == flag)
        };
        self.command().get_arguments().find(is_read)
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

/// FNV-1a, since std's hashers may change from one compiler to the next.
pub(crate) fn fingerprint(bytes: &[u8]) -> String {
    let step = |hash: u64, byte: &u8| (hash ^ u64::from(*byte)).wrapping_mul(0x0100_0000_01b3);
    format!("{:016x}", bytes.iter().fold(0xcbf2_9ce4_8422_2325, step))
}
