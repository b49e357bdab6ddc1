//! Running a worker to its end, and answering for it.

use super::link::Note;
use super::printed::Printed;
use super::stream::Stream;
use super::{Worker, lost_track, mark};
use crate::call::Call;
use crate::command::environment;
use crate::error::Error;
use crate::pipeline::Outcome;
use crate::sys;
use std::io::{self, PipeReader, Read, Write};
use std::mem;
use std::process::{Child, Command, ExitStatus};
use std::time::{Duration, Instant};

/// How soon the worker's end is noticed while a child of its own holds the pipes open.
const POLL: Duration = Duration::from_millis(20);
/// How long a child that outlives the worker, such as a `tee`, gets to finish its output.
const LINGER: Duration = Duration::from_millis(50);
/// The most that a pipe can hold: what the worker may have left in it.
const PIPE_CAPACITY: usize = 1 << 20;

/// A pipe that has not ended, and where its bytes go.
type Feed<'a> = (PipeReader, &'a mut dyn FnMut(&[u8]));

impl Worker {
    /// For a command that prints for itself. `refusal` says what clap's grammar has against the
    /// command line, and is asked only if the worker fails.
    pub(crate) fn capture(
        self,
        call: &Call,
        refusal: &dyn Fn() -> Option<Error>,
    ) -> Result<Outcome, Error> {
        let (mut child, reports, (out, err)) =
            self.start(call, |command| pipe_output(command, call))?;
        let cap = call.settings.max_output;
        let (mut stdout, mut stderr, mut notes) =
            (Stream::new(cap), Stream::new(cap), Notes::default());
        let (mut to_stdout, mut to_stderr) =
            (|bytes: &[u8]| stdout.push(bytes), |bytes: &[u8]| stderr.push(bytes));
        let mut to_notes = |bytes: &[u8]| notes.read(bytes, call);
        let mut feeds: Vec<Feed<'_>> = vec![(out, &mut to_stdout), (err, &mut to_stderr)];
        feeds.extend(reports.map(|pipe| (pipe, &mut to_notes as _)));
        let status = follow(&mut child, feeds, call)?;

        if let Some(answer) = notes.answer {
            // The command never started, so this is no more than its help or some logging.
            let _ = stderr.each_piece(&mut |text| io::stderr().write_all(text.as_bytes()));
            return Ok(answer);
        }
        let is_crash = sys::fatal_signal(status).is_some();
        let exit_code = status.code().filter(|_| !is_crash);
        let is_partial = is_crash || call.stop().is_some();
        let reply = Printed::new(exit_code, is_partial, [stdout, stderr]).into_reply(call);
        Ok(match exit_code {
            Some(0) => Outcome::Ran(reply),
            Some(code) => {
                Outcome::FailedWith(reply, refusal().unwrap_or_else(|| Error::command_failed(code)))
            }
            None => Outcome::FailedWith(reply, Error::crashed(status)),
        })
    }

    /// For a command that returns its result. Whatever it prints goes where this process's output does.
    #[cfg(feature = "mcp")]
    pub(crate) fn ask(self, call: &Call) -> Result<Outcome, Error> {
        let (mut child, reports, ()) = self.start(call, |_| Ok(()))?;
        let mut notes = Notes::default();
        let mut to_notes = |bytes: &[u8]| notes.read(bytes, call);
        let feeds = Vec::from_iter(reports.map(|pipe| (pipe, &mut to_notes as _)));
        let status = follow(&mut child, feeds, call)?;
        notes.answer.ok_or_else(|| Error::crashed(status))
    }
}

/// What a briefed worker has reported.
#[derive(Default)]
struct Notes {
    unfinished_line: Vec<u8>,
    answer: Option<Outcome>,
}

impl Notes {
    fn read(&mut self, bytes: &[u8], call: &Call) {
        for piece in bytes.split_inclusive(|byte| *byte == b'\n') {
            self.unfinished_line.extend_from_slice(piece);
            if !piece.ends_with(b"\n") {
                break;
            }
            match Note::all_in(&mem::take(&mut self.unfinished_line)).next() {
                Some(Note::Answer(envelope)) => self.answer = Some(Outcome::Relayed(envelope)),
                Some(Note::Progress(report)) => {
                    call.progress.report(report.done, report.total, &report.message)
                }
                Some(Note::Answering) | None => {}
            }
        }
    }
}

fn pipe_output(command: &mut Command, call: &Call) -> io::Result<(PipeReader, PipeReader)> {
    mark(command, call);
    environment::set_unattended(command);
    for name in environment::forcing_colour() {
        command.env_remove(name);
    }
    let ((out, stdout), (err, stderr)) = (io::pipe()?, io::pipe()?);
    command.stdout(stdout).stderr(stderr);
    Ok((out, err))
}

/// Reads the pipes until `worker` has ended, and all that it wrote is in.
fn follow(worker: &mut Child, mut feeds: Vec<Feed<'_>>, call: &Call) -> Result<ExitStatus, Error> {
    let mut buffer = vec![0; 1 << 16];
    while !feeds.is_empty() && matches!(worker.try_wait(), Ok(None)) {
        read_ready(&mut feeds, &mut buffer, POLL);
    }
    let (ended, mut late_bytes) = (Instant::now(), 0);
    while !feeds.is_empty() {
        let left = LINGER.saturating_sub(ended.elapsed());
        let count = read_ready(&mut feeds, &mut buffer, left);
        late_bytes += count;
        if left.is_zero() && (count == 0 || late_bytes > 3 * PIPE_CAPACITY) {
            break;
        }
    }
    for (pipe, _) in feeds {
        sys::discard_rest(pipe);
    }
    let status = worker.wait().map_err(|cause| lost_track(&cause))?;
    call.children.forget(worker.id());
    Ok(status)
}

/// Reads once from each pipe that is ready within `time`, drops those that have ended, and says
/// how many bytes came.
fn read_ready(feeds: &mut Vec<Feed<'_>>, buffer: &mut [u8], time: Duration) -> usize {
    let pipes: Vec<_> = feeds.iter().map(|(pipe, _)| pipe).collect();
    let (mut ready, mut total) = (sys::readable(&pipes, time).into_iter(), 0);
    feeds.retain_mut(|(pipe, sink)| {
        if ready.next() != Some(true) {
            return true;
        }
        let count = pipe.read(buffer).unwrap_or(0);
        sink(&buffer[..count]);
        total += count;
        count > 0
    });
    total
}
