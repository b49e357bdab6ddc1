//! Why a destructive call does not run, and how to confirm it.

use crate::args::CommandLine;
use crate::call::{Danger, Goal, Mode, Settings};
use crate::command::Context;
use crate::command::rooted::Input;
use crate::error::Error;
use crate::output::{Format, PreviewToken};
use crate::text::Wording;

/// Refuses a destructive call whose command line is at fault. This comes before any preview.
pub(in crate::run) fn check_line(line: &CommandLine<'_>, settings: &Settings) -> Result<(), Error> {
    let would_destroy = settings.danger == Danger::Destructive && settings.goal.expects_to_run();
    if !would_destroy || !settings.mode.is_command_line() {
        return Ok(());
    }
    let base = settings.base.as_ref().map(|base| base.path.as_path());
    if line.program.adopted().is_some() {
        // Without an envelope its line means what it always did.
        if settings.format != Format::Json || line.asks_for_help() {
            return Ok(());
        }
        if !line.options.confirmed {
            let command = base.and_then(|base| line.confirm_command(base, None));
            let advice = command.unwrap_or_else(|| again_with(None));
            return Err(Error::confirmation_required("--confirm-destructive", &advice));
        }
    }
    if !settings.audience.is_known_agent {
        return Ok(());
    }
    line.check_command_comes_first(base)?;
    // Only a token shows that the agent has seen which directory this is.
    if settings.goal == Goal::Run && line.program.takes_cwd(&line.facts) && !line.names_base() {
        return Err(Error::cwd_required());
    }
    Ok(())
}

pub(super) fn required(
    line: &CommandLine<'_>,
    cx: &Context,
    input: Input,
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
    input: Input,
    token: Option<PreviewToken>,
) -> Error {
    // Not the bare line, which a caller might run without a look at what has changed.
    let advice = how_to_confirm(line, cx, input, token);
    Error::preview_changed(&format!("Only if the new preview is what you mean to do: {advice}"))
}

pub(super) fn person_required(line: &CommandLine<'_>, cx: &Context, input: Input) -> Error {
    let command = line.command_for_person(cx.cwd());
    Error::person_required(&match (input, command) {
        (Input::Files, Some(command)) => {
            format!("Ask a person to run this in their own terminal: {command}")
        }
        (Input::Files, None) => "Ask a person to run it in their own terminal".to_owned(),
        (Input::Stdin | Input::Pipe, _) => {
            "Ask a person to run it in their own terminal, with its input in a file".to_owned()
        }
    })
}

fn how_to_confirm(
    line: &CommandLine<'_>,
    cx: &Context,
    input: Input,
    token: Option<PreviewToken>,
) -> String {
    let mode = cx.call.settings.mode;
    let token = token.filter(|_| can_check_token(input, mode));
    if mode.wording() == Wording::Mcp {
        let token = token.map(|token| format!(r#" and "preview_token": "{token}""#));
        return format!(
            r#"Check the preview, then call again with "confirm_destructive": true{}"#,
            token.unwrap_or_default()
        );
    }
    match (input, line.confirm_command(cx.cwd(), token)) {
        (Input::Files, Some(command)) => command,
        (Input::Stdin, Some(command)) => {
            format!("Send the same input on stdin again, to: {command}")
        }
        // The name that the shell gave a pipe will not be there again.
        (Input::Pipe, _) | (_, None) => again_with(token),
    }
}

/// Checking a token makes the preview again, so the input has to be there twice.
pub(in crate::run) fn can_check_token(input: Input, mode: Mode) -> bool {
    match input {
        Input::Files => true,
        // `App::call` shares stdin with the rest of its process, and must leave it as it is.
        Input::Stdin => mode != Mode::Library,
        Input::Pipe => false,
    }
}

/// For a line that cannot be repeated.
fn again_with(token: Option<PreviewToken>) -> String {
    let token = token.map(|token| format!(" --preview-token {token}")).unwrap_or_default();
    format!(
        "Run the same command again, with --confirm-destructive{token} after the command's name"
    )
}
