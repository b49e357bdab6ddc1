//! Checking an adopted tool's declarations against its command tree, and sorting them by command.

use super::declarations::{CommandDeclarations, DeclaredOption, JsonFlags};
use crate::args::tree;
use crate::call::Danger;
use crate::error::Error;
use crate::text::json::JsonForm;
use clap::{Arg, Command};
use std::collections::BTreeMap;

/// One thing that the author declares about a *target*. A target is a command's dotted name, such
/// as `remote.add`, perhaps followed by one of its options, as in `remote.add --force`.
#[derive(Clone)]
pub(crate) enum Declaration {
    Danger(Danger),
    Hidden,
    /// An exit code that is no failure, and its meaning.
    NormalExit(i32, String),
    /// The words that make the command print JSON.
    JsonFlags(Vec<String>, JsonForm),
}

/// Collects declarations. Both maps are keyed by a command's dotted name, with `""` for the root.
pub(super) struct DeclarationTable<'a> {
    /// For every command of the tool, the levels from the root down to that command.
    levels: BTreeMap<String, Vec<&'a Command>>,
    declared: BTreeMap<String, CommandDeclarations>,
}

impl<'a> DeclarationTable<'a> {
    /// `root` must be fully built.
    pub(super) fn new(root: &'a Command) -> Self {
        let mut table = Self { levels: BTreeMap::new(), declared: BTreeMap::new() };
        table.add_commands(String::new(), root, &[]);
        table
    }

    /// Adds `command` and everything beneath it.
    fn add_commands(&mut self, name: String, command: &'a Command, parents: &[&'a Command]) {
        let levels = [parents, &[command]].concat();
        let dot = if name.is_empty() { "" } else { "." };
        for subcommand in tree::declared_subcommands(command) {
            self.add_commands(format!("{name}{dot}{}", subcommand.get_name()), subcommand, &levels);
        }
        self.levels.insert(name, levels);
    }

    pub(super) fn declare(&mut self, target: &str, declaration: &Declaration) -> Result<(), Error> {
        let (command, option) = self.split_target(target);
        let Some(levels) = self.levels.get(command) else {
            let fix = format!("use one of {:?}", self.levels.keys().collect::<Vec<_>>());
            return Err(mistake(command, "is not a command of this program", &fix));
        };
        let declared = self.declared.entry(command.to_owned()).or_default();

        match (declaration, option) {
            (Declaration::Danger(danger), None) => {
                declared.danger = declared.danger.max(Some(*danger));
            }
            (Declaration::Danger(danger), Some(word)) => {
                let (switch, arg) = find_option(levels, word)?;
                if tree::fewest_values(arg) > 0 {
                    return Err(mistake(target, "takes a value", "name a switch"));
                }
                declared.add_switch(switch, *danger);
            }
            (Declaration::Hidden, None) => declared.is_hidden = true,
            (Declaration::Hidden, Some(word)) => {
                let (option, arg) = find_option(levels, word)?;
                if arg.is_required_set() {
                    return Err(mistake(target, "is required", "hide the whole command"));
                }
                declared.hidden_options.push(option);
            }
            (Declaration::NormalExit(code, meaning), None) => {
                declared.normal_exits.insert(*code, meaning.clone());
            }
            (Declaration::JsonFlags(words, form), None) => {
                let options = options_used_by(levels, words)?;
                declared.json_flags =
                    Some(JsonFlags { words: words.clone(), options, form: *form });
            }
            (Declaration::NormalExit(..) | Declaration::JsonFlags(..), Some(_)) => {
                let problem = "has an option where only a command can stand";
                return Err(mistake(target, problem, "leave it out"));
            }
        }
        Ok(())
    }

    /// The command that `target` names, and the option if it names one too.
    fn split_target<'t>(&self, target: &'t str) -> (&'t str, Option<&'t str>) {
        // A command's name may itself look like an option.
        if self.levels.contains_key(target) {
            return (target, None);
        }
        if target.starts_with('-') {
            return ("", Some(target.trim()));
        }
        match target.find(" -") {
            Some(space) => (&target[..space], Some(target[space..].trim())),
            None => (target, None),
        }
    }

    /// Each command's declarations, once it has inherited those of its parents.
    pub(super) fn finish(mut self) -> BTreeMap<String, CommandDeclarations> {
        // A parent sorts before its subcommands, so it has inherited by the time that they do.
        for (name, levels) in &self.levels {
            let [.., parent, command] = &levels[..] else { continue };
            let parent_name = parent_name(name, command);
            let Some(mut inherited) = self.declared.get(parent_name).cloned() else { continue };
            // Hiding the root hides only the call without a subcommand.
            if parent_name.is_empty() {
                inherited.is_hidden = false;
            }
            self.declared.entry(name.clone()).or_default().inherit(inherited, parent);
        }
        self.declared
    }
}

/// The dotted name of the parent of `command`, whose dotted name is `name`. It is found by length,
/// since a command's name may have a dot in it.
fn parent_name<'n>(name: &'n str, command: &Command) -> &'n str {
    let prefix = &name[..name.len() - command.get_name().len()];
    prefix.strip_suffix('.').unwrap_or(prefix)
}

/// The options among `words`, which may also hold their values.
fn options_used_by(levels: &[&Command], words: &[String]) -> Result<Vec<DeclaredOption>, Error> {
    let mut options = Vec::new();
    for word in words.iter().filter(|word| word.starts_with('-')) {
        let flag = word.split('=').next().unwrap_or(word);
        let (option, _) = find_option(levels, flag)?;
        options.push(option);
    }
    Ok(options)
}

/// The option that `word` spells, on the innermost of `levels` that has it.
fn find_option<'a>(levels: &[&'a Command], word: &str) -> Result<(DeclaredOption, &'a Arg), Error> {
    let mut other_options = Vec::new();
    for (depth, level) in levels.iter().enumerate().rev() {
        for arg in level.get_arguments() {
            if is_spelt_as(arg, word) {
                return Ok((DeclaredOption::new(depth, arg), arg));
            }
            if !arg.is_positional() {
                other_options.push(arg);
            }
        }
    }
    let labels: Vec<_> = other_options.into_iter().map(tree::label).collect();
    let problem = format!("is not an option of `{}`", levels[levels.len() - 1].get_name());
    Err(mistake(word, &problem, &format!("use one of {labels:?}")))
}

fn is_spelt_as(arg: &Arg, word: &str) -> bool {
    match word.strip_prefix("--") {
        Some(name) => tree::has_long(arg, name),
        None => arg.get_short().is_some_and(|short| word == format!("-{short}")),
    }
}

fn mistake(target: &str, problem: &str, fix: &str) -> Error {
    Error::general(format!("a declaration names {target:?}, which {problem}"))
        .with_suggestion(format!("This is for the program's author: {fix}"))
}
