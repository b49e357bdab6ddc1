//! A flag of ours that stands where it would be read as a value, or the other way round.

use crate::args::scan::{Found, PassedOn};
use crate::args::{AgentFlag, CommandLine, tree};
use crate::error::Error;
use crate::output::Format;
use crate::paths::Refusal;
use clap::Arg;
use std::ops::Range;
use std::slice;

impl CommandLine<'_> {
    pub(in crate::args) fn misread_flag(&self) -> Option<Error> {
        if self.program.adopted().is_some() {
            return self.flag_that_may_be_value().or_else(|| self.flag_among_values());
        }
        // Whoever writes `--dry-run` does not want a real run with that word as its argument.
        match self.scan.swallowed {
            Some(name) => Some(Error::refused(self.misplaced(name))),
            None => self.flag_among_values(),
        }
    }

    /// Why `--name`, which is one of the framework's, has no effect where it stands.
    pub(in crate::args) fn misplaced(&self, name: &str) -> Refusal {
        let suits = |(flag, _): (AgentFlag, _)| flag.suits(self.program, &self.facts);
        if AgentFlag::named(name).is_some_and(suits) || self.is_taken(name) {
            let message = format!("--{name} would be read as a value where it stands");
            return Refusal::new(message, format!("Put --{name} before the values"));
        }
        Refusal::new(
            format!("unexpected argument '--{name}': this command does not have that flag"),
            format!("Leave out --{name} only if you mean the command to run"),
        )
    }

    /// As in `tool run yarn --cwd x`, which may be meant for either program.
    fn flag_among_values(&self) -> Option<Error> {
        let unclear: Vec<_> = self.scan.passed_on.iter().filter(|it| self.is_unclear(it)).collect();
        let first = unclear.iter().min_by_key(|passed_on| passed_on.at)?;
        let name = first.flag.row().names[0];
        let message =
            format!("--{name} stands among the command's values, so it would only be passed on");

        let is_own = self.own_flag(name).is_some();
        let place = if is_own { self.after_command() } else { self.place_for_flags() };
        let words: Option<Vec<_>> = unclear.iter().map(|it| self.words_of(it)).collect();
        let as_flag = words.and_then(|words| self.command_moving(&words, Some(place)));
        let as_value = self.command_escaping(first.values_start, None);
        let Some((as_flag, as_value)) = as_flag.zip(as_value) else {
            let advice = "If it is meant for this program, put it before the values. \
                To pass it on, put `--` before them";
            return Some(Error::argument(message, advice));
        };
        let advice = format!(
            "If it is meant for this program, run `{as_flag}`. To pass it on, run `{as_value}`"
        );
        Some(Error::argument(message, advice))
    }

    fn is_unclear(&self, &PassedOn { flag, at, .. }: &PassedOn) -> bool {
        // Without an envelope, a command that prints for itself reads its line as plain clap does.
        // But a token that is passed on would leave its confirmation unchecked.
        let is_plain = self.facts.is_raw() && self.options.format != Some(Format::Json);
        if is_plain && flag != AgentFlag::PreviewToken {
            return false;
        }
        if self.argv[..at].iter().any(|word| word == "--") {
            return false;
        }
        if flag == AgentFlag::Cwd && self.has_typed_base() {
            return false;
        }
        let name = flag.row().names[0];
        if let Some(own) = self.own_flag(name) {
            return self.scan.options.iter().all(|(_, id)| id != own.get_id());
        }
        let has_flag = flag.is_known_to(self.program) && flag.suits(self.program, &self.facts);
        let is_given = self.scan.found.iter().any(|found| found.flag == flag);
        has_flag && !self.is_taken(name) && !is_given
    }

    /// The flag, and the word after it if that would be its value. `None` if it lacks a value.
    fn words_of(&self, &PassedOn { flag, at, .. }: &PassedOn) -> Option<Range<usize>> {
        let is_joined = self.argv[at].as_encoded_bytes().contains(&b'=');
        let takes_next = flag.row().value.is_some() && !is_joined;
        Some(at..at + 1 + usize::from(takes_next)).filter(|words| words.end <= self.argv.len())
    }

    /// As in `sd old --json a b`. An adopted tool would get the line without the flag, and if that
    /// was meant as a value, the values after it would shift.
    fn flag_that_may_be_value(&self) -> Option<Error> {
        self.scan.found.iter().enumerate().find_map(|(index, found)| {
            if self.scan.found[..index].iter().any(|earlier| earlier.flag == found.flag) {
                return Some(self.may_be_value(found, "is given twice", None));
            }
            if self.scan.positional_words.iter().any(|words| words.contains(&found.tokens.start)) {
                let place = Some(self.place_for_flags());
                return Some(self.may_be_value(found, "stands between two values", place));
            }
            None
        })
    }

    /// As a flag it belongs at `place`, or nowhere.
    fn may_be_value(&self, found: &Found<'_>, why: &str, place: Option<usize>) -> Error {
        let message = format!("--{} {why}, so it may be meant as a value", found.name);
        let later_escape = (found.tokens.end..self.argv.len()).find(|at| self.argv[*at] == "--");
        let as_flag = self.command_moving(slice::from_ref(&found.tokens), place);
        let as_value = self.command_escaping(found.tokens.start, later_escape);
        let Some((as_flag, as_value)) = as_flag.zip(as_value) else {
            let advice = "If it is a flag, give it once, before the values. \
                If it is a value, put `--` before it";
            return Error::argument(message, advice);
        };
        let advice = format!(
            "If it is a flag, run `{as_flag}`. If it is a value, put `--` before it: `{as_value}`"
        );
        Error::argument(message, advice)
    }

    /// The word before which a flag of ours is sure to be understood.
    fn place_for_flags(&self) -> usize {
        let first_value = self.innermost().get_positionals().next();
        let is_adopted = self.program.adopted().is_some();
        if is_adopted && self.facts.is_raw() && first_value.is_some_and(tree::takes_hyphens) {
            return self.program.first_word();
        }
        self.after_command()
    }

    /// The command's own flag of that name.
    fn own_flag(&self, name: &str) -> Option<&Arg> {
        tree::long_arg(self.innermost(), &|long| long == name)
    }

    fn is_taken(&self, name: &str) -> bool {
        self.scan.taken_names.iter().any(|taken| taken.name == name)
    }
}
