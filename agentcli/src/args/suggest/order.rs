//! Putting a line in the order that a host's permission rules match: the command's words first, by
//! their real names, and our flags directly after them.

use crate::args::CommandLine;
use crate::args::base::is_end_of;
use crate::args::scan::{Found, Given};
use crate::error::Error;
use clap::{Arg, Id};
use std::ffi::OsString;
use std::path::Path;

/// What becomes of the author's own options that stand before the command's last word.
#[derive(Clone, Copy, PartialEq, Eq)]
enum OwnOptions {
    Move,
    Stay,
}

impl CommandLine<'_> {
    /// Refuses a line with a flag of ours before the command's words, unless it has to be there.
    pub(crate) fn check_command_comes_first(&self, base: Option<&Path>) -> Result<(), Error> {
        let Some(early) = self.movable_flags().find(|it| it.tokens.start < self.after_command())
        else {
            return Ok(());
        };
        if self.words_in_order().is_none() {
            return Ok(());
        }
        let name = early.name;
        let message = format!(
            "--{name} stands before the command, where the user's permission rules would not \
             recognize the call"
        );
        let advice = self.command_of(self.words_for_worker(base)).unwrap_or_else(|| {
            format!("Put --{name} and the like directly after `{}`", self.scan.route.join(" "))
        });
        Err(Error::argument(message, advice))
    }

    /// `None` if the command would take one of our flags for its own.
    pub(in crate::args) fn words_in_order(&self) -> Option<Vec<OsString>> {
        if self.own_options_go_anywhere() {
            let words = self.arranged(OwnOptions::Move);
            if self.means_the_same(&words) {
                return Some(words);
            }
        }
        Some(self.arranged(OwnOptions::Stay)).filter(|words| self.means_the_same(words))
    }

    /// The first word after the command's own.
    pub(in crate::args) fn after_command(&self) -> usize {
        self.scan.starts.last().copied().unwrap_or_default().max(self.program.first_word())
    }

    /// One that ends a list of values has to stay.
    fn movable_flags(&self) -> impl Iterator<Item = &Found<'_>> {
        self.scan.found.iter().filter(|found| !found.ends_values)
    }

    fn arranged(&self, own_options: OwnOptions) -> Vec<OsString> {
        let moves = own_options == OwnOptions::Move;
        let needless = if moves { self.needless_base_words() } else { Vec::new() };
        let [mut command, mut ours, mut rest] = [const { Vec::new() }; 3];
        for (at, word) in self.argv.iter().enumerate() {
            if at < self.program.first_word() {
                command.push(word.clone());
            } else if let Some(name) = self.command_word(at) {
                command.push(name);
            } else if self.movable_flags().any(|found| found.tokens.contains(&at)) {
                ours.push(word.clone());
            } else if at < self.after_command() && !moves {
                command.push(word.clone());
            } else if !needless.contains(&at) {
                rest.push(word.clone());
            }
        }
        [command, ours, rest].concat()
    }

    /// The real name of the subcommand that the word `at` enters, if it enters one.
    fn command_word(&self, at: usize) -> Option<OsString> {
        let mut entered = self.scan.route.iter().zip(&self.scan.starts[1..]);
        let (name, _) = entered.find(|(_, start)| **start == at + 1)?;
        let typed = &self.argv[at];
        // As in `-Sy`, which holds an option too.
        let is_cluster =
            matches!(typed.as_encoded_bytes(), [b'-', second, _, ..] if *second != b'-');
        Some(if is_cluster { typed.clone() } else { name.into() })
    }

    /// The author's own flag for the base and its value, before the command, if `--cwd` says the same.
    fn needless_base_words(&self) -> Vec<usize> {
        let mut words = Vec::new();
        for given in self.scan.given.iter().filter(|given| self.is_said_by_cwd(&given.id)) {
            let early = &self.argv[..self.after_command()];
            let Some(at) = early.iter().position(|word| is_end_of(given.value, word)) else {
                continue;
            };
            let is_joined = given.value != early[at];
            words.extend(if is_joined { at..=at } else { at.saturating_sub(1)..=at });
        }
        words
    }

    fn is_said_by_cwd(&self, id: &Id) -> bool {
        self.cwd_flags().next().is_some() && self.facts.base_fields().any(|field| id == field.id)
    }

    /// clap counts a global option anew for each command, so one that several have cannot move.
    fn own_options_go_anywhere(&self) -> bool {
        let options = &self.scan.options;
        let mut early = options.iter().filter(|(depth, _)| *depth < self.scan.route.len());
        early.all(|(depth, id)| {
            let is_global = self.arg(*depth, id.as_str()).is_some_and(Arg::is_global_set);
            let is_elsewhere = options.iter().any(|(other, same)| same == id && other != depth);
            self.is_said_by_cwd(id) || (is_global && !is_elsewhere)
        })
    }

    fn means_the_same(&self, words: &[OsString]) -> bool {
        let other = CommandLine::scanned(self.program, words);
        other.scan.route == self.scan.route
            && other.scan.found.len() == self.scan.found.len()
            && other.scan.secret_files.len() == self.scan.secret_files.len()
            && other.own_arguments() == self.own_arguments()
    }

    /// The author's options and values, in their order.
    fn own_arguments(&self) -> (Vec<&Id>, Vec<&Given<'_>>) {
        let options = self.scan.options.iter().map(|(_, id)| id);
        let options = options.filter(|id| !self.is_said_by_cwd(id));
        let values = self.scan.given.iter().filter(|given| !self.is_said_by_cwd(&given.id));
        (options.collect(), values.collect())
    }
}
