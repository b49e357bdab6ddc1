//! The refusal of a destructive call, with the advice on how to confirm it.

use super::stdin::can_be_read_twice;
use crate::args::CommandLine;
use crate::command::Context;
use crate::command::rooted::InputKind;
use crate::error::Error;
use crate::output::PreviewToken;
use crate::text::Wording;
use std::path::Path;

pub(in crate::run) fn adopted_confirmation_required(
    line: &CommandLine<'_>,
    base: Option<&Path>,
) -> Error {
    let command = base.and_then(|base| line.suggest_confirmed(base, None));
    let advice = command.unwrap_or_else(|| flags_to_add(None));
    Error::confirmation_required("--confirm-destructive", &advice)
}

pub(super) fn confirmation_required(
    line: &CommandLine<'_>,
    cx: &Context,
    input: InputKind,
    token: Option<PreviewToken>,
) -> Error {
    let needs = match cx.call.settings.mode.wording() {
        Wording::CommandLine => "--confirm-destructive",
        Wording::Mcp => "confirming, with the token of its preview",
    };
    Error::confirmation_required(needs, &how_to_confirm(line, cx, input, token))
}

pub(super) fn preview_changed(
    line: &CommandLine<'_>,
    cx: &Context,
    input: InputKind,
    token: Option<PreviewToken>,
) -> Error {
    // A caller might run a bare command without a look at what has changed.
    let advice = how_to_confirm(line, cx, input, token);
    Error::preview_changed(&format!("Only if the new preview is what you mean to do: {advice}"))
}

pub(super) fn person_required(line: &CommandLine<'_>, cx: &Context, input: InputKind) -> Error {
    let advice = match (input, line.suggest_for_person(cx.cwd())) {
        (InputKind::Files, Some(command)) => {
            format!("Ask a person to run this in their own terminal: {command}")
        }
        (InputKind::Files, None) => "Ask a person to run it in their own terminal".to_owned(),
        (InputKind::Stdin | InputKind::Pipe, _) => {
            "Ask a person to run it in their own terminal, with its input in a file".to_owned()
        }
    };
    Error::person_required(&advice)
}

fn how_to_confirm(
    line: &CommandLine<'_>,
    cx: &Context,
    input: InputKind,
    token: Option<PreviewToken>,
) -> String {
    let mode = cx.call.settings.mode;
    // A token that could not be checked would only get the next call refused.
    let token = if can_be_read_twice(input, mode) { token } else { None };
    if mode.wording() == Wording::Mcp {
        let advice = r#"Check the preview, then call again with "confirm_destructive": true"#;
        return match token {
            Some(token) => format!(r#"{advice} and "preview_token": "{token}""#),
            None => advice.to_owned(),
        };
    }
    match (input, line.suggest_confirmed(cx.cwd(), token)) {
        (InputKind::Files, Some(command)) => command,
        (InputKind::Stdin, Some(command)) => {
            format!("Send the same input on stdin again, to: {command}")
        }
        // The name that the shell gave a pipe will not be there again.
        (InputKind::Pipe, _) | (_, None) => flags_to_add(token),
    }
}

/// The advice for a line that cannot be written out again.
fn flags_to_add(token: Option<PreviewToken>) -> String {
    let flags = match token {
        Some(token) => format!("--confirm-destructive --preview-token {token}"),
        None => "--confirm-destructive".to_owned(),
    };
    format!("Run the same command again, with {flags} after the command's name")
}
