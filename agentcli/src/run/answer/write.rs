//! Writing the answer in the form that the caller asked for, or handing it to the supervisor.

use crate::args::ParseError;
use crate::call::{Call, Danger, Mode, Settings};
use crate::hosts;
use crate::output::{Envelope, Format, Length, write_to_stderr};
use crate::run::Outcome;
use crate::run::worker::{Supervisor, WorkerMessage};
use crate::sys::{self, OriginalStream, sync};
use crate::text::json;
use std::io::{self, Write};
use std::process::ExitCode;
use std::sync::Arc;
use std::sync::atomic::{AtomicBool, Ordering::SeqCst};
use std::time::Duration;

/// The exit that a shell reports for a process that has died of SIGPIPE.
const SIGPIPE_EXIT: u8 = 141;

pub(super) struct AnswerWriter {
    pub(super) call: Arc<Call>,
    /// Set in a worker.
    pub(super) supervisor: Option<Arc<Supervisor>>,
    /// The answer is being cut and saved, or handed to the supervisor.
    is_composing: AtomicBool,
}

/// The exit that goes with an answer, and whether stdout took that answer.
type Written = (ExitCode, io::Result<()>);

impl AnswerWriter {
    /// Moves stdout out of the command's reach.
    pub(super) fn new(call: &Arc<Call>, supervisor: Option<Supervisor>) -> Self {
        if let Ok(real) = sys::divert_stdout() {
            call.stdout.real.get_or_init(|| real);
        }
        Self {
            call: Arc::clone(call),
            supervisor: supervisor.map(Arc::new),
            is_composing: AtomicBool::new(false),
        }
    }

    pub(super) fn tell_supervisor(&self, message: &WorkerMessage) {
        if let Some(supervisor) = &self.supervisor {
            supervisor.send(message);
        }
    }

    /// The supervisor, if it is the one to answer the caller.
    pub(super) fn answering_supervisor(&self) -> Option<&Arc<Supervisor>> {
        if self.call.settings.mode.supervisor_answers() { self.supervisor.as_ref() } else { None }
    }

    /// Whether the answer is being made, and so waits for no reader of stdout.
    pub(super) fn is_composing(&self) -> bool {
        let is_writing = || self.call.stdout.real.get().is_some_and(OriginalStream::is_writing);
        self.is_composing.load(SeqCst) && !is_writing()
    }

    /// For a command that prints for itself.
    pub(super) fn give_stdout_to_command(&self) {
        match self.answering_supervisor() {
            Some(supervisor) => {
                supervisor.send(&WorkerMessage::Secrets(self.call.secrets.spellings()))
            }
            // Nothing will read the output here, so it may name any temporary file.
            None => self.tell_supervisor(&WorkerMessage::KeepTempDir),
        }
        self.tell_supervisor(&WorkerMessage::Answering);
        self.restore_stdout();
    }

    /// Points descriptor 1 back at the caller's stdout.
    fn restore_stdout(&self) {
        let _ = io::stdout().flush();
        if let Some(real) = self.call.stdout.real.get() {
            sys::restore_stdout(real);
        }
    }

    pub(super) fn write(&self, outcome: Outcome) -> ExitCode {
        match self.answering_supervisor() {
            Some(supervisor) => supervisor.send(&WorkerMessage::Exiting),
            None => self.tell_supervisor(&WorkerMessage::Answering),
        }
        let (code, written) = match self.call.stdout.real.get() {
            Some(mut real) => self.write_to(&mut real, outcome),
            None => self.write_to(&mut io::stdout(), outcome),
        };
        match written {
            Ok(()) => code,
            // A reader that has left, as `head` does, had all that it wanted.
            Err(error) if error.kind() == io::ErrorKind::BrokenPipe => code,
            Err(error) => {
                write_to_stderr(&format!("error: cannot write the answer to stdout: {error}\n"));
                ExitCode::FAILURE
            }
        }
    }

