//! The commands that errors suggest. Each keeps the caller's base, is in order, and survives a shell.

pub(super) mod order;

use super::{AgentFlag, CommandLine, cargo_subcommand, tree};
use crate::output::PreviewToken;
use crate::paths;
use crate::text::{is_quotable, program_word, push_word};
use std::env;
use std::ffi::OsString;
use std::ops::Range;
use std::path::Path;

impl CommandLine<'_> {
    /// The command that shows the help for this line.
    pub(super) fn help_command(&self, base: Option<&Path>) -> String {
        let mut command = self.program_word().unwrap_or_else(|| self.command.get_name().to_owned());
        for name in self.scan.route.iter().skip(usize::from(self.command.is_multicall_set())) {
            push_word(&mut command, name.as_ref());
        }
        if let Some(base) =
            base.filter(|base| self.has_typed_base() && is_quotable(base.as_os_str()))
        {
            for word in self.cwd_words(base) {
                push_word(&mut command, &word);
            }
        }
        command + " --help"
    }

    /// The same call, confirmed, in a form that works from any directory.
    pub(crate) fn confirm_command(
        &self,
        base: &Path,
        token: Option<PreviewToken>,
    ) -> Option<String> {
        let mut added = vec!["--confirm-destructive".into()];
        if let Some(token) = token {
            added.extend(["--preview-token".into(), token.to_string().into()]);
        }
        self.command_in(base, &[AgentFlag::Confirm, AgentFlag::PreviewToken], &added)
    }

    /// The same call for a person to run. It has no flag for JSON, since that would prevent the question.
    pub(crate) fn command_for_person(&self, base: &Path) -> Option<String> {
        use AgentFlag::{Confirm, Json, Output, PreviewToken, Stream};
        self.command_in(base, &[Confirm, PreviewToken, Json, Output, Stream], &[])
    }

    /// The same call with `base` as its `--cwd`, and the words `added` in place of the flags `removed`.
    fn command_in(&self, base: &Path, removed: &[AgentFlag], added: &[OsString]) -> Option<String> {
        let cwd = self.cwd_words(base);
        let is_removed = |flag| flag == AgentFlag::Cwd || removed.contains(&flag);
        let mut words = Vec::new();
        for (at, word) in self.words_with_base(base).into_iter().enumerate() {
            match self.scan.found.iter().find(|it| it.tokens.contains(&at) && is_removed(it.flag)) {
                None => words.push(word),
                // Some flag has to end that list of values. An adopted tool would never see one.
                Some(found)
                    if found.ends_values
                        && found.tokens.start == at
                        && self.program.adopted().is_none() =>
                {
                    words.extend_from_slice(
                        [&cwd[..], added].into_iter().find(|it| !it.is_empty())?,
                    );
                }
                Some(_) => {}
            }
        }
        let start = self.program.first_word().min(words.len());
        words.splice(start..start, [&cwd[..], added].concat());
        self.command_of(words)
    }

    /// The same line with the words in `moved` before the word `place`, or else without them.
    pub(super) fn command_moving(
        &self,
        moved: &[Range<usize>],
        place: Option<usize>,
    ) -> Option<String> {
        let mut words = Vec::new();
        for (at, word) in self.argv.iter().enumerate() {
            if place == Some(at) {
                words.extend(moved.iter().flat_map(|range| self.argv[range.clone()].to_vec()));
            }
            if !moved.iter().any(|range| range.contains(&at)) {
                words.push(word.clone());
            }
        }
        self.command_of(words)
    }

    /// The same line with `--` before the word `at`, in place of any `later` one.
    pub(super) fn command_escaping(&self, at: usize, later: Option<usize>) -> Option<String> {
        let mut words = self.argv.to_vec();
        if let Some(later) = later {
            words.remove(later);
        }
        words.insert(at, "--".into());
        self.command_of(words)
    }

    /// `None` if a word of the line is a secret, or if no shell could be told one exactly.
    pub(super) fn command_of(&self, words: Vec<OsString>) -> Option<String> {
        if self.typed_secrets().next().is_some() || !words.iter().all(|word| is_quotable(word)) {
            return None;
        }
        let mut words =
            CommandLine::scanned(self.program, &words).words_in_order().unwrap_or(words);
        if let Some(tool) = self.program.adopted() {
            words = tool.complete(words);
        }
        // Permission rules know `cargo x`, and not the path by which cargo has started `cargo-x`.
        let mut command =
            if is_started_by_cargo(&words) { "cargo".to_owned() } else { self.program_word()? };
        for word in words.iter().skip(1) {
            push_word(&mut command, word);
        }
        Some(command)
    }

    /// Nothing, if the command takes no directory.
    fn cwd_words(&self, base: &Path) -> Vec<OsString> {
        if !self.program.takes_cwd(&self.facts) {
            return Vec::new();
        }
        // An adopted tool keeps a `--cwd` of its own.
        let is_taken = tree::long_arg(&self.command, &|long| long == "cwd").is_some();
        let is_adopted = self.program.adopted().is_some();
        vec![if is_taken && is_adopted { "--root" } else { "--cwd" }.into(), base.into()]
    }

    fn program_word(&self) -> Option<String> {
        let name = self.argv.first().map_or(Path::new(self.command.get_name()), Path::new);
        let launch = self.program.launch.as_deref().filter(|_| paths::has_directory(name));
        let path = launch.map_or_else(|| name.to_owned(), |launch| paths::attach(launch, name));
        program_word(path.as_os_str())
    }
}

/// For `cargo x`, cargo sets `CARGO`, and runs `cargo-x x` from a directory on the `PATH`.
fn is_started_by_cargo(words: &[OsString]) -> bool {
    if cargo_subcommand(words).is_none() || env::var_os("CARGO").is_none() {
        return false;
    }
    let path = env::var_os("PATH").unwrap_or_default();
    env::split_paths(&path).any(|dir| Some(&*dir) == Path::new(&words[0]).parent())
}
