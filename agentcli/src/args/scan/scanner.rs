//! Walking the words of a line as clap's parser does.

use super::abbreviation::{inferred_option, inferred_subcommand};
use super::findings::{FlagUse, OptionUse, PassedOn, Scan, SecretFile, TypedValue};
use super::ownership::{FlagWord, Ownership};
use super::state::{
    ParserState, PendingArg, is_terminator, looks_like_flag, split_long, takes_as_number,
    takes_many_values,
};
use crate::args::flags::AgentFlag;
use crate::args::program::Program;
use crate::args::tree;
use crate::command::SecretField;
use clap::{Arg, Command};
use clap_lex::OsStrExt as _;
use std::ffi::{OsStr, OsString};
use std::path::Path;

/// The first half of [`scan`](super::scan). The result may still hold flags that the command does
/// not have, and it has no taken names.
pub(in crate::args) fn scan_provisionally<'a>(
    program: &'a Program,
    root: &mut Command,
    argv: &'a [OsString],
) -> Scan<'a> {
    let next = usize::from(!root.is_no_binary_name_set());
    let mut scanner = Scanner { program, argv, next, unread_shorts: None, scan: Scan::default() };

    let mut applet = applet_name(root, argv);
    let mut level = root;
    loop {
        tree::build_level(level);
        scanner.scan.level_starts.push(scanner.next);
        let subcommand = match applet.take() {
            Some(name) => level.find_subcommand(name),
            None => scanner.read_level(level),
        };
        let Some(subcommand) = subcommand else { break };
        let name = subcommand.get_name().to_owned();
        level = level.find_subcommand_mut(&name).expect("the subcommand was just found there");
        scanner.scan.route.push(name);
    }
    scanner.scan
}

/// The first subcommand of a multicall binary, which is the name that the binary was started by.
fn applet_name<'a>(root: &Command, argv: &'a [OsString]) -> Option<&'a OsStr> {
    if !root.is_multicall_set() {
        return None;
    }
    Path::new(argv.first()?).file_stem()
}

struct Scanner<'a> {
    program: &'a Program,
    argv: &'a [OsString],
    /// The index of the next word to read.
    next: usize,
    /// The `y` of `-Sy`, after `-S` has entered a subcommand.
    unread_shorts: Option<&'a OsStr>,
    scan: Scan<'a>,
}

/// What a word turned out to be.
enum WordKind<'c> {
    /// An option, known or not, or `--`. The scanner has dealt with it.
    Flag,
    Subcommand(&'c Command),
    /// A value, which has not been given to an argument yet.
    Value,
}

