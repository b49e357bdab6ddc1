//! Which commands a server offers as tools, and which of the tools need a `cwd`.

use super::{NeedsCwd, Tool, blocked_options, build, names};
use crate::args::{Program, tree};
use crate::call::Danger;
use crate::command::RouteFacts;
use crate::describe::catalog::{self, CatalogEntry};
use crate::error::Error;
use std::cell::LazyCell;
use std::collections::HashSet;

/// The operator's options that decide what the list of tools looks like.
pub(crate) struct ToolPolicy {
    /// The values of `--only`. With none, every tool is offered.
    pub(crate) only: Vec<String>,
    pub(crate) is_read_only: bool,
    /// The server was started with `--cwd`.
    pub(crate) server_has_cwd: bool,
    /// `--require-cwd`: the server's `--cwd` is no default for calls, and every tool that may change
    /// things needs a `cwd`.
    pub(crate) requires_cwd: bool,
}

impl ToolPolicy {
    /// Whether the policy may leave tools out.
    pub(crate) fn filters_tools(&self) -> bool {
        self.is_read_only || !self.only.is_empty()
    }

    /// Fails if `--only` names no tool, or if `--read-only` leaves none.
    pub(crate) fn build_tools(&self, program: &Program) -> Result<Vec<Tool>, Error> {
        let mut root = program.authors_command();
        root.build();
        let entries = catalog::entries(program, &root);

        // Every tool is named before any is left out, so that no name depends on the options.
        let mut candidates = plain_candidates(&entries);
        let switched_forms = switched_forms(&candidates);
        for (name, entry) in &switched_forms {
            candidates.push(Candidate { name: name.clone(), entry });
        }
        let matcher = NameMatcher { candidates: &candidates, entries: &entries };
        for wanted in &self.only {
            matcher.check_selects_any(wanted)?;
        }

        let grammar = LazyCell::new(|| tree::without_parsers(root.clone()));
        let mut tools = Vec::new();
        for candidate in candidates.iter().filter(|candidate| self.offers(candidate, &matcher)) {
            let Candidate { name, entry } = candidate;
            let mut tool = build::tool(program, name, entry, self.needs_cwd(program, &entry.facts));
            // A read-only server denies a safe command its output file too.
            tool.is_read_only |= self.is_read_only;
            if entry.withholds_options() {
                blocked_options::remove_params(&mut tool, &grammar);
            }
            tools.push(tool);
        }

        if tools.is_empty() && self.is_read_only {
            return Err(Error::argument(
                "--read-only leaves no tool, since none of these commands is declared safe",
                "Leave out --read-only, and name the tools that you trust with --only",
            ));
        }
        Ok(tools)
    }

    fn offers(&self, candidate: &Candidate<'_>, matcher: &NameMatcher<'_>) -> bool {
        if self.is_read_only && !candidate.is_safe() {
            return false;
        }
        self.only.is_empty() || self.only.iter().any(|wanted| matcher.selects(wanted, candidate))
    }

    fn needs_cwd(&self, program: &Program, facts: &RouteFacts) -> NeedsCwd {
        if facts.requires_cwd {
            return NeedsCwd::Always;
        }
        if self.requires_cwd && facts.danger() != Danger::Safe {
            return NeedsCwd::Always;
        }
        if !program.takes_cwd(facts) {
            return NeedsCwd::Never;
        }
        if self.server_has_cwd && !self.requires_cwd {
            return NeedsCwd::AmongCheckouts;
        }
        NeedsCwd::Always
    }
}

/// A tool that the server offers unless the policy leaves it out.
struct Candidate<'a> {
    name: String,
    entry: &'a CatalogEntry<'a>,
}

impl Candidate<'_> {
    fn is_safe(&self) -> bool {
        self.entry.facts.danger() == Danger::Safe
    }
}

/// A candidate for each command that an agent can run.
fn plain_candidates<'a>(entries: &'a [CatalogEntry<'a>]) -> Vec<Candidate<'a>> {
    let runnable: Vec<_> = entries
        .iter()
        .filter(|entry| entry.is_runnable() && !entry.facts.requires_person)
        .collect();
    let names = names::tool_names(&runnable);
    names.into_iter().zip(runnable).map(|(name, entry)| Candidate { name, entry }).collect()
}

/// Each command with a switch that changes its danger, such as `fmt --check`, and its tool's name.
fn switched_forms<'a>(plain: &[Candidate<'a>]) -> Vec<(String, CatalogEntry<'a>)> {
    let mut taken: HashSet<_> = plain.iter().map(|candidate| candidate.name.clone()).collect();
    let mut forms = Vec::new();
    for candidate in plain {
        for (switch, form) in candidate.entry.entries_with_switch() {
            let name = names::switched_tool_name(&candidate.name, &switch.label, &mut taken);
            forms.push((name, form));
        }
    }
    forms
}

/// Says which tools a value of `--only` selects.
struct NameMatcher<'a> {
    candidates: &'a [Candidate<'a>],
    /// Every command and group of the program.
    entries: &'a [CatalogEntry<'a>],
}

impl NameMatcher<'_> {
    /// `wanted` is the name of a tool, or else the dotted name of a command, or the name of a group.
    fn selects(&self, wanted: &str, candidate: &Candidate<'_>) -> bool {
        if candidate.name == wanted {
            return true;
        }
        // A command comes with its safe forms, and not with its destructive ones.
        let comes_with_command = candidate.entry.switch.is_none() || candidate.is_safe();

        if let Some(named) = self.candidates.iter().find(|other| other.name == wanted) {
            let names_its_command =
                named.entry.switch.is_none() && named.entry.route == candidate.entry.route;
            return names_its_command && comes_with_command;
        }
        if candidate.entry.name == wanted && comes_with_command {
            return true;
        }
        self.entries
            .iter()
            .any(|group| candidate.entry.is_within(group) && is_group_named(group, wanted))
    }

    fn check_selects_any(&self, wanted: &str) -> Result<(), Error> {
        if self.candidates.iter().any(|candidate| self.selects(wanted, candidate)) {
            return Ok(());
        }
        let known: Vec<_> = self.candidates.iter().map(|tool| tool.name.as_str()).collect();
        Err(Error::argument(
            format!("--only names {wanted:?}, which is not a tool"),
            format!("Choose from {}", known.join(", ")),
        ))
    }
}

/// A group is a subcommand that does nothing by itself. Its name may have dots or underscores.
fn is_group_named(entry: &CatalogEntry<'_>, name: &str) -> bool {
    if entry.is_runnable() || entry.is_root() {
        return false;
    }
    name == entry.name || name == entry.route.join("_")
}
