//! What is known of a clap tool that has no derives, and how its command line is handed on.

pub(super) mod rejection;

use super::scan::{Scan, scan};
use super::{
    AgentFlag, CommandLine, FailedExit, Marks, OwnOption, Program, Usage, tree,
    with_framework_flags,
};
use crate::call::Danger;
use crate::command::RouteFacts;
use crate::error::Error;
use crate::text::Wording;
use clap::builder::{FalseyValueParser, TypedValueParser};
use clap::error::ErrorKind;
use std::collections::BTreeMap;
use std::env;
use std::ffi::OsString;
use std::path::Path;
use std::sync::Arc;

#[derive(Clone, Default)]
pub(crate) struct Adopted {
    /// By dotted path, with `""` for the root.
    pub(super) marks: Arc<BTreeMap<String, Marks>>,
    /// Those of the flags that have to be enabled.
    pub(crate) enabled: Vec<AgentFlag>,
    pub(crate) cargo_word: CargoWord,
    /// A mistake in the declarations. It does not keep the tool from running.
    pub(super) fault: Option<Error>,
    /// One in a destructive declaration. No envelope is given then, as a command may be unguarded.
    pub(crate) fault_in_guard: Option<Error>,
}

/// The word that cargo puts first for `cargo-WORD`.
#[derive(Clone, Default, PartialEq, Eq)]
pub(crate) enum CargoWord {
    #[default]
    Absent,
    /// clap reads it, as a subcommand or a value.
    InGrammar,
    /// The tool drops it before clap sees the line, so it is left out here too.
    Dropped(OsString),
}

/// The `x` of a line that starts with `cargo-x x`, which is what cargo runs for `cargo x`.
pub(crate) fn cargo_subcommand(argv: &[OsString]) -> Option<&str> {
    let [program, word, ..] = argv else { return None };
    let name = Path::new(program).file_stem()?.to_str()?.strip_prefix("cargo-")?;
    (word == name).then_some(name)
}

impl Program {
    /// A derived program has none.
    pub(crate) fn marks(&self, route: &[String]) -> Option<&Marks> {
        self.adopted()?.marks.get(&route.join("."))
    }
}

impl Adopted {
    pub(super) fn facts(&self, route: &[String]) -> RouteFacts {
        let marks = self.marks.get(&route.join("."));
        let danger = marks.map(Marks::danger).unwrap_or_default();
        let mut facts = RouteFacts::of_adopted(danger, !marks.is_some_and(|marks| marks.is_hidden));
        facts.has_destructive_switch = marks.is_some_and(|it| !it.destructive_switches.is_empty());
        facts
    }

    /// The line that the tool gets, given the one that its clap command reads.
    pub(crate) fn complete(&self, mut argv: Vec<OsString>) -> Vec<OsString> {
        if let CargoWord::Dropped(word) = &self.cargo_word {
            argv.insert(1, word.clone());
        }
        argv
    }
}

