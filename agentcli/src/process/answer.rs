//! Writing the answer, in the form that the caller asked for.

use super::Stdout;
use crate::call::{Call, Format};
use crate::pipeline::Outcome;
use crate::sys;
use anstream::AutoStream;
use std::io::{self, Write};
use std::process::ExitCode;

pub(super) fn give(outcome: Outcome, call: &Call, stdout: &Stdout) -> ExitCode {
    let (code, written) = write(outcome, call, stdout);
    match written {
        // A reader that has left, as `head` does, had all it wanted.
        Err(error) if error.kind() != io::ErrorKind::BrokenPipe => {
            tell(&format!("error: cannot write the answer to stdout: {error}\n"));
            ExitCode::FAILURE
        }
        _ => code,
    }
}

fn write(outcome: Outcome, call: &Call, mut stdout: &Stdout) -> (ExitCode, io::Result<()>) {
    let format = call.settings.format;
    match &outcome {
        Outcome::Version { version, as_json: false } => {
            return (ExitCode::SUCCESS, show(version, stdout));
        }
        Outcome::Help(help) if format != Format::Json => {
            return (ExitCode::SUCCESS, show(help, stdout));
        }
        Outcome::Help(help) => tell(&help.render().to_string()),
        Outcome::Refused(usage) if format == Format::Plain => {
            let _ = usage.refusal.print();
            return (ExitCode::from(2), Ok(()));
        }
        _ if call.raw.is_set() => return conclude_raw(outcome, call),
        _ => {}
    }
    let envelope = outcome.seal(call);
    let written = if format == Format::Json {
        envelope.write_json(&mut stdout)
    } else {
        let written = stdout.write_all(envelope.data_text().as_bytes());
        tell(&envelope.diagnostics_text());
        written
    };
    (ExitCode::from(envelope.meta.exit_code), written.and_then(|()| stdout.flush()))
}

/// Prints help or the version on stdout, with clap's choice of colours.
fn show(text: &clap::Error, mut stdout: &Stdout) -> io::Result<()> {
    if text.use_stderr() {
        return stdout.write_all(text.render().to_string().as_bytes());
    }
    stdout.restore();
    text.print().and_then(|()| io::stdout().flush())
}

/// A raw command has said what it had to say on stdout; the rest goes to stderr.
fn conclude_raw(outcome: Outcome, call: &Call) -> (ExitCode, io::Result<()>) {
    let own_code = match &outcome {
        Outcome::Ran(reply) => reply.exit,
        Outcome::Failed(error) if error.is_broken_pipe() && sys::stdout_reader_left() => {
            return (ExitCode::SUCCESS, Ok(()));
        }
        _ => None,
    };
    let is_stopped = matches!(outcome, Outcome::Stopped(..));
    let envelope = outcome.seal(call);
    if !is_stopped {
        tell(&envelope.data_text());
    }
    tell(&envelope.diagnostics_text());
    // Last, because a stopped command may still hold the lock on stdout.
    (own_code.unwrap_or(ExitCode::from(envelope.meta.exit_code)), io::stdout().flush())
}

/// Writes to stderr, with its colours if they are wanted there, and without std's lock, which a
/// blocked command may hold. A failure has nowhere to be reported.
fn tell(text: &str) {
    if !text.is_empty() {
        let _ = sys::unlocked_stderr()
            .and_then(|stderr| AutoStream::auto(stderr).write_all(text.as_bytes()));
    }
}
