//! The command line under test, and the places in it where the directory flag might go.

use super::excerpt::excerpt;
use super::path_rewrite::{self, Redirect};
use crate::error::Error;
use crate::{paths, sys};
use clap_lex::OsStrExt as _;
use std::env;
use std::ffi::{OsStr, OsString};
use std::path::{Path, PathBuf};

const PLACEHOLDER: &str = "{flag}";

const SHELLS: [&str; 7] = ["sh", "ash", "bash", "dash", "ksh", "zsh", "fish"];
/// With the shells: programs that are not the one under test, but run the file that they are given.
const LAUNCHERS: [&str; 20] = [
    "bun", "deno", "dotnet", "env", "go", "java", "lua", "nice", "node", "nodejs", "perl", "php",
    "pwsh", "py", "pypy", "python", "ruby", "timeout", "tsx", "uv",
];

#[derive(Clone)]
pub(super) struct CheckedLine {
    /// The program and its arguments, without the flag.
    pub(super) words: Vec<OsString>,
    /// How many words name the program: one, or more with an interpreter.
    pub(super) head: usize,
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

    /// The line with its paths into the project pointed at the copy.
    pub(super) fn redirected(&self, redirect: &Redirect) -> Self {
        let mut line = self.clone();
        for word in &mut line.words[self.first_to_redirect()..] {
            if let Some(rewritten) = redirect.rewritten(word) {
                *word = rewritten;
            }
        }
        line
    }

    /// An error about a missing program should name the place that was meant.
    fn first_to_redirect(&self) -> usize {
        usize::from(!Path::new(&self.words[0]).exists())
    }

    /// Fails if a word still reaches the project from one of `dirs`. It is quoted as in `typed`.
    pub(super) fn ensure_redirected(
        &self,
        typed: &Self,
        redirect: &Redirect,
        dirs: &[PathBuf],
    ) -> Result<(), Error> {
        let words = self.words.iter().zip(&typed.words).skip(typed.first_to_redirect());
        for ((word, typed), dir) in words.flat_map(|pair| dirs.iter().map(move |dir| (pair, dir))) {
            let (text, dir) = (word.as_encoded_bytes(), Some(dir.as_path()));
            let (fault, remedy) = if redirect.enters_project(text, dir) {
                ("cannot be pointed at the copy", "Write that path relative to the project")
            } else if redirect.holds_project(text, dir) {
                (
                    "names a directory that holds the project",
                    "Name only what the command needs there",
                )
            } else if redirect.reaches_history(text, dir) {
                (
                    "leads to the project's real git repository",
                    "Leave it out, so that git uses the copy's",
                )
            } else {
                continue;
            };
            let typed = excerpt(&typed.to_string_lossy());
            return Err(path_rewrite::refusal(
                format!("a path in the argument `{typed}` {fault}"),
                remedy,
            ));
        }
        Ok(())
    }

    /// The file of each word that names the program, the launcher's first.
    pub(super) fn programs(&self, search_path: &OsStr, project: &Path) -> Vec<Option<PathBuf>> {
        let find = |word: &OsString| {
            let dirs = env::split_paths(search_path).map(|dir| paths::attach(project, &dir));
            let mut name = word.clone();
            if Path::new(word).extension().is_none() {
                name.push(env::consts::EXE_SUFFIX);
            }
            // Joining leaves an absolute path as it is.
            dirs.map(|dir| dir.join(&name)).find(|file| file.is_file())
        };
        self.words[..self.head].iter().map(find).collect()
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
        // The flag may be a launcher's own, as in `env -C` and `uv --directory`.
        let after_launchers =
            (1..front).rev().filter(|&at| is_among(&LAUNCHERS, &self.words[at - 1]));
        let others = [after_subcommand.min(last), end].into_iter().chain(after_launchers);
        let mut places = Vec::new();
        for place in likeliest.into_iter().chain(others) {
            if !places.contains(&place) {
                places.push(place);
            }
        }
        places
    }

    pub(super) fn with_flag(&self, place: usize, dir: &Path) -> Vec<OsString> {
        let flag = if self.flag.ends_with('=') {
            vec![OsString::from_iter([self.flag.as_ref(), dir.as_os_str()])]
        } else {
            vec![self.flag.clone().into(), dir.into()]
        };
        [&self.words[..place], &flag, &self.words[place..]].concat()
    }

    /// With `dir` first and the flag after it. Options keep their order, since a later one may win.
    pub(super) fn with_flag_apart(&self, place: usize, dir: &Path) -> Vec<OsString> {
        let swapped = [dir.into(), self.flag.clone().into()];
        [&self.words[..place], &swapped, &self.words[place..]].concat()
    }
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

fn is_among(names: &[&str], program: &OsStr) -> bool {
    let name = Path::new(program).file_name().unwrap_or_default().to_string_lossy();
    let name = name.trim_end_matches(".exe");
    names.contains(&name.trim_end_matches(|c: char| c.is_ascii_digit() || c == '.'))
}

/// Makes an interpreter's script absolute, since finding it is not the job of the program under
/// test. Returns how many words name that program.
fn anchor_script(words: &mut [OsString], project: &Path) -> usize {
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
