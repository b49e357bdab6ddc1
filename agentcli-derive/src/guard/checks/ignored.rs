//! Refuses hooks that nothing calls, and results that nothing takes.
//!
//! The type checker cannot see either: a plain method belongs to no trait, and a command does not
//! know what is above it. Where the source leaves doubt, nothing is said.

use proc_macro2::{Span, TokenStream};
use syn::Error;

use crate::guard::{
    MAX_NESTING,
    checks::command_type::Subject,
    checks::report,
    graph::Graph,
    graph::routes::Output,
    index::{Definition, Function, Id, Namespace, Package, Snippet, Type},
    source::{Cursor, Kind, Mark, Token, split_types},
};

#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) enum Returned {
    ExitCode,
    Data,
}

/// A hook outside the attribute.
pub(crate) struct StrayHook {
    name: &'static str,
    place: String,
    is_exported: bool,
}

/// An error for each hook of `command` that stands in a plain impl, and that nothing calls.
pub(crate) fn stray_hooks(command: &syn::Ident) -> TokenStream {
    let mut errors = TokenStream::new();
    let Some(subject) = Subject::find(command) else {
        return errors;
    };
    let hooks = subject.ask_own_crate(find_stray_hooks).unwrap_or_default();
    for StrayHook { name, place, is_exported } in hooks {
        // Any other crate may call it.
        if is_exported && subject.is_in_library() {
            continue;
        }
        let message = format!(
            "`{command}::{name}` at {place} is in a plain `impl`, so it is no hook and never runs\n\
             help: move it to an `impl {command}` under `#[agentcli::command]`, or rename it"
        );
        errors.extend(Error::new(command.span(), message).into_compile_error());
    }
    errors
}

/// Whether `command`, or a command beneath it, may have a `preview` that only agentcli would call.
pub(crate) fn leaves_preview_to_agentcli(command: &syn::Ident) -> bool {
    let Some(subject) = Subject::find(command) else {
        return false;
    };
    subject.ask_own_crate(|graph, id| !calls_every_preview(graph, id)).unwrap_or(false)
}

/// An error at `span` if no call of `command` makes use of what its `run` returns.
pub(crate) fn unused_result(command: &syn::Type, span: Span) -> Option<TokenStream> {
    let subject = Subject::find(command)?;
    let (returned, own_output) = subject.ask_own_crate(judge_result)??;
    let mut outputs = Vec::from_iter(own_output);
    for (_, output) in subject.ask_binaries(judge_result).into_iter().flatten() {
        outputs.extend(output);
    }
    let message = match (returned, outputs.into_iter().reduce(Output::or)?) {
        (Returned::ExitCode, Output::Envelope) => {
            "this command is not raw, so its `ExitCode` is not passed on\n\
             help: return an `agentcli::Error` with the exit you want, or add `#[agent(raw)]`"
        }
        (Returned::Data, Output::Raw) => {
            "this command is raw, so the data that `run` returns is dropped\n\
             help: print it and return `()` or an `ExitCode`, or remove `raw`"
        }
        _ => return None,
    };
    Some(Error::new(span, message).into_compile_error())
}

pub(crate) fn find_stray_hooks(graph: &mut Graph, command: Id<Type>) -> Vec<StrayHook> {
    let mut names = vec!["validate", "before"];
    // A missing `run` is an error already, and without one these two have nothing to go with.
    if !hooks(&graph.package, command, "run").is_empty() {
        names.extend(["preview", "render"]);
    }
    let mut strays = Vec::new();
    for name in names {
        for id in graph.package.members(command, name) {
            let function = &graph.package.functions[id];
            if !is_in_plain_impl(&graph.package, function) {
                continue;
            }
            if !has_hook_parameters(&graph.package, function) {
                continue;
            }
            if graph.may_be_called(id) {
                continue;
            }
            let Function { parameters, is_exported, .. } = &graph.package.functions[id];
            if let Some(parameters) = parameters {
                let place = report::place(&parameters.source, parameters.range.start);
                strays.push(StrayHook { name, place, is_exported: *is_exported });
            }
        }
    }
    strays
}

fn is_in_plain_impl(package: &Package, function: &Function) -> bool {
    // The attribute's input is in the graph too, without a file and without the attribute.
    function.body.source.file.is_some()
        && function.owner.is_some_and(|owner| package.impls[owner].is_plain)
}

/// Whether there are previews in and beneath `command`, and the package's own code calls each.
pub(crate) fn calls_every_preview(graph: &mut Graph, command: Id<Type>) -> bool {
    let mut previews = Vec::new();
    let mut seen = vec![command];
    let mut pending = vec![command];
    while let Some(id) = pending.pop() {
        previews.extend(hooks(&graph.package, id, "preview"));
        for below in graph.package.field_types(id) {
            if !seen.contains(&below) {
                seen.push(below);
                pending.push(below);
            }
        }
    }
    !previews.is_empty() && previews.into_iter().all(|preview| graph.may_be_called(preview))
}

