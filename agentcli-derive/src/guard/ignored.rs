//! Warns of hooks that nothing calls, and of results that nothing takes.
//!
//! The type checker cannot see either: a plain method belongs to no trait, and a command does not
//! know what is above it. Where the source leaves doubt, nothing is said.

use proc_macro2::{Span, TokenStream};
use quote::ToTokens;

use super::{
    MAX_NESTING, cache,
    graph::Graph,
    input::Location,
    package::{Definition, Function, Id, Namespace, Package, Snippet, Type},
    report, roots,
    routes::Output,
    text::{Cursor, Excerpt, Kind, Mark, Token, split_types},
};

#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Returned {
    ExitCode,
    Data,
}

/// A hook outside the attribute.
#[derive(PartialEq)]
pub(super) struct StrayHook {
    name: &'static str,
    place: String,
}

/// A warning for each hook of `command` that stands in a plain impl, and that nothing calls.
pub(crate) fn stray_hooks(command: &syn::Ident) -> TokenStream {
    let answers = ask_each_crate(command, |graph, id| {
        Some(find_stray_hooks(graph, id)).filter(|hooks| !hooks.is_empty())
    });
    let hooks = answers.first().into_iter().flatten().flatten();
    let is_stray_in_all = |hook: &&StrayHook| {
        answers.iter().all(|hooks| hooks.as_ref().is_some_and(|hooks| hooks.contains(hook)))
    };
    let warnings = hooks.filter(is_stray_in_all).map(|StrayHook { name, place }| {
        let message = format!(
            "`{command}::{name}` at {place} is in a plain `impl`, so it is no hook and never runs\n\
             help: move it to an `impl {command}` under `#[agentcli::command]`, or rename it"
        );
        report::warning("ignored_hook", &message, command.span())
    });
    warnings.collect()
}

/// A warning at `span` if no call of `command` makes use of what its `run` returns.
pub(crate) fn unused_result(command: &syn::Type, span: Span) -> Option<TokenStream> {
    let answers = ask_each_crate(command, judge_result);
    let (returned, _) = (*answers.first()?)?;
    let outputs = answers.iter().flatten().filter_map(|&(_, output)| output);
    let message = match (returned, outputs.reduce(Output::or)?) {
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
    Some(report::warning("ignored_result", message, span))
}

/// Asks about a type in the crate being compiled. If there is an answer and that crate is the
/// library, each binary is asked as well, since it may use the type in a way of its own.
fn ask_each_crate<T>(
    command: &impl ToTokens,
    ask: impl Fn(&mut Graph, Id<Type>) -> Option<T>,
) -> Vec<Option<T>> {
    let Some(location) = Location::of(command) else {
        return Vec::new();
    };
    let code = Excerpt::whole(None, command.to_token_stream().to_string());
    let ask = |graph: &mut Graph, scope| match graph
        .package
        .heads(&Snippet { code: code.clone(), scope })[..]
    {
        [Definition::Type(id)] => ask(graph, id),
        _ => None,
    };
    let own =
        cache::with_crate(roots::candidates(&location.file), &location, |roots, graph, scope| {
            Some((ask(graph, scope)?, roots::dependants(roots)))
        });
    let Some((answer, binaries)) = own.flatten() else {
        return Vec::new();
    };
    let others = binaries.into_iter().filter_map(|roots| {
        cache::with_crate([roots], &location, |_, graph, scope| ask(graph, scope))
    });
    [Some(answer)].into_iter().chain(others).collect()
}

pub(super) fn find_stray_hooks(graph: &mut Graph, command: Id<Type>) -> Vec<StrayHook> {
    // A missing `run` is an error already, and without one these two have nothing to go with.
    let beside_run =
        if runs(&graph.package, command).is_empty() { &[][..] } else { &["preview", "render"] };
    let mut hooks = Vec::new();
    for &name in ["validate", "before"].iter().chain(beside_run) {
        for id in graph.package.members(command, name) {
            let package = &graph.package;
            let function = &package.functions[id];
            if function.owner.is_some_and(|owner| package.impls[owner].is_plain)
                && has_hook_parameters(package, function)
                && let Some(Excerpt { source, range }) = &function.parameters
            {
                let place = report::place(source, range.start);
                hooks.extend((!graph.may_be_called(id)).then_some(StrayHook { name, place }));
            }
        }
    }
    hooks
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

/// The command's `run` under the attribute; `cfg` can give it several.
fn runs(package: &Package, command: Id<Type>) -> Vec<Id<Function>> {
    let mut runs = package.members(command, "run");
    runs.retain(|&id| {
        package.functions[id].owner.is_some_and(|owner| package.impls[owner].is_command)
    });
    runs
}

/// What `run` returns and how this crate puts it out, if the two may not fit.
pub(super) fn judge_result(
    graph: &mut Graph,
    command: Id<Type>,
) -> Option<(Returned, Option<Output>)> {
    let package = &graph.package;
    let runs = runs(package, command);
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
    let Some(value) = split_types(cursor.generics()).next() else {
        return match &package.resolve(result.scope, &path.segments, Namespace::Type)[..] {
            [Definition::Alias(aliased)] if depth < MAX_NESTING => {
                returned(package, aliased, depth + 1)
            }
            _ => None,
        };
    };
    match value.rest {
        _ if path.name() != "Result" || value.sees("impl") => return None,
        [tuple] if tuple.kind == Kind::Parens => {
            return tuple.inner().iter().any(|token| token.is(",")).then_some(Returned::Data);
        }
        _ => {}
    }
    let heads =
        package.heads(&Snippet { code: result.code.covering(value.rest), scope: result.scope });
    match heads.first()? {
        Definition::Foreign(path) if path.ends_with("process::ExitCode") => {
            Some(Returned::ExitCode)
        }
        Definition::Foreign(path) if path.ends_with("ExitCode") || path.ends_with("Infallible") => {
            None
        }
        Definition::Foreign(_) | Definition::Type(_) => Some(Returned::Data),
        _ => None,
    }
}
