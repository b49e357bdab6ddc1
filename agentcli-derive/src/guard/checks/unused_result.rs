//! Refuses a `run` whose result would always be dropped: data from a raw command, or an `ExitCode`
//! from a command that answers with an envelope.
//!
//! The type checker cannot see this mistake, because a command does not know the types above it,
//! and any of them may make it raw.

use proc_macro2::{Span, TokenStream};
use syn::Error;

use super::command_type::CommandType;
use crate::guard::MAX_NESTING;
use crate::guard::graph::{CallGraph, OutputMode};
use crate::guard::index::{Definition, Function, Id, Namespace, PackageIndex, ScopedCode, TypeDef};
use crate::guard::source::{Cursor, Mark, Token, TokenKind, split_type_commas};

/// What a `run` returns on success.
#[derive(Clone, Copy, PartialEq, Eq)]
enum RunResult {
    ExitCode,
    Data,
}

/// What one crate does with a result that may be dropped.
pub(crate) struct ResultUse {
    result: RunResult,
    /// `None` if the crate has no route to the command.
    mode: Option<OutputMode>,
}

impl RunResult {
    fn is_dropped_in(self, mode: OutputMode) -> bool {
        match self {
            Self::ExitCode => mode == OutputMode::Envelope,
            Self::Data => mode == OutputMode::Raw,
        }
    }
}

/// An error at `span` if no call of `command` makes use of what its `run` returns.
pub(crate) fn unused_result(command: &syn::Type, span: Span) -> Option<TokenStream> {
    let command_type = CommandType::find(command)?;
    let own_use = command_type.ask_own_crate(find_result_use).flatten()?;
    let result = own_use.result;

    let mut uses = vec![own_use];
    uses.extend(command_type.ask_binaries(find_result_use).into_iter().flatten());
    let mode = uses.iter().filter_map(|result_use| result_use.mode).reduce(OutputMode::merge)?;
    if !result.is_dropped_in(mode) {
        return None;
    }

    let message = match result {
        RunResult::ExitCode => {
            "this command is not raw, so its `ExitCode` is not passed on\n\
             help: return an `agentcli::Error` with the exit you want, or add `#[agent(raw)]`"
        }
        RunResult::Data => {
            "this command is raw, so the data that `run` returns is dropped\n\
             help: print it and return `()` or an `ExitCode`, or remove `raw`"
        }
    };
    Some(Error::new(span, message).into_compile_error())
}

/// Returns `None` if the result is not known, or if it is plain that this crate cannot drop it.
pub(crate) fn find_result_use(graph: &mut CallGraph, command: Id<TypeDef>) -> Option<ResultUse> {
    let runs = graph.package.hooks(command, "run");
    let result = common_result(&graph.package, &runs)?;

    let is_raw = graph.package.types[command].marks.contains(&Mark::Raw);
    let mode = match result {
        RunResult::ExitCode if is_raw => return None,
        RunResult::Data if is_raw => Some(OutputMode::Raw),
        RunResult::Data if !graph.routes().has_raw_variant => return None,
        _ => graph.routes().output_mode(command),
    };

    // Code that calls `run` itself may use the result in any mode.
    let is_used_by_agentcli = mode.is_some_and(|mode| !result.is_dropped_in(mode));
    if is_used_by_agentcli || runs.into_iter().any(|run| graph.may_be_called(run)) {
        return Some(ResultUse { result, mode: Some(OutputMode::Either) });
    }
    Some(ResultUse { result, mode })
}

/// The result of the `runs`, which are under different `cfg`s, if they all agree.
fn common_result(package: &PackageIndex, runs: &[Id<Function>]) -> Option<RunResult> {
    let mut common = None;
    for &run in runs {
        let Function { return_type, scope, .. } = &package.functions[run];
        let written = ScopedCode { code: return_type.clone(), scope: *scope };
        let result = classify_result(package, &written, 0)?;
        if common.is_some_and(|common| common != result) {
            return None;
        }
        common = Some(result);
    }
    common
}

/// What a written `Result` holds on success. Returns `None` for `()`, and if it cannot be told.
fn classify_result(
    package: &PackageIndex,
    written: &ScopedCode,
    depth: usize,
) -> Option<RunResult> {
    let tokens = written.code.tokens();
    let mut cursor = Cursor::new(&tokens);
    let path = cursor.take_path();
    let definitions = package.resolve(written.scope, &path.segments, Namespace::Type);

    let Some(ok_type) = take_first_generic_argument(&mut cursor) else {
        // A type without arguments may be an alias of a whole `Result<T>`.
        return match &definitions[..] {
            [Definition::Alias(aliased)] if depth < MAX_NESTING => {
                classify_result(package, aliased, depth + 1)
            }
            _ => None,
        };
    };
    if path.name() != "Result" || definitions.iter().any(is_alias_with_fixed_ok_type) {
        return None;
    }

    match ok_type {
        [keyword, ..] if keyword.is("impl") => None,
        [group] if group.kind == TokenKind::Parens => {
            let is_tuple = group.inner().iter().any(|token| token.is(","));
            if is_tuple { Some(RunResult::Data) } else { None }
        }
        _ => {
            let ok_type = ScopedCode { code: written.code.covering(ok_type), scope: written.scope };
            package.resolve_type(&ok_type).iter().find_map(classify_ok_type)
        }
    }
}

/// Whether this is like `type Result<E> = result::Result<(), E>`, whose argument is the error.
fn is_alias_with_fixed_ok_type(definition: &Definition) -> bool {
    let Definition::Alias(aliased) = definition else {
        return false;
    };
    let tokens = aliased.code.tokens();
    let mut cursor = Cursor::new(&tokens);
    cursor.take_path();
    let ok_type = take_first_generic_argument(&mut cursor);
    let may_be_parameter = matches!(ok_type, Some([name]) if name.is_name());
    !may_be_parameter
}

/// Takes the `<..>` that comes next, and returns its first argument.
fn take_first_generic_argument<'t, 's>(cursor: &mut Cursor<'t, 's>) -> Option<&'t [Token<'s>]> {
    let first = split_type_commas(cursor.take_generics()).next()?;
    Some(first.remaining)
}

fn classify_ok_type(definition: &Definition) -> Option<RunResult> {
    const PRELUDE: [&str; 21] = [
        "Box", "Option", "String", "Vec", "bool", "char", "f32", "f64", "i8", "i16", "i32", "i64",
        "i128", "isize", "str", "u8", "u16", "u32", "u64", "u128", "usize",
    ];
    const KNOWN_CRATES: [&str; 4] = ["alloc::", "core::", "serde_json::", "std::"];

    let path = match definition {
        Definition::Type(_) => return Some(RunResult::Data),
        Definition::Foreign(path) => path.as_str(),
        _ => return None,
    };
    if path.ends_with("process::ExitCode") {
        return Some(RunResult::ExitCode);
    }
    if path.ends_with("ExitCode") || path.ends_with("Infallible") {
        return None;
    }
    if PRELUDE.contains(&path) || KNOWN_CRATES.iter().any(|name| path.starts_with(name)) {
        return Some(RunResult::Data);
    }
    // Any other foreign name may be an alias of `()` or of `ExitCode`.
    None
}