/// `&self` and a `&Context`, or for `render` any reference.
fn has_hook_parameters(package: &Package, function: &Function) -> bool {
    let Some(code) = &function.parameters else {
        return false;
    };
    let tokens: Vec<_> = code.tokens().iter().flat_map(Token::inner).collect();
    let (receiver, mut argument) = match split_types(&tokens).collect::<Vec<_>>()[..] {
        [receiver, argument] => (receiver, argument),
        [receiver, _, context] if function.name == "render" => (receiver, context),
        _ => return false,
    };
    argument.until(|token| token.is(":"));
    argument.advance();
    let written = Snippet { code: code.covering(argument.rest), scope: function.scope };
    let is_context = |head: &Definition| matches!(head, Definition::Foreign(path) if path == "agentcli::Context");
    matches!(receiver.rest, [borrow, .., own] if borrow.is("&") && own.is("self"))
        && argument.sees("&")
        && (function.name == "render" || package.heads(&written).iter().any(is_context))
}

/// The command's hook of that name under the attribute; `cfg` can give it several.
fn hooks(package: &Package, command: Id<Type>, name: &str) -> Vec<Id<Function>> {
    let mut hooks = package.members(command, name);
    hooks.retain(|&id| {
        package.functions[id].owner.is_some_and(|owner| package.impls[owner].is_command)
    });
    hooks
}

/// What `run` returns and how this crate puts it out, if the two may not fit.
pub(crate) fn judge_result(
    graph: &mut Graph,
    command: Id<Type>,
) -> Option<(Returned, Option<Output>)> {
    let package = &graph.package;
    let runs = hooks(package, command, "run");
    let mut results = runs.iter().map(|&id| {
        let Function { returns, scope, .. } = &package.functions[id];
        returned(package, &Snippet { code: returns.clone(), scope: *scope }, 0)
    });
    let returned = results.next()?.filter(|&first| results.all(|other| other == Some(first)))?;
    let is_raw = package.types[command].marks.contains(&Mark::Raw);
    let output = match returned {
        Returned::ExitCode if is_raw => return None,
        Returned::Data if is_raw => Some(Output::Raw),
        Returned::Data if !graph.routes().has_raw_variant => return None,
        _ => graph.routes().output(command),
    };
    let unused = if returned == Returned::Data { Output::Raw } else { Output::Envelope };
    let is_used = output.is_some_and(|output| output != unused)
        || runs.into_iter().any(|run| graph.may_be_called(run));
    Some((returned, if is_used { Some(Output::Either) } else { output }))
}

/// What a `Result` holds on success, unless that is nothing or cannot be told.
fn returned(package: &Package, result: &Snippet, depth: usize) -> Option<Returned> {
    let tokens = result.code.tokens();
    let mut cursor = Cursor::new(&tokens);
    cursor.eat("=");
    let path = cursor.path();
    let definitions = package.resolve(result.scope, &path.segments, Namespace::Type);
    let Some(value) = split_types(cursor.generics()).next() else {
        return match &definitions[..] {
            [Definition::Alias(aliased)] if depth < MAX_NESTING => {
                returned(package, aliased, depth + 1)
            }
            _ => None,
        };
    };
    if path.name() != "Result" || value.sees("impl") {
        return None;
    }
    if definitions.iter().any(fixes_the_value) {
        return None;
    }
    if let [tuple] = value.rest
        && tuple.kind == Kind::Parens
    {
        return if tuple.inner().iter().any(|token| token.is(",")) {
            Some(Returned::Data)
        } else {
            None
        };
    }
    let heads =
        package.heads(&Snippet { code: result.code.covering(value.rest), scope: result.scope });
    heads.iter().find_map(returned_as)
}

/// Whether it is like `type Result<E> = result::Result<(), E>`, whose argument is not the value.
fn fixes_the_value(result: &Definition) -> bool {
    let Definition::Alias(aliased) = result else {
        return false;
    };
    let tokens = aliased.code.tokens();
    let mut cursor = Cursor::new(&tokens);
    cursor.eat("=");
    cursor.path();
    let value = split_types(cursor.generics()).next();
    !value.is_some_and(|value| matches!(value.rest, [parameter] if parameter.is_name()))
}

/// A name that is out of sight may be an alias of `()` or of `ExitCode`, so it is not data.
fn returned_as(value: &Definition) -> Option<Returned> {
    const PRELUDE: [&str; 21] = [
        "Box", "Option", "String", "Vec", "bool", "char", "f32", "f64", "i8", "i16", "i32", "i64",
        "i128", "isize", "str", "u8", "u16", "u32", "u64", "u128", "usize",
    ];
    const KNOWN_CRATES: [&str; 4] = ["alloc::", "core::", "serde_json::", "std::"];
    match value {
        Definition::Type(_) => Some(Returned::Data),
        Definition::Foreign(path) if path.ends_with("process::ExitCode") => {
            Some(Returned::ExitCode)
        }
        Definition::Foreign(path) if path.ends_with("ExitCode") || path.ends_with("Infallible") => {
            None
        }
        Definition::Foreign(path) if PRELUDE.contains(&path.as_str()) => Some(Returned::Data),
        Definition::Foreign(path) if KNOWN_CRATES.iter().any(|name| path.starts_with(name)) => {
            Some(Returned::Data)
        }
        _ => None,
    }
}
