//! Which command lines a host should allow, and which it should ask about.

use super::pattern::{LinePattern, WordChoices};
use super::pattern_builder::PatternBuilder;
use crate::args::Program;
use crate::call::Danger;
use crate::describe::catalog::{self, CatalogEntry};
use crate::describe::skill::call_syntax::{CallSyntax, SKILL_FLAG};

const CONFIRM_FLAG: &str = "--confirm-destructive";

/// A program's rules, in no host's syntax. A line that matches none is left to the host's default.
#[derive(Default)]
pub(super) struct PermissionRules {
    /// The first words of each command that is safe whatever follows them.
    pub(super) allow: Vec<Vec<WordChoices>>,
    /// Lines that are not safe, though `allow` matches them.
    pub(super) exceptions: Vec<LinePattern>,
    /// Lines that may be destructive.
    pub(super) ask: Vec<LinePattern>,
}

impl PermissionRules {
    pub(super) fn new(
        program: &Program,
        syntax: &CallSyntax,
        entries: &[CatalogEntry<'_>],
    ) -> Self {
        let mut rules = Self::default();
        rules.add_commands(program, syntax, entries);
        if let Some(cargo_syntax) = syntax.through_cargo(entries[0].command()) {
            rules.add_commands(program, &cargo_syntax, entries);
        }
        rules
    }

    /// Adds the rules for each command that a line in this `syntax` can reach.
    fn add_commands(
        &mut self,
        program: &Program,
        syntax: &CallSyntax,
        entries: &[CatalogEntry<'_>],
    ) {
        let patterns = PatternBuilder { program, syntax };
        // A rule for a command matches its descendants too, so they need no rules.
        let mut last_covered: Option<&CatalogEntry<'_>> = None;

        for (entry, descendants) in catalog::with_descendants(entries) {
            if !syntax.reaches(entry) || !can_end_a_route(entry) {
                continue;
            }
            if last_covered.is_some_and(|covered| entry.is_within(covered)) {
                continue;
            }

            if entry.facts.can_be_destructive() {
                self.ask.extend(patterns.lines_that_run(entry));
                self.ask.extend(patterns.lines_with_flag(entry, CONFIRM_FLAG));
                last_covered = Some(entry);
            } else if can_be_allowed(entry, descendants) {
                self.allow.push(patterns.command_words(entry));
                self.add_exceptions(&patterns, entry, descendants);
                last_covered = Some(entry);
            } else if takes_external_subcommands(entry) {
                // The danger of an external subcommand is unknown, unless the line confirms it.
                self.ask.extend(patterns.lines_with_flag(entry, CONFIRM_FLAG));
            }
        }
    }

    /// Keeps the rule that allows `entry` from also allowing a built-in command that writes, such
    /// as `skill install`.
    fn add_exceptions(
        &mut self,
        patterns: &PatternBuilder<'_>,
        entry: &CatalogEntry<'_>,
        descendants: &[CatalogEntry<'_>],
    ) {
        // The built-in commands of an adopted program are flags, so they are not in the catalog.
        let is_whole_program = patterns.syntax.typed_route(entry).is_empty();
        if is_whole_program && patterns.syntax.is_adopted {
            self.exceptions.extend(patterns.lines_with_flag(entry, SKILL_FLAG));
            return;
        }

        for descendant in descendants {
            let facts = &descendant.facts;
            // The MCP server can do no more than the program's commands, which are allowed.
            let can_write = facts.danger() != Danger::Safe && !facts.is_server();
            if facts.is_builtin() && can_write {
                self.exceptions.extend(patterns.lines_that_run(descendant));
            }
        }
    }
}

/// Whether a line can name this command without naming one of the subcommands in the catalog.
fn can_end_a_route(entry: &CatalogEntry<'_>) -> bool {
    !entry.command().is_subcommand_required_set() || takes_external_subcommands(entry)
}

/// Whether every line that starts with this command is safe, apart from the exceptions.
fn can_be_allowed(entry: &CatalogEntry<'_>, descendants: &[CatalogEntry<'_>]) -> bool {
    if entry.is_hidden() || !is_safe_with_any_arguments(entry) {
        return false;
    }
    // `add_exceptions` deals with the built-in commands beneath a command of the author's.
    let is_left_to_exceptions =
        |descendant: &CatalogEntry<'_>| descendant.facts.is_builtin() && !entry.facts.is_builtin();
    descendants
        .iter()
        .filter(|descendant| can_end_a_route(descendant) && !is_left_to_exceptions(descendant))
        .all(is_safe_with_any_arguments)
}

fn is_safe_with_any_arguments(entry: &CatalogEntry<'_>) -> bool {
    if !entry.is_runnable() || entry.facts.danger() != Danger::Safe {
        return false;
    }
    if entry.facts.has_destructive_switch {
        return false;
    }
    // An argument may name a file for the command to write.
    if !entry.facts.output_fields.is_empty() {
        return false;
    }
    // The author has not vouched for external subcommands, or for what is hidden from agents.
    let hides_something =
        entry.declarations.is_hidden || !entry.declarations.hidden_options.is_empty();
    !takes_external_subcommands(entry) && !hides_something
}

fn takes_external_subcommands(entry: &CatalogEntry<'_>) -> bool {
    entry.command().is_allow_external_subcommands_set()
}
