//! What an adopted tool's author has declared about one command.

use crate::args::tree;
use crate::call::Danger;
use crate::text::json::JsonForm;
use clap::builder::{FalseyValueParser, TypedValueParser};
use clap::{Arg, Command, Id};
use std::collections::BTreeMap;
use std::env;

/// All that is declared for one command, including what it inherits from its parents.
#[derive(Clone, Default)]
pub(crate) struct CommandDeclarations {
    pub(super) danger: Option<Danger>,
    /// Agents are not offered the command.
    pub(crate) is_hidden: bool,
    /// Switches that make a call of the command safe.
    pub(in crate::args) safe_switches: Vec<DeclaredOption>,
    /// Switches that make a call of the command destructive.
    pub(crate) destructive_switches: Vec<DeclaredOption>,
    /// Options that agents are not offered.
    pub(crate) hidden_options: Vec<DeclaredOption>,
    /// Exit codes that are no failure, each with its meaning.
    pub(crate) normal_exits: BTreeMap<i32, String>,
    pub(crate) json_flags: Option<JsonFlags>,
}

/// How to make a command print JSON.
#[derive(Clone)]
pub(crate) struct JsonFlags {
    /// The words to add to the line, such as `--format json`.
    pub(in crate::args) words: Vec<String>,
    /// The options that those words use.
    pub(in crate::args) options: Vec<DeclaredOption>,
    pub(crate) form: JsonForm,
}

/// An option of the adopted tool, which a declaration names.
#[derive(Clone, PartialEq)]
pub(crate) struct DeclaredOption {
    /// The depth of the option's command, or `None` if the option is global.
    pub(in crate::args) depth: Option<usize>,
    id: Id,
    /// The option as it is typed, such as `--force`.
    pub(crate) label: String,
    /// The option's environment variable turns it on, if it is a switch.
    pub(in crate::args) is_set_by_variable: bool,
}

impl DeclaredOption {
    /// The option `arg` of the command at `depth`.
    pub(super) fn new(depth: usize, arg: &Arg) -> Self {
        Self {
            depth: if arg.is_global_set() { None } else { Some(depth) },
            id: arg.get_id().clone(),
            label: tree::label(arg),
            is_set_by_variable: is_set_by_variable(arg),
        }
    }

    /// Whether this option is `arg` of the command at `depth`.
    pub(crate) fn matches(&self, depth: usize, arg: &Arg) -> bool {
        self.has_id(depth, arg.get_id())
    }

    pub(in crate::args) fn has_id(&self, depth: usize, id: &Id) -> bool {
        self.id == *id && self.depth.is_none_or(|declared_depth| declared_depth == depth)
    }
}

/// This is asked when the switch is declared, and not when a line is read, so that a derived program
/// does not link the parser and its Unicode tables.
fn is_set_by_variable(switch: &Arg) -> bool {
    let Some(value) = switch.get_env().and_then(env::var_os) else { return false };
    // A value that cannot be read counts as on, which is the careful choice.
    FalseyValueParser::new().parse_ref(&Command::default(), None, &value).unwrap_or(true)
}

impl CommandDeclarations {
    /// The danger of a call that has none of the declared switches.
    pub(crate) fn danger(&self) -> Danger {
        self.danger.unwrap_or_default()
    }

    /// Each switch that changes the command's danger, with the danger that it gives.
    pub(crate) fn switches(&self) -> impl Iterator<Item = (&DeclaredOption, Danger)> {
        let safe = self.safe_switches.iter().map(|switch| (switch, Danger::Safe));
        let destructive =
            self.destructive_switches.iter().map(|switch| (switch, Danger::Destructive));
        safe.chain(destructive).filter(|(_, danger)| *danger != self.danger())
    }

    /// Sentences that explain these declarations, for the command's description.
    pub(crate) fn notes(&self) -> Vec<String> {
        let mut notes = Vec::new();
        for (switch, danger) in self.switches() {
            notes.push(format!("With `{}` it is {}.", switch.label, danger.name()));
        }
        for (code, meaning) in &self.normal_exits {
            notes
                .push(format!("Its exit {code} is no failure: {}.", meaning.trim_end_matches('.')));
        }
        if let Some(json_flags) = &self.json_flags {
            let note = match json_flags.form {
                JsonForm::Document => "A JSON answer has its output in `data.json`.",
                JsonForm::Lines => "A JSON answer has its output as a list in `data.json`.",
            };
            notes.push(note.to_owned());
        }
        notes
    }

    pub(super) fn add_switch(&mut self, switch: DeclaredOption, danger: Danger) {
        let switches = match danger {
            Danger::Safe => &mut self.safe_switches,
            Danger::Mutating | Danger::Destructive => &mut self.destructive_switches,
        };
        if !switches.contains(&switch) {
            switches.push(switch);
        }
    }

    /// Adds what is declared for this command's `parent`, where the command does not say otherwise.
    pub(super) fn inherit(&mut self, inherited: Self, parent: &Command) {
        // A parent that also runs by itself passes on neither its safety nor its JSON flags:
        // `git remote` only lists, but `git remote add` does more.
        let is_only_a_group = parent.is_subcommand_required_set();

        let passes_danger_on = is_only_a_group || inherited.danger != Some(Danger::Safe);
        if self.danger.is_none() && passes_danger_on {
            self.danger = inherited.danger;
        }
        if is_only_a_group {
            for switch in inherited.safe_switches {
                self.add_switch(switch, Danger::Safe);
            }
            if self.json_flags.is_none() {
                self.json_flags = inherited.json_flags;
            }
        }

        for switch in inherited.destructive_switches {
            self.add_switch(switch, Danger::Destructive);
        }
        self.is_hidden |= inherited.is_hidden;
        self.hidden_options.extend(inherited.hidden_options);
        for (code, meaning) in inherited.normal_exits {
            self.normal_exits.entry(code).or_insert(meaning);
        }
    }
}
