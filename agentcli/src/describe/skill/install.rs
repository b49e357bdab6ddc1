//! The installed copies of a skill.

use crate::error::{Code, Error, Exit};
use crate::paths;
use serde::Serialize;
use std::fs::{self, File};
use std::io::{self, Write};
use std::path::{Path, PathBuf};
use std::process;

/// Claude Code reads the second, and most other agents the first.
pub(super) fn usual_places(project: &Path) -> Vec<PathBuf> {
    [".agents", ".claude"].map(|agent| project.join(agent).join("skills")).into()
}

#[derive(Serialize)]
pub(super) struct Copies {
    name: String,
    files: Vec<Installed>,
}

#[derive(Serialize)]
struct Installed {
    path: PathBuf,
    state: State,
}

#[derive(Clone, Copy, PartialEq, Eq, Serialize)]
#[serde(rename_all = "lowercase")]
enum State {
    Missing,
    Current,
    Stale,
    Created,
    Replaced,
}

impl Copies {
    pub(super) fn find(name: &str, text: &str, places: &[PathBuf]) -> Result<Self, Error> {
        let mut files = Vec::new();
        for place in places {
            let path = place.join(name).join("SKILL.md");
            let state = match fs::read(&path) {
                Ok(found) if reads_as(&found, text) => State::Current,
                Ok(_) => State::Stale,
                Err(cause) if cause.kind() == io::ErrorKind::NotFound => State::Missing,
                Err(cause) => return Err(unusable("read", &path, &cause)),
            };
            files.push(Installed { path, state });
        }
        Ok(Self { name: name.to_owned(), files })
    }

    /// Writes nothing if any copy differs, unless told to `force` it: someone may have edited it.
    pub(super) fn install(mut self, text: &str, force: bool, command: &str) -> Result<Self, Error> {
        if let Some(differing) = self.listed(State::Stale).filter(|_| !force) {
            let message = format!("a different skill is installed already: {differing}");
            let advice = format!("Keep any edits of yours elsewhere, then run: {command} --force");
            return Err(self.error(Exit::Conflict, Code::SkillDiffers, &message, &advice));
        }
        for index in 0..self.files.len() {
            let Installed { path, state } = &mut self.files[index];
            let written = match state {
                State::Missing => State::Created,
                State::Stale => State::Replaced,
                _ => continue,
            };
            match replace(path, text) {
                Ok(()) => *state = written,
                Err(cause) => return Err(unusable("write", path, &cause).with_data(&self)),
            }
        }
        Ok(self)
    }

    /// A project may well keep a copy for only one kind of agent. So one is enough, unless the
    /// caller `named` the places.
    pub(super) fn check(self, named: bool, command: &str) -> Result<Self, Error> {
        if let Some(stale) = self.listed(State::Stale) {
            let message =
                format!("the installed skill is not what this program would write: {stale}");
            let advice = format!("Run: {command} --force");
            return Err(self.error(Exit::Conflict, Code::SkillStale, &message, &advice));
        }
        if let Some(missing) = self.listed(State::Missing)
            && (named || self.listed(State::Current).is_none())
        {
            let message = format!("the skill is not installed at {missing}");
            let advice = format!("Run: {command}");
            return Err(self.error(Exit::NotFound, Code::SkillNotInstalled, &message, &advice));
        }
        Ok(self)
    }

    fn listed(&self, state: State) -> Option<String> {
        let files = self.files.iter().filter(|file| file.state == state);
        let paths: Vec<_> = files.map(|file| file.path.to_string_lossy()).collect();
        (!paths.is_empty()).then(|| paths.join(", "))
    }

    fn error(&self, exit: Exit, code: Code, message: &str, advice: &str) -> Error {
        Error::coded(exit, code, message).with_suggestion(advice).with_data(self)
    }
}

/// git and editors may add a BOM, or change the line endings.
fn reads_as(found: &[u8], text: &str) -> bool {
    str::from_utf8(found)
        .is_ok_and(|found| found.trim_start_matches('\u{feff}').lines().eq(text.lines()))
}

/// An agent never sees half a file. A link is kept, since one copy often leads to the other.
fn replace(path: &Path, text: &str) -> io::Result<()> {
    let path = paths::physical(path).unwrap_or_else(|| path.to_owned());
    path.parent().map_or(Ok(()), fs::create_dir_all)?;
    let draft = path.with_extension(format!("{}.tmp", process::id()));
    let mut file = File::create_new(&draft)?;
    let written = file.write_all(text.as_bytes());
    drop(file);
    written.and_then(|()| fs::rename(&draft, &path)).inspect_err(|_| drop(fs::remove_file(&draft)))
}

fn unusable(verb: &str, path: &Path, cause: &io::Error) -> Error {
    Error::general(format!("cannot {verb} {}: {cause}", path.display()))
        .with_suggestion("Check that path and its permissions, or name another place with --to")
}
