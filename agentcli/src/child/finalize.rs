//! Giving the standard command its final program, streams and variables.
//!
//! These are decided only when the child starts, or the standard command is handed out, since they
//! depend on everything that the author has set.

use super::{Command, environment, git_variables};
use crate::sys;
use std::ffi::{OsStr, OsString};
use std::process::{self, Stdio};
use std::{env, mem};

/// The streams that the author has set, and the standard command does not have yet. That command may
/// still be replaced, and its streams could not be read back from it.
#[derive(Default)]
pub(super) struct PendingStdio {
    pub(super) stdin: Option<Stdio>,
    pub(super) stdout: Option<Stdio>,
    pub(super) stderr: Option<Stdio>,
}

/// What to do with the inherited variables that force colour.
#[derive(Clone, Copy, PartialEq)]
pub(super) enum ForcedColour {
    Keep,
    Drop,
}

/// What the standard command has been told about one variable.
enum VariableSetting<'a> {
    Untouched,
    Set(&'a OsStr),
    Removed,
}

impl Command {
    pub(super) fn finalize_program_and_stdio(&mut self) {
        if cfg!(windows) && !self.is_program_final {
            self.apply_pathext();
        }
        self.is_program_final = true;

        if let Some(stdin) = self.pending_stdio.stdin.take() {
            self.inner.stdin(stdin);
        }
        if let Some(stdout) = self.pending_stdio.stdout.take() {
            self.inner.stdout(stdout);
        }
        if let Some(stderr) = self.pending_stdio.stderr.take() {
            self.inner.stderr(stderr);
        }
    }

    /// Finds `npm.cmd` for `npm`, which depends on the child's `PATH`. A standard command cannot be
    /// given another program, so it is replaced by a copy that has the new one.
    fn apply_pathext(&mut self) {
        let search_path = self.absolute_search_path().or_else(|| self.search_path());
        let Some(program) = sys::add_program_extension(self.get_program(), search_path.as_deref())
        else {
            return;
        };

        let old = mem::replace(&mut self.inner, process::Command::new(program));
        self.inner.args(old.get_args()).stdin(Stdio::null());
        self.inner.current_dir(old.get_current_dir().unwrap_or(&self.base));
        if self.is_env_cleared {
            self.inner.env_clear();
        }
        environment::apply_changes(&mut self.inner, old.get_envs());
    }

    pub(super) fn finalize_environment(&mut self, colour: ForcedColour) {
        if !self.is_env_cleared {
            self.adjust_inherited_variables(colour);
        }
        if let Some(search_path) = self.absolute_search_path() {
            self.inner.env("PATH", search_path);
        }
    }

    /// Changes the inherited variables that tie git to a repository, and those that force colour.
    fn adjust_inherited_variables(&mut self, colour: ForcedColour) {
        let mut changes = if self.inherits_git_env {
            let inherited = git_variables::inherited();
            inherited.into_iter().map(|(name, value)| (name, Some(value))).collect()
        } else {
            git_variables::changes_to_leave_repository(&environment::current())
        };
        if colour == ForcedColour::Drop {
            for name in environment::variables_forcing_colour() {
                changes.push((name.into(), None));
            }
        }

        // What the author has set or removed wins.
        changes.retain(|(name, _)| matches!(self.setting_of(name), VariableSetting::Untouched));
        environment::apply_changes(&mut self.inner, changes);
    }

    /// The child's `PATH`, if it has one.
    fn search_path(&self) -> Option<OsString> {
        match self.setting_of("PATH".as_ref()) {
            VariableSetting::Set(value) => Some(value.to_owned()),
            VariableSetting::Removed => None,
            VariableSetting::Untouched if self.is_env_cleared => None,
            VariableSetting::Untouched => env::var_os("PATH"),
        }
    }

    /// The child's `PATH`, with its relative entries taken from the base. `None` if there is no `PATH`,
    /// or if it needs no change.
    fn absolute_search_path(&self) -> Option<OsString> {
        environment::absolute_path_list(&self.search_path()?, &self.base)
    }

    fn setting_of(&self, name: &OsStr) -> VariableSetting<'_> {
        match self.inner.get_envs().find(|(key, _)| sys::is_same_variable(key, name)) {
            Some((_, Some(value))) => VariableSetting::Set(value),
            Some((_, None)) => VariableSetting::Removed,
            None => VariableSetting::Untouched,
        }
    }
}
