//! Tells the derive whether a `preview` depends on agentcli's `--dry-run` to be called.
//!
//! An author's own `--dry-run` flag hides agentcli's. That is a mistake only if the author's code
//! does not call `preview` itself.

use syn::Ident;

use super::command_type::CommandType;
use crate::guard::graph::CallGraph;
use crate::guard::index::{Function, Id, PackageIndex, TypeDef};

/// Whether `command`, or a command beneath it, may have a `preview` that only agentcli would call.
pub(crate) fn leaves_preview_to_agentcli(command: &Ident) -> bool {
    let Some(command_type) = CommandType::find(command) else { return false };
    let Some(calls_them) = command_type.ask_own_crate(calls_every_preview) else { return false };
    !calls_them
}

/// Whether there are previews in or beneath `command`, and the package's own code calls each.
pub(crate) fn calls_every_preview(graph: &mut CallGraph, command: Id<TypeDef>) -> bool {
    let previews = previews_in_and_beneath(&graph.package, command);
    !previews.is_empty() && previews.into_iter().all(|preview| graph.may_be_called(preview))
}

fn previews_in_and_beneath(package: &PackageIndex, command: Id<TypeDef>) -> Vec<Id<Function>> {
    let mut previews = Vec::new();
    let mut visited = vec![command];
    let mut pending = vec![command];
    while let Some(id) = pending.pop() {
        previews.extend(package.hooks(id, "preview"));
        for field_type in package.all_field_types(id) {
            if !visited.contains(&field_type) {
                visited.push(field_type);
                pending.push(field_type);
            }
        }
    }
    previews
}
