//! The words that a caller types to call this program.
//!
//! They vary in two ways. A line may start with `tool`, with `cargo tool`, or directly with a
//! subcommand. And the author may have taken the name of any of the framework's flags.

use crate::args::{AgentFlag, CargoWord, Program, tree};
use crate::command::PathRole;
use crate::describe::catalog::CatalogEntry;
use crate::sys;
use crate::text::push_shell_word;
use clap::Command;
use std::ffi::OsStr;

/// The name of the built-in command that prints the skill.
pub(super) const SKILL_COMMAND: &str = "skill";
/// The same command in an adopted program, where any bare word may be an argument of the author's.
pub(super) const SKILL_FLAG: &str = "--skill";

#[derive(Clone)]
pub(super) struct CallSyntax {
    pub(super) program_name: String,
    /// The words that start every line. A multicall program has none.
    pub(super) start_words: Vec<String>,
    /// How many of `start_words` clap reads as subcommands. That is 1 if the `x` of `cargo x` is a
    /// subcommand, and otherwise 0.
    pub(super) start_depth: usize,
    /// An adopted program gives JSON only on request, and the framework's flags are sure to work
    /// only before any other word.
    pub(super) is_adopted: bool,
    /// Each flag of the framework's that some command accepts, with the long name to use for it.
    flag_names: Vec<(AgentFlag, &'static str)>,
}

impl CallSyntax {
    /// `argv0` is the program's file as the caller named it, and `entries` is its catalog.
    pub(super) fn new(
        program: &Program,
        argv0: Option<&OsStr>,
        entries: &[CatalogEntry<'_>],
    ) -> Self {
        let root = entries[0].command();
        let file_name = argv0.and_then(|argv0| sys::program_name(argv0.as_ref()));
        let file_name = file_name.as_deref().and_then(OsStr::to_str).unwrap_or(root.get_name());

        let mut syntax = Self {
            program_name: root.get_name().to_owned(),
            start_words: Vec::new(),
            start_depth: 0,
            is_adopted: program.adopted().is_some(),
            flag_names: Vec::new(),
        };
        let is_run_by_cargo =
            program.adopted().is_some_and(|adopted| adopted.cargo_word != CargoWord::Absent);
        if is_run_by_cargo && let Some(word) = file_name.strip_prefix("cargo-") {
            syntax.start_with_cargo(word, root);
        } else if !root.is_multicall_set() {
            syntax.start_words = vec![file_name.to_owned()];
        }

        let commands: Vec<_> = if syntax.is_adopted {
            vec![syntax.start_entry(entries)]
        } else {
            entries.iter().filter(|entry| entry.is_runnable()).collect()
        };
        for flag in AgentFlag::all() {
            if let Some(name) = most_accepted_name(flag, &commands) {
                syntax.flag_names.push((flag, name));
            }
        }
        syntax
    }

    /// A second way to call a program `cargo-x` that has the subcommand `x`: as `cargo x`.
    ///
    /// Permission rules must cover both ways. The skill does not teach this one, since the built-in
    /// commands of a derived program are not beneath `x`.
    pub(super) fn through_cargo(&self, root: &Command) -> Option<Self> {
        let [file_name] = &self.start_words[..] else { return None };
        let word = file_name.strip_prefix("cargo-")?;
        let subcommand_exists = root.find_subcommand(word).is_some();
        if !subcommand_exists {
            return None;
        }
        let mut syntax = self.clone();
        syntax.start_with_cargo(word, root);
        Some(syntax)
    }

    /// Makes every line start with `cargo WORD`.
    fn start_with_cargo(&mut self, word: &str, root: &Command) {
        self.program_name = format!("cargo-{word}");
        self.start_words = vec!["cargo".to_owned(), word.to_owned()];
        self.start_depth = usize::from(root.find_subcommand(word).is_some());
    }

    /// The entry that `start_words` lead to: the subcommand `x` of `cargo-x`, or else the root.
    pub(super) fn start_entry<'e, 'a>(
        &self,
        entries: &'e [CatalogEntry<'a>],
    ) -> &'e CatalogEntry<'a> {
        let start = entries.iter().find(|entry| entry.route == self.start_route());
        // A hidden `x` has no entry.
        start.unwrap_or(&entries[0])
    }

    /// Whether a line that begins with `start_words` can name `entry`.
    pub(super) fn reaches(&self, entry: &CatalogEntry<'_>) -> bool {
        entry.route.starts_with(self.start_route())
    }

