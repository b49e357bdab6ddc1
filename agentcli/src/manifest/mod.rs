//! `manifest`: the whole command tree in one answer, as a `ManifestResponse` of the CLI Agent Spec.
//! `--schema` gives one entry of it.

mod arguments;
mod exit_codes;

use crate::args::builtin::{self, Builtin};
use crate::args::{CommandLine, Program};
use crate::call::Danger;
use crate::catalog::{self, Entry, values};
use crate::command::{Cli, Context, Hooks, Reply, Rooter, Step, Supplies};
use crate::error::{Error, Exit};
use arguments::{Flags, Positional};
use clap::Arg;
use exit_codes::ExitCodes;
use serde::Serialize;
use std::collections::BTreeMap;
use std::ffi::OsString;
use std::ops::Not;

const SCHEMA_VERSION: &str = "3.15";

pub(crate) const BUILTIN: Builtin = Builtin {
    name: "manifest",
    about: "Describe every command, with its arguments and exit codes",
    danger: Danger::Safe,
    supplies: Supplies::Envelope,
    options: &[etag_option],
    subcommands: &[],
    parse: |line, matches| {
        let etag = builtin::values(line, matches, etag_option()).pop();
        Ok(Box::new(Describe { program: line.program.clone(), route: Vec::new(), etag }))
    },
};

fn etag_option() -> Arg {
    let help = "Answer without data if this is still the manifest's etag";
    Arg::new("agentcli.etag").long("etag").value_name("ETAG").help(help)
}

/// The command that answers a line with `--schema`.
pub(crate) fn describer(line: &CommandLine<'_>) -> Result<Box<dyn Cli>, clap::Error> {
    let mut route = line.described_route()?.to_vec();
    // `cargo x` is the whole program.
    if route.len() < line.program.first_word() {
        route.clear();
    }
    Ok(Box::new(Describe { program: line.program.clone(), route, etag: None }))
}

struct Describe {
    program: Program,
    /// The one command to describe; empty for all.
    route: Vec<String>,
    etag: Option<OsString>,
}

impl Cli for Describe {
    fn root_paths(&mut self, _: &mut Rooter<'_>) {}

    fn steps(&self) -> Vec<Step<'_>> {
        vec![Step { value: self, hooks: Some(self) }]
    }
}

impl Hooks for Describe {
    fn run(&self, cx: &Context) -> Result<Reply, Error> {
        let program = catalog::with_marks_spread(&self.program)?;
        let mut root = crate::args::with_framework_flags(&program, None);
        root.build();
        let entries = catalog::entries(&program, &root);
        if !self.route.is_empty() {
            return Reply::data(&CommandEntry::alone(&program, &self.route, &entries)?, cx);
        }
        let manifest = Manifest::of(&program, &entries);
        if self.etag.as_ref().is_some_and(|etag| *etag == *manifest.etag) {
            cx.call.notes().not_modified = true;
            return Ok(Reply::default());
        }
        Reply::data(&manifest, cx)
    }
}

#[derive(Serialize)]
struct Manifest {
    schema_version: &'static str,
    framework_version: String,
    etag: String,
    #[serde(flatten)]
    tree: Tree,
}

#[derive(Serialize)]
struct Tree {
    flags: Flags,
    commands: BTreeMap<String, CommandEntry>,
    exit_codes: ExitCodes,
}

