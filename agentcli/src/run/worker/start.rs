//! Starting a worker: its directory, its environment, its stdin and its link.

use super::link::WorkerCall;
use super::protection::ProtectionGuard;
use super::state::WorkerState;
use super::{Worker, WorkerProgram, errors};
use crate::call::{Call, Mode, Settings};
use crate::child::environment::{self, EnvVars};
use crate::child::git_variables;
use crate::error::Error;
use crate::output::saved;
use crate::sys::process_tree::ReapedBy;
use crate::sys::{self, OrphanGuard, Terminal, WorkerPipes, sync};
use crate::text::json;
use std::ffi::OsString;
use std::io::{self, PipeReader, PipeWriter, Write};
use std::path::{Path, PathBuf};
use std::process::{Child, Command};
use std::time::SystemTime;

pub(super) struct StartedWorker {
    pub(super) child: Child,
    /// The supervisor's end of the link. An adopted program has no link.
    pub(super) message_pipe: Option<PipeReader>,
    pub(super) state: WorkerState,
    pub(super) resources: WorkerResources,
}

/// What must not be dropped before the worker has ended.
pub(super) struct WorkerResources {
    /// While this is kept, the worker dies if the supervisor does.
    _orphan_guard: OrphanGuard,
    protection: Option<ProtectionGuard>,
}

impl WorkerResources {
    /// Cleans up after a worker that has ended, but keeps the files that its caller may be told of.
    pub(super) fn release(self, state: &WorkerState) {
        if let Some(mut protection) = self.protection
            && state.keeps_temp_dir
        {
            protection.keep_temp_dir();
        }
    }
}

impl Worker {
    /// Starts the worker. `prepare` may change the command first, and its result is returned too.
    pub(super) fn start<T>(
        self,
        call: &Call,
        prepare: impl FnOnce(&mut Command) -> io::Result<T>,
    ) -> Result<(StartedWorker, T), Error> {
        self.try_start(call, prepare).map_err(|cause| errors::cannot_start(&cause))
    }

    fn try_start<T>(
        self,
        call: &Call,
        prepare: impl FnOnce(&mut Command) -> io::Result<T>,
    ) -> io::Result<(StartedWorker, T)> {
        let mut command = command_for_this_program(self.argv)?;
        let withheld_git_variables = match call.base() {
            Some(base) => start_in_base(&mut command, base),
            None => EnvVars::new(),
        };
        environment::apply_changes(&mut command, self.variables);

        let shares_stdin = self.stdin.is_none();
        if let Some(text) = self.stdin {
            command.stdin(filled_pipe(text.into_bytes())?);
        }
        let prepared = prepare(&mut command)?;
        let protection = self.protection.enforce(&mut command, call);

        let state = WorkerState::new(call);
        let mut message_pipe = None;
        let mut worker_pipes = None;
        if let WorkerProgram::Derived { launch_dir, tool_call } = self.program {
            set_marker(&mut command, call);
            let worker_call = WorkerCall {
                settings: settings_for_worker(call),
                started: SystemTime::now() - call.clock.started.elapsed(),
                warnings: call.notes().warnings.clone(),
                marker: call.children.marker().to_owned(),
                answer_dir: answer_dir(protection.as_ref()),
                withheld_git_variables,
                protection: call.protection.get().cloned(),
                launch_dir,
                tool_call,
            };
            let (reader, mut ends) = open_link(&worker_call)?;
            if shares_stdin {
                ends.stdin_writer = replace_used_up_stdin(&mut command)?;
            }
            message_pipe = Some(reader);
            worker_pipes = Some(ends);
        }

        let mut orphan_guard = OrphanGuard::new()?;
        let child = spawn(&mut command, call, worker_pipes, &mut orphan_guard)?;
        let resources = WorkerResources { _orphan_guard: orphan_guard, protection };
        Ok((StartedWorker { child, message_pipe, state, resources }, prepared))
    }
}

/// A command that runs this program's executable again.
fn command_for_this_program(argv: Vec<OsString>) -> io::Result<Command> {
    let mut argv = argv.into_iter();
    // A process can be started without a name.
    let name = argv.next().unwrap_or_default();
    let mut command = sys::current_exe_command(&name)?;
    command.args(argv);
    // The worker runs `main` again, which must find the environment that it found the first time.
    command.env_clear();
    command.envs(sys::launch_state().variables.iter().map(|(name, value)| (name, value)));
    Ok(command)
}

