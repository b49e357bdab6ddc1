//! One command of the catalog, and the questions that can be asked about it.

use super::data_schema;
use super::values::ArgType;
use crate::args::{CommandDeclarations, DeclaredOption, Program, tree};
use crate::call::Danger;
use crate::command::{PathRole, RouteFacts};
use clap::{Arg, Command};
use serde_json::Value;

/// One command, or one group of commands.
///
/// Some methods take an `arg` and a `depth`. The argument belongs to `levels[depth]`, so it may be
/// an argument of a parent command.
pub(crate) struct CatalogEntry<'a> {
    /// The route joined by dots. For the root, this is the program's name.
    pub(crate) name: String,
    pub(crate) route: Vec<String>,
    /// The root, then each subcommand on the route.
    pub(crate) levels: Vec<&'a Command>,
    pub(crate) facts: RouteFacts,
    /// What the author of an adopted program has declared. A derived program has no declarations.
    pub(crate) declarations: CommandDeclarations,
    /// Set if the entry stands for the command as called with this switch.
    pub(crate) switch: Option<DeclaredOption>,
}

impl<'a> CatalogEntry<'a> {
    pub(super) fn root(program: &Program, root: &'a Command) -> Self {
        // The root's name must differ from the name of every other entry.
        let mut name = root.get_name().to_owned();
        while name.is_empty() || root.find_subcommand(&name).is_some() {
            name.push('_');
        }
        Self::new(program, name, Vec::new(), vec![root])
    }

    /// An entry for each direct subcommand, hidden or not.
    pub(super) fn children(&self, program: &Program) -> Vec<Self> {
        let mut children = Vec::new();
        for subcommand in tree::declared_subcommands(self.command()) {
            let mut route = self.route.clone();
            route.push(subcommand.get_name().to_owned());
            let mut levels = self.levels.clone();
            levels.push(subcommand);
            children.push(Self::new(program, route.join("."), route, levels));
        }
        children
    }

    fn new(program: &Program, name: String, route: Vec<String>, levels: Vec<&'a Command>) -> Self {
        let declarations = program.declarations(&route).cloned().unwrap_or_default();
        let facts = program.facts(&route);
        Self { name, route, levels, facts, declarations, switch: None }
    }

    /// clap's definition of the command.
    pub(crate) fn command(&self) -> &'a Command {
        self.levels[self.depth()]
    }

    /// How many subcommands lead from the root to the command.
    pub(crate) fn depth(&self) -> usize {
        self.route.len()
    }

    pub(crate) fn is_root(&self) -> bool {
        self.route.is_empty()
    }

    /// Whether the command is `ancestor`, or is beneath `ancestor` at any depth.
    pub(crate) fn is_within(&self, ancestor: &CatalogEntry<'_>) -> bool {
        self.route.starts_with(&ancestor.route)
    }

    pub(crate) fn has_visible_subcommands(&self) -> bool {
        tree::declared_subcommands(self.command()).any(|subcommand| !subcommand.is_hide_set())
    }

    /// Whether the command, or a group above it, is hidden from agents.
    pub(crate) fn is_hidden(&self) -> bool {
        self.declarations.is_hidden || self.levels[1..].iter().any(|level| level.is_hide_set())
    }

    /// Whether the command does something without a further subcommand.
    pub(crate) fn is_runnable(&self) -> bool {
        self.facts.run_facts.is_some() && !self.command().is_subcommand_required_set()
    }

    /// Each switch that changes the command's danger, and an entry for the command as called with
    /// that switch. A destructive switch that is hidden from agents is left out.
    pub(crate) fn entries_with_switch(&self) -> impl Iterator<Item = (&DeclaredOption, Self)> {
        self.declarations
            .switches()
            .filter(|(switch, danger)| {
                *danger != Danger::Destructive || !self.declarations.hidden_options.contains(switch)
            })
            .map(|(switch, danger)| (switch, self.with_switch(switch, danger)))
    }

    fn with_switch(&self, switch: &DeclaredOption, danger: Danger) -> Self {
        Self {
            name: self.name.clone(),
            route: self.route.clone(),
            levels: self.levels.clone(),
            facts: RouteFacts::for_adopted_command(danger),
            declarations: self.declarations.clone(),
            switch: Some(switch.clone()),
        }
    }

    /// Whether a flag after the first positional may be taken for a value.
    pub(crate) fn needs_options_first(&self) -> bool {
        self.command().get_positionals().any(|arg| {
            let takes_flags_as_values = tree::takes_hyphens(arg) && tree::most_values(arg) > 1;
            arg.is_trailing_var_arg_set() || takes_flags_as_values
        })
    }

    /// Whether the caller is not free to choose some option, because the option is hidden, is
    /// destructive, or is the switch that this entry stands for.
    pub(crate) fn withholds_options(&self) -> bool {
        self.switch.is_some()
            || !self.declarations.destructive_switches.is_empty()
            || !self.declarations.hidden_options.is_empty()
    }

    /// Whether a caller should be told about `arg`.
    pub(crate) fn offers_arg(&self, depth: usize, arg: &Arg) -> bool {
        if tree::only_prints(arg) {
            return false;
        }
        // No call can succeed without a required argument, so even a hidden one is shown.
        if arg.is_hide_set() && !arg.is_required_set() {
            return false;
        }
        let mut withheld = self.declarations.hidden_options.iter().chain(&self.switch);
        !withheld.any(|option| option.matches(depth, arg))
    }

    /// Whether passing `arg` makes the command destructive when it otherwise is not.
    pub(crate) fn is_made_destructive_by(&self, depth: usize, arg: &Arg) -> bool {
        self.facts.danger() != Danger::Destructive
            && self
                .declarations
                .destructive_switches
                .iter()
                .any(|switch| switch.matches(depth, arg))
    }

    /// The kind of path that `arg` holds, if the author has marked it as a path.
    pub(crate) fn path_role(&self, depth: usize, arg: &Arg) -> Option<PathRole> {
        for field in &self.facts.path_fields {
            let is_inherited = field.depth < depth && arg.is_global_set();
            if arg.get_id() == field.id && (field.depth == depth || is_inherited) {
                return Some(field.role);
            }
        }
        None
    }

    /// The type of `arg`, which belongs to the command itself.
    pub(crate) fn arg_type(&self, arg: &Arg) -> ArgType {
        let is_rooted = self.path_role(self.depth(), arg).is_some();
        ArgType::new(arg, is_rooted)
    }

    /// If `arg` is a secret, the long name of the flag that reads the secret from a file.
    pub(crate) fn secret_file_flag(&self, depth: usize, arg: &Arg) -> Option<&'static str> {
        self.facts.find_secret(depth, arg).map(|secret| secret.from_file)
    }

    /// If `file_flag` reads a secret from a file, the argument that is the secret.
    pub(crate) fn secret_read_by(&self, file_flag: &Arg) -> Option<&'a Arg> {
        self.command().get_arguments().find(|arg| {
            self.secret_file_flag(self.depth(), arg).is_some_and(|name| file_flag.get_id() == name)
        })
    }

    /// The JSON Schema of the envelope's `data`, if the type of the command's result has a schema.
    pub(crate) fn data_schema(&self) -> Option<Value> {
        if !self.is_runnable() || self.facts.is_raw() {
            return None;
        }
        let result_schema = (self.facts.run_facts?.output_schema)()?;
        Some(data_schema::from_result_schema(result_schema))
    }

    /// A sentence that names the keys of the result or of its items, if a schema gives them.
    pub(crate) fn result_keys_sentence(&self) -> Option<String> {
        data_schema::keys_sentence(&self.data_schema()?)
    }
}
