//! All that one run of the program did.

use super::dirs::{CheckDirs, LaunchFrom};
use super::excerpt::excerpt;
use super::output::{PatternTable, ProgramOutput};
use super::subprocess::{RawRunOutput, RunExit};
use super::workspace::WorkspaceChanges;
use crate::text::push_shell_word;
use std::cell::OnceCell;
use std::ffi::{OsStr, OsString};
use std::path::Path;

/// All text in a record has placeholders for the check's directories.
pub(super) struct RunRecord {
    /// The shell command that would repeat the run.
    pub(super) command: String,
    pub(super) exit: RunExit,
    pub(super) output: ProgramOutput,
    /// A line of evidence for each relative path in the output. The runner fills this in only for
    /// the runs whose output may be judged.
    pub(super) relative_paths: Vec<String>,
    /// The files that changed in the project, by their paths from the project.
    pub(super) project_changes: PatternTable,
    /// The files that changed in the launch directory, by their paths from there. A file that was
    /// meant for the project thus has the pattern that it would have had in `project_changes`.
    pub(super) launch_dir_changes: PatternTable,
    /// A line of evidence for each change in the launch directory or around it.
    pub(super) launch_area_changes: Vec<String>,
    pub(super) created_missing_dir: bool,
    /// Built on first use, since equal output needs no comparison by patterns.
    output_patterns: OnceCell<PatternTable>,
}

impl RunRecord {
    pub(super) fn new(
        words: &[OsString],
        from: LaunchFrom,
        raw: &RawRunOutput,
        changes: &WorkspaceChanges,
        dirs: &CheckDirs,
    ) -> Self {
        let launch_dir = dirs.launch_dir(from);
        let in_project = changes.in_project.iter().map(|change| change.path.as_path());
        let in_launch_dir = changes
            .in_launch_area
            .iter()
            .filter_map(|change| change.path.strip_prefix(&launch_dir).ok());
        let launch_area_changes = changes
            .in_launch_area
            .iter()
            .map(|change| dirs.with_placeholders(&change.to_string()))
            .collect();

        Self {
            command: shell_command(&launch_dir, words, dirs),
            exit: raw.exit,
            output: ProgramOutput::parse(raw, dirs),
            relative_paths: Vec::new(),
            project_changes: PatternTable::from_changed_files(in_project),
            launch_dir_changes: PatternTable::from_changed_files(in_launch_dir),
            launch_area_changes,
            created_missing_dir: changes.created_missing_dir,
            output_patterns: OnceCell::new(),
        }
    }

    pub(super) fn output_patterns(&self) -> &PatternTable {
        self.output_patterns.get_or_init(|| PatternTable::from_output(&self.output))
    }

    /// How the run ended, with the program's own explanation: "exited with 2: no such file".
    pub(super) fn exit_with_reason(&self) -> String {
        match self.output.failure_reason() {
            Some(reason) => format!("{}: {}", self.exit, excerpt(reason)),
            None => self.exit.to_string(),
        }
    }

    /// The command and how it ended, as a sentence.
    pub(super) fn summary(&self) -> String {
        format!("`{}` {}", self.command, self.exit_with_reason())
    }

    /// The sentence which says that `other` had the same result as this run.
    pub(super) fn describe_same_result(&self, other: &Self) -> String {
        format!("`{}` did the same as `{}`", self.command, other.command)
    }
}

fn shell_command(launch_dir: &Path, words: &[OsString], dirs: &CheckDirs) -> String {
    let words: Vec<String> = words.iter().map(|word| shell_word(word, dirs)).collect();
    format!("cd {} && {}", shell_word(launch_dir.as_os_str(), dirs), words.join(" "))
}

/// `word` with placeholders, quoted for a shell if it needs that.
fn shell_word(word: &OsStr, dirs: &CheckDirs) -> String {
    let text = word.to_string_lossy();
    let shown = dirs.with_placeholders(&text);
    if shown == text {
        return shell_quote(word);
    }

    // A placeholder's angle brackets are no reason for quotes, but the word's own are.
    let without_brackets = shown.replace(['<', '>'], "");
    let needs_quotes =
        text.contains(['<', '>']) || shell_quote(without_brackets.as_ref()) != without_brackets;
    if needs_quotes { shell_quote(shown.as_ref()) } else { shown }
}

fn shell_quote(word: &OsStr) -> String {
    let mut quoted = String::new();
    push_shell_word(&mut quoted, word);
    quoted
}
