//! One command, as the manifest and `--schema` write it.

use super::arguments::{self, FlagTable, ManifestPositional};
use super::exit_codes::{self, ExitTable};
use crate::args::Program;
use crate::call::Danger;
use crate::describe::catalog::CatalogEntry;
use crate::describe::catalog::values::append_sentences;
use crate::error::DeclaredCode;
use serde::Serialize;
use std::ops::Not;

#[derive(Serialize)]
pub(super) struct ManifestCommand {
    description: String,
    danger_level: &'static str,
    /// The spec requires this key, but the framework has no scopes.
    required_scopes: [&'static str; 0],
    #[serde(flatten)]
    person_only: Option<PersonOnlyKeys>,
    #[serde(skip_serializing_if = "Vec::is_empty")]
    aliases: Vec<String>,
    #[serde(skip_serializing_if = "Vec::is_empty")]
    subcommands: Vec<String>,
    #[serde(skip_serializing_if = "Not::not")]
    builtin: bool,
    pub(super) flags: FlagTable,
    positionals: Vec<ManifestPositional>,
    #[serde(skip_serializing_if = "Option::is_none")]
    option_placement: Option<&'static str>,
    #[serde(skip_serializing_if = "Vec::is_empty")]
    secret_env_vars: Vec<String>,
    exit_codes: ExitTable,
    /// Filled only for `--schema`, since the spec does not allow this key in a manifest.
    #[serde(skip_serializing_if = "Vec::is_empty")]
    errors: Vec<ManifestError>,
    #[serde(skip_serializing_if = "Option::is_none")]
    output_schema: Option<serde_json::Value>,
}

/// The keys with which the spec marks a command that requires a person.
#[derive(Serialize)]
struct PersonOnlyKeys {
    requires_person: bool,
    interactive: bool,
    mcp: bool,
}

const PERSON_ONLY: PersonOnlyKeys =
    PersonOnlyKeys { requires_person: true, interactive: true, mcp: false };

/// An error that the author has declared.
#[derive(Serialize)]
struct ManifestError {
    code: &'static str,
    exit_code: u8,
    description: &'static str,
}

impl ManifestCommand {
    /// The command as a part of the manifest.
    pub(super) fn new(
        program: &Program,
        entry: &CatalogEntry<'_>,
        descendants: &[CatalogEntry<'_>],
    ) -> Self {
        let facts = &entry.facts;
        let danger = danger_level(entry, descendants);
        let children = descendants.iter().filter(|other| other.depth() == entry.depth() + 1);
        Self {
            description: description(program, entry),
            danger_level: danger.name(),
            required_scopes: [],
            person_only: facts.requires_person.then_some(PERSON_ONLY),
            aliases: entry.command().get_visible_aliases().map(str::to_owned).collect(),
            subcommands: children.map(|child| child.name.clone()).collect(),
            builtin: facts.is_builtin(),
            flags: arguments::flags(entry),
            positionals: arguments::positionals(entry),
            option_placement: entry.needs_options_first().then_some("strict"),
            secret_env_vars: arguments::secret_variables(entry),
            exit_codes: exit_codes::for_command(program, danger, facts),
            errors: Vec::new(),
            output_schema: entry.data_schema(),
        }
    }

    /// The command as `--schema` gives it: with its declared errors, and with the flags and exits
    /// that the manifest lists once for all commands.
    pub(super) fn standalone(
        program: &Program,
        entry: &CatalogEntry<'_>,
        descendants: &[CatalogEntry<'_>],
    ) -> Self {
        let mut command = Self::new(program, entry, descendants);
        for (number, exit) in exit_codes::shared(program) {
            command.exit_codes.entry(number).or_insert(exit);
        }
        for &DeclaredCode { code, exit, description } in entry.facts.error_codes() {
            command.errors.push(ManifestError { code, exit_code: exit.code(), description });
        }
        command
    }
}

/// A group is as dangerous as the most dangerous of the author's commands in it.
fn danger_level(entry: &CatalogEntry<'_>, descendants: &[CatalogEntry<'_>]) -> Danger {
    if entry.is_runnable() {
        return entry.facts.danger();
    }
    descendants
        .iter()
        .filter(|other| other.is_runnable() && !other.facts.is_builtin())
        .map(|other| other.facts.danger())
        .max()
        .unwrap_or(entry.facts.danger())
}

/// The author's description, followed by the facts for which the spec has no key.
fn description(program: &Program, entry: &CatalogEntry<'_>) -> String {
    let command = entry.command();
    let about = command.get_about().or(command.get_long_about());
    let about = about.map(ToString::to_string).unwrap_or_default();
    if !entry.is_runnable() {
        return about;
    }

    let mut notes = Vec::new();
    if entry.facts.is_raw() {
        notes.push(raw_output_note(program, entry).to_owned());
    }
    notes.extend(entry.declarations.notes());
    // The root's `--schema` is the manifest, which has no `errors` to explain the root's codes.
    if entry.is_root() {
        for DeclaredCode { code, exit, description } in entry.facts.error_codes() {
            notes.push(format!("Error {code} (exit {}): {description}", exit.code()));
        }
    }
    // An error that has no description leaves a colon at the end of its note.
    append_sentences(about, notes.iter().map(|note| note.trim_end_matches([':', ' '])))
}

fn raw_output_note(program: &Program, entry: &CatalogEntry<'_>) -> &'static str {
    if program.has_envelope_for_raw(&entry.facts) {
        "It writes its own output, with no envelope unless a flag asks for JSON."
    } else {
        "It writes its own output, with no envelope."
    }
}
