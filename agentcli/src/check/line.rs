//! The command line under test, and the places in it where the directory flag might go.

use crate::paths::{self, tidy};
use crate::sys;
use clap_lex::OsStrExt as _;
use std::ffi::{OsStr, OsString};
use std::path::{Path, PathBuf};

const PLACEHOLDER: &str = "{flag}";

const SHELLS: [&str; 7] = ["sh", "ash", "bash", "dash", "ksh", "zsh", "fish"];
/// With the shells: programs that are not the one under test, but run the file that they are given.
const LAUNCHERS: [&str; 20] = [
    "bun", "deno", "dotnet", "env", "go", "java", "lua", "nice", "node", "nodejs", "perl", "php",
    "pwsh", "py", "pypy", "python", "ruby", "timeout", "tsx", "uv",
];

pub(super) struct CheckedLine {
    /// The program and its arguments, without the flag.
    words: Vec<OsString>,
    /// How many words name the program: one, or more with an interpreter.
    head: usize,
    flag: String,
    marked_place: Option<usize>,
}

impl CheckedLine {
    pub(super) fn new(program: &OsStr, args: &[OsString], flag: &str, project: &Path) -> Self {
        let mut words = vec![program.to_owned()];
        words.extend_from_slice(args);
        let marked_place = take_mark(&mut words, flag, project);
        if paths::has_directory(program.as_ref()) {
            words[0] = paths::attach(project, program.as_ref()).into();
        }
        let head = anchor_script(&mut words, project);
        Self { words, head, flag: flag.to_owned(), marked_place }
    }

    /// Points the absolute paths that lead into `project` at `copy` instead.
    pub(super) fn redirect(&mut self, project: &Path, copy: &Path) {
        for (index, word) in self.words.iter_mut().enumerate() {
            let (mut moved, value) = match word.split_once("=") {
                Some((name, value)) if !Path::new(word).is_absolute() => (joined(name, "="), value),
                _ => (OsString::new(), word.as_os_str()),
            };
            let Some(path) = moved_path(value.as_ref(), project, copy) else { continue };
            // An error about a missing program should name the place that was meant.
            if index > 0 || path.exists() {
                moved.push(path);
                *word = moved;
            }
        }
    }

    /// The indices to insert the flag at, the likeliest first. There is at least one.
    pub(super) fn places(&self) -> Vec<usize> {
        if let Some(place) = self.marked_place {
            return vec![place];
        }
        let (front, end) = (self.head, self.words.len());
        let find = |wanted: fn(&OsString) -> bool| (front..end).find(|&at| wanted(&self.words[at]));
        let last = find(|word| word == "--").unwrap_or(end);
        let after_subcommand = find(|word| !word.starts_with("-")).map_or(last, |at| at + 1);
        // After a subcommand, a short flag often means something else, as in `git commit -C`.
        let likeliest = if self.flag.starts_with("--") { [last, front] } else { [front, last] };
        let mut places = Vec::new();
        for place in likeliest.into_iter().chain([after_subcommand.min(last), end]) {
            if !places.contains(&place) {
                places.push(place);
            }
        }
        places
    }

    pub(super) fn plain(&self) -> Vec<OsString> {
        self.words.clone()
    }

    pub(super) fn with_flag(&self, place: usize, dir: &Path) -> Vec<OsString> {
        let flag = if self.flag.ends_with('=') {
            vec![joined(&self.flag, dir)]
        } else {
            vec![self.flag.clone().into(), dir.into()]
        };
        [&self.words[..place], &flag, &self.words[place..]].concat()
    }

    pub(super) fn head(&self) -> usize {
        self.head
    }
}

fn joined(start: impl AsRef<OsStr>, end: impl AsRef<OsStr>) -> OsString {
    [start.as_ref(), end.as_ref()].into_iter().collect()
}

/// Removes what marks the flag's place: the placeholder, or the flag already naming the project.
fn take_mark(words: &mut Vec<OsString>, flag: &str, project: &Path) -> Option<usize> {
    let name = flag.trim_end_matches('=');
    let is_project =
        |value: &OsStr| sys::canonicalize(&project.join(value)).is_ok_and(|dir| dir == project);
    let (place, length) = (1..words.len()).find_map(|at| {
        let value = words[at].strip_prefix(name).and_then(|rest| rest.strip_prefix("="));
        if words[at] == PLACEHOLDER || value.is_some_and(is_project) {
            return Some((at, 1));
        }
        (words[at] == name && is_project(words.get(at + 1)?)).then_some((at, 2))
    })?;
    words.drain(place..place + length);
    Some(place)
}

/// Makes an interpreter's script absolute, since finding it is not the job of the program under
/// test. Returns how many words name that program.
fn anchor_script(words: &mut [OsString], project: &Path) -> usize {
    let is_among = |names: &[&str], word: &OsStr| {
        let name = Path::new(word).file_name().unwrap_or_default().to_string_lossy();
        let name = name.trim_end_matches(".exe");
        names.contains(&name.trim_end_matches(|c: char| c.is_ascii_digit() || c == '.'))
    };
    let is_launcher = |word: &OsStr| is_among(&SHELLS, word) || is_among(&LAUNCHERS, word);
    if !is_launcher(&words[0]) {
        return 1;
    }
    for at in 1..words.len() {
        let word = &words[at];
        let in_shell = words[..at].iter().any(|word| is_among(&SHELLS, word));
        if in_shell && word == "-c" {
            // The code, then the word that becomes `$0`.
            return (at + 3).min(words.len());
        }
        if !in_shell && ["-c", "-e", "-m", "-p"].iter().any(|inline| word == inline) {
            return (at + 2).min(words.len());
        }
        let is_setting = word.starts_with("-")
            || word.contains("=")
            || word == "run"
            || word.as_encoded_bytes().first().is_some_and(u8::is_ascii_digit);
        let (path, launches) = (paths::attach(project, word.as_ref()), is_launcher(word));
        let is_file = path.is_file();
        if is_file {
            words[at] = path.into();
        }
        if !launches && (is_file || !is_setting) {
            return at + 1;
        }
    }
    words.len()
}

/// Where the absolute `path` lies in `copy`, if it leads into `project`, by any name.
pub(super) fn moved_path(path: &Path, project: &Path, copy: &Path) -> Option<PathBuf> {
    if !path.is_absolute() {
        return None;
    }
    let mut starts: Vec<&Path> = path.ancestors().collect();
    // The shortest start that is inside, so that links within the project stay links.
    starts.reverse();
    starts.into_iter().find_map(|start| {
        let (physical, rest) = (sys::canonicalize(start).ok()?, path.strip_prefix(start).ok()?);
        let inside = physical.strip_prefix(project).ok()?.join(rest);
        let stays = tidy(&project.join(&inside)).starts_with(project);
        stays.then(|| copy.components().chain(inside.components()).collect())
    })
}
