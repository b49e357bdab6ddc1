//! `skill permissions`: each host's rules for shell commands, made from the danger levels.
//!
//! `rules` decides which lines to allow and which to ask about, as the patterns of `pattern`.
//! `formats` writes those rules in each host's syntax.
//!
//! To add a host, give it an arm in `host_support.rs`, and a function in `formats.rs`.

mod formats;
mod host_support;
mod pattern;
mod pattern_builder;
mod rules;
mod wildcards;

pub(super) use host_support::{HostFormat, list_hosts};

use super::call_syntax::CallSyntax;
use super::name::skill_name;
use crate::args::Program;
use crate::describe::catalog::CatalogEntry;
use crate::hosts::Host;
use host_support::{RuleLocation, RuleSupport, rule_support};
use rules::PermissionRules;
use serde::Serialize;
use std::io::{self, Write};

/// The files of rules. This is also the `data` of `skill permissions`, when the caller asks for
/// JSON.
#[derive(Serialize)]
pub(super) struct Permissions {
    files: Vec<RuleFile>,
}

#[derive(Serialize)]
struct RuleFile {
    host: &'static str,
    /// Where the host looks for the file: in the project, or under `~`.
    file: String,
    text: String,
    #[serde(skip)]
    location: RuleLocation,
}

impl Permissions {
    /// A file for each of `formats`. `entries` must include the hidden commands.
    pub(super) fn new(
        program: &Program,
        syntax: &CallSyntax,
        entries: &[CatalogEntry<'_>],
        formats: &[HostFormat],
    ) -> Self {
        let rules = PermissionRules::new(program, syntax, entries);
        let skill_name = skill_name(&syntax.program_name);
        let mut files = Vec::new();
        for format in formats {
            files.push(RuleFile {
                host: format.host.program(),
                file: format.location.path(&skill_name),
                text: (format.render)(&rules),
                location: format.location,
            });
        }
        Self { files }
    }

    /// Prints the files for a person.
    pub(super) fn print(&self) -> io::Result<()> {
        let mut stdout = io::stdout().lock();
        // A single file is all of stdout, so that it can be redirected.
        if let [file] = &self.files[..] {
            stdout.write_all(file.text.as_bytes())?;
            return writeln!(io::stderr(), "{}", file.instruction());
        }

        for file in &self.files {
            writeln!(stdout, "## {}\n{}\n\n{}", file.host, file.instruction(), file.text)?;
        }
        for host in Host::ALL {
            if let RuleSupport::Unsupported { reason, .. } = rule_support(host) {
                writeln!(stdout, "## {}\n{reason}.", host.program())?;
            }
        }
        Ok(())
    }
}

impl RuleFile {
    /// Tells a person what to do with the rules.
    fn instruction(&self) -> String {
        match self.location {
            RuleLocation::ProjectSettings(_) => {
                format!("Add these rules to {} in your project, and keep what it has.", self.file)
            }
            RuleLocation::FilePerProgram { .. } => format!("Save these rules as {}.", self.file),
        }
    }
}
