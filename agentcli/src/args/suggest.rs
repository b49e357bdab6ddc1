//! The commands that errors suggest. Each keeps the caller's base, and survives a shell.

use super::CommandLine;
use crate::paths;
use crate::text::{is_quotable, program_word, push_word};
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
        if let Some(base) = base.filter(|_| self.has_typed_base()) {
            self.push_cwd(&mut command, base);
        }
        command + " --help"
    }

    /// The same call with `--confirm-destructive`, in a form that works from any directory.
    pub(crate) fn confirm_command(&self, base: &Path) -> Option<String> {
        if !self.can_be_repeated() || !is_quotable(base.as_os_str()) {
            return None;
        }
        let mut command = self.program_word()?;
        self.push_cwd(&mut command, base);
        command.push_str(" --confirm-destructive");
        for (index, token) in self.words_with_base(base).iter().enumerate().skip(1) {
            match self.cwd_flags().find(|found| found.tokens.contains(&index)) {
                None => push_word(&mut command, token),
                Some(found) if found.ends_values && found.tokens.start == index => {
                    self.push_cwd(&mut command, base)
                }
                Some(_) => {}
            }
        }
        Some(command)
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

    fn command_of(&self, mut words: Vec<OsString>) -> Option<String> {
        let mut command = self.program_word().filter(|_| self.can_be_repeated())?;
        if let Some(tool) = self.program.adopted() {
            words = tool.complete(words);
        }
        for word in words.iter().skip(1) {
            push_word(&mut command, word);
        }
        Some(command)
    }

    /// Not if a word of the line is a secret, or if no shell could be told it exactly.
    fn can_be_repeated(&self) -> bool {
        self.typed_secrets().next().is_none() && self.argv.iter().all(|word| is_quotable(word))
    }

    fn push_cwd(&self, command: &mut String, base: &Path) {
        if self.program.takes_cwd(&self.facts) && is_quotable(base.as_os_str()) {
            command.push_str(" --cwd");
            push_word(command, base.as_os_str());
        }
    }

    fn program_word(&self) -> Option<String> {
        let name = self.argv.first().map_or(Path::new(self.command.get_name()), Path::new);
        let launch = self.program.launch.as_deref().filter(|_| paths::has_directory(name));
        let path = launch.map_or_else(|| name.to_owned(), |launch| paths::attach(launch, name));
        program_word(path.as_os_str())
    }
}
