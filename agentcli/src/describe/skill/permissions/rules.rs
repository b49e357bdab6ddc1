//! Which command lines a host should allow, and which it should ask about, in no host's format.

use crate::args::{self, AgentFlag, Program, tree};
use crate::call::Danger;
use crate::describe::catalog::{self, Entry};
use crate::describe::skill::call_syntax::Spelling;
use clap::Command;

/// The spellings of one word.
pub(super) type Names = Vec<String>;

#[derive(Default)]
pub(super) struct Rules {
    /// The first words of each command that is safe whatever follows them.
    pub(super) allow: Vec<Vec<Names>>,
    /// Lines that are not safe, though `allow` would match them.
    pub(super) exceptions: Vec<Pattern>,
    /// Lines that may be destructive.
    pub(super) ask: Vec<Pattern>,
}

/// The lines that begin with the words of `start`, and go on as `rest` says.
pub(super) struct Pattern {
    pub(super) start: Vec<Names>,
    pub(super) rest: Rest,
}

pub(super) enum Rest {
    /// Any arguments, or none.
    Anything,
    /// This flag stands somewhere.
    Flag(&'static str),
    /// An option or a value comes next, and `later` somewhere after it, as in `tool -v db drop`.
    /// There is no `later` if each remaining subcommand can also be written as a flag.
    Interrupted { by: Interruption, later: Option<Names> },
}

pub(super) enum Interruption {
    /// Any option. The known ones are listed for a host that has no wildcards.
    Option(Names),
    /// The value of a positional argument.
    Value,
}

impl Rules {
    pub(super) fn of(program: &Program, spelling: &Spelling, entries: &[Entry<'_>]) -> Self {
        let mut rules = Self::default();
        rules.add(&Writer { program, spelling }, entries);
        if let Some(spelling) = &spelling.through_cargo(entries[0].command()) {
            rules.add(&Writer { program, spelling }, entries);
        }
        rules
    }

    fn add(&mut self, writer: &Writer<'_>, entries: &[Entry<'_>]) {
        let top = writer.spelling.top(entries);
        // A rule for a command matches those beneath it too.
        let mut covered: Option<&[String]> = None;
        for (entry, beneath) in catalog::with_beneath(entries) {
            if !entry.route.starts_with(&top.route) || !can_end_a_route(entry) {
                continue;
            }
            if covered.is_some_and(|route| entry.route.starts_with(route)) {
                continue;
            }
            if entry.facts.can_be_destructive() {
                self.ask.extend(writer.ways_to(entry));
                self.ask.extend(writer.with_flag(entry, "--confirm-destructive"));
                covered = Some(&entry.route);
            } else if can_be_allowed(entry, beneath) {
                self.allow.push(writer.words(entry));
                self.exceptions.extend(writer.exceptions(entry, beneath));
                covered = Some(&entry.route);
            } else if takes_external_commands(entry) {
                // They have no entry that would tell their danger.
                self.ask.extend(writer.with_flag(entry, "--confirm-destructive"));
            }
        }
    }
}

fn takes_external_commands(entry: &Entry<'_>) -> bool {
    entry.command().is_allow_external_subcommands_set()
}

/// Whether a line can name this command, and none of its subcommands.
fn can_end_a_route(entry: &Entry<'_>) -> bool {
    !entry.command().is_subcommand_required_set() || takes_external_commands(entry)
}

/// Built-in commands do not stand in the way, since `exceptions` deals with them.
fn can_be_allowed(entry: &Entry<'_>, beneath: &[Entry<'_>]) -> bool {
    let is_ours_beneath_theirs =
        |other: &Entry<'_>| other.facts.is_builtin() && !entry.facts.is_builtin();
    let mut others =
        beneath.iter().filter(|other| can_end_a_route(other) && !is_ours_beneath_theirs(other));
    !entry.is_hidden()
        && is_safe_with_any_arguments(entry)
        && others.all(is_safe_with_any_arguments)
}

fn is_safe_with_any_arguments(entry: &Entry<'_>) -> bool {
    // Nobody has vouched for what an adopted tool hides from agents.
    let hides_something = entry.marks.is_hidden || !entry.marks.hidden_options.is_empty();
    entry.runs()
        && entry.facts.danger() == Danger::Safe
        && !entry.facts.has_destructive_switch
        && entry.facts.outputs.is_empty()
        && !takes_external_commands(entry)
        && !hides_something
}

struct Writer<'a> {
    program: &'a Program,
    spelling: &'a Spelling,
}

