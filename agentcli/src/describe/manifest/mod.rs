//! `manifest`: the whole command tree in one answer, as a `ManifestResponse` of the CLI Agent Spec.
//! `--schema` gives one entry of it.

mod arguments;
mod exit_codes;
mod framework_codes;

use super::catalog::{self, Entry, values};
use crate::args::Program;
use crate::args::builtin::{self, Builtin};
use crate::call::{Danger, Mode};
use crate::command::{Cli, Context, Hooks, Reply, Rooter, Step};
use crate::error::{Code, Error, ErrorCode, Exit};
use crate::text::json;
use arguments::{Flags, Positional};
use clap::Arg;
use exit_codes::ExitCodes;
use serde::Serialize;
use std::collections::BTreeMap;
use std::ffi::OsString;
use std::ops::Not;

const SCHEMA_VERSION: &str = "3.21";

pub(crate) const BUILTIN: Builtin = Builtin {
    name: "manifest",
    about: "Describe every command, with its arguments and exit codes",
    danger: Danger::Safe,
    is_raw: false,
    mode: Mode::Direct,
    options: &[etag_option],
    subcommands: &[],
    parse: |line, matches| {
        let etag = builtin::values(line, matches, etag_option()).pop();
        Ok(Box::new(Describe { program: line.program.clone(), etag }))
    },
};

fn etag_option() -> Arg {
    let help = "Answer without data if this is still the manifest's etag";
    Arg::new("agentcli.etag").long("etag").value_name("ETAG").help(help)
}

/// Answers `--schema`: the command at `route`, or with none the whole manifest.
pub(crate) fn describe(program: &Program, route: &[String]) -> Result<Reply, Error> {
    let root = catalog::described_tree(program)?;
    let entries = catalog::entries(program, &root);
    Ok(Reply::json(match route {
        [] => json::of(&Manifest::of(program, &entries)),
        _ => json::of(&CommandEntry::alone(program, route, &entries)?),
    }))
}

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
        let root = catalog::described_tree(&self.program)?;
        let manifest = Manifest::of(&self.program, &catalog::entries(&self.program, &root));
        if self.etag.as_ref().is_some_and(|etag| *etag == *manifest.etag) {
            cx.call.notes().not_modified = true;
            return Ok(Reply::default());
        }
        Ok(Reply::json(json::of(&manifest)))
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
    #[serde(flatten)]
    for_person: Option<ForPerson>,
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
    /// Only for `--schema`, since the spec's manifest allows no such key.
    #[serde(skip_serializing_if = "Vec::is_empty")]
    errors: Vec<ErrorEntry>,
    #[serde(skip_serializing_if = "Option::is_none")]
    output_schema: Option<serde_json::Value>,
}

/// The spec's marks for a command that requires a person.
#[derive(Serialize)]
struct ForPerson {
    requires_person: bool,
    interactive: bool,
    mcp: bool,
}

#[derive(Serialize)]
struct ErrorEntry {
    code: &'static str,
    exit_code: u8,
    description: &'static str,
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
        let listed = catalog::with_beneath(entries).filter(|(entry, _)| !is_bare_root(entry));
        let mut commands = BTreeMap::new();
        for (entry, beneath) in listed {
            commands.insert(entry.name.clone(), CommandEntry::of(program, entry, beneath));
        }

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
        let Some((entry, beneath)) =
            catalog::with_beneath(all).find(|(entry, _)| entry.route == route)
        else {
            let message =
                format!("`{}` is hidden or external, so it has no schema", route.join(" "));
            return Err(Error::coded(Exit::NotFound, Code::NoSchema, &message).with_suggestion(
                "Use --help for it, or --schema alone for the commands that have one",
            ));
        };
        let mut alone = Self::of(program, entry, beneath);
        for (code, shared) in exit_codes::shared(program) {
            alone.exit_codes.entry(code).or_insert(shared);
        }
        for &ErrorCode { code, exit, description } in entry.facts.error_codes() {
            alone.errors.push(ErrorEntry { code, exit_code: exit.code(), description });
        }
        Ok(alone)
    }

    fn of(program: &Program, entry: &Entry<'_>, beneath: &[Entry<'_>]) -> Self {
        let (command, facts) = (entry.command(), &entry.facts);
        // A group is as dangerous as the worst thing in it.
        let running = beneath.iter().filter(|other| other.runs() && !other.facts.is_builtin());
        let worst = running.map(|other| other.facts.danger()).max().filter(|_| !entry.runs());
        let danger = worst.unwrap_or(facts.danger());
        let about = command.get_about().or(command.get_long_about());
        let raw_note =
            (entry.runs() && facts.is_raw()).then_some(if program.has_envelope_for_raw(facts) {
                "It writes its own output, with no envelope unless a flag asks for JSON."
            } else {
                "It writes its own output, with no envelope."
            });
        let below = beneath.iter().filter(|other| other.route.len() == entry.route.len() + 1);
        let declared = facts.error_codes();
        // The root's `--schema` is the manifest, so only its description can say what they mean.
        let unexplained = declared.iter().filter(|_| entry.route.is_empty() && entry.runs());
        let mut notes = if entry.runs() { entry.marks.notes() } else { Vec::new() };
        notes.extend(unexplained.map(|ErrorCode { code, exit, description }| {
            format!("Error {code} (exit {}): {description}", exit.code())
        }));
        let notes = notes.iter().map(|note| note.trim_end_matches([':', ' ']));
        let about = about.map(ToString::to_string).unwrap_or_default();
        Self {
            description: values::with_notes(about, raw_note.into_iter().chain(notes)),
            danger_level: danger.name(),
            required_scopes: [],
            for_person: facts.requires_person.then_some(ForPerson {
                requires_person: true,
                interactive: true,
                mcp: false,
            }),
            aliases: command.get_visible_aliases().map(str::to_owned).collect(),
            subcommands: below.map(|other| other.name.clone()).collect(),
            builtin: facts.is_builtin(),
            flags: arguments::flags(entry),
            positionals: arguments::positionals(entry),
            option_placement: entry.needs_options_first().then_some("strict"),
            secret_env_vars: arguments::secret_variables(entry),
            exit_codes: exit_codes::of_command(program, danger, facts),
            errors: Vec::new(),
            output_schema: entry.data_schema(),
        }
    }
}
