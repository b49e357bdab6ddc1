//! Writing the copies of a skill that a project keeps, and checking that they are current.

use super::document::SkillDocument;
use crate::error::{Code, Error, Exit};
use crate::paths;
use serde::Serialize;
use std::fs::{self, File};
use std::io::{self, Write};
use std::path::{Path, PathBuf};
use std::process;

/// Most hosts read `.agents/skills`, and Claude Code reads `.claude/skills`.
pub(super) fn default_skills_dirs(project: &Path) -> Vec<PathBuf> {
    vec![project.join(".agents").join("skills"), project.join(".claude").join("skills")]
}

/// What `skill install` does about a copy that differs, which someone may have edited.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum IfStale {
    /// Fail, and write no copy at all.
    Refuse,
    Replace,
}

/// How many of the copies must exist for `skill check` to pass.
#[derive(Clone, Copy)]
pub(super) enum RequiredCopies {
    One,
    All,
}

/// The state of each copy of a skill. This is the `data` of `skill install` and `skill check`.
#[derive(Serialize)]
pub(super) struct Installation {
    name: String,
    files: Vec<SkillFile>,
}

#[derive(Serialize)]
struct SkillFile {
    path: PathBuf,
    state: SkillFileState,
}

#[derive(Clone, Copy, PartialEq, Eq, Serialize)]
#[serde(rename_all = "lowercase")]
enum SkillFileState {
    Missing,
    Current,
    /// The file differs from what the program would write.
    Stale,
    /// The file was missing, and this call has written it.
    Created,
    /// The file was stale, and this call has written it.
    Replaced,
}

impl Installation {
    /// Compares `document` with its copy in each of `skills_dirs`.
    pub(super) fn read(document: &SkillDocument, skills_dirs: &[PathBuf]) -> Result<Self, Error> {
        let mut files = Vec::new();
        for dir in skills_dirs {
            let path = dir.join(&document.name).join("SKILL.md");
            let state = match fs::read(&path) {
                Ok(content) if has_same_lines(&content, &document.text) => SkillFileState::Current,
                Ok(_) => SkillFileState::Stale,
                Err(cause) if cause.kind() == io::ErrorKind::NotFound => SkillFileState::Missing,
                Err(cause) => return Err(file_error("read", &path, &cause)),
            };
            files.push(SkillFile { path, state });
        }
        Ok(Self { name: document.name.clone(), files })
    }

    /// Writes `document` to each copy that is not current. A refusal suggests `install_command`.
    pub(super) fn update(
        &mut self,
        document: &SkillDocument,
        if_stale: IfStale,
        install_command: &str,
    ) -> Result<(), Error> {
        if if_stale == IfStale::Refuse
            && let Some(stale) = self.list_paths(SkillFileState::Stale)
        {
            let message = format!("a different skill is installed already: {stale}");
            let advice =
                format!("Keep any edits of yours elsewhere, then run: {install_command} --force");
            return Err(self.error(Exit::Conflict, Code::SkillDiffers, &message, &advice));
        }

        for file in &mut self.files {
            if let Err(error) = file.update(&document.text) {
                return Err(error.with_data(self));
            }
        }
        Ok(())
    }

    /// Fails if a copy is stale, or if too few exist. The error suggests `install_command`.
    pub(super) fn check(
        &self,
        required: RequiredCopies,
        install_command: &str,
    ) -> Result<(), Error> {
        if let Some(stale) = self.list_paths(SkillFileState::Stale) {
            let message =
                format!("the installed skill is not what this program would write: {stale}");
            let advice = format!("Run: {install_command} --force");
            return Err(self.error(Exit::Conflict, Code::SkillStale, &message, &advice));
        }

        let may_lack_copies = match required {
            RequiredCopies::One => {
                self.files.iter().any(|file| file.state == SkillFileState::Current)
            }
            RequiredCopies::All => false,
        };
        if !may_lack_copies && let Some(missing) = self.list_paths(SkillFileState::Missing) {
            let message = format!("the skill is not installed at {missing}");
            let advice = format!("Run: {install_command}");
            return Err(self.error(Exit::NotFound, Code::SkillNotInstalled, &message, &advice));
        }
        Ok(())
    }

    /// The paths of the copies that are in `state`, joined by commas. `None` if there are none.
    fn list_paths(&self, state: SkillFileState) -> Option<String> {
        let files = self.files.iter().filter(|file| file.state == state);
        let paths: Vec<_> = files.map(|file| file.path.to_string_lossy()).collect();
        if paths.is_empty() { None } else { Some(paths.join(", ")) }
    }

    /// An error that has the state of each copy as its `data`.
    fn error(&self, exit: Exit, code: Code, message: &str, advice: &str) -> Error {
        Error::coded(exit, code, message).with_suggestion(advice).with_data(self)
    }
}

impl SkillFile {
    /// Writes `text` to the file, unless the file already has it.
    fn update(&mut self, text: &str) -> Result<(), Error> {
        let new_state = match self.state {
            SkillFileState::Missing => SkillFileState::Created,
            SkillFileState::Stale => SkillFileState::Replaced,
            _ => return Ok(()),
        };
        write_atomically(&self.path, text)
            .map_err(|cause| file_error("write", &self.path, &cause))?;
        self.state = new_state;
        Ok(())
    }
}

/// Compares by lines, since git and editors may add a BOM or change the line endings.
fn has_same_lines(content: &[u8], text: &str) -> bool {
    let Ok(content) = str::from_utf8(content) else { return false };
    content.trim_start_matches('\u{feff}').lines().eq(text.lines())
}

/// Writes a temporary file and renames it, so that an agent never reads half a skill.
fn write_atomically(path: &Path, text: &str) -> io::Result<()> {
    // One copy is often a symlink to the other, so the link is kept and its target is replaced.
    let path = paths::resolve_symlinks(path).unwrap_or_else(|| path.to_owned());
    if let Some(parent) = path.parent() {
        fs::create_dir_all(parent)?;
    }

    let temp_path = path.with_extension(format!("{}.tmp", process::id()));
    let mut temp_file = File::create_new(&temp_path)?;
    let written = temp_file.write_all(text.as_bytes());
    drop(temp_file);

    let result = written.and_then(|()| fs::rename(&temp_path, &path));
    if result.is_err() {
        let _ = fs::remove_file(&temp_path);
    }
    result
}

fn file_error(verb: &str, path: &Path, cause: &io::Error) -> Error {
    Error::general(format!("cannot {verb} {}: {cause}", path.display()))
        .with_suggestion("Check that path and its permissions, or name another place with --to")
}
