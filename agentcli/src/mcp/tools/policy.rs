//! Which commands a server offers as tools, and on what terms.

use crate::args::{Program, tree};
use crate::call::Danger;
use crate::command::RouteFacts;
use crate::describe::catalog::{self, Entry};
use crate::error::Error;
use crate::mcp::tool_call::missing_cwd::NeedsCwd;
use crate::mcp::tools::Tool;
use crate::mcp::tools::names;
use std::cell::LazyCell;

/// What the operator chose. The default is everything.
#[derive(Default)]
pub(crate) struct Selection {
    /// Tools, by name or by dotted path. A group that cannot run stands for the tools in it.
    pub(crate) only: Vec<String>,
    pub(crate) is_read_only: bool,
    /// The server was given `--cwd`.
    pub(crate) names_base: bool,
    /// The server's `--cwd` is no default for calls, and each that may change things needs a `cwd`.
    pub(crate) requires_cwd: bool,
}

impl Selection {
    pub(crate) fn tools(&self, program: &Program) -> Result<Vec<Tool>, Error> {
        let mut root = program.own_command();
        root.build();
        let entries = catalog::entries(program, &root);
        // Named before any is left out, so that a name does not depend on how the server started.
        let is_tool = |entry: &&Entry<'_>| entry.runs() && !entry.facts.requires_person;
        let running: Vec<_> = entries.iter().filter(is_tool).collect();
        let mut tools: Vec<_> = names::of_tools(&running).into_iter().zip(running).collect();
        let (mut taken, mut forms) =
            (tools.iter().map(|(name, _)| name.clone()).collect(), Vec::new());
        for (tool, entry) in &tools {
            for (switch, form) in entry.switched_forms() {
                forms.push((names::with_switch(tool, &switch.label, &mut taken), form));
            }
        }
        tools.extend(forms.iter().map(|(name, form)| (name.clone(), form)));

        let means = |wanted: &String, (name, entry): &(String, &Entry<'_>)| {
            let is_group = |group: &Entry<'_>| {
                !group.runs()
                    && !group.route.is_empty()
                    && entry.route.starts_with(&group.route)
                    && (*wanted == group.name || *wanted == group.route.join("_"))
            };
            // A command comes with its safe forms, and not with its destructive ones.
            let comes_along = entry.switch.is_none() || entry.facts.danger() == Danger::Safe;
            if let Some((_, named)) = tools.iter().find(|(name, _)| name == wanted) {
                let is_its_form = named.switch.is_none() && named.route == entry.route;
                return name == wanted || (is_its_form && comes_along);
            }
            (entry.name == *wanted && comes_along) || entries.iter().any(is_group)
        };
        if let Some(unknown) =
            self.only.iter().find(|wanted| !tools.iter().any(|tool| means(wanted, tool)))
        {
            let known: Vec<_> = tools.iter().map(|(name, _)| name.as_str()).collect();
            let message = format!("--only names {unknown:?}, which is not a tool");
            return Err(Error::argument(message, format!("Choose from {}", known.join(", "))));
        }
        let is_chosen = |tool: &&(String, &Entry<'_>)| {
            (self.only.is_empty() || self.only.iter().any(|wanted| means(wanted, tool)))
                && (!self.is_read_only || tool.1.facts.danger() == Danger::Safe)
        };
        let grammar = LazyCell::new(|| tree::without_parsers(root.clone()));
        let mut chosen = Vec::new();
        for (name, entry) in tools.iter().filter(is_chosen) {
            let mut tool = Tool::of(program, name, entry, self.needs_cwd(program, &entry.facts));
            // Such a server denies the file too.
            tool.is_read_only |= self.is_read_only;
            if entry.withholds_options() {
                tool.withdraw_unusable_options(&grammar);
            }
            chosen.push(tool);
        }
        if chosen.is_empty() && self.is_read_only {
            return Err(Error::argument(
                "--read-only leaves no tool, since none of these commands is declared safe",
                "Leave out --read-only, and name the tools that you trust with --only",
            ));
        }
        Ok(chosen)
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
        if self.names_base && !self.requires_cwd {
            NeedsCwd::AmongCheckouts
        } else {
            NeedsCwd::Always
        }
    }
}
