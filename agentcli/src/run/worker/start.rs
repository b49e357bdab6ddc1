//! Starting a worker: its directory, its environment and its brief.

use super::link::Brief;
use super::protection::Provisions;
use super::state::Notes;
use super::{Worker, WorkerProgram};
use crate::call::{Call, Mode};
use crate::child::environment;
use crate::child::git_variables::{self, Variables};
use crate::error::Error;
use crate::output::saved;
use crate::sys::family::Waiter;
use crate::sys::{self, LinkEnds, Terminal, Tether, WriteRules};
use crate::text::json::{self, Json};
use std::io::{self, PipeReader, PipeWriter, Write};
use std::path::{Path, PathBuf};
use std::process::{Child, Command};
use std::thread;
use std::time::SystemTime;

pub(super) struct Started {
    pub(super) child: Child,
    /// Where the notes of a derived program come.
    pub(super) pipe: Option<PipeReader>,
    pub(super) notes: Notes,
    pub(super) held: Held,
}

/// To be dropped when the worker has ended, and no sooner.
pub(super) struct Held {
    _tether: Tether,
    provisions: Option<Provisions>,
}

impl Held {
    /// Clears up after a worker that has ended, but for what its caller may want.
    pub(super) fn release(self, notes: &Notes) {
        if let Some(mut provisions) = self.provisions
            && notes.keeps_temp_dir
        {
            provisions.keep_temp_dir();
        }
    }
}

impl Worker {
    /// The result of `prepare` is passed on.
    pub(super) fn start<T>(
        self,
        call: &Call,
        prepare: impl FnOnce(&mut Command) -> io::Result<T>,
    ) -> Result<(Started, T), Error> {
        self.try_start(call, prepare).map_err(|cause| cannot_start(&cause))
    }

    fn try_start<T>(
        self,
        call: &Call,
        prepare: impl FnOnce(&mut Command) -> io::Result<T>,
    ) -> io::Result<(Started, T)> {
        let mut argv = self.argv.into_iter();
        let mut command = sys::own_program(&argv.next().unwrap_or_default())?;
        command.args(argv);
        // The worker runs `main` again, which must find what it found the first time.
        command.env_clear().envs(sys::launch().variables.iter().map(|(name, value)| (name, value)));
        let withheld_git = call.base().map(|base| place(&mut command, base)).unwrap_or_default();
        environment::change(&mut command, self.variables);
        let shares_stdin = self.stdin.is_none();
        if let Some(text) = self.stdin {
            command.stdin(filled_pipe(text.into_bytes())?);
        }
        let prepared = prepare(&mut command)?;
        let provisions = self.protection.and_then(|rules| rules.impose(&mut command, call));

        let notes = Notes::new(call);
        let (pipe, ends) = match self.program {
            WorkerProgram::Adopted(_) => (None, None),
            WorkerProgram::Derived { launch, tool_call } => {
                mark(&mut command, call);
                let brief = brief(call, launch, tool_call, withheld_git, provisions.as_ref());
                let down = filled_pipe(json::to_line(&brief).into_bytes())?;
                let (pipe, up) = io::pipe()?;
                let input_hold = if shares_stdin { hold_ended_input(&mut command)? } else { None };
                (Some(pipe), Some(LinkEnds { down, up, input_hold }))
            }
        };
        // The terminal is the MCP client's, and nobody there would see a question.
        let is_tool_call = call.settings.mode == Mode::ToolCall;
        let terminal = if is_tool_call { Terminal::Denied } else { Terminal::Shared };
        let mut tether = Tether::new()?;
        let child = call.spawn(Waiter::Supervisor, || {
            sys::spawn_worker(&mut command, terminal, ends, &mut tether)
        })?;

        // A derived program says when it has taken its call.
        if pipe.is_none() {
            call.past_validation.set();
        }
        call.has_worker.set();
        let held = Held { _tether: tether, provisions };
        Ok((Started { child, pipe, notes, held }, prepared))
    }
}

