//! `manifest`: the whole command tree in one answer, as a `ManifestResponse` of the CLI Agent Spec.

mod arguments;
mod exit_codes;
mod output_schema;

use crate::args::Program;
use crate::args::builtin::Builtin;
use crate::call::Danger;
use crate::catalog::{self, Entry, values};
use crate::command::{Cli, Context, Hooks, Reply, Rooter, Step};
use crate::error::Error;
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
    serves: false,
    option: || {
        let help = "Answer without data if this is still the manifest's etag";
        Arg::new("agentcli.etag").long("etag").value_name("ETAG").help(help)
    },
    parse: |line, matches| {
        let etag = BUILTIN.values(line, matches)?.pop();
        Ok(Box::new(Describe { program: line.program.clone(), etag }))
    },
};

struct Describe {
    program: Program,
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
        let manifest = Manifest::of(&self.program);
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
    exit_codes: ExitCodes,
    #[serde(skip_serializing_if = "Option::is_none")]
    output_schema: Option<serde_json::Value>,
}

impl Manifest {
    fn of(program: &Program) -> Self {
        let mut root = crate::args::with_framework_flags(program, None);
        root.build();
        let tree = Tree::of(&catalog::entries(program, &root));
        Self {
            schema_version: SCHEMA_VERSION,
            framework_version: catalog::version(&root).to_owned(),
            etag: fingerprint(&serde_json::to_vec(&tree).unwrap_or_default()),
            tree,
        }
    }
}

impl Tree {
    fn of(entries: &[Entry<'_>]) -> Self {
        let listed = entries.iter().filter(|entry| !is_bare_root(entry));
        let mut commands: BTreeMap<_, _> =
            listed.map(|entry| (entry.name.clone(), CommandEntry::of(entry, entries))).collect();

        // A flag is global only if it means the same in every command.
        let mut flags = commands.values().next().map(|any| any.flags.clone()).unwrap_or_default();
        flags.retain(|name, flag| {
            flag.goes_anywhere && commands.values().all(|other| other.flags.get(name) == Some(flag))
        });
        for command in commands.values_mut() {
            command.flags.retain(|name, _| !flags.contains_key(name));
        }
        Self { flags, commands, exit_codes: exit_codes::shared() }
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
    fn of(entry: &Entry<'_>, all: &[Entry<'_>]) -> Self {
        let (command, facts) = (entry.command(), &entry.facts);
        // A group is as dangerous as the worst thing in it.
        let beneath = all.iter().filter(|other| {
            other.route.starts_with(&entry.route) && other.runs() && !other.facts.is_builtin
        });
        let worst = beneath.map(|other| other.facts.danger()).max().filter(|_| !entry.runs());
        let danger = worst.unwrap_or(facts.danger());
        let about = command.get_about().or(command.get_long_about());
        let is_raw = entry.runs() && facts.is_raw();
        let raw_note = is_raw.then_some("It writes its own output, with no envelope.");
        let below = all.iter().filter(|other| {
            other.route.split_last().is_some_and(|(_, parent)| parent == entry.route)
        });
        Self {
            description: values::with_notes(
                about.map(ToString::to_string).unwrap_or_default(),
                raw_note,
            ),
            danger_level: match danger {
                Danger::Safe => "safe",
                Danger::Mutating => "mutating",
                Danger::Destructive => "destructive",
            },
            required_scopes: [],
            aliases: command.get_visible_aliases().map(str::to_owned).collect(),
            subcommands: below.map(|other| other.name.clone()).collect(),
            builtin: facts.is_builtin,
            flags: arguments::flags(entry),
            positionals: arguments::positionals(entry),
            exit_codes: exit_codes::of_command(danger),
            output_schema: facts
                .runner
                .filter(|_| entry.runs() && !is_raw)
                .and_then(|runner| (runner.output_schema)())
                .map(output_schema::of_data),
        }
    }
}

/// FNV-1a, since std's hashers may change from one compiler to the next.
fn fingerprint(bytes: &[u8]) -> String {
    let step = |hash: u64, byte: &u8| (hash ^ u64::from(*byte)).wrapping_mul(0x0100_0000_01b3);
    format!("{:016x}", bytes.iter().fold(0xcbf2_9ce4_8422_2325, step))
}
