//! The words that call this program, since its author may have taken any of the framework's.

use crate::args::{AgentFlag, CargoWord, Program, Workers, tree};
use crate::command::Role;
use crate::describe::catalog::Entry;
use crate::sys;
use crate::text::push_word;
use clap::Command;
use std::ffi::OsStr;

#[derive(Clone)]
pub(crate) struct Spelling {
    /// The program's name.
    pub(super) title: String,
    /// What starts each of its command lines.
    pub(super) start_words: Vec<String>,
    /// How many subcommands those words include.
    skipped: usize,
    /// JSON has to be asked for, and the framework's flags are sure to work only before any other word.
    pub(super) is_adopted: bool,
    pub(super) captures_raw: bool,
    /// For each flag that some command takes, a name that works in all that do.
    names: Vec<(AgentFlag, &'static str)>,
}

impl Spelling {
    /// `entries` has the framework's flags, and starts with the root.
    pub(super) fn of(program: &Program, called: Option<&OsStr>, entries: &[Entry<'_>]) -> Self {
        let root = entries[0].command();
        let file = called.and_then(|called| sys::program_name(called.as_ref()));
        let file = file.as_deref().and_then(OsStr::to_str).unwrap_or(root.get_name());
        let (mut title, mut start_words) = (root.get_name().to_owned(), Vec::new());
        let through_cargo =
            program.adopted().is_some_and(|tool| tool.cargo_word != CargoWord::Absent);
        if let Some(word) = file.strip_prefix("cargo-").filter(|_| through_cargo) {
            file.clone_into(&mut title);
            start_words = vec!["cargo".to_owned(), word.to_owned()];
        } else if !root.is_multicall_set() {
            start_words = vec![file.to_owned()];
        }
        let is_subcommand = |word| root.find_subcommand(word).is_some();
        let skipped = through_cargo && file.strip_prefix("cargo-").is_some_and(is_subcommand);
        let mut spelling = Self {
            title,
            start_words,
            skipped: skipped.into(),
            is_adopted: program.adopted().is_some(),
            captures_raw: program.workers != Workers::Never,
            names: Vec::new(),
        };
        let takers: Vec<_> = if spelling.is_adopted {
            vec![spelling.top(entries)]
        } else {
            entries.iter().filter(|entry| entry.runs()).collect()
        };
        for flag in AgentFlag::all() {
            let takers_of =
                |name: &&str| takers.iter().filter(|entry| takes(entry, flag, name)).count();
            // Of equals the last is picked, and the main name comes first.
            let best = flag.row().names.iter().copied().rev().max_by_key(takers_of);
            spelling.names.extend(best.filter(|name| takers_of(name) > 0).map(|name| (flag, name)));
        }
        spelling
    }

    /// The same, as `cargo x`, for a derived `cargo-x` that has the subcommand `x`. The skill does not
    /// teach that, since the built-in commands are not beneath `x`.
    pub(super) fn through_cargo(&self, root: &Command) -> Option<Self> {
        let [file] = &self.start_words[..] else { return None };
        let word =
            file.strip_prefix("cargo-").filter(|word| root.find_subcommand(word).is_some())?;
        let start_words = vec!["cargo".to_owned(), word.to_owned()];
        Some(Self { title: file.clone(), start_words, skipped: 1, ..self.clone() })
    }

    /// The entry that `start_words` lead to.
    pub(super) fn top<'e, 'a>(&self, entries: &'e [Entry<'a>]) -> &'e Entry<'a> {
        let is_top = |entry: &&Entry<'_>| {
            entry.route.len() == self.skipped
                && entry.route.iter().all(|word| self.title.ends_with(word))
        };
        entries.iter().find(is_top).unwrap_or(&entries[0])
    }

    /// The subcommands that a caller types after `start_words`.
    pub(super) fn route<'e>(&self, entry: &'e Entry<'_>) -> &'e [String] {
        entry.route.get(self.skipped..).unwrap_or_default()
    }

    /// Whether the command `depth` subcommands down is named by `start_words`.
    pub(super) fn starts_with_level(&self, depth: usize) -> bool {
        depth <= self.skipped
    }

    /// `--name`, if any command takes the flag.
    pub(super) fn flag(&self, flag: AgentFlag) -> Option<String> {
        self.name(flag).map(|name| format!("--{name}"))
    }

    /// [`flag`](Self::flag), if other commands take it but this one does not.
    pub(super) fn lacked_by(&self, entry: &Entry<'_>, flag: AgentFlag) -> Option<String> {
        let name = self.name(flag).filter(|name| !self.is_adopted && !takes(entry, flag, name))?;
        Some(format!("--{name}"))
    }

    /// The flags that an adopted command would take for its own, so that they have to go before it.
    pub(super) fn flags_first(&self, entry: &Entry<'_>) -> Option<String> {
        use AgentFlag::{Confirm, Cwd, Json, MaxOutput, Timeout};
        if !self.is_adopted || self.route(entry).is_empty() {
            return None;
        }
        if entry.command().get_positionals().next().is_some_and(tree::takes_hyphens) {
            return Some("the flags from above".to_owned());
        }
        let names =
            [Cwd, Json, Timeout, MaxOutput].into_iter().filter_map(|it| Some((it, self.name(it)?)));
        let confirm = entry.facts.can_be_destructive().then(|| (Confirm, Confirm.row().names[0]));
        let taken = names.chain(confirm).filter(|(flag, name)| !takes(entry, *flag, name));
        let taken: Vec<_> = taken.map(|(_, name)| format!("`--{name}`")).collect();
        (!taken.is_empty()).then(|| taken.join(" and "))
    }

    /// A command line with these words, less any empty ones.
    pub(super) fn line<'w>(&self, words: impl IntoIterator<Item = &'w str>) -> String {
        let mut start = String::new();
        for word in &self.start_words {
            push_word(&mut start, word.as_ref());
        }
        let mut line: Vec<&str> = words.into_iter().collect();
        line.insert(0, &start);
        line.retain(|word| !word.is_empty());
        line.join(" ")
    }

    fn name(&self, flag: AgentFlag) -> Option<&'static str> {
        self.names.iter().find(|(known, _)| *known == flag).map(|(_, name)| *name)
    }
}

fn takes(entry: &Entry<'_>, flag: AgentFlag, name: &str) -> bool {
    entry.command().get_arguments().any(|arg| {
        let is_base = || entry.role(entry.route.len(), arg) == Some(Role::Base);
        (tree::framework_flag(arg) == Some(flag) || (flag == AgentFlag::Cwd && is_base()))
            && tree::longs(arg).any(|long| long == name)
    })
}