    /// Those of `start_words` that clap reads as subcommands.
    fn start_route(&self) -> &[String] {
        &self.start_words[self.start_words.len() - self.start_depth..]
    }

    /// The subcommands that a caller types after `start_words`, to reach `entry`.
    pub(super) fn typed_route<'e>(&self, entry: &'e CatalogEntry<'_>) -> &'e [String] {
        entry.route.get(self.start_depth..).unwrap_or_default()
    }

    /// A command line of `start_words` followed by `words`. Empty words are left out.
    pub(super) fn line(&self, words: &[&str]) -> String {
        let mut line = String::new();
        for word in &self.start_words {
            push_shell_word(&mut line, word.as_ref());
        }
        for word in words.iter().filter(|word| !word.is_empty()) {
            if !line.is_empty() {
                line.push(' ');
            }
            line.push_str(word);
        }
        line
    }

    /// The command line that names `entry`, without any argument.
    pub(super) fn line_to(&self, entry: &CatalogEntry<'_>) -> String {
        let route: Vec<_> = self.typed_route(entry).iter().map(String::as_str).collect();
        self.line(&route)
    }

    /// The command line that prints the skill.
    pub(super) fn skill_command(&self) -> String {
        self.line(&[if self.is_adopted { SKILL_FLAG } else { SKILL_COMMAND }])
    }

    /// `flag` as a caller types it, such as `--cwd`. `None` if no command accepts the flag.
    pub(super) fn flag(&self, flag: AgentFlag) -> Option<String> {
        self.flag_name(flag).map(|name| format!("--{name}"))
    }

    /// `flag` as a caller types it, if other commands accept the flag but `entry` does not.
    pub(super) fn flag_to_leave_out(
        &self,
        entry: &CatalogEntry<'_>,
        flag: AgentFlag,
    ) -> Option<String> {
        let name = self.flag_name(flag)?;
        // In an adopted program, such a flag still works before the subcommand.
        if self.is_adopted || accepts_flag(entry, flag, name) {
            return None;
        }
        Some(format!("--{name}"))
    }

    /// A phrase that names the framework's flags which must go before an adopted subcommand, since
    /// that subcommand would read them as its arguments. `None` if there are no such flags.
    pub(super) fn flags_to_put_first(&self, entry: &CatalogEntry<'_>) -> Option<String> {
        if !self.is_adopted || self.typed_route(entry).is_empty() {
            return None;
        }
        if entry.command().get_positionals().next().is_some_and(tree::takes_hyphens) {
            return Some("the flags from above".to_owned());
        }

        let mut taught_flags = Vec::new();
        for flag in [AgentFlag::Cwd, AgentFlag::Json, AgentFlag::Timeout, AgentFlag::MaxOutput] {
            if let Some(name) = self.flag_name(flag) {
                taught_flags.push((flag, name));
            }
        }
        if entry.facts.can_be_destructive() {
            taught_flags.push((AgentFlag::Confirm, AgentFlag::Confirm.spec().names[0]));
        }

        let clashing: Vec<_> = taught_flags
            .into_iter()
            .filter(|(flag, name)| !accepts_flag(entry, *flag, name))
            .map(|(_, name)| format!("`--{name}`"))
            .collect();
        if clashing.is_empty() { None } else { Some(clashing.join(" and ")) }
    }

    fn flag_name(&self, flag: AgentFlag) -> Option<&'static str> {
        self.flag_names.iter().find(|(other, _)| *other == flag).map(|(_, name)| *name)
    }
}

/// The long name of `flag` that the most of `commands` accept. The main name wins a tie.
fn most_accepted_name(flag: AgentFlag, commands: &[&CatalogEntry<'_>]) -> Option<&'static str> {
    let mut best_name = None;
    let mut best_count = 0;
    for &name in flag.spec().names {
        let count = commands.iter().filter(|entry| accepts_flag(entry, flag, name)).count();
        if count > best_count {
            best_name = Some(name);
            best_count = count;
        }
    }
    best_name
}

/// Whether `--NAME` means the framework's `flag` in the command of `entry`.
fn accepts_flag(entry: &CatalogEntry<'_>, flag: AgentFlag, name: &str) -> bool {
    entry.command().get_arguments().any(|arg| {
        // An `#[agent(cwd)]` argument of the author's does what the framework's `--cwd` does.
        let is_authors_cwd =
            flag == AgentFlag::Cwd && entry.path_role(entry.depth(), arg) == Some(PathRole::Base);
        let means_flag = tree::framework_flag(arg) == Some(flag) || is_authors_cwd;
        means_flag && tree::has_long(arg, name)
    })
}
