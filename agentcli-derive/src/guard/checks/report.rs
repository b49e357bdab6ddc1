//! Turns a violation into an error or a warning.

use std::{env, fmt::Write, path::Path};

use proc_macro2::{Ident, Span, TokenStream};
use quote::quote;

use crate::guard::{
    checks::hazards::search::{Link, Violation},
    hazard::Hazard,
    source::Source,
};

pub(crate) fn diagnostic(violation: &Violation, span: Span, strict: bool) -> TokenStream {
    let message = message(violation);
    if strict || violation.hazard == Hazard::ChangeDirectory {
        return syn::Error::new(span, message).into_compile_error();
    }
    let name = match violation.hazard {
        Hazard::Exit => "process_exit",
        _ => "launch_directory",
    };
    warning(name, &message, span)
}

/// Deprecation is the only warning that a macro can raise on stable Rust. A macro's name is shown
/// without a path, so the heading reads "use of deprecated macro `name`".
pub(crate) fn warning(name: &str, message: &str, span: Span) -> TokenStream {
    let name = Ident::new(name, span);
    let call = quote::quote_spanned!(span=> #name!(););
    quote! {
        const _: () = {
            #[deprecated(note = #message)]
            macro_rules! #name { () => {} }
            #call
        };
    }
}

fn message(violation: &Violation) -> String {
    let Violation { hazard, culprit, chain, .. } = violation;
    let (fault, advice) = wording(*hazard);
    let mut message = match chain.first() {
        None => format!("`{culprit}` {fault}"),
        Some(Link { helper, .. }) => format!("`{helper}` leads to `{culprit}`, which {fault}"),
    };
    let next = chain.iter().skip(1).map(|link| &link.helper).chain([culprit]);
    // Writing to a string cannot fail.
    for (link, next) in chain.iter().zip(next) {
        let _ = write!(
            message,
            "\n  {}: `{}` uses `{next}`",
            place(&link.source, link.at),
            link.helper
        );
    }
    let _ = write!(message, "\nhelp: {advice}");
    let name = Hazard::NAMES.iter().find(|(_, named)| named == hazard);
    let _ = match (chain.last(), name) {
        (Some(Link { helper, .. }), _) => write!(
            message,
            "\nnote: if this command never gets there, add `allow({})` to `#[agentcli::command]`",
            helper.trim_end_matches('!')
        ),
        (None, Some((name, _))) => {
            write!(message, "\nnote: if it is meant, add `allow({name})` to `#[agentcli::command]`")
        }
        (None, None) => Ok(()),
    };
    message
}

/// What is wrong, and what to write instead.
fn wording(hazard: Hazard) -> (&'static str, &'static str) {
    match hazard {
        Hazard::ChangeDirectory => (
            "changes the working directory of the whole process",
            "a command must not change directory: use `cx.resolve(path)` for a file, and `cx.command(program)` for a child",
        ),
        Hazard::CurrentDir => (
            "reads the process's directory, and so ignores `--cwd` under `App::call` and `in_process`",
            "use `cx.cwd()`",
        ),
        Hazard::Absolute => (
            "resolves against the process's directory, and so ignores `--cwd` under `App::call` and `in_process`",
            "use `cx.resolve(path)`",
        ),
        Hazard::RelativePath => (
            "is relative to the process's directory, and so ignores `--cwd` under `App::call` and `in_process`",
            "pass it through `cx.resolve(path)`",
        ),
        Hazard::Command => (
            "makes a child in the process's directory, and so ignores `--cwd` under `App::call` and `in_process`",
            "use `cx.command(program)`, or give it a `current_dir`",
        ),
        Hazard::Exit => (
            "ends the process before the response is written",
            "return an `agentcli::Error` with the exit you want, or an `ExitCode` from a `raw` command",
        ),
    }
}

/// `file:line`, relative to the compiler's directory like the compiler's own messages.
pub(crate) fn place(source: &Source, at: usize) -> String {
    let file = source.file.as_deref().unwrap_or(Path::new(""));
    let base = env::current_dir().and_then(|directory| directory.canonicalize());
    let relative = base.ok().and_then(|base| file.strip_prefix(base).ok());
    let number = source.line_at(at);
    format!("{}:{number}", relative.unwrap_or(file).display())
}