impl<'a> Scanner<'a> {
    /// Reads the words of one level. Returns the subcommand that follows them, if clap knows it.
    fn read_level<'c>(&mut self, command: &'c Command) -> Option<&'c Command> {
        let mut state = ParserState::new(command);
        if let Some(subcommand) = self.finish_shorts(&mut state) {
            return Some(subcommand);
        }

        while let Some(word) = self.argv.get(self.next) {
            self.next += 1;
            match self.read_word(&mut state, word) {
                WordKind::Flag => {}
                WordKind::Subcommand(subcommand) => {
                    // `help lint` is about `lint`, so the route goes on from this level.
                    if !tree::is_automatic_help(command, subcommand.get_name()) {
                        return Some(subcommand);
                    }
                }
                WordKind::Value => {
                    let receiver = self.read_value(&mut state, word);
                    if receiver.is_none() && command.is_allow_external_subcommands_set() {
                        self.read_external_subcommand(word);
                        return None;
                    }
                }
            }
        }
        None
    }

    /// Reads the letters that are left of a word such as `-Sy`, which entered this level.
    fn finish_shorts<'c>(&mut self, state: &mut ParserState<'c>) -> Option<&'c Command> {
        let letters = self.unread_shorts.take().filter(|letters| !letters.is_empty())?;
        // clap looks at the whole word again, and may now take it as a value.
        let word = &self.argv[self.current()];
        if state.takes_shorts_as_value(word) {
            self.read_value(state, word);
            return None;
        }
        match self.read_shorts(state, letters) {
            WordKind::Subcommand(subcommand) => Some(subcommand),
            WordKind::Flag | WordKind::Value => None,
        }
    }

    /// Tries the meanings of `word` in the order that clap does.
    fn read_word<'c>(&mut self, state: &mut ParserState<'c>, word: &'a OsStr) -> WordKind<'c> {
        if state.only_values {
            return WordKind::Value;
        }

        let may_be_subcommand =
            state.pending_arg().is_none() || state.command.is_subcommand_precedence_over_arg_set();
        if may_be_subcommand && let Some(subcommand) = self.find_subcommand(state, word) {
            return WordKind::Subcommand(subcommand);
        }

        if !looks_like_flag(word) {
            return WordKind::Value;
        }
        if state.pending_arg().is_some_and(Arg::is_allow_hyphen_values_set) {
            return WordKind::Value;
        }
        if word == "--" {
            if state.next_positional().is_some_and(|arg| is_terminator(arg, word)) {
                state.position += 1;
            }
            state.only_values = true;
            return WordKind::Flag;
        }
        if let Some(long) = word.strip_prefix("--") {
            return self.read_long(state, long);
        }
        if state.takes_shorts_as_value(word) {
            return WordKind::Value;
        }
        self.read_shorts(state, word.strip_prefix("-").unwrap_or(word))
    }

    /// The subcommand that `word` names, in full or abbreviated.
    fn find_subcommand<'c>(&self, state: &ParserState<'c>, word: &OsStr) -> Option<&'c Command> {
        let command = state.command;
        if state.has_args && command.is_args_conflicts_with_subcommands_set() {
            return None;
        }
        if let Some(subcommand) = command.find_subcommand(word) {
            return Some(subcommand);
        }
        let word = word.to_str().filter(|word| !word.starts_with("--"))?;
        inferred_subcommand(self.program, &self.scan.route, command, word)
    }

    /// Reads a word that starts with `--`. `long` is what follows the hyphens.
    fn read_long<'c>(&mut self, state: &mut ParserState<'c>, long: &'a OsStr) -> WordKind<'c> {
        if let Some(word) = self.ownership(state).claim(self.current()) {
            self.read_framework_flag(state, word);
            return WordKind::Flag;
        }

        let command = state.command;
        let (name, attached) = split_long(long);
        if let Some(arg) = tree::find_long(command, name) {
            self.read_option(state, arg, attached);
            return WordKind::Flag;
        }
        if let Some(arg) = inferred_option(self.program, &self.scan.route, command, name) {
            self.scan.abbreviated_options.push(name);
            self.read_option(state, arg, attached);
            return WordKind::Flag;
        }

        if let Some(subcommand) = tree::long_flag_subcommand(command, name) {
            return WordKind::Subcommand(subcommand);
        }
        let flag = format!("--{name}");
        if let Some(subcommand) =
            inferred_subcommand(self.program, &self.scan.route, command, &flag)
        {
            return WordKind::Subcommand(subcommand);
        }

        if let Some((arg, field)) = self.find_secret_for_file_flag(command, name) {
            self.read_secret_file(state, arg, field, attached);
            return WordKind::Flag;
        }
        if state.next_positional_takes_hyphens() {
            return WordKind::Value;
        }
        // clap will refuse this unknown option. The scan goes on, since a later flag may say how
        // to answer.
        state.pending = PendingArg::None;
        WordKind::Flag
    }

    /// Reads short flags, such as the `vn5` of `-vn5`.
    fn read_shorts<'c>(&mut self, state: &mut ParserState<'c>, letters: &'a OsStr) -> WordKind<'c> {
        state.pending = PendingArg::None;
        let mut unread = letters;
        for letter in letters.to_string_lossy().chars() {
            // This fails at the first bytes that are not UTF-8.
            let Some(after) = unread.strip_prefix(letter.encode_utf8(&mut [0; 4])) else { break };
            unread = after;

            if let Some(arg) = state.short_option(letter) {
                self.read_option(state, arg, value_attached_to_short(unread));
                let may_attach = !arg.is_require_equals_set() || unread.starts_with("=");
                if tree::takes_value(arg) && may_attach {
                    break;
                }
            } else if let Some(subcommand) = state.short_flag_subcommand(letter) {
                self.unread_shorts = Some(unread);
                return WordKind::Subcommand(subcommand);
            } else {
                break;
            }
        }
        WordKind::Flag
    }

    /// Reads an option of the author's. `attached` is a value in the same word.
    fn read_option<'c>(
        &mut self,
        state: &mut ParserState<'c>,
        arg: &'c Arg,
        attached: Option<&'a OsStr>,
    ) {
        self.scan.options.push(OptionUse { depth: self.depth(), id: arg.get_id().clone() });
        state.has_args = true;
        state.pending = PendingArg::None;
        if !tree::takes_value(arg) {
            return;
        }
        if let Some(value) = attached {
            self.record_value(arg, value);
        } else if !arg.is_require_equals_set() {
            state.pending = PendingArg::Option { arg, values_left: tree::most_values(arg) };
        }
    }

    fn read_framework_flag(&mut self, state: &mut ParserState<'_>, word: FlagWord<'a>) {
        let start = self.current();
        let value =
            if word.flag.takes_value() { self.flag_value(word.attached) } else { word.attached };
        let ends_values = match state.pending {
            PendingArg::None => false,
            PendingArg::Option { .. } => true,
            // A positional takes more values after a flag anyway, but a subcommand is recognized
            // only once the list has been interrupted.
            PendingArg::Positional(_) => state.command.has_subcommands(),
        };
        state.pending = PendingArg::None;

        let used = FlagUse {
            flag: word.flag,
            name: word.name,
            value,
            words: start..self.next,
            ends_values,
            could_be_value: state.next_positional_takes_hyphens(),
            precedes_trailing: state.next_positional().is_some_and(Arg::is_trailing_var_arg_set),
            is_leading: self.ownership(state).is_leading(start),
        };
        self.scan.flags.push(used);
    }

    /// The secret argument that `--name` would read from a file.
    fn find_secret_for_file_flag<'c>(
        &self,
        command: &'c Command,
        name: &str,
    ) -> Option<(&'c Arg, SecretField)> {
        if !name.ends_with("-from-file") {
            return None;
        }
        let facts = self.program.facts(&self.scan.route);
        for arg in command.get_arguments().filter(|arg| tree::takes_value(arg)) {
            if let Some(secret) = facts.find_secret(self.depth(), arg)
                && secret.from_file == name
            {
                return Some((arg, *secret));
            }
        }
        None
    }

    /// Reads a `--NAME-from-file`, which counts as a use of the secret `arg` with its value.
    fn read_secret_file(
        &mut self,
        state: &mut ParserState<'_>,
        arg: &Arg,
        field: SecretField,
        attached: Option<&'a OsStr>,
    ) {
        let start = self.current();
        let path = self.flag_value(attached);

        let mut is_misplaced = false;
        if arg.is_positional() {
            let is_due = arg.get_index() == Some(state.position);
            is_misplaced = !is_due || matches!(state.pending, PendingArg::Option { .. });
            state.position += 1;
        }
        state.pending = PendingArg::None;
        state.has_args = true;

        let file = SecretFile {
            field,
            label: tree::label(arg),
            is_positional: arg.is_positional(),
            path,
            words: start..self.next,
            is_misplaced,
        };
        self.scan.secret_files.push(file);
    }

    /// The value of the framework's flag that was just read: the `attached` value, or else the next
    /// word, unless that looks like a flag.
    fn flag_value(&mut self, attached: Option<&'a OsStr>) -> Option<&'a OsStr> {
        if attached.is_some() {
            return attached;
        }
        let value = self.argv.get(self.next).filter(|word| !looks_like_flag(word))?;
        self.next += 1;
        Some(value)
    }

    /// Gives `word` to the argument that is due a value, and returns that argument if there is one.
    fn read_value<'c>(&mut self, state: &mut ParserState<'c>, word: &'a OsStr) -> Option<&'c Arg> {
        if !state.only_values
            && let PendingArg::Option { arg, values_left } = state.pending
        {
            state.pending = if values_left == 1 || is_terminator(arg, word) {
                PendingArg::None
            } else {
                PendingArg::Option { arg, values_left: values_left - 1 }
            };
            self.record_value(arg, word);
            return Some(arg);
        }

        state.position = self.position_of_value(state);
        let arg = state.next_positional()?;
        self.read_positional_value(state, arg, word);
        Some(arg)
    }

    fn read_positional_value<'c>(
        &mut self,
        state: &mut ParserState<'c>,
        arg: &'c Arg,
        word: &'a OsStr,
    ) {
        let index = self.current();
        state.has_args = true;
        if arg.is_trailing_var_arg_set() {
            state.only_values = true;
        }
        let continues_list =
            state.pending_arg().is_some_and(|pending| pending.get_id() == arg.get_id());
        if !continues_list {
            state.values_start = index;
        }

        self.record_value(arg, word);
        self.extend_positional_span(index);
        self.record_if_passed_on(index, state.values_start);
        if !state.only_values
            && let Some(name) = word.to_str().and_then(AgentFlag::safeguard_in)
        {
            self.scan.swallowed_safeguard.get_or_insert(name);
        }

        if takes_many_values(arg) && !is_terminator(arg, word) {
            state.pending = PendingArg::Positional(arg);
        } else {
            state.pending = PendingArg::None;
            state.position += 1;
        }
    }

    /// Ends the route with the external subcommand `name`, which gets all the remaining words.
    fn read_external_subcommand(&mut self, name: &OsStr) {
        for index in self.next..self.argv.len() {
            self.record_if_passed_on(index, self.current());
        }
        self.scan.route.push(name.to_string_lossy().into_owned());
    }

    /// The index of the positional that gets the current word. clap sometimes skips ahead.
    fn position_of_value(&self, state: &ParserState<'_>) -> usize {
        let command = state.command;
        let last_position = command.get_positionals().count();
        // The last positional is reached only through `--`.
        let has_escaped_last = command.get_positionals().any(Arg::is_last_set);
        let allows_missing = command.is_allow_missing_positional_set();

        // In `cp SOURCE... TARGET` and in `tool [OPTIONAL] REQUIRED`, clap looks one word ahead to
        // tell the last two positionals apart.
        if state.position + 1 == last_position
            && let Some(arg) = state.next_positional()
        {
            let is_list_before_last = takes_many_values(arg) && !has_escaped_last;
            let may_be_skipped = allows_missing && !state.only_values;
            let looks_ahead = is_list_before_last || may_be_skipped;
            if looks_ahead && arg.get_value_terminator().is_none() {
                let is_last_value = !self.another_value_follows(state, arg);
                return if is_last_value { last_position } else { state.position };
            }
        }

        let skips_after_escape = allows_missing || has_escaped_last;
        if state.only_values && skips_after_escape { last_position } else { state.position }
    }

    /// Whether the next word that clap will see could be a value of the positional `arg`.
    fn another_value_follows(&self, state: &ParserState<'_>, arg: &Arg) -> bool {
        let Some(word) = self.peek_authors_word(state) else { return false };
        let is_flag = looks_like_flag(word) && word != "--";
        let is_allowed_anyway = || arg.is_allow_hyphen_values_set() || takes_as_number(arg, word);
        if is_flag && !is_allowed_anyway() {
            return false;
        }
        self.find_subcommand(state, word).is_none()
    }

    /// The next word that is not part of a flag of the framework's.
    fn peek_authors_word(&self, state: &ParserState<'_>) -> Option<&'a OsStr> {
        let mut index = self.next;
        loop {
            let word = self.argv.get(index)?;
            if state.only_values {
                return Some(word);
            }
            let Some(claimed) = self.ownership(state).claim(index) else { return Some(word) };
            let takes_next_word = claimed.flag.takes_value() && claimed.attached.is_none();
            index += if takes_next_word { 2 } else { 1 };
        }
    }

    /// Records `value` for `arg`, split at the argument's delimiter if it has one.
    fn record_value(&mut self, arg: &Arg, value: &'a OsStr) {
        let depth = if arg.is_global_set() { None } else { Some(self.depth()) };
        let typed = |value| TypedValue { id: arg.get_id().clone(), depth, value };

        let mut unsplit = value;
        if let Some(delimiter) = arg.get_value_delimiter() {
            while let Some((first, after)) = unsplit.split_once(delimiter.encode_utf8(&mut [0; 4]))
            {
                self.scan.values.push(typed(first));
                unsplit = after;
            }
        }
        self.scan.values.push(typed(unsplit));
    }

    /// Makes this level's span of positional values reach the word at `index`.
    fn extend_positional_span(&mut self, index: usize) {
        // The word that cargo puts first is no value of the caller's.
        if index < self.program.first_caller_word() {
            return;
        }
        let level_start = self.scan.innermost_start();
        match self.scan.positional_spans.last_mut() {
            Some(span) if span.start >= level_start => span.end = index + 1,
            _ => self.scan.positional_spans.push(index..index + 1),
        }
    }

    /// Records the value at `index` if it spells a flag that is unsafe to ignore.
    fn record_if_passed_on(&mut self, index: usize, values_start: usize) {
        let Some((flag, name)) = AgentFlag::from_word(&self.argv[index]) else { return };
        // The alias `--root` is an option of many other programs, so it is passed on freely.
        if flag.is_unsafe_to_ignore() && name == flag.main_name() {
            self.scan.passed_on.push(PassedOn { flag, index, values_start });
        }
    }

    fn ownership<'s>(&'s self, state: &'s ParserState<'s>) -> Ownership<'s, 'a> {
        Ownership { program: self.program, argv: self.argv, scan: &self.scan, state }
    }

    /// The index of the word that was read last.
    fn current(&self) -> usize {
        self.next - 1
    }

    fn depth(&self) -> usize {
        self.scan.route.len()
    }
}

/// The `5` of `-n5` or `-n=5`, given what follows the `n`.
fn value_attached_to_short(after_letter: &OsStr) -> Option<&OsStr> {
    if after_letter.is_empty() {
        return None;
    }
    Some(after_letter.strip_prefix("=").unwrap_or(after_letter))
}
