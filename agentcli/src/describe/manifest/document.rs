//! The top level of the manifest, which the spec calls a `ManifestResponse`.

use super::arguments::{self, FlagTable};
use super::command::ManifestCommand;
use super::exit_codes::{self, ExitTable};
use crate::args::Program;
use crate::describe::catalog::{self, CatalogEntry};
use crate::text::{self, json};
use serde::Serialize;
use std::collections::BTreeMap;

/// The version of the spec's schema that the manifest follows.
const SCHEMA_VERSION: &str = "3.21";

/// Commands by their dotted names.
type CommandTable = BTreeMap<String, ManifestCommand>;

#[derive(Serialize)]
pub(super) struct Manifest {
    schema_version: &'static str,
    framework_version: String,
    etag: String,
    #[serde(flatten)]
    body: ManifestBody,
}

/// The part of the manifest that the etag covers.
#[derive(Serialize)]
struct ManifestBody {
    /// The flags that all commands have. The commands do not repeat them.
    flags: FlagTable,
    commands: CommandTable,
    /// The exits that mean the same for all commands.
    exit_codes: ExitTable,
}

impl Manifest {
    pub(super) fn new(program: &Program, entries: &[CatalogEntry<'_>]) -> Self {
        let mut commands = CommandTable::new();
        for (entry, descendants) in catalog::with_descendants(entries) {
            if entry.is_root() && !is_root_listed(entry) {
                continue;
            }
            commands.insert(entry.name.clone(), ManifestCommand::new(program, entry, descendants));
        }
        let flags = take_global_flags(&mut commands);
        let body = ManifestBody { flags, commands, exit_codes: exit_codes::shared(program) };

        let root = entries[0].command();
        Self {
            schema_version: SCHEMA_VERSION,
            framework_version: catalog::version(root).to_owned(),
            etag: text::fingerprint(json::serialize(&body).get().as_bytes()),
            body,
        }
    }

    pub(super) fn etag(&self) -> &str {
        &self.etag
    }
}

/// The root is listed among the commands if it runs, or has arguments that only it takes.
fn is_root_listed(root: &CatalogEntry<'_>) -> bool {
    root.is_runnable()
        || !arguments::positionals(root).is_empty()
        || arguments::flags(root).values().any(|flag| !flag.goes_anywhere)
}

/// Removes the global flags from each of `commands`, and returns them. A flag is global if it may
/// stand anywhere on the line, and means the same in every command.
fn take_global_flags(commands: &mut CommandTable) -> FlagTable {
    let Some(first) = commands.values().next() else { return FlagTable::new() };
    let mut global_flags = first.flags.clone();
    global_flags.retain(|name, flag| {
        flag.goes_anywhere && commands.values().all(|command| command.flags.get(name) == Some(flag))
    });

    for command in commands.values_mut() {
        command.flags.retain(|name, _| !global_flags.contains_key(name));
    }
    global_flags
}