impl Writer<'_> {
    /// The words that name `entry`, from the program's on, with the aliases of each.
    fn words(&self, entry: &Entry<'_>) -> Vec<Names> {
        let mut words: Vec<_> =
            self.spelling.start_words.iter().map(|it| vec![it.clone()]).collect();
        for depth in self.typed_depths(entry) {
            words.push(names(entry.levels[depth + 1]));
        }
        words
    }

    /// The depth of each command on the route that the caller follows with a subcommand.
    fn typed_depths(&self, entry: &Entry<'_>) -> std::ops::Range<usize> {
        entry.route.len() - self.spelling.route(entry).len()..entry.route.len()
    }

    fn words_with_abbreviations(&self, entry: &Entry<'_>) -> Vec<Names> {
        let mut words = self.words(entry);
        let subcommands = &mut words[self.spelling.start_words.len()..];
        for (names, depth) in subcommands.iter_mut().zip(self.typed_depths(entry)) {
            let command = entry.levels[depth + 1];
            names.extend(args::abbreviations(self.program, &entry.route[..depth], command));
        }
        words
    }

    /// Patterns for every line that runs `entry`. For `tool db drop` they are that itself,
    /// `tool -.. drop` and `tool db -.. drop`.
    fn ways_to(&self, entry: &Entry<'_>) -> Vec<Pattern> {
        let words = self.words_with_abbreviations(entry);
        let mut patterns = vec![Pattern { start: words.clone(), rest: Rest::Anything }];
        // How many words come before the subcommand of the command at `depth`.
        let before = |depth: usize| words.len() - (entry.route.len() - depth);
        for depth in self.typed_depths(entry).filter(|depth| before(*depth) > 0) {
            let always_a_word = (depth..entry.route.len())
                .rfind(|below| flag_names(entry.levels[below + 1]).is_empty());
            let later = always_a_word.map(|below| words[before(below)].clone());
            let parent = entry.levels[depth];
            let by = if takes_value_before_subcommand(parent) {
                Interruption::Value
            } else {
                Interruption::Option(self.options(parent))
            };
            let start = words[..before(depth)].to_vec();
            patterns.push(Pattern { start, rest: Rest::Interrupted { by, later } });
        }
        patterns
    }

    /// Any line of `entry`'s program that has `flag`.
    fn with_flag(&self, entry: &Entry<'_>, flag: &'static str) -> Option<Pattern> {
        // A multicall program has no word of its own, and starts with a subcommand's.
        let length = self.spelling.start_words.len().max(1);
        let start = self.words(entry).get(..length)?.to_vec();
        Some(Pattern { start, rest: Rest::Flag(flag) })
    }

    /// A rule that allows the whole program would let it install its skill. Its server can do no
    /// more than its commands.
    fn exceptions(&self, entry: &Entry<'_>, beneath: &[Entry<'_>]) -> Vec<Pattern> {
        let is_whole_program = self.spelling.route(entry).is_empty();
        if is_whole_program && self.spelling.is_adopted {
            return self
                .with_flag(entry, crate::describe::skill::AS_FLAG.name)
                .into_iter()
                .collect();
        }
        let writes = |other: &&Entry<'_>| {
            other.facts.is_builtin()
                && other.facts.danger() != Danger::Safe
                && !other.facts.is_server()
        };
        beneath.iter().filter(writes).flat_map(|other| self.ways_to(other)).collect()
    }

    /// The options that can stand between `parent` and its subcommand, and let that run.
    fn options(&self, parent: &Command) -> Names {
        use AgentFlag::{Mcp, Schema, Skill};
        let mut options = Names::new();
        for flag in AgentFlag::all() {
            if flag.is_known_to(self.program) && !matches!(flag, Schema | Mcp | Skill) {
                options.extend(flag.row().names.iter().map(|name| format!("--{name}")));
            }
        }
        for arg in parent.get_arguments() {
            if !tree::only_prints(arg) && tree::framework_flag(arg).is_none() {
                options.extend(tree::longs(arg).map(|long| format!("--{long}")));
                let aliases = arg.get_all_short_aliases().into_iter().flatten();
                options.extend(arg.get_short().into_iter().chain(aliases).map(|c| format!("-{c}")));
            }
        }
        options.extend(parent.get_subcommands().flat_map(flag_names));
        options
    }
}

/// Its name and its aliases.
fn names(command: &Command) -> Names {
    [command.get_name()].into_iter().chain(command.get_all_aliases()).map(Into::into).collect()
}

/// The flags that stand for a subcommand, as `-R` does in `pacman -R`.
fn flag_names(command: &Command) -> Names {
    let longs = command.get_long_flag().into_iter().chain(command.get_all_long_flag_aliases());
    let shorts = command.get_short_flag().into_iter().chain(command.get_all_short_flag_aliases());
    longs.map(|long| format!("--{long}")).chain(shorts.map(|short| format!("-{short}"))).collect()
}

/// A hidden positional is left out, since that is how a tool usually takes the word from cargo.
fn takes_value_before_subcommand(parent: &Command) -> bool {
    !parent.is_args_conflicts_with_subcommands_set()
        && parent.get_positionals().any(|arg| !arg.is_hide_set())
}
