//! The commands that errors suggest. Each keeps the caller's base, and survives a shell.

use super::CommandLine;
use crate::paths;
use crate::text::{is_quotable, program_word, push_word};
use std::ffi::OsString;
use std::path::Path;

impl CommandLine<'_> {
    /// The command that shows the help for this line.
    pub(super) fn help_command(&self, base: Option<&Path>) -> String {
        let mut command = self.program_word().unwrap_or_else(|| self.command.get_name().to_owned());
        for name in self.scan.route.iter().skip(usize::from(self.command.is_multicall_set())) {
            push_word(&mut command, name.as_ref());
        }
        if let Some(base) =
            base.filter(|_| self.base_arguments().iter().any(|argument| argument.typed))
        {
            self.push_cwd(&mut command, base);
        }
        command + " --help"
    }

    /// The same call with `--confirm-destructive`, in a form that works from any directory. `None`
    /// if no shell could be told one of its words exactly, or one of them is a secret.
    pub(crate) fn confirm_command(&self, base: &Path) -> Option<String> {
        self.typed_secrets().next().is_none().then_some(())?;
        self.argv
            .iter()
            .map(OsString::as_os_str)
            .chain([base.as_os_str()])
            .all(is_quotable)
            .then_some(())?;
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
