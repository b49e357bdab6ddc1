//! Words a violation as an error or a warning.

use proc_macro2::{Span, TokenStream};
use syn::Error;

use super::options::GuardOptions;
use super::search::Violation;
use crate::guard::hazard::Hazard;
use crate::guard::warning::warning;

pub(super) fn diagnostic(violation: &Violation, span: Span, options: &GuardOptions) -> TokenStream {
    let message = message(violation);
    if options.strict || violation.hazard == Hazard::ChangeDirectory {
        return Error::new(span, message).into_compile_error();
    }
    let warning_name = match violation.hazard {
        Hazard::Exit => "process_exit",
        _ => "launch_directory",
    };
    warning(warning_name, &message, span)
}

fn message(violation: &Violation) -> String {
    let Violation { hazard, culprit, chain, .. } = violation;
    let problem = problem(*hazard);
    let mut lines = Vec::new();
    match chain.first() {
        None => lines.push(format!("`{culprit}` {problem}")),
        Some(link) => {
            lines.push(format!("`{}` leads to `{culprit}`, which {problem}", link.helper))
        }
    }

    for (index, link) in chain.iter().enumerate() {
        let file_and_line = link.source.file_and_line(link.offset);
        let next = chain.get(index + 1).map_or(culprit, |next| &next.helper);
        lines.push(format!("  {file_and_line}: `{}` uses `{next}`", link.helper));
    }

    lines.push(format!("help: {}", advice(*hazard)));
    if let Some(innermost) = chain.last() {
        // `allow(..)` takes a macro's name without its `!`.
        let helper = innermost.helper.trim_end_matches('!');
        lines.push(format!(
            "note: if this command never gets there, add `allow({helper})` to `#[agentcli::command]`"
        ));
    } else if let Some(name) = hazard.allow_name() {
        lines.push(format!("note: if it is meant, add `allow({name})` to `#[agentcli::command]`"));
    }
    lines.join("\n")
}

/// What is wrong, in words that follow the name of the culprit.
fn problem(hazard: Hazard) -> &'static str {
    match hazard {
        Hazard::ChangeDirectory => "changes the working directory of the whole process",
        Hazard::CurrentDir => {
            "reads the process's directory, and so ignores `--cwd` under `App::call` and `in_process`"
        }
        Hazard::Absolute => {
            "resolves against the process's directory, and so ignores `--cwd` under `App::call` and `in_process`"
        }
        Hazard::RelativePath => {
            "is relative to the process's directory, and so ignores `--cwd` under `App::call` and `in_process`"
        }
        Hazard::Command => {
            "makes a child in the process's directory, and so ignores `--cwd` under `App::call` and `in_process`"
        }
        Hazard::Exit => "ends the process before the response is written",
    }
}

/// What to write instead.
fn advice(hazard: Hazard) -> &'static str {
    match hazard {
        Hazard::ChangeDirectory => {
            "a command must not change directory: use `cx.resolve(path)` for a file, and `cx.command(program)` for a child"
        }
        Hazard::CurrentDir => "use `cx.cwd()`",
        Hazard::Absolute => "use `cx.resolve(path)`",
        Hazard::RelativePath => "pass it through `cx.resolve(path)`",
        Hazard::Command => "use `cx.command(program)`, or give it a `current_dir`",
        Hazard::Exit => {
            "return an `agentcli::Error` with the exit you want, or an `ExitCode` from a `raw` command"
        }
    }
}
