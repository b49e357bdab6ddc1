//! A destructive command that has not been confirmed: asking a person, or telling anyone else how.

use crate::args::CommandLine;
use crate::call::Call;
use crate::command::{Context, Reply};
use crate::error::Error;
use crate::wording::Wording;
use crate::{output, sys};
use std::{io, mem};

/// Shows `preview` on the terminal, and asks whether to go ahead.
pub(crate) fn prompt(call: &Call, preview: &Reply) -> Result<(), Error> {
    let mut answer = String::new();
    let asked = call.wait_for_person(|| {
        call.write_out(output::reply_text(preview).as_bytes())?;
        for mut warning in mem::take(&mut call.notes().warnings) {
            warning.scrub(&call.secrets);
            output::warn_at_once(&warning.message);
        }
        // What was typed before the question cannot be an answer to it.
        sys::discard_typed_input();
        // stdout is known to be a terminal, and stderr is not.
        call.write_out(b"This cannot be undone. Go ahead? [y/N] ")?;
        io::stdin().read_line(&mut answer)
    });
    if !answer.ends_with('\n') {
        let _ = call.write_out(b"\n");
    }
    let is_yes = ["y", "yes"].iter().any(|yes| answer.trim_ascii().eq_ignore_ascii_case(yes));
    if asked.is_ok() && is_yes { Ok(()) } else { Err(Error::declined()) }
}

/// `reads_stream` says that a second run would find its input empty.
pub(super) fn refusal(line: &CommandLine<'_>, cx: &Context, reads_stream: bool) -> Error {
    if cx.call.settings.mode.wording() == Wording::Mcp {
        let advice = r#"Check the preview, then call again with "confirm_destructive": true"#;
        return Error::unconfirmed("confirming", advice);
    }
    let advice = match line.confirm_command(cx.cwd()) {
        Some(command) if reads_stream => {
            format!("Send the same input on stdin again, to: {command}")
        }
        Some(command) => command,
        None => "Run the same command again with --confirm-destructive".to_owned(),
    };
    Error::unconfirmed("--confirm-destructive", &advice)
}
