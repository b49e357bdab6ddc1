//! Running a command that prints for itself, and answering with what it printed.
//!
//! While the worker runs, each of its streams goes through a [`recorder`] into a [`buffer`]. stderr
//! passes through a [`screen`] first. When the worker has ended, [`outcome`] decides whether the
//! command has failed, and [`data`] builds the answer's `data`, which [`excerpt`] cuts to a cap.
//!
//! A derived program links all this only if it has a raw command or an MCP server. See
//! `capture_registration`.

mod buffer;
mod data;
mod excerpt;
mod outcome;
mod recorder;
mod screen;

use super::follow::follow_to_exit;
use super::start::{StartedWorker, set_marker};
use super::{Worker, WorkerProgram, errors};
use crate::args::CommandDeclarations;
use crate::call::Call;
use crate::child::environment;
use crate::error::Error;
use crate::run::Outcome;
use crate::sys;
use crate::sys::piped_child::PipedChild;
use buffer::OutputBuffer;
use outcome::{CapturedRun, FindUsageError};
use recorder::OutputRecorder;
use screen::Screen;
use std::io::{self, IsTerminal, PipeReader, Write};
use std::process::{Command, Stdio};

impl Worker {
    /// Runs the worker to its end with its stdout and stderr piped, and answers for it.
    pub(crate) fn capture(
        self,
        call: &Call,
        find_usage_error: FindUsageError<'_>,
    ) -> Result<Outcome, Error> {
        let declarations = match &self.program {
            WorkerProgram::Adopted(declarations) => declarations.clone(),
            WorkerProgram::Derived { .. } => CommandDeclarations::default(),
        };
        let (started, pipes) = self.start(call, |command| prepare_for_capture(command, call))?;
        let StartedWorker { child, message_pipe, mut state, resources } = started;

        let mut stdout = OutputRecorder::new("stdout", &call.settings.budget);
        let mut stderr = OutputRecorder::new("stderr", &call.settings.budget);
        let mut screen = Screen::default();
        let mut on_stdout = |bytes: &[u8]| stdout.push(bytes);
        let mut on_stderr = |bytes: &[u8]| stderr.push(&screen.write(bytes));
        let mut on_messages = |bytes: &[u8]| state.read_messages(bytes, call);

        let mut piped_child = PipedChild::new(child);
        piped_child.add_output_pipe(pipes.stdout, &mut on_stdout);
        piped_child.add_output_pipe(pipes.stderr, &mut on_stderr);
        if let Some(pipe) = message_pipe {
            piped_child.add_message_pipe(pipe, &mut on_messages);
        }
        let exit = follow_to_exit(piped_child, call)?;
        stderr.push(&screen.into_text());

        let caller_expects_all = call.settings.budget.answer_bytes().is_none();
        let has_lost_output = caller_expects_all && stdout.has_dropped_middle();
        let stdout = stdout.finish(call);
        let stderr = stderr.finish(call);
        let stderr = stderr.redact(&call.secrets).map_err(|cause| errors::cannot_follow(&cause))?;

        if names_temp_file(&stdout, call) || names_temp_file(&stderr, call) {
            state.keeps_temp_dir = true;
        }
        resources.release(&state);

        if let Some(answer) = state.answer {
            // The worker answers only if the command never started. So its stderr holds no more
            // than help or some logging, which is passed on.
            let _ = stderr.for_each_chunk(&mut |text| io::stderr().write_all(text.as_bytes()));
            return Ok(Outcome::WorkerAnswer(answer));
        }
        let run = CapturedRun { exit, stdout, stderr, has_lost_output };
        Ok(run.into_outcome(call, &declarations, find_usage_error))
    }
}

/// The ends from which the supervisor reads the worker's output.
struct OutputPipes {
    stdout: PipeReader,
    stderr: PipeReader,
}

/// Pipes the worker's output, and keeps the worker from using colour or waiting for a person.
fn prepare_for_capture(command: &mut Command, call: &Call) -> io::Result<OutputPipes> {
    set_marker(command, call);
    environment::set_unattended(command);
    for name in environment::variables_forcing_colour() {
        command.env_remove(name);
    }
    command.env("NO_COLOR", "1");
    // A person at the terminal would not see a prompt, and so would never answer it.
    if io::stdin().is_terminal() {
        command.stdin(Stdio::null());
    }

    let (stdout_reader, stdout_writer) = sys::output_pipe()?;
    let (stderr_reader, stderr_writer) = sys::output_pipe()?;
    command.stdout(stdout_writer).stderr(stderr_writer);
    Ok(OutputPipes { stdout: stdout_reader, stderr: stderr_reader })
}

/// Whether `output` has a path into the private temporary directory of a protected worker.
fn names_temp_file(output: &OutputBuffer, call: &Call) -> bool {
    call.temp_path_finder().is_some_and(|finder| output.contains(finder))
}