fn brief(
    call: &Call,
    launch: Option<PathBuf>,
    tool_call: Option<Json>,
    withheld_git: Variables,
    provisions: Option<&Provisions>,
) -> Brief {
    let temp_dir = match provisions.and_then(Provisions::dir_for_answers) {
        Some(dir) => Some(dir.to_owned()),
        // The worker would take it from the base.
        None if has_relative_temp_dir() => Some(saved::temp_dir()),
        None => None,
    };
    let mut brief = Brief {
        settings: call.settings.clone(),
        started: SystemTime::now() - call.clock.started.elapsed(),
        warnings: call.notes().warnings.clone(),
        marker: call.children.marker().to_owned(),
        temp_dir,
        withheld_git,
        protected: call.protection.get().cloned(),
        launch,
        tool_call,
    };
    // The process that answers keeps the time.
    if call.settings.mode.supervisor_answers() {
        brief.settings.timeout = None;
        brief.settings.heartbeat = None;
    }
    brief
}

fn has_relative_temp_dir() -> bool {
    let names: &[&str] = if cfg!(windows) { &["TMP", "TEMP"] } else { &["TMPDIR"] };
    let mut dirs = names.iter().copied().filter_map(sys::launch_variable);
    dirs.any(|dir| Path::new(dir).is_relative())
}

/// Has `command` start in `base`. Returns those of git's variables that would have led it elsewhere.
fn place(command: &mut Command, base: &Path) -> Variables {
    command.current_dir(base).env("PWD", base);
    let variables = git_variables::among(&sys::launch().variables);
    if variables.is_empty() {
        return variables;
    }
    if let Some(kept) = git_variables::for_worker(&variables, base) {
        command.envs(kept);
        return Vec::new();
    }
    environment::change(command, git_variables::changes(&sys::launch().variables));
    variables
}

/// Lets a stop find the worker's descendants after their parents have gone.
pub(super) fn mark(command: &mut Command, call: &Call) {
    command.env(call.children.marker(), "1");
}

/// If our `main` has used up stdin, the worker's `main` would read nothing, and the command would run
/// without its input. So the worker gets an empty pipe that ends only at `App::run`. A `main` that
/// reads it is stuck, and the call fails.
fn hold_ended_input(command: &mut Command) -> io::Result<Option<PipeWriter>> {
    if !sys::may_have_used_up_input(sys::launch().input_position) {
        return Ok(None);
    }
    let (input, hold) = io::pipe()?;
    command.stdin(input);
    Ok(Some(hold))
}

/// A pipe that yields `bytes`, and then ends.
fn filled_pipe(bytes: Vec<u8>) -> io::Result<PipeReader> {
    /// What every system's pipes take without blocking.
    const AT_ONCE: usize = 4096;
    let (reader, mut writer) = io::pipe()?;
    if bytes.len() <= AT_ONCE {
        writer.write_all(&bytes)?;
    } else {
        thread::Builder::new().spawn(move || writer.write_all(&bytes))?;
    }
    Ok(reader)
}

fn cannot_start(cause: &io::Error) -> Error {
    if WriteRules::are_too_many_layers(cause) {
        let message = "write protection cannot be turned on, as this process is under 16 layers of \
            Landlock rules already, and Linux allows no more";
        return Error::general(message).with_suggestion("Start the program inside fewer sandboxes");
    }
    let advice = match cause.kind() {
        io::ErrorKind::ArgumentListTooLong => {
            let message = "the arguments are too long for a command line";
            return Error::argument(message, "Pass long text in a file, or on stdin");
        }
        io::ErrorKind::Unsupported => "Mount /proc, and run the program by its own path",
        io::ErrorKind::WouldBlock | io::ErrorKind::OutOfMemory => {
            "The system is out of processes or memory: end some, or raise `ulimit -u`"
        }
        _ if sys::lacks_descriptors(cause) => "Raise `ulimit -n`, or make fewer calls at once",
        _ => "Check that its file is still there, and that the directory can be entered",
    };
    let message =
        format!("the program cannot start a copy of itself in the directory to work in: {cause}");
    Error::general(message).with_suggestion(advice)
}
