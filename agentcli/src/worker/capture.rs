//! Running a worker to its end, and answering for it.

use super::intake::Intake;
use super::link::{Note, ReadNotes, Reports};
use super::printed::{Ending, Printed};
use super::screen::Screen;
use super::stream::Stream;
use super::{Started, Worker, lost_track, mark, unanswered};
use crate::call::{Call, Follower, LINGER, Sink};
use crate::command::environment;
use crate::error::Error;
use crate::pipeline::Outcome;
use crate::sys;
use std::io::{self, IsTerminal, PipeReader, Write};
use std::mem;
use std::process::{Child, Command, ExitStatus, Stdio};

impl Worker {
    /// For a command that prints for itself. `refusal` says what clap's grammar has against the
    /// command line, and is asked only if the worker fails.
    pub(crate) fn capture(
        mut self,
        call: &Call,
        refusal: &dyn Fn() -> Option<Error>,
    ) -> Result<Outcome, Error> {
        let marks = mem::take(&mut self.marks);
        let (Started { child, reports, private_dir: _kept }, (out, err)) =
            self.start(call, |command| pipe_output(command, call))?;
        let [mut stdout, mut stderr] = [(); 2].map(|()| Intake::new(&call.settings.budget));
        let (mut screen, (reports, mut notes)) = (Screen::default(), Notes::of(reports));
        let mut to_stdout = |bytes: &[u8]| stdout.push(bytes);
        let mut to_stderr = |bytes: &[u8]| stderr.push(&screen.show(bytes));
        let mut to_notes = |bytes: &[u8]| notes.read(bytes, call);
        let mut feeds: Vec<(_, Sink<'_>)> = vec![(out, &mut to_stdout), (err, &mut to_stderr)];
        feeds.extend(reports.map(|pipe| (pipe, &mut to_notes as _)));
        let status = follow(child, feeds, call)?;
        stderr.push(&screen.into_text());
        let (stdout, stderr) = (stdout.finish("stdout", call), stderr.finish("stderr", call));

        if let Some(answer) = notes.answer {
            // The command never started, so this is no more than its help or some logging.
            let _ = stderr.each_piece(&mut |text| io::stderr().write_all(text.as_bytes()));
            return Ok(answer);
        }
        let is_crash = sys::fatal_signal(status).is_some();
        let exit_code = status.code().filter(|_| !is_crash);
        let is_partial = is_crash || call.stop().is_some();
        let mut meaning = exit_code.and_then(|code| marks.normal_exits.get(&code).cloned());
        let error = match exit_code {
            Some(0) => None,
            Some(code) => refusal().or(meaning.is_none().then(|| Error::command_failed(code))),
            None => Some(Error::crashed(status)),
        };
        meaning.take_if(|_| error.is_some() || is_partial);
        let said = || [&stdout, &stderr].into_iter().flat_map(Stream::ends);
        let error = error.map(|error| call.blame_protection(error, said));
        let printed = Printed::new(Ending { is_partial, exit_code, meaning }, [stdout, stderr]);
        let reply = printed.into_reply(call, marks.json_flags.is_some());
        Ok(match error {
            Some(error) => Outcome::FailedWith(reply, error),
            None => Outcome::Ran(reply),
        })
    }

    /// For a command that returns its result. Whatever it prints goes where this process's output does.
    pub(crate) fn ask(self, call: &Call) -> Result<Outcome, Error> {
        let (Started { child, reports, private_dir: _kept }, ()) = self.start(call, |_| Ok(()))?;
        let (reports, mut notes) = Notes::of(reports);
        let mut to_notes = |bytes: &[u8]| notes.read(bytes, call);
        let feeds = Vec::from_iter(reports.map(|pipe| (pipe, &mut to_notes as _)));
        let status = follow(child, feeds, call)?;
        notes.answer.map_or_else(|| unanswered(status, call), Ok)
    }
}

/// What a briefed worker has reported.
#[derive(Default)]
struct Notes {
    read: Option<ReadNotes>,
    unfinished_line: Vec<u8>,
    answer: Option<Outcome>,
}

impl Notes {
    fn of(reports: Option<Reports>) -> (Option<PipeReader>, Self) {
        let (pipe, read) = reports.map(|Reports { pipe, read }| (pipe, read)).unzip();
        (pipe, Self { read, ..Self::default() })
    }

    fn read(&mut self, bytes: &[u8], call: &Call) {
        for piece in bytes.split_inclusive(|byte| *byte == b'\n') {
            self.unfinished_line.extend_from_slice(piece);
            if !piece.ends_with(b"\n") {
                break;
            }
            let line = mem::take(&mut self.unfinished_line);
            match self.read.and_then(|read| read(&line).pop()) {
                Some(Note::Answer(envelope)) => self.answer = Some(Outcome::Relayed(envelope)),
                Some(Note::Progress(report)) => {
                    call.progress.report(report.done, report.total, &report.message)
                }
                Some(Note::Ending) => call.clock.conclude(),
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
    command.env("NO_COLOR", "1");
    // Nobody would see its question.
    if io::stdin().is_terminal() {
        command.stdin(Stdio::null());
    }
    let ((out, stdout), (err, stderr)) = (sys::output_pipe()?, sys::output_pipe()?);
    command.stdout(stdout).stderr(stderr);
    Ok((out, err))
}

/// Reads the pipes until `worker` has ended, and all that it wrote is in.
fn follow(
    worker: Child,
    feeds: Vec<(PipeReader, Sink<'_>)>,
    call: &Call,
) -> Result<ExitStatus, Error> {
    let mut follower = Follower::new(worker, feeds);
    let status = follower.wait().map_err(|cause| lost_track(&cause))?;
    call.clock.conclude();
    call.children.forget(follower.child.id());
    follower.linger(LINGER);
    Ok(status)
}