/// Has `command` start in `base`. If git's variables would lead the worker to another repository,
/// they are removed from its environment, and returned.
fn start_in_base(command: &mut Command, base: &Path) -> EnvVars {
    command.current_dir(base).env("PWD", base);

    let launch_environment = &sys::launch_state().variables;
    let variables = git_variables::with_absolute_paths(launch_environment);
    if variables.is_empty() {
        return EnvVars::new();
    }
    if let Some(kept) = git_variables::for_worker(&variables, base) {
        command.envs(kept);
        return EnvVars::new();
    }
    environment::apply_changes(
        command,
        git_variables::changes_to_leave_repository(launch_environment),
    );
    variables
}

/// Sets the variable that marks the call's processes. The worker's descendants inherit it, so they
/// can be found and stopped even after their parents have gone.
pub(super) fn set_marker(command: &mut Command, call: &Call) {
    command.env(call.children.marker(), "1");
}

fn settings_for_worker(call: &Call) -> Settings {
    let mut settings = call.settings.clone();
    // The timeout and the heartbeat belong to the process that answers.
    if settings.mode.supervisor_answers() {
        settings.timeout = None;
        settings.heartbeat = None;
    }
    settings
}

/// Where the worker saves a long answer. `None` if its `TMPDIR` will do.
fn answer_dir(protection: Option<&ProtectionGuard>) -> Option<PathBuf> {
    if let Some(dir) = protection.and_then(ProtectionGuard::answer_dir) {
        return Some(dir.to_owned());
    }
    // The worker would resolve a relative directory from the base.
    if has_relative_temp_dir() {
        return Some(saved::temp_dir());
    }
    None
}

fn has_relative_temp_dir() -> bool {
    let names: &[&str] = if cfg!(windows) { &["TMP", "TEMP"] } else { &["TMPDIR"] };
    let mut dirs = names.iter().copied().filter_map(sys::launch_variable);
    dirs.any(|dir| Path::new(dir).is_relative())
}

/// Makes the link's pipes, and sends `worker_call`. Returns the end from which the supervisor reads
/// messages, and the ends that the worker inherits.
fn open_link(worker_call: &WorkerCall) -> io::Result<(PipeReader, WorkerPipes)> {
    let down = filled_pipe(json::to_line(worker_call).into_bytes())?;
    let (message_pipe, up) = io::pipe()?;
    Ok((message_pipe, WorkerPipes { from_supervisor: down, to_supervisor: up, stdin_writer: None }))
}

/// If the supervisor's `main` has used up stdin, the worker's `main` would read nothing, and the
/// command would run without its input. So the worker gets an empty pipe instead, which ends only at
/// `App::run`. A `main` that reads that pipe is stuck, and the call fails.
///
/// Returns the writing end of the pipe, for the worker to hold until `App::run`.
fn replace_used_up_stdin(command: &mut Command) -> io::Result<Option<PipeWriter>> {
    if !sys::may_have_consumed_stdin(sys::launch_state().stdin_position) {
        return Ok(None);
    }
    let (reader, writer) = io::pipe()?;
    command.stdin(reader);
    Ok(Some(writer))
}

/// A pipe that yields `bytes`, and then ends.
fn filled_pipe(bytes: Vec<u8>) -> io::Result<PipeReader> {
    /// How many bytes a pipe takes without blocking, on every system.
    const SMALLEST_PIPE_CAPACITY: usize = 4096;

    let (reader, mut writer) = io::pipe()?;
    if bytes.len() <= SMALLEST_PIPE_CAPACITY {
        writer.write_all(&bytes)?;
    } else {
        sync::spawn_thread(move || drop(writer.write_all(&bytes)))?;
    }
    Ok(reader)
}

/// Creates the worker's process, and records in `call` that there is a worker.
fn spawn(
    command: &mut Command,
    call: &Call,
    worker_pipes: Option<WorkerPipes>,
    orphan_guard: &mut OrphanGuard,
) -> io::Result<Child> {
    let terminal = match call.settings.mode {
        // The terminal is the MCP client's, and nobody there would see a question.
        Mode::ToolCall => Terminal::Denied,
        _ => Terminal::Shared,
    };
    let has_link = worker_pipes.is_some();
    let child = call.spawn(ReapedBy::Supervisor, || {
        sys::spawn_worker(command, terminal, worker_pipes, orphan_guard)
    })?;

    // A worker without a link cannot report that it has reached the command, so assume that it has.
    if !has_link {
        call.past_validation.set();
    }
    call.has_worker.set();
    Ok(child)
}
