//! Giving the standard command its final program, streams and variables.

use super::environment::{self, anchored};
use super::{Command, git_variables};
use crate::sys;
use std::ffi::{OsStr, OsString};
use std::process::{self, Stdio};
use std::{env, mem};

impl Command {
    /// std's command cannot be given another program, and which one is meant can depend on the
    /// child's own `PATH`. So it is made again when that is known.
    pub(super) fn settle_program(&mut self) {
        if !mem::replace(&mut self.is_final, true)
            && cfg!(windows)
            && let Some(program) =
                sys::with_extension(self.get_program(), self.search_path().as_deref())
        {
            let earlier = mem::replace(&mut self.inner, process::Command::new(program));
            self.inner.args(earlier.get_args()).stdin(Stdio::null());
            self.inner.current_dir(earlier.get_current_dir().unwrap_or(&self.base));
            if self.env_cleared {
                self.inner.env_clear();
            }
            environment::change(&mut self.inner, earlier.get_envs());
        }
        let [stdin, stdout, stderr] = mem::take(&mut self.streams);
        stdin.map(|stream| self.inner.stdin(stream));
        stdout.map(|stream| self.inner.stdout(stream));
        stderr.map(|stream| self.inner.stderr(stream));
    }

    /// The child's `PATH`, with its relative entries taken from the base.
    fn search_path(&self) -> Option<OsString> {
        let entries = self.given_search_path()?;
        anchored(&entries, &self.base).or(Some(entries))
    }

    fn given_search_path(&self) -> Option<OsString> {
        let inherited = env::var_os("PATH").filter(|_| !self.env_cleared);
        self.own_variable("PATH").map_or(inherited, |own| own.map(Into::into))
    }

    pub(super) fn settle_environment(&mut self, is_captured: bool) {
        if !self.env_cleared {
            self.settle_inherited(is_captured);
        }
        if let Some(search_path) = self.given_search_path().and_then(|it| anchored(&it, &self.base))
        {
            self.inner.env("PATH", search_path);
        }
    }

    fn settle_inherited(&mut self, is_captured: bool) {
        let mut changes = if self.inherits_git_env {
            git_variables::inherited()
                .into_iter()
                .map(|(name, value)| (name, Some(value)))
                .collect()
        } else {
            git_variables::changes(&env::vars_os().collect())
        };
        if is_captured {
            changes.extend(environment::forcing_colour().map(|name| (name.into(), None)));
        }
        // What the author has set wins.
        changes.retain(|(name, _)| self.own_variable(name).is_none());
        environment::change(&mut self.inner, changes);
    }

    /// `Some(None)` if the variable is removed, and `None` if it is inherited.
    #[expect(clippy::option_option, reason = "it mirrors `get_envs`")]
    fn own_variable(&self, name: impl AsRef<OsStr>) -> Option<Option<&OsStr>> {
        let is_named = |key: &OsStr| {
            key == name.as_ref() || (cfg!(windows) && key.eq_ignore_ascii_case(&name))
        };
        self.inner.get_envs().find(|(key, _)| is_named(key)).map(|(_, value)| value)
    }
}
