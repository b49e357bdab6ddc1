//! The lines that errors tell the caller to run.
//!
//! Each line keeps the caller's base, has its words in [`order`], and is quoted for a shell. A
//! function here returns `None` if there is no such line: if the caller typed a secret, which must
//! not be repeated, or a word that cannot be quoted exactly.

mod order;

use super::flags::AgentFlag;
use super::line::CommandLine;
use super::program::cargo_subcommand;
use super::{base, secrets, tree};
use crate::error::Error;
use crate::output::PreviewToken;
use crate::paths;
use crate::text::{self, is_quotable, push_shell_word};
use std::env;
use std::ffi::OsString;
use std::ops::Range;
use std::path::Path;

/// The line that shows the help of the command that `line` names.
pub(super) fn help_command(line: &CommandLine<'_>, base: Option<&Path>) -> String {
    let mut command = program_word(line).unwrap_or_else(|| line.command.get_name().to_owned());
    // The first subcommand of a multicall binary is the program's name.
    let skipped = usize::from(line.command.is_multicall_set());
    for name in line.scan.route.iter().skip(skipped) {
        push_shell_word(&mut command, name.as_ref());
    }
    if let Some(base) = base
        && base::is_typed(line)
        && is_quotable(base.as_os_str())
    {
        for word in cwd_words(line, base) {
            push_shell_word(&mut command, &word);
        }
    }
    command + " --help"
}

/// The same call, confirmed, in a form that works from any directory.
pub(super) fn confirmed(
    line: &CommandLine<'_>,
    base: &Path,
    token: Option<PreviewToken>,
) -> Option<String> {
    let mut added = vec!["--confirm-destructive".into()];
    if let Some(token) = token {
        added.push("--preview-token".into());
        added.push(token.to_string().into());
    }
    with_flags_replaced(line, base, &[AgentFlag::Confirm, AgentFlag::PreviewToken], &added)
}

/// The same call for a person to run. It has no flag for JSON, since then nobody would be asked.
pub(super) fn for_person(line: &CommandLine<'_>, base: &Path) -> Option<String> {
    use AgentFlag::{Confirm, Json, Output, PreviewToken, Stream};
    with_flags_replaced(line, base, &[Confirm, PreviewToken, Json, Output, Stream], &[])
}

/// The same call with `base` as its `--cwd`, and with the `added` words in place of the
/// `removed` flags.
fn with_flags_replaced(
    line: &CommandLine<'_>,
    base: &Path,
    removed: &[AgentFlag],
    added: &[OsString],
) -> Option<String> {
    let cwd = cwd_words(line, base);
    let is_removed = |flag| flag == AgentFlag::Cwd || removed.contains(&flag);

    let mut words = Vec::new();
    for (index, word) in base::words_with_base(line, Some(base)).into_iter().enumerate() {
        let Some(used) = line.scan.flag_at(index).filter(|used| is_removed(used.flag)) else {
            words.push(word);
            continue;
        };
        // A flag that ended a list of values leaves a gap, which another flag has to fill. That
        // would not help an adopted tool, which never sees the framework's flags.
        let leaves_gap = used.ends_values && !line.program.is_adopted();
        if leaves_gap && index == used.words.start {
            let filler = if cwd.is_empty() { added } else { &cwd };
            if filler.is_empty() {
                return None;
            }
            words.extend_from_slice(filler);
        }
    }

    let start = line.program.first_caller_word().min(words.len());
    words.splice(start..start, [&cwd[..], added].concat());
    to_shell_line(line, words)
}

/// The same line with the `moved` words before the word at `place`. Without a `place`, the
/// words are left out.
pub(super) fn with_words_moved(
    line: &CommandLine<'_>,
    moved: &[Range<usize>],
    place: Option<usize>,
) -> Option<String> {
    let mut words = Vec::new();
    for (index, word) in line.argv.iter().enumerate() {
        if place == Some(index) {
            for range in moved {
                words.extend_from_slice(&line.argv[range.clone()]);
            }
        }
        if !moved.iter().any(|range| range.contains(&index)) {
            words.push(word.clone());
        }
    }
    to_shell_line(line, words)
}

/// The same line with `--` before the word at `index`, and without the `--` at `later_escape`.
pub(super) fn with_escape(
    line: &CommandLine<'_>,
    index: usize,
    later_escape: Option<usize>,
) -> Option<String> {
    let mut words = line.argv.to_vec();
    if let Some(later_escape) = later_escape {
        words.remove(later_escape);
    }
    words.insert(index, "--".into());
    to_shell_line(line, words)
}

/// Refuses a line that has a flag of the framework's before the command's name, unless the flag has
/// to be there. The error suggests the line in order.
pub(super) fn check_command_comes_first(
    line: &CommandLine<'_>,
    base: Option<&Path>,
) -> Result<(), Error> {
    let Some(name) = order::needlessly_early_flag(line) else { return Ok(()) };
    let message = format!(
        "--{name} stands before the command, where the user's permission rules would not \
         recognize the call"
    );
    let advice = match to_shell_line(line, base::words_with_base(line, base)) {
        Some(in_order) => in_order,
        None => format!("Put --{name} and the like directly after `{}`", line.scan.route.join(" ")),
    };
    Err(Error::argument(message, advice))
}

/// Puts `words`, which are an edited copy of `line`, in order, and quotes them.
fn to_shell_line(line: &CommandLine<'_>, mut words: Vec<OsString>) -> Option<String> {
    if secrets::typed_values(line).next().is_some() {
        return None;
    }
    if !words.iter().all(|word| is_quotable(word)) {
        return None;
    }

    if let Some(in_order) = order::reorder(line.program, &words) {
        words = in_order;
    }
    if let Some(tool) = line.program.adopted() {
        words = tool.restore_cargo_word(words);
    }

    // Permission rules know `cargo x`, and not the path by which cargo has started `cargo-x`.
    let mut command =
        if is_started_by_cargo(&words) { "cargo".to_owned() } else { program_word(line)? };
    for word in words.iter().skip(1) {
        push_shell_word(&mut command, word);
    }
    Some(command)
}

/// `--cwd` and `base`, or no words if the command takes no directory.
fn cwd_words(line: &CommandLine<'_>, base: &Path) -> Vec<OsString> {
    if !line.program.takes_cwd(&line.facts) {
        return Vec::new();
    }
    // If an adopted tool has a `--cwd`, the framework's flag goes by its alias.
    let is_taken = line.program.is_adopted() && tree::find_long(&line.command, "cwd").is_some();
    let flag = if is_taken { "--root" } else { "--cwd" };
    vec![flag.into(), base.into()]
}

/// The quoted word that starts this program from any directory.
fn program_word(line: &CommandLine<'_>) -> Option<String> {
    let name = match line.argv.first() {
        Some(typed) => Path::new(typed),
        None => Path::new(line.command.get_name()),
    };
    if let Some(launch) = &line.program.launch_dir
        && paths::has_directory_part(name)
    {
        return text::quote_program(paths::join_lexically(launch, name).as_os_str());
    }
    text::quote_program(name.as_os_str())
}

/// For `cargo x`, cargo sets `CARGO`, and runs `cargo-x x` from a directory on the `PATH`.
fn is_started_by_cargo(words: &[OsString]) -> bool {
    if cargo_subcommand(words).is_none() || env::var_os("CARGO").is_none() {
        return false;
    }
    let program_dir = Path::new(&words[0]).parent();
    let path = env::var_os("PATH").unwrap_or_default();
    env::split_paths(&path).any(|dir| Some(&*dir) == program_dir)
}
