//! Writing the answer, in the form that the caller asked for.

use super::answerer::Owner;
use crate::args::Unparsed;
use crate::call::{Call, Danger, Mode, Settings};
use crate::hosts;
use crate::output::{Envelope, Format, Length, write_to_stderr};
use crate::run::Outcome;
use crate::run::worker::Note;
use crate::sys::{self, sync};
use std::io::{self, Write};
use std::process::ExitCode;
use std::sync::atomic::Ordering::SeqCst;
use std::time::Duration;

impl Owner {
    pub(super) fn answer(&self, outcome: Outcome) -> ExitCode {
        match self.captor() {
            Some(captor) => captor.tell(&Note::Ending),
            None => self.tell_supervisor(&Note::Answering),
        }
        let (code, written) = match self.call.stdout.real.get() {
            Some(real) => self.write(outcome, &mut { real }),
            None => self.write(outcome, &mut io::stdout()),
        };
        match written {
            // A reader that has left, as `head` does, had all it wanted.
            Err(error) if error.kind() != io::ErrorKind::BrokenPipe => {
                write_to_stderr(&format!("error: cannot write the answer to stdout: {error}\n"));
                ExitCode::FAILURE
            }
            _ => code,
        }
    }

    /// Points descriptor 1 back at the real stdout.
    pub(super) fn restore_stdout(&self) {
        let _ = io::stdout().flush();
        self.call.stdout.real.get().into_iter().for_each(sys::restore_stdout);
    }

    fn write(&self, outcome: Outcome, stdout: &mut dyn Write) -> (ExitCode, io::Result<()>) {
        let call = &self.call;
        let Settings { mode, format, asked_format, .. } = call.settings;
        match &outcome {
            Outcome::Unparsed(Unparsed::Version(text)) if asked_format != Some(Format::Json) => {
                return (ExitCode::SUCCESS, self.show(text, stdout));
            }
            Outcome::Unparsed(Unparsed::Help(help)) if format != Format::Json => {
                return (ExitCode::SUCCESS, self.show(help, stdout));
            }
            Outcome::Unparsed(Unparsed::Help(help)) => write_to_stderr(&help.render().to_string()),
            Outcome::Failed(_) | Outcome::Stopped(..) | Outcome::Unparsed(Unparsed::Refused(_))
                if mode == Mode::Server && asked_format != Some(Format::Text) =>
            {
                return (report_server_failure(outcome, call), Ok(()));
            }
            // A raw command still looks like plain clap.
            Outcome::Unparsed(Unparsed::Refused(usage)) if call.command_owns_stdout() => {
                let _ = usage.print();
                return (ExitCode::from(2), Ok(()));
            }
            _ if call.command_owns_stdout() => return conclude_raw(outcome, call),
            _ => {}
        }
        // First, since it may wait for stderr.
        call.progress.finish();
        self.is_composing.store(true, SeqCst);
        let is_stopped = matches!(outcome, Outcome::Stopped(..));
        let mut envelope = outcome.uncapped(call);
        if may_name_temp_file(&envelope, call) {
            self.tell_supervisor(&Note::KeepTempDir);
        }
        if let Some(supervisor) = self.captor() {
            let code = ExitCode::from(envelope.meta.exit_code);
            supervisor.tell(&Note::Answer(Box::new(envelope)));
            self.is_composing.store(false, SeqCst);
            return (code, Ok(()));
        }
        envelope.fit(&call.settings.budget, format);
        self.is_composing.store(false, SeqCst);
        let written = if format == Format::Json {
            write_json(&envelope, stdout, call)
        } else {
            let written = stdout.write_all(envelope.data_text().as_bytes());
            // A call that was told to stop must end, even if nobody reads stderr.
            if !is_stopped || sys::stderr_has_room() {
                write_to_stderr(&envelope.diagnostics_text());
            }
            written
        };
        (ExitCode::from(envelope.meta.exit_code), written.and_then(|()| stdout.flush()))
    }

    /// Prints help or the version on stdout, with clap's choice of colours.
    fn show(&self, text: &clap::Error, stdout: &mut dyn Write) -> io::Result<()> {
        if text.use_stderr() {
            return stdout.write_all(text.render().to_string().as_bytes());
        }
        self.restore_stdout();
        text.print().and_then(|()| io::stdout().flush())
    }
}

/// Whether the caller may learn of a file in the private temporary directory of a protected call.
fn may_name_temp_file(envelope: &Envelope, call: &Call) -> bool {
    let Some(mut finder) = call.temp_path_finder() else { return false };
    // The items of a stream have gone by unread.
    if envelope.meta.items_emitted.is_some() {
        return true;
    }
    let _ = envelope.write_json(&mut finder);
    finder.read(envelope.rendered.as_deref().unwrap_or_default().as_bytes());
    finder.has_found()
}

fn write_json(envelope: &Envelope, stdout: &mut dyn Write, call: &Call) -> io::Result<()> {
    let written = envelope.write_json(stdout);
    // Where the rest of a stream was saved should be known even if its reader has left.
    if written.is_err() && envelope.meta.items_emitted.is_some() {
        write_to_stderr(&envelope.diagnostics_text());
    }
    let may_be_cut = written? == Length::Long && call.settings.audience.is_known_agent;
    if may_be_cut && sys::stderr_has_room() {
        stdout.flush()?;
        // It must be read after the answer, and before this process ends.
        give_reader_time();
        write_to_stderr(&envelope.summary_line());
        give_reader_time();
    }
    Ok(())
}

fn give_reader_time() {
    if hosts::caller_drops_unread_output() {
        sync::sleep(Duration::from_millis(200));
    }
}

/// A raw command has said what it had to say on stdout; the rest goes to stderr.
fn conclude_raw(outcome: Outcome, call: &Call) -> (ExitCode, io::Result<()>) {
    let own_code = match &outcome {
        Outcome::Ran(reply) => reply.exit,
        Outcome::Failed(error) if error.is_broken_pipe() && sys::stdout_reader_left() => {
            // A command that changes things has not done all that it was asked. A shell would
            // report SIGPIPE so.
            let code = if call.settings.danger == Danger::Safe { 0 } else { 141 };
            return (ExitCode::from(code), Ok(()));
        }
        _ => None,
    };
    let is_stopped = matches!(outcome, Outcome::Stopped(..));
    let envelope = outcome.seal(call);
    if !is_stopped {
        write_to_stderr(&envelope.data_text());
    }
    write_to_stderr(&envelope.diagnostics_text());
    // Last, because a stopped command may still hold the lock on stdout.
    (own_code.unwrap_or(ExitCode::from(envelope.meta.exit_code)), io::stdout().flush())
}

/// A client shows the server's stderr to a person, and a program can read its last line.
fn report_server_failure(outcome: Outcome, call: &Call) -> ExitCode {
    let envelope = outcome.uncapped(call);
    write_to_stderr(&format!(
        "{}{}\n",
        envelope.diagnostics_text(),
        crate::text::json::to_line(&envelope)
    ));
    ExitCode::from(envelope.meta.exit_code)
}
