//! Seeing through the words that only start the program under test, as in `env A=1 python tool.py`.

use crate::paths;
use clap_lex::OsStrExt as _;
use std::ffi::{OsStr, OsString};
use std::path::Path;

const SHELLS: [&str; 7] = ["sh", "ash", "bash", "dash", "ksh", "zsh", "fish"];

/// Interpreters and wrappers, which run the file that they are given, as the shells do.
const LAUNCHERS: [&str; 20] = [
    "bun", "deno", "dotnet", "env", "go", "java", "lua", "nice", "node", "nodejs", "perl", "php",
    "pwsh", "py", "pypy", "python", "ruby", "timeout", "tsx", "uv",
];

/// An interpreter's options whose value is the code or the module to run.
const INLINE_PROGRAM_OPTIONS: [&str; 4] = ["-c", "-e", "-m", "-p"];

/// Whether `word` names an interpreter or a wrapper other than a shell.
pub(super) fn is_launcher(word: &OsStr) -> bool {
    is_one_of(&LAUNCHERS, word)
}

fn is_shell(word: &OsStr) -> bool {
    is_one_of(&SHELLS, word)
}

fn is_launcher_or_shell(word: &OsStr) -> bool {
    is_launcher(word) || is_shell(word)
}

/// A directory, a version and `.exe` are ignored, so `/usr/bin/python3.12` is `python`.
fn is_one_of(names: &[&str], program: &OsStr) -> bool {
    let Some(file_name) = Path::new(program).file_name() else { return false };
    let file_name = file_name.to_string_lossy();
    let name = file_name
        .trim_end_matches(".exe")
        .trim_end_matches(|c: char| c.is_ascii_digit() || c == '.');
    names.contains(&name)
}

/// Counts the `words` that name the program under test, and makes the files among them absolute.
///
/// An interpreter would otherwise look for its script in the launch directory, which is no fault of
/// the script's.
pub(super) fn resolve_program_words(words: &mut [OsString], project: &Path) -> usize {
    if !is_launcher_or_shell(&words[0]) {
        return 1;
    }
    for index in 1..words.len() {
        let word = words[index].clone();
        let follows_shell = words[..index].iter().any(|earlier| is_shell(earlier));
        if follows_shell && word == "-c" {
            // After `-c` come the code, and then the word that becomes `$0`.
            return (index + 3).min(words.len());
        }
        if !follows_shell && INLINE_PROGRAM_OPTIONS.iter().any(|option| word == *option) {
            return (index + 2).min(words.len());
        }

        let path = paths::join_lexically(project, word.as_ref());
        let is_file = path.is_file();
        if is_file {
            words[index] = path.into();
        }

        if is_launcher_or_shell(&word) {
            continue;
        }
        if is_file || !is_launcher_argument(&word) {
            return index + 1;
        }
    }
    words.len()
}

/// Whether `word` looks like an argument for the launcher itself: an option, the `A=1` of `env`,
/// the `run` of `uv run`, or the `10` of `timeout 10`.
fn is_launcher_argument(word: &OsStr) -> bool {
    let starts_with_digit = word.as_encoded_bytes().first().is_some_and(u8::is_ascii_digit);
    word.starts_with("-") || word.contains("=") || word == "run" || starts_with_digit
}
