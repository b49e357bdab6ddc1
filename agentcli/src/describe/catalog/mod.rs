//! The commands that a program offers, for the manifest, the skill and MCP.

mod data_schema;
pub(crate) mod values;

use crate::args::{Marks, OwnOption, Program, tree, with_framework_flags};
use crate::call::Danger;
use crate::command::{Role, RouteFacts};
use crate::error::Error;
use clap::{Arg, Command};
use serde_json::Value;

/// One command, or one group of commands.
pub(crate) struct Entry<'a> {
    /// The dotted path; for the root, the program's name.
    pub(crate) name: String,
    pub(crate) route: Vec<String>,
    /// The root, then each subcommand on the route.
    pub(crate) levels: Vec<&'a Command>,
    pub(crate) facts: RouteFacts,
    pub(crate) marks: Marks,
    /// It stands for the command with this switch.
    pub(crate) switch: Option<OwnOption>,
}

/// The built tree with the framework's flags, for describing. Fails if a declaration is faulty.
pub(crate) fn described_tree(program: &Program) -> Result<Command, Error> {
    program.check_marks()?;
    let mut root = with_framework_flags(program, None);
    root.build();
    Ok(root)
}

/// The built `root` and all beneath it that is not hidden, each parent before its subcommands.
pub(crate) fn entries<'a>(program: &Program, root: &'a Command) -> Vec<Entry<'a>> {
    let mut entries = entries_with_hidden(program, root);
    entries.retain(|entry| entry.route.is_empty() || !entry.is_hidden());
    entries
}

pub(crate) fn entries_with_hidden<'a>(program: &Program, root: &'a Command) -> Vec<Entry<'a>> {
    let mut name = root.get_name().to_owned();
    while name.is_empty() || root.find_subcommand(&name).is_some() {
        name.push('_');
    }
    let mut entries = Vec::new();
    let mut pending = vec![(name, Vec::new(), vec![root])];
    while let Some((name, route, levels)) = pending.pop() {
        let marks = program.marks(&route).cloned().unwrap_or_default();
        let entry =
            Entry { name, facts: program.facts(&route), marks, switch: None, route, levels };
        let below: Vec<_> = entry.subcommands_with_hidden().collect();
        for sub in below.into_iter().rev() {
            let route = [&entry.route[..], &[sub.get_name().to_owned()]].concat();
            pending.push((route.join("."), route, [&entry.levels[..], &[sub]].concat()));
        }
        entries.push(entry);
    }
    entries
}

/// Each of `entries`, with those beneath it.
pub(crate) fn with_beneath<'e, 'a>(
    entries: &'e [Entry<'a>],
) -> impl Iterator<Item = (&'e Entry<'a>, &'e [Entry<'a>])> {
    entries.iter().enumerate().map(|(at, entry)| {
        let later = &entries[at + 1..];
        (entry, &later[..later.partition_point(|other| other.route.starts_with(&entry.route))])
    })
}

impl<'a> Entry<'a> {
    pub(crate) fn command(&self) -> &'a Command {
        self.levels[self.route.len()]
    }

    pub(crate) fn subcommands(&self) -> impl Iterator<Item = &'a Command> + use<'a> {
        self.subcommands_with_hidden().filter(|sub| !sub.is_hide_set())
    }

    fn subcommands_with_hidden(&self) -> impl Iterator<Item = &'a Command> + use<'a> {
        let command = self.command();
        command.get_subcommands().filter(|sub| !tree::is_automatic_help(command, sub.get_name()))
    }

    /// Whether it is kept from agents, or is beneath a command that is.
    pub(crate) fn is_hidden(&self) -> bool {
        self.marks.is_hidden || self.levels[1..].iter().any(|level| level.is_hide_set())
    }

    /// Whether it does something without a further subcommand.
    pub(crate) fn runs(&self) -> bool {
        self.facts.runner.is_some() && !self.command().is_subcommand_required_set()
    }

    /// Each switch that gives the command another danger, and the command with it.
    pub(crate) fn switched_forms(&self) -> impl Iterator<Item = (&OwnOption, Self)> {
        let with = |switch: &OwnOption, danger| Self {
            name: self.name.clone(),
            route: self.route.clone(),
            levels: self.levels.clone(),
            facts: RouteFacts::of_adopted(danger, true),
            marks: self.marks.clone(),
            switch: Some(switch.clone()),
        };
        let is_withheld = |switch, danger| {
            danger == Danger::Destructive && self.marks.hidden_options.contains(switch)
        };
        let switches = self.marks.switches().filter(move |(it, danger)| !is_withheld(*it, *danger));
        switches.map(move |(switch, danger)| (switch, with(switch, danger)))
    }

    /// Whether `arg`, found `depth` subcommands down, would turn this into a destructive command.
    pub(crate) fn is_made_destructive_by(&self, depth: usize, arg: &Arg) -> bool {
        self.facts.danger() != Danger::Destructive
            && self.marks.destructive_switches.iter().any(|switch| switch.is(depth, arg))
    }

    /// Whether a declaration keeps some option from a caller's choice.
    pub(crate) fn withholds_options(&self) -> bool {
        self.switch.is_some()
            || !self.marks.destructive_switches.is_empty()
            || !self.marks.hidden_options.is_empty()
    }

    /// Whether a caller should be told of `arg`, which is found `depth` subcommands down.
    pub(crate) fn offers(&self, depth: usize, arg: &Arg) -> bool {
        let mut withheld = self.marks.hidden_options.iter().chain(&self.switch);
        !tree::only_prints(arg)
            && (!arg.is_hide_set() || arg.is_required_set())
            && !withheld.any(|option| option.is(depth, arg))
    }

    /// The JSON Schema of the envelope's `data`, if the result's type has one.
    pub(crate) fn data_schema(&self) -> Option<Value> {
        let runner = self.facts.runner.filter(|_| self.runs() && !self.facts.is_raw())?;
        (runner.output_schema)().map(data_schema::of_data)
    }

    /// A sentence that names the keys of the result or of its items, if its type has a schema.
    pub(crate) fn result_keys(&self) -> Option<String> {
        let schema = self.data_schema()?;
        let (holder, object) = match schema.get("items") {
            Some(item) => {
                let target = item["$ref"].as_str().and_then(|target| target.strip_prefix('#'));
                (
                    "Each item of `data`",
                    target.and_then(|target| schema.pointer(target)).unwrap_or(item),
                )
            }
            None => ("`data`", &schema),
        };
        let keys: Vec<_> = object["properties"].as_object()?.keys().map(String::as_str).collect();
        (!keys.is_empty()).then(|| format!("{holder} has `{}`.", keys.join("`, `")))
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

/// FNV-1a, since std's hashers may change from one compiler to the next.
pub(crate) fn fingerprint(bytes: &[u8]) -> String {
    let step = |hash: u64, byte: &u8| (hash ^ u64::from(*byte)).wrapping_mul(0x0100_0000_01b3);
    format!("{:016x}", bytes.iter().fold(0xcbf2_9ce4_8422_2325, step))
}
