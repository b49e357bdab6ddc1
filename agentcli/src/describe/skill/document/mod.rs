//! The text of `SKILL.md`: the front matter, a guide, the errors, the author's notes, and the
//! commands.

mod arguments;
mod commands;
mod errors;
mod front_matter;
mod guide;
mod prose;
mod usage;

use super::call_syntax::CallSyntax;
use super::name::skill_name;
use crate::args::Program;
use crate::describe::catalog;
use crate::error::Error;
use prose::escape_shell_triggers;
use serde::Serialize;
use std::ffi::OsStr;

/// The format asks for fewer than 500 lines, since an agent reads them all.
const MAX_LINES: usize = 499;

/// A program's skill. This is also the `data` of `skill`, when the caller asks for JSON.
#[derive(Serialize)]
pub(super) struct SkillDocument {
    pub(super) name: String,
    pub(super) text: String,
    /// The command line that prints this document.
    #[serde(skip)]
    pub(super) skill_command: String,
}

impl SkillDocument {
    /// `argv0` is the program's file, as the caller named it.
    pub(super) fn new(program: &Program, argv0: Option<&OsStr>) -> Result<Self, Error> {
        let root = catalog::build_tree(program)?;
        let mut entries = catalog::entries(program, &root);
        entries.retain(|entry| !entry.facts.is_builtin());
        let syntax = CallSyntax::new(program, argv0, &entries);
        // The root stays, for its description and its global options.
        entries.retain(|entry| entry.is_root() || syntax.reaches(entry));
        let name = skill_name(&syntax.program_name);

        let mut text = front_matter::render(&name, &syntax, &entries);
        text += &escape_shell_triggers(&guide::render(program, &syntax, &entries));
        text += &escape_shell_triggers(&errors::render(&syntax, &entries));
        // The author has written the notes for the skill, so they are not escaped.
        if !program.skill_notes.trim().is_empty() {
            text += "## Notes\n\n";
            text += &program.skill_notes;
        }
        let lines_left = MAX_LINES.saturating_sub(text.lines().count());
        text += &escape_shell_triggers(&commands::render(&syntax, &entries, lines_left));

        Ok(Self { name, text, skill_command: syntax.skill_command() })
    }
}

/// Appends the author's `text` and a blank line to `notes`. The text may come from a file, so any
/// BOM is dropped, and the line endings become `\n`.
pub(crate) fn add_notes(notes: &mut String, text: &str) {
    for line in text.trim_start_matches('\u{feff}').trim().lines() {
        notes.push_str(line);
        notes.push('\n');
    }
    notes.push('\n');
}
