//! Running a worker to its end, and answering for it.

mod buffer;
mod data;
mod outcome;
mod recorder;
mod screen;

use super::start::{Started, mark};
use super::state::{self as notes, START_LIMIT};
use super::{Worker, WorkerProgram, lost_track};
use crate::args::Marks;
use crate::call::Call;
use crate::child::environment;
use crate::error::Error;
use crate::output::Warning;
use crate::run::Outcome;
use crate::sys;
use crate::sys::family::FirstSignal;
use crate::sys::follower::{Drained, Follower};
use buffer::Stream;
use outcome::{Captured, End, FindRefusal};
use recorder::Intake;
use screen::Screen;
use std::io::{self, IsTerminal, PipeReader, Write};
use std::process::{Command, Stdio};
use std::time::Instant;

impl Worker {
    /// For a command that prints for itself.
    pub(crate) fn capture(self, call: &Call, refusal: FindRefusal<'_>) -> Result<Outcome, Error> {
        let marks = match &self.program {
            WorkerProgram::Adopted(marks) => marks.clone(),
            WorkerProgram::Derived { .. } => Marks::default(),
        };
        let (Started { child, pipe, mut notes, held }, (out, err)) =
            self.start(call, |command| pipe_output(command, call))?;
        let [mut stdout, mut stderr] = [(); 2].map(|()| Intake::new(&call.settings.budget));
        let mut screen = Screen::default();
        let mut to_stdout = |bytes: &[u8]| stdout.push(bytes);
        let mut to_stderr = |bytes: &[u8]| stderr.push(&screen.show(bytes));
        let mut to_notes = |bytes: &[u8]| notes.read(bytes, call);
        let mut follower = Follower::new(child);
        follower.read_output(out, &mut to_stdout);
        follower.read_output(err, &mut to_stderr);
        if let Some(pipe) = pipe {
            follower.read_notes(pipe, &mut to_notes);
        }
        let end = follow(follower, call)?;
        stderr.push(&screen.into_text());
        // A caller that has set a cap expects only a part.
        let is_incomplete =
            stdout.has_lost_middle() && call.settings.budget.answer_bytes().is_none();
        let stdout = stdout.finish("stdout", call);
        let stderr = stderr.finish("stderr", call).without(&call.secrets);
        let stderr = stderr.map_err(|cause| lost_track(&cause))?;

        let names_temp_file = |stream: &Stream| stream.holds(call.temp_path_finder());
        notes.keeps_temp_dir |= names_temp_file(&stdout) || names_temp_file(&stderr);
        held.release(&notes);

        if let Some(answer) = notes.answer {
            // The command never started, so this is no more than its help or some logging.
            let _ = stderr.each_piece(&mut |text| io::stderr().write_all(text.as_bytes()));
            return Ok(Outcome::HandedOver(answer));
        }
        Ok(Captured { end, stdout, stderr, is_incomplete }.into_outcome(call, &marks, refusal))
    }

    /// For a command that returns its result. Whatever it prints goes where this process's output does.
    pub(crate) fn ask(self, call: &Call) -> Result<Outcome, Error> {
        let (Started { child, pipe, mut notes, held }, ()) = self.start(call, |_| Ok(()))?;
        let mut to_notes = |bytes: &[u8]| notes.read(bytes, call);
        let mut follower = Follower::new(child);
        if let Some(pipe) = pipe {
            follower.read_notes(pipe, &mut to_notes);
        }
        let end = follow(follower, call)?;
        held.release(&notes);
        match (notes.answer, end) {
            (Some(answer), _) => Ok(Outcome::HandedOver(answer)),
            (None, End::InMain(_, error)) => Err(error),
            (None, End::Exited(status)) => Ok(notes::unanswered(status)),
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

/// Reads the pipes until the worker has ended, and all that it wrote is in.
fn follow(mut follower: Follower<'_>, call: &Call) -> Result<End, Error> {
    let lost = |cause| lost_track(&cause);
    let born = Instant::now();
    let ended_at_once = follower
        .wait_unless(&|| !call.awaits_worker() || born.elapsed() >= START_LIMIT)
        .map_err(lost)?;
    let is_stuck = ended_at_once.is_none() && call.awaits_worker();
    if is_stuck {
        call.children.stop(FirstSignal::None, &mut |time| {
            follower.pause(time);
            true
        });
    }
    let status = follower.wait().map_err(lost)?;
    call.clock.start_answering();
    call.children.forget(follower.child.id());
    let is_overdue = || call.settings.timeout.is_some_and(|it| call.clock.started.elapsed() >= it);
    if follower.drain(&|| is_overdue() || call.stop_reason().is_some()) == Drained::StillOpen {
        call.warn(Warning::output_still_open("the command"));
    }

    if !call.awaits_worker() {
        return Ok(End::Exited(status));
    }
    let error = match call.stop_reason() {
        Some(stop) => stop.error(),
        None if is_stuck => notes::stuck_in_main(),
        None => notes::ended_in_main(status),
    };
    Ok(End::InMain(status, error))
}