#[derive(Serialize)]
struct CommandEntry {
    description: String,
    danger_level: &'static str,
    required_scopes: [&'static str; 0],
    #[serde(skip_serializing_if = "Vec::is_empty")]
    aliases: Vec<String>,
    #[serde(skip_serializing_if = "Vec::is_empty")]
    subcommands: Vec<String>,
    #[serde(skip_serializing_if = "Not::not")]
    builtin: bool,
    flags: Flags,
    positionals: Vec<Positional>,
    #[serde(skip_serializing_if = "Option::is_none")]
    option_placement: Option<&'static str>,
    #[serde(skip_serializing_if = "Vec::is_empty")]
    secret_env_vars: Vec<String>,
    exit_codes: ExitCodes,
    #[serde(skip_serializing_if = "Option::is_none")]
    output_schema: Option<serde_json::Value>,
}

impl Manifest {
    fn of(program: &Program, entries: &[Entry<'_>]) -> Self {
        let tree = Tree::of(program, entries);
        Self {
            schema_version: SCHEMA_VERSION,
            framework_version: catalog::version(entries[0].command()).to_owned(),
            etag: catalog::fingerprint(&serde_json::to_vec(&tree).unwrap_or_default()),
            tree,
        }
    }
}

impl Tree {
    fn of(program: &Program, entries: &[Entry<'_>]) -> Self {
        let listed = entries.iter().filter(|entry| !is_bare_root(entry));
        let mut commands: BTreeMap<_, _> = listed
            .map(|entry| (entry.name.clone(), CommandEntry::of(program, entry, entries)))
            .collect();

        // A flag is global only if it means the same in every command.
        let mut flags = commands.values().next().map(|any| any.flags.clone()).unwrap_or_default();
        flags.retain(|name, flag| {
            flag.goes_anywhere && commands.values().all(|other| other.flags.get(name) == Some(flag))
        });
        for command in commands.values_mut() {
            command.flags.retain(|name, _| !flags.contains_key(name));
        }
        Self { flags, commands, exit_codes: exit_codes::shared(program) }
    }
}

/// Whether `entry` is a root that neither runs nor has arguments that only it takes.
fn is_bare_root(entry: &Entry<'_>) -> bool {
    entry.route.is_empty()
        && !entry.runs()
        && arguments::positionals(entry).is_empty()
        && arguments::flags(entry).values().all(|flag| flag.goes_anywhere)
}

impl CommandEntry {
    /// The entry at `route`, with the flags and exit codes that the manifest lists once for all.
    fn alone(program: &Program, route: &[String], all: &[Entry<'_>]) -> Result<Self, Error> {
        let Some(entry) = all.iter().find(|entry| entry.route == route) else {
            let message =
                format!("`{}` is hidden or external, so it has no schema", route.join(" "));
            return Err(Error::new(Exit::NotFound, "NO_SCHEMA", message).with_suggestion(
                "Use --help for it, or --schema alone for the commands that have one",
            ));
        };
        let mut alone = Self::of(program, entry, all);
        alone.exit_codes.extend(exit_codes::shared(program));
        Ok(alone)
    }

    fn of(program: &Program, entry: &Entry<'_>, all: &[Entry<'_>]) -> Self {
        let (command, facts) = (entry.command(), &entry.facts);
        // A group is as dangerous as the worst thing in it.
        let beneath = all.iter().filter(|other| {
            other.route.starts_with(&entry.route) && other.runs() && !other.facts.is_builtin
        });
        let worst = beneath.map(|other| other.facts.danger()).max().filter(|_| !entry.runs());
        let danger = worst.unwrap_or(facts.danger());
        let about = command.get_about().or(command.get_long_about());
        let raw_note = (entry.runs() && facts.is_raw()).then_some(
            if program.has_workers && !facts.is_builtin {
                "It writes its own output, with no envelope unless a flag asks for JSON."
            } else {
                "It writes its own output, with no envelope."
            },
        );
        let below = all.iter().filter(|other| {
            other.route.split_last().is_some_and(|(_, parent)| parent == entry.route)
        });
        Self {
            description: values::with_notes(
                about.map(ToString::to_string).unwrap_or_default(),
                raw_note,
            ),
            danger_level: danger.name(),
            required_scopes: [],
            aliases: command.get_visible_aliases().map(str::to_owned).collect(),
            subcommands: below.map(|other| other.name.clone()).collect(),
            builtin: facts.is_builtin,
            flags: arguments::flags(entry),
            positionals: arguments::positionals(entry),
            option_placement: entry.needs_options_first().then_some("strict"),
            secret_env_vars: arguments::secret_variables(entry),
            exit_codes: exit_codes::of_command(program, danger),
            output_schema: entry.data_schema(),
        }
    }
}