impl CommandLine<'_> {
    pub(crate) fn marks(&self) -> Option<&Marks> {
        self.program.marks(&self.scan.route)
    }

    fn uses(&self, option: &OwnOption) -> bool {
        self.scan.options.iter().any(|(depth, id)| option.has_id(*depth, id))
    }

    /// Gives the command the danger of a declared switch that the call has. Of two, the worse counts.
    pub(super) fn heed_switches(&mut self) {
        let Some(marks) = self.marks() else { return };
        let is_on = |switch| self.uses(switch) || self.is_set_by_variable(switch);
        let danger = if marks.destructive_switches.iter().any(is_on) {
            Danger::Destructive
        } else if marks.safe_switches.iter().any(|switch| self.uses(switch)) {
            Danger::Safe
        } else {
            return;
        };
        self.facts.set_danger(danger);
    }

    /// Whether the variable that stands in for `switch` turns it on. An MCP call never gets it.
    fn is_set_by_variable(&self, switch: &OwnOption) -> bool {
        let Some(value) = switch.variable.as_ref().and_then(env::var_os) else { return false };
        let is_on = FalseyValueParser::new().parse_ref(&self.command, None, &value);
        self.wording == Wording::CommandLine && is_on.unwrap_or(true)
    }

    /// The tool's own `words`, with those that are declared to ask for JSON. These are left out if
    /// the caller has chosen a format, or if they would change or break the rest.
    pub(crate) fn asking_for_json(&self, words: Vec<OsString>) -> Vec<OsString> {
        let flags = self.marks().and_then(|marks| marks.json_flags.as_ref());
        let Some(flags) = flags.filter(|flags| !flags.options.iter().any(|it| self.uses(it)))
        else {
            return words;
        };
        let before = scan(self.program, &mut self.program.command(), &words);
        let depth = flags.options.iter().filter_map(|option| option.depth).max();
        let start = depth.and_then(|depth| before.starts.get(depth)).or(before.starts.last());
        let (head, tail) = words.split_at(start.map_or(words.len(), |start| *start));
        // An option that takes several values would swallow the next word, unless it is joined.
        let apart: Vec<_> = flags.words.iter().map(OsString::from).collect();
        let lines =
            [apart, vec![flags.words.join("=").into()]].map(|it| [head, &it, tail].concat());
        let is_sound = |line: &&Vec<OsString>| {
            let after = scan(self.program, &mut self.program.command(), line);
            // The values must all be there in their order, so one pass finds them.
            let mut values_after = after.given.iter();
            after.route == before.route
                && after.found.is_empty()
                && before.given.iter().all(|given| values_after.any(|it| it == given))
                && self.verdict_of_grammar(line).is_none()
        };
        lines.iter().find(is_sound).cloned().unwrap_or(words)
    }

    pub(crate) fn has_framework_flag(&self) -> bool {
        !self.scan.found.is_empty()
    }

    /// The words after the program's name, less `flag` and cargo's word, if the line has that flag.
    pub(crate) fn words_beside(&self, flag: AgentFlag) -> Option<Vec<OsString>> {
        let found =
            self.scan.found.iter().find(|found| found.flag == flag && found.value.is_none())?;
        let words = self.argv.iter().enumerate().skip(self.program.first_word());
        Some(
            words
                .filter(|(at, _)| !found.tokens.contains(at))
                .map(|(_, word)| word.clone())
                .collect(),
        )
    }

    pub(super) fn without_framework_flags(&self) -> Vec<OsString> {
        let is_own = |at: &usize| !self.scan.found.iter().any(|found| found.tokens.contains(at));
        (0..self.argv.len()).filter(is_own).map(|at| self.argv[at].clone()).collect()
    }

    /// The line without the framework's flags, unless that changes how the rest is read.
    pub(crate) fn own_words(&self) -> Result<Vec<OsString>, Error> {
        let words = self.without_framework_flags();
        let Some(found) = self.scan.found.iter().find(|found| found.ends_values) else {
            return Ok(words);
        };
        let reads_alike =
            |other: &Scan<'_>| other.route == self.scan.route && other.given == self.scan.given;
        if reads_alike(&scan(self.program, &mut self.program.command(), &words)) {
            return Ok(words);
        }
        let name = found.name;
        let message = format!(
            "--{name} cannot come right after a list of values, since the next word would join that list"
        );
        Err(Error::argument(message, format!("Put --{name} first, before the other arguments")))
    }

    /// What clap says of `words` when no value parser has a say.
    pub(super) fn verdict_of_grammar(&self, words: &[OsString]) -> Option<clap::Error> {
        tree::without_parsers(self.program.command()).try_get_matches_from(words).err()
    }

    /// Why the tool refused `words`, if that is why it came to its `exit`.
    pub(crate) fn refusal_of(
        &self,
        words: &[OsString],
        exit: &FailedExit<'_>,
        base: Option<&Path>,
    ) -> Option<Error> {
        let refusal = match self.verdict_of_grammar(words) {
            Some(verdict) if verdict.use_stderr() => verdict,
            _ => self.rejected_value(exit)?,
        };
        Some(Usage::new(refusal, self.help_command(base)).into_error(self.wording))
    }

    fn rejected_value(&self, exit: &FailedExit<'_>) -> Option<clap::Error> {
        for (depth, level) in tree::levels(&self.command, &self.scan.route).enumerate() {
            for arg in level.get_arguments() {
                let values = self.raw_values(depth, arg.get_id().as_str());
                if let Some(rejection) = exit.rejection_of(arg, &arg.to_string(), &values) {
                    return Some(rejection);
                }
            }
        }
        None
    }

    /// The help that the line asks for, with the framework's flags in it.
    pub(crate) fn help(&self) -> Option<clap::Error> {
        let is_help = |verdict: &clap::Error| verdict.kind() == ErrorKind::DisplayHelp;
        self.verdict_of_grammar(self.argv).filter(is_help)?;
        with_framework_flags(self.program, None)
            .try_get_matches_from(self.argv)
            .err()
            .filter(is_help)
    }
}
