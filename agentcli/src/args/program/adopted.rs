//! What the framework knows about an adopted tool: a clap program that has no derives.

use super::declarations::CommandDeclarations;
use super::declare::{self, Declaration};
use crate::args::flags::AgentFlag;
use crate::call::Danger;
use crate::command::RouteFacts;
use crate::error::Error;
use clap::Command;
use std::collections::BTreeMap;
use std::ffi::OsString;
use std::path::Path;
use std::sync::Arc;

#[derive(Clone, Default)]
pub(crate) struct Adopted {
    /// Each command's declarations by its dotted name, with `""` for the root.
    declarations: Arc<BTreeMap<String, CommandDeclarations>>,
    /// The flags that the author has enabled, of `--mcp` and `--skill`.
    pub(crate) enabled_flags: Vec<AgentFlag>,
    pub(crate) cargo_word: CargoWord,
    /// The first mistake in the declarations. It does not keep the tool from running.
    pub(super) declaration_error: Option<Error>,
    /// The first mistake in a declaration of something destructive. A destructive command may then
    /// run without confirmation, so every call that asks for an envelope is refused.
    pub(crate) destructive_declaration_error: Option<Error>,
}

/// What the tool does with the `x` that cargo puts first when it runs `cargo-x x` for `cargo x`.
#[derive(Clone, Default, PartialEq, Eq)]
pub(crate) enum CargoWord {
    /// The line has no such word.
    #[default]
    Absent,
    /// clap reads the word, as a subcommand or a value.
    InGrammar,
    /// The tool drops the word before clap sees the line, so the framework reads the line without it.
    Dropped(OsString),
}

/// The `x` of a line that starts with `cargo-x x`.
pub(crate) fn cargo_subcommand(argv: &[OsString]) -> Option<&str> {
    let [program, word, ..] = argv else { return None };
    let name = Path::new(program).file_stem()?.to_str()?.strip_prefix("cargo-")?;
    (word == name).then_some(name)
}

impl Adopted {
    /// Checks the author's declarations against the tool's `tree`, and works out what holds for
    /// each command. Each declaration comes with the command or option that it names.
    pub(crate) fn apply_declarations(
        &mut self,
        tree: &Command,
        declared: &[(String, Declaration)],
    ) {
        if declared.is_empty() {
            return;
        }
        let mut root = tree.clone();
        root.build();

        let mut table = declare::DeclarationTable::new(&root);
        for (target, declaration) in declared {
            let Err(error) = table.declare(target, declaration) else { continue };
            if matches!(declaration, Declaration::Danger(Danger::Destructive)) {
                self.destructive_declaration_error.get_or_insert(error.clone());
            }
            self.declaration_error.get_or_insert(error);
        }
        self.declarations = Arc::new(table.finish());
    }

    pub(super) fn command_declarations(&self, route: &[String]) -> Option<&CommandDeclarations> {
        self.declarations.get(&route.join("."))
    }

    pub(super) fn facts(&self, route: &[String]) -> RouteFacts {
        let undeclared = CommandDeclarations::default();
        let declared = self.command_declarations(route).unwrap_or(&undeclared);
        let mut facts = RouteFacts::for_adopted_command(declared.danger());
        // Agents are offered only what has something to run.
        if declared.is_hidden {
            facts.run_facts = None;
        }
        facts.has_destructive_switch = !declared.destructive_switches.is_empty();
        facts
    }

    /// Puts back a [dropped](CargoWord::Dropped) word, to make the line that the tool is started with.
    pub(crate) fn restore_cargo_word(&self, mut argv: Vec<OsString>) -> Vec<OsString> {
        if let CargoWord::Dropped(word) = &self.cargo_word {
            argv.insert(1, word.clone());
        }
        argv
    }
}
