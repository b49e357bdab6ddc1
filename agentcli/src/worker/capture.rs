//! Running a worker to its end, and answering for it.

use super::intake::Intake;
use super::notes::{self, START_LIMIT};
use super::printed::{Ending, Printed};
use super::screen::Screen;
use super::start::{Started, mark};
use super::stream::Stream;
use super::{Worker, WorkerProgram, lost_track};
use crate::args::{FailedExit, Marks};
use crate::call::{Call, Drained, Follower, Opening, Warning};
use crate::command::environment;
use crate::error::Error;
use crate::pipeline::Outcome;
use crate::sys;
use std::io::{self, IsTerminal, PipeReader, Write};
use std::process::{Command, ExitStatus, Stdio};
use std::time::Instant;

/// How a worker ended.
enum End {
    Exited(ExitStatus),
    /// It never took its call.
    InMain(ExitStatus, Error),
}

impl End {
    fn status(&self) -> ExitStatus {
        let (Self::Exited(status) | Self::InMain(status, _)) = self;
        *status
    }
}

impl Worker {
    /// For a command that prints for itself. `refusal` says what clap has against the command line,
    /// and is asked only if the worker fails.
    pub(crate) fn capture(
        self,
        call: &Call,
        refusal: &dyn Fn(&FailedExit<'_>) -> Option<Error>,
    ) -> Result<Outcome, Error> {
        let marks = match &self.program {
            WorkerProgram::Adopted(marks) => marks.clone(),
            WorkerProgram::Derived { .. } => Marks::default(),
        };
        let (Started { child, pipe, mut notes, mut held }, (out, err)) =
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
        let is_incomplete = stdout.has_lost_middle() && call.settings.budget.cap.is_none();
        let stdout = stdout.finish("stdout", call);
        let stderr = stderr.finish("stderr", call).without(&call.secrets);
        let stderr = stderr.map_err(|cause| lost_track(&cause))?;

        let names_temp_file = |stream: &Stream| stream.holds(call.temp_path_finder());
        if notes.keeps_temp_dir || names_temp_file(&stdout) || names_temp_file(&stderr) {
            held.keep_temp_dir();
        }
        if end.status().success() {
            held.keep_outputs();
        }

        if let Some(answer) = notes.answer {
            // The command never started, so this is no more than its help or some logging.
            let _ = stderr.each_piece(&mut |text| io::stderr().write_all(text.as_bytes()));
            return Ok(Outcome::HandedOver(answer));
        }
        let is_crash = sys::fatal_signal(end.status()).is_some();
        let exit_code = end.status().code().filter(|_| !is_crash);
        let is_partial = is_crash || call.stop().is_some();
        let mut meaning = exit_code.and_then(|code| marks.normal_exits.get(&code).cloned());
        // A tool may give up on a denied write with the exit that it also has for its findings.
        let reports_denial = stderr.holds(call.denial_finder());
        meaning.take_if(|_| reports_denial);
        let mut error = match (end, exit_code) {
            (End::InMain(_, error), _) => Some(error),
            (_, Some(0)) => None,
            (_, Some(code)) => {
                let [[stdout, _], [stderr, _]] = [stdout.ends(), stderr.ends()];
                let refusal = refusal(&FailedExit { stdout: &stdout, stderr: &stderr });
                refusal.or(meaning.is_none().then(|| Error::command_failed(code)))
            }
            (End::Exited(status), None) => Some(Error::crashed(status)),
        };
        if error.is_none() && is_incomplete {
            error = Some(Error::output_lost(call.settings.mode.wording()));
        }
        if error.is_none() && reports_denial {
            call.warn_of_denial();
        }
        if error.is_some() && (reports_denial || stdout.holds(call.denial_finder())) {
            error = error.map(|error| call.blame_protection(error));
        }
        meaning.take_if(|_| error.is_some() || is_partial);
        let printed = Printed::new(Ending { is_partial, exit_code, meaning }, [stdout, stderr]);
        let reply = printed.into_reply(call, marks.json_flags.map(|flags| flags.form));
        Ok(match error {
            Some(error) => Outcome::FailedWith(reply, error),
            None => Outcome::Ran(reply),
        })
    }

    /// For a command that returns its result. Whatever it prints goes where this process's output does.
    pub(crate) fn ask(self, call: &Call) -> Result<Outcome, Error> {
        let (Started { child, pipe, mut notes, mut held }, ()) = self.start(call, |_| Ok(()))?;
        let mut to_notes = |bytes: &[u8]| notes.read(bytes, call);
        let mut follower = Follower::new(child);
        if let Some(pipe) = pipe {
            follower.read_notes(pipe, &mut to_notes);
        }
        let end = follow(follower, call)?;
        if notes.keeps_temp_dir {
            held.keep_temp_dir();
        }
        if end.status().success() {
            held.keep_outputs();
        }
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
        call.children.stop(Opening::None, &mut |time| {
            follower.pause(time);
            true
        });
    }
    let status = follower.wait().map_err(lost)?;
    call.clock.conclude();
    call.children.forget(follower.child.id());
    let is_overdue = || call.settings.timeout.is_some_and(|it| call.clock.started.elapsed() >= it);
    if follower.drain(&|| is_overdue() || call.stop().is_some()) == Drained::StillOpen {
        call.warn(Warning::output_still_open("the command"));
    }

    if !call.awaits_worker() {
        return Ok(End::Exited(status));
    }
    let error = match call.stop() {
        Some(stop) => stop.error(),
        None if is_stuck => notes::stuck_in_main(),
        None => notes::ended_in_main(status),
    };
    Ok(End::InMain(status, error))
}