    /// Deals with the outcomes that get no envelope on stdout.
    fn write_to(&self, stdout: &mut dyn Write, outcome: Outcome) -> Written {
        let call = &self.call;
        let Settings { mode, format, asked_format, .. } = call.settings;
        match &outcome {
            Outcome::Unparsed(ParseError::Version(text)) if asked_format != Some(Format::Json) => {
                (ExitCode::SUCCESS, self.print_clap_text(text, stdout))
            }
            Outcome::Unparsed(ParseError::Help(help)) if format == Format::Text => {
                (ExitCode::SUCCESS, self.print_clap_text(help, stdout))
            }
            Outcome::Unparsed(ParseError::Help(help)) => {
                write_to_stderr(&help.render().to_string());
                self.write_envelope(stdout, outcome)
            }
            Outcome::Failed(_)
            | Outcome::Stopped(..)
            | Outcome::Unparsed(ParseError::Refused(_))
                if mode == Mode::Server && asked_format != Some(Format::Text) =>
            {
                (report_server_failure(outcome, call), Ok(()))
            }
            // A raw command still looks like plain clap.
            Outcome::Unparsed(ParseError::Refused(usage)) if call.command_owns_stdout() => {
                let _ = usage.print();
                (ExitCode::from(2), Ok(()))
            }
            _ if call.command_owns_stdout() => conclude_raw(outcome, call),
            _ => self.write_envelope(stdout, outcome),
        }
    }

    fn write_envelope(&self, stdout: &mut dyn Write, outcome: Outcome) -> Written {
        let call = &self.call;
        // This may wait for stderr, so it must not count as composing.
        call.progress.finish();
        self.is_composing.store(true, SeqCst);
        let is_stopped = matches!(outcome, Outcome::Stopped(..));
        let mut envelope = outcome.into_uncapped_envelope(call);
        let code = ExitCode::from(envelope.meta.exit_code);
        if may_name_temp_file(&envelope, call) {
            self.tell_supervisor(&WorkerMessage::KeepTempDir);
        }
        if let Some(supervisor) = self.answering_supervisor() {
            supervisor.send(&WorkerMessage::Answer(Box::new(envelope)));
            self.is_composing.store(false, SeqCst);
            return (code, Ok(()));
        }
        envelope.fit(&call.settings.budget, call.settings.format);
        self.is_composing.store(false, SeqCst);

        if call.settings.format == Format::Json {
            return (code, write_json(&envelope, stdout, call));
        }
        let written = stdout.write_all(envelope.data_text().as_bytes());
        // A call that was told to stop must end, even if nobody reads stderr.
        if !is_stopped || sys::stderr_has_room() {
            write_to_stderr(&envelope.diagnostics_text());
        }
        (code, written.and_then(|()| stdout.flush()))
    }

    /// Prints help or the version on stdout, with clap's choice of colours.
    fn print_clap_text(&self, text: &clap::Error, stdout: &mut dyn Write) -> io::Result<()> {
        if text.use_stderr() {
            return stdout.write_all(text.render().to_string().as_bytes());
        }
        self.restore_stdout();
        text.print()?;
        io::stdout().flush()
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
    if let Some(rendered) = &envelope.rendered {
        finder.search(rendered.as_bytes());
    }
    finder.has_found()
}

fn write_json(envelope: &Envelope, stdout: &mut dyn Write, call: &Call) -> io::Result<()> {
    let length = match envelope.write_json(stdout) {
        Ok(length) => length,
        Err(error) => {
            // The caller should learn where the rest of a stream was saved, even so.
            if envelope.meta.items_emitted.is_some() {
                write_to_stderr(&envelope.diagnostics_text());
            }
            return Err(error);
        }
    };
    stdout.flush()?;
    let host_may_cut_it = length == Length::Long && call.settings.audience.is_known_agent;
    if host_may_cut_it && sys::stderr_has_room() {
        // The summary must be read after the answer, and before this process ends.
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
fn conclude_raw(outcome: Outcome, call: &Call) -> Written {
    let returned_code = match &outcome {
        Outcome::Ran(reply) => reply.exit,
        Outcome::Failed(error) if error.is_broken_pipe() && sys::stdout_reader_has_closed() => {
            // A command that changes things has not done all that it was asked.
            let code = if call.settings.danger == Danger::Safe { 0 } else { SIGPIPE_EXIT };
            return (ExitCode::from(code), Ok(()));
        }
        _ => None,
    };
    let is_stopped = matches!(outcome, Outcome::Stopped(..));
    let envelope = outcome.into_envelope(call);
    if !is_stopped {
        write_to_stderr(&envelope.data_text());
    }
    write_to_stderr(&envelope.diagnostics_text());
    let code = returned_code.unwrap_or(ExitCode::from(envelope.meta.exit_code));
    // The flush comes last, because a stopped command may still hold the lock on stdout.
    (code, io::stdout().flush())
}

/// A client shows the server's stderr to a person, and a program can read its last line.
fn report_server_failure(outcome: Outcome, call: &Call) -> ExitCode {
    let envelope = outcome.into_uncapped_envelope(call);
    write_to_stderr(&format!("{}{}\n", envelope.diagnostics_text(), json::to_line(&envelope)));
    ExitCode::from(envelope.meta.exit_code)
}
