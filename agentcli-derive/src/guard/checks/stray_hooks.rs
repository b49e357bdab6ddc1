//! Refuses a hook that was written in a plain `impl`, where agentcli never calls it.
//!
//! The type checker cannot see this mistake, because a plain method belongs to no trait.

use proc_macro2::TokenStream;
use syn::{Error, Ident};

use super::command_type::CommandType;
use crate::guard::graph::CallGraph;
use crate::guard::index::{Definition, Function, Id, PackageIndex, ScopedCode, TypeDef};
use crate::guard::source::{Excerpt, split_type_commas};

/// A method that looks like a hook, is outside `#[agentcli::command]`, and has no caller.
pub(crate) struct StrayHook {
    name: &'static str,
    file_and_line: String,
    is_exported: bool,
}

/// An error for each stray hook of `command`.
pub(crate) fn stray_hooks(command: &Ident) -> TokenStream {
    let mut errors = TokenStream::new();
    let Some(command_type) = CommandType::find(command) else { return errors };
    let Some(hooks) = command_type.ask_own_crate(find_stray_hooks) else { return errors };

    for StrayHook { name, file_and_line, is_exported } in hooks {
        // Any other crate may call a library's public method.
        if is_exported && command_type.is_in_library() {
            continue;
        }
        let message = format!(
            "`{command}::{name}` at {file_and_line} is in a plain `impl`, so it is no hook and never runs\n\
             help: move it to an `impl {command}` under `#[agentcli::command]`, or rename it"
        );
        errors.extend(Error::new(command.span(), message).into_compile_error());
    }
    errors
}

pub(crate) fn find_stray_hooks(graph: &mut CallGraph, command: Id<TypeDef>) -> Vec<StrayHook> {
    // A missing `run` has its own error, so `run` is not looked for here.
    let mut names = vec!["validate", "before"];
    // `preview` and `render` would be hooks only beside a `run`.
    if !graph.package.hooks(command, "run").is_empty() {
        names.extend(["preview", "render"]);
    }

    let mut strays = Vec::new();
    for name in names {
        for id in graph.package.members(command, name) {
            let function = &graph.package.functions[id];
            let Some(parameters) = &function.parameters else { continue };
            if !is_in_plain_impl(&graph.package, function) {
                continue;
            }
            if !has_hook_parameters(&graph.package, function, parameters) {
                continue;
            }

            let Excerpt { source, range } = parameters.clone();
            let is_exported = function.is_exported;
            if !graph.may_be_called(id) {
                let file_and_line = source.file_and_line(range.start);
                strays.push(StrayHook { name, file_and_line, is_exported });
            }
        }
    }
    strays
}

fn is_in_plain_impl(package: &PackageIndex, function: &Function) -> bool {
    // The index also holds a copy of each attribute's input, which looks plain but has no file.
    let is_in_file = function.body.source.file.is_some();
    is_in_file && function.owner.is_some_and(|owner| package.impls[owner].is_plain)
}

/// Whether the parameters are `&self` and a `&Context`. For `render`, any reference will do, and
/// there may be two.
fn has_hook_parameters(package: &PackageIndex, function: &Function, parameters: &Excerpt) -> bool {
    let is_render = function.name == "render";
    let tokens = parameters.inner_tokens();
    let split: Vec<_> = split_type_commas(&tokens).collect();
    let (receiver, mut last) = match split[..] {
        [receiver, last] => (receiver, last),
        [receiver, _, last] if is_render => (receiver, last),
        _ => return false,
    };

    let borrows_self =
        matches!(receiver.remaining, [first, .., name] if first.is("&") && name.is("self"));
    if !borrows_self {
        return false;
    }
    last.take_until(|token| token.is(":"));
    last.eat(":");
    if !last.next_is("&") {
        return false;
    }
    if is_render {
        return true;
    }
    let last_type = ScopedCode { code: parameters.covering(last.remaining), scope: function.scope };
    package.resolve_type(&last_type).iter().any(is_context)
}

fn is_context(definition: &Definition) -> bool {
    matches!(definition, Definition::Foreign(path) if path == "agentcli::Context")
}
