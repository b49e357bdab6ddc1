//! The command line under test, and the positions in it where the directory flag might go.

use super::directory_flag::DirectoryFlag;
use super::excerpt::excerpt;
use super::launchers;
use super::path_rewrite::{ProjectPathRewriter, RouteToOriginal, leads_to_project_error};
use crate::error::Error;
use crate::{paths, sys};
use clap_lex::OsStrExt as _;
use std::env;
use std::ffi::{OsStr, OsString};
use std::ops::Range;
use std::path::{Path, PathBuf};

/// The argument by which the user chooses the flag's position.
const FLAG_MARKER: &str = "{flag}";

#[derive(Clone)]
pub(super) struct CheckedCommand {
    /// The program and its arguments, without the flag.
    words: Vec<OsString>,
    /// How many words name the program: one, or more if a launcher starts it.
    program_word_count: usize,
    flag: DirectoryFlag,
    /// The index in `words` at which the user wants the flag.
    marked_position: Option<usize>,
}

impl CheckedCommand {
    pub(super) fn new(
        program: &OsStr,
        args: &[OsString],
        flag: DirectoryFlag,
        project: &Path,
    ) -> Self {
        let mut words = vec![program.to_owned()];
        words.extend_from_slice(args);

        let mut marked_position = None;
        if let Some(marker) = find_flag_marker(&words, &flag, project) {
            marked_position = Some(marker.start);
            words.drain(marker);
        }

        if paths::has_directory_part(program.as_ref()) {
            words[0] = paths::join_lexically(project, program.as_ref()).into();
        }
        let program_word_count = launchers::resolve_program_words(&mut words, project);
        Self { words, program_word_count, flag, marked_position }
    }

    /// The program and its arguments, without the flag.
    pub(super) fn words(&self) -> &[OsString] {
        &self.words
    }

    /// The words that name the program: any launchers, and last the program under test.
    pub(super) fn program_words(&self) -> &[OsString] {
        &self.words[..self.program_word_count]
    }

    /// The indices in [`words`](Self::words) at which to try the flag, the likeliest first. There
    /// is at least one.
    pub(super) fn flag_positions(&self) -> Vec<usize> {
        if let Some(position) = self.marked_position {
            return vec![position];
        }

        let before_args = self.program_word_count;
        let end = self.words.len();
        let after_options = self.find_argument(|word| word == "--").unwrap_or(end);
        let after_subcommand = match self.find_argument(|word| !word.starts_with("-")) {
            Some(subcommand) => after_options.min(subcommand + 1),
            None => after_options,
        };

        // After a subcommand, a short flag often means something else, as in `git commit -C`.
        let mut candidates = if self.flag.is_long() {
            vec![after_options, before_args, after_subcommand, end]
        } else {
            vec![before_args, after_options, after_subcommand, end]
        };
        // The flag may be a launcher's own, as in `env -C` and `uv --directory`.
        for position in (1..before_args).rev() {
            if launchers::is_launcher(&self.words[position - 1]) {
                candidates.push(position);
            }
        }

        let mut positions = Vec::new();
        for position in candidates {
            if !positions.contains(&position) {
                positions.push(position);
            }
        }
        positions
    }

    /// The index of the first word after the program that `is_wanted`.
    fn find_argument(&self, is_wanted: impl Fn(&OsStr) -> bool) -> Option<usize> {
        (self.program_word_count..self.words.len()).find(|&index| is_wanted(&self.words[index]))
    }

    /// The words with `FLAG DIR` at `position`.
    pub(super) fn with_flag(&self, position: usize, dir: &Path) -> Vec<OsString> {
        self.with_inserted(position, &self.flag.with_value(dir))
    }

    /// The words with `DIR FLAG` at `position`. The flag is not moved past any other option, since
    /// a later option may override an earlier one.
    pub(super) fn with_flag_swapped(&self, position: usize, dir: &Path) -> Vec<OsString> {
        self.with_inserted(position, &[dir.into(), self.flag.as_str().into()])
    }

    fn with_inserted(&self, position: usize, inserted: &[OsString]) -> Vec<OsString> {
        let (before, after) = self.words.split_at(position);
        [before, inserted, after].concat()
    }

    /// The command with its paths into the real project pointed at the copy.
    pub(super) fn rewritten(&self, rewriter: &ProjectPathRewriter) -> Self {
        let mut command = self.clone();
        for word in &mut command.words[self.first_word_to_rewrite()..] {
            if let Some(rewritten) = rewriter.rewrite_word(word) {
                *word = rewritten;
            }
        }
        command
    }

    /// A program that does not exist keeps its path, so that the error names what the user meant.
    fn first_word_to_rewrite(&self) -> usize {
        let program_is_missing = !Path::new(&self.words[0]).exists();
        usize::from(program_is_missing)
    }

    /// Fails if a word of this rewritten command reaches the real project from one of
    /// `launch_dirs`. The error quotes the word as it was in `typed`, the command before it was
    /// rewritten.
    pub(super) fn ensure_no_route_to_original(
        &self,
        typed: &Self,
        rewriter: &ProjectPathRewriter,
        launch_dirs: &[PathBuf],
    ) -> Result<(), Error> {
        for index in typed.first_word_to_rewrite()..self.words.len() {
            for launch_dir in launch_dirs {
                if let Some(route) = rewriter.route_to_original(&self.words[index], launch_dir) {
                    return Err(unsafe_argument_error(&typed.words[index], route));
                }
            }
        }
        Ok(())
    }
}

fn unsafe_argument_error(argument: &OsStr, route: RouteToOriginal) -> Error {
    let problem = match route {
        RouteToOriginal::Direct => "cannot be pointed at the copy",
        RouteToOriginal::ParentDirectory => "names a directory that holds the project",
        RouteToOriginal::GitRepository => "leads to the project's real git repository",
    };
    let remedy = match route {
        RouteToOriginal::Direct => "Write that path relative to the project",
        RouteToOriginal::ParentDirectory => "Name only what the command needs there",
        RouteToOriginal::GitRepository => "Leave it out, so that git uses the copy's",
    };
    let argument = excerpt(&argument.to_string_lossy());
    leads_to_project_error(&format!("a path in the argument `{argument}` {problem}"), remedy)
}

/// The words that mark the flag's position: `{flag}`, or the flag itself if it names the project.
fn find_flag_marker(
    words: &[OsString],
    flag: &DirectoryFlag,
    project: &Path,
) -> Option<Range<usize>> {
    let is_project =
        |value: &OsStr| sys::canonicalize(&project.join(value)).is_ok_and(|dir| dir == project);
    let name_and_equals = format!("{}=", flag.name());

    for (index, word) in words.iter().enumerate().skip(1) {
        if word == FLAG_MARKER || word.strip_prefix(&name_and_equals).is_some_and(is_project) {
            return Some(index..index + 1);
        }
        if word == flag.name() && words.get(index + 1).is_some_and(|value| is_project(value)) {
            return Some(index..index + 2);
        }
    }
    None
}

/// The file that `word` names as a program. Relative entries of `search_path` start at `project`.
pub(super) fn find_program(word: &OsStr, search_path: &OsStr, project: &Path) -> Option<PathBuf> {
    let mut name = word.to_owned();
    if Path::new(word).extension().is_none() {
        name.push(env::consts::EXE_SUFFIX);
    }
    // Joining leaves an absolute `name` as it is.
    env::split_paths(search_path)
        .map(|dir| paths::join_lexically(project, &dir).join(&name))
        .find(|file| file.is_file())
}
