//! What an adopted tool's author said of its commands, checked against the tree.

use crate::args::{Adopted, Origin, Program, tree};
use crate::call::Danger;
use crate::error::Error;
use clap::Command;

/// `program`, with what was said of a command carried to those beneath it.
pub(crate) fn with_marks_spread(program: &Program) -> Result<Program, Error> {
    let mut program = program.clone();
    let mut root = program.own_command();
    if let Origin::Adopted(tool) = &mut program.origin {
        root.build();
        let mut paths = Vec::new();
        spread(tool, &root, "", &mut paths);
        let mut named = tool.dangers.iter().map(|(name, _)| name).chain(&tool.hidden);
        if let Some(unknown) = named.find(|name| !paths.contains(name)) {
            let error = Error::general(format!(
                "`safe`, `destructive` or `hide` names {unknown:?}, which is not a command of this program"
            ));
            return Err(error.with_suggestion(format!(
                "This is for the program's author: use one of {paths:?}"
            )));
        }
    }
    Ok(program)
}

fn spread(tool: &mut Adopted, level: &Command, path: &str, paths: &mut Vec<String>) {
    paths.push(path.to_owned());
    let danger =
        tool.dangers.iter().filter(|(name, _)| name == path).map(|(_, danger)| *danger).max();
    // `git remote` only lists, though `git remote add` does more.
    let handed_down =
        danger.filter(|danger| *danger != Danger::Safe || level.is_subcommand_required_set());
    let is_hidden = !path.is_empty() && tool.hidden.iter().any(|name| name == path);
    for sub in level.get_subcommands().filter(|sub| !tree::is_automatic_help(level, sub.get_name()))
    {
        let below = if path.is_empty() {
            sub.get_name().to_owned()
        } else {
            format!("{path}.{}", sub.get_name())
        };
        if !tool.dangers.iter().any(|(name, _)| *name == below) {
            tool.dangers.extend(handed_down.map(|danger| (below.clone(), danger)));
        }
        tool.hidden.extend(is_hidden.then(|| below.clone()));
        spread(tool, sub, &below, paths);
    }
}
