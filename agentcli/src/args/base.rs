//! The words of a line that name the base.

use super::scan::Found;
use super::{AgentFlag, CommandLine, tree};
use crate::error::Error;
use crate::paths::BaseArgument;
use std::env;
use std::ffi::{OsStr, OsString};
use std::path::{Path, PathBuf};

impl<'a> CommandLine<'a> {
    /// Only clap knows for certain what the author's own flag comes to. No value parser runs, since
    /// this process may stand in the wrong directory, and `setup` has not run.
    pub(crate) fn parse_own_base_flag(&mut self) {
        let has_own_flag = self.facts.base_fields().next().is_some();
        if has_own_flag && self.scan.secret_files.is_empty() && !self.asks_for_schema() {
            let mut grammar = tree::without_parsers(self.program.command());
            self.grammar_matches = self.matches_in(&mut grammar).and_then(Result::ok);
        }
    }

    pub(super) fn cwd_flags(&self) -> impl Iterator<Item = &Found<'a>> {
        self.scan.found.iter().filter(|found| found.flag == AgentFlag::Cwd)
    }

    /// Whether the caller chose the base, on the line or through the variable of the author's flag.
    pub(crate) fn names_base(&self) -> bool {
        self.has_typed_base() || !self.base_variables().is_empty()
    }

    pub(super) fn has_typed_base(&self) -> bool {
        self.base_arguments().iter().any(|argument| argument.typed)
    }

    /// Every place where the base was named. The author's own flag falls back to its `env` and its
    /// default only when nothing was typed.
    pub(crate) fn base_arguments(&self) -> Vec<BaseArgument> {
        let named = |dir: &PathBuf| BaseArgument {
            flag: self.wording.name("cwd"),
            value: dir.clone(),
            typed: true,
            wording: self.wording,
        };
        let mut base_arguments: Vec<_> = self.options.dirs.iter().map(named).collect();
        let mut fallback = None;
        for field in self.facts.base_fields() {
            let Some(arg) = self.arg(field.depth, field.id) else { continue };
            let named = |value, typed| BaseArgument {
                flag: self.name_of(arg),
                value,
                typed,
                wording: self.wording,
            };
            let parsed = self
                .grammar_matches
                .as_ref()
                .and_then(|all| tree::matched_levels(all).nth(field.depth));
            // clap keeps only the last use of a global option, so the scan has the others.
            for given in self.scan.given.iter().filter(|_| parsed.is_none() || !arg.is_positional())
            {
                if given.is_for(field.depth, field.id) {
                    base_arguments.push(named(Path::new(given.value).into(), true));
                }
            }
            let value = match parsed {
                Some(parsed) => {
                    parsed.get_raw(field.id).and_then(Iterator::last).map(OsString::from)
                }
                None => arg
                    .get_env()
                    .and_then(env::var_os)
                    .filter(|value| !value.is_empty())
                    .or_else(|| arg.get_default_values().first().map(OsString::from)),
            };
            let Some(value) = value.map(PathBuf::from) else { continue };
            if parsed.is_some_and(|parsed| tree::is_typed(parsed, arg)) {
                base_arguments.push(named(value, true));
            } else {
                fallback.get_or_insert(named(value, false));
            }
        }
        if base_arguments.is_empty() {
            base_arguments.extend(fallback);
        }
        base_arguments
    }

    /// The line as a worker gets it.
    pub(crate) fn words_for_worker(&self, base: Option<&Path>) -> Vec<OsString> {
        match base {
            Some(base) => self.words_with_base(base),
            None => self.argv.to_vec(),
        }
    }

    /// The line with `base` in place of each value that names it, so that it means the same
    /// in any directory.
    pub(super) fn words_with_base(&self, base: &Path) -> Vec<OsString> {
        let mut values: Vec<_> = self.cwd_flags().filter_map(|found| found.value).collect();
        for field in self.facts.base_fields() {
            let given = self.scan.given.iter().filter(|given| given.is_for(field.depth, field.id));
            values.extend(given.map(|given| given.value));
        }
        // Each value is a slice of the word that it was typed in.
        let rebased = |word: &OsString| match values.iter().find(|value| is_end_of(value, word)) {
            Some(value) => {
                let flag = &word.as_encoded_bytes()[..word.len() - value.len()];
                let mut rebased = OsString::from(&*String::from_utf8_lossy(flag));
                rebased.push(base);
                rebased
            }
            None => word.clone(),
        };
        self.argv.iter().map(rebased).collect()
    }

    /// The variables that the author's own flags for the base have their values from.
    pub(crate) fn base_variables(&self) -> Vec<OsString> {
        let variables = self.facts.base_fields().filter_map(|it| self.variable(it.depth, it.id));
        variables.map(|variable| variable.name).collect()
    }

    /// Refuses a `--cwd` that this command would ignore.
    pub(crate) fn check_cwd_applies(&self) -> Result<(), Error> {
        match self.cwd_flags().next() {
            Some(Found { name, .. }) if !self.program.takes_cwd(&self.facts) => {
                let message =
                    format!("unexpected argument '--{name}': this command takes no directory");
                Err(Error::argument(message, format!("Leave out --{name}")))
            }
            _ => Ok(()),
        }
    }
}

/// Whether the scan took `value` from the end of this very `word`, and not from an equal one.
pub(super) fn is_end_of(value: &OsStr, word: &OsStr) -> bool {
    let end = |text: &OsStr| text.as_encoded_bytes().as_ptr_range().end;
    !value.is_empty() && value.len() <= word.len() && end(value) == end(word)
}
