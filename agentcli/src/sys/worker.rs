//! Starting a worker, and the setup that the worker does for itself before `main`.
//!
//! Doing that setup between `fork` and `exec` would rule out `posix_spawn`, which is much quicker.
//! So the supervisor describes the setup in an environment variable, which `launch.rs` reads.

use super::inherited_pipe::InheritedPipe;
use super::platform::{self, OrphanGuard};
use super::sync::lock;
use std::fs::File;
use std::io::{self, PipeReader, PipeWriter};
use std::process::{self, Child, Command};
use std::sync::Mutex;
use std::sync::atomic::{AtomicBool, Ordering::SeqCst};

/// The environment variable that makes a process a worker. It holds an encoded [`WorkerStartup`].
pub(super) const WORKER_VARIABLE: &str = "AGENTCLI_WORKER";

/// The line that a worker sends to its supervisor if it exits before it has taken its pipes.
pub(crate) const EARLY_EXIT_LINE: &[u8] = b"left early\n";

/// Whether a worker may use its supervisor's terminal.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) enum Terminal {
    Shared,
    Denied,
}

/// The ends of pipes that a supervisor gives to the worker of a derived program.
pub(crate) struct WorkerPipes {
    pub(crate) from_supervisor: PipeReader,
    pub(crate) to_supervisor: PipeWriter,
    /// The write end of the worker's stdin. The worker keeps it open until it takes its pipes, so
    /// that its stdin does not end before then.
    pub(crate) stdin_writer: Option<PipeWriter>,
}

/// Starts `command` as a worker. The worker is killed if this process dies while `guard` exists.
pub(crate) fn spawn_worker(
    command: &mut Command,
    terminal: Terminal,
    pipes: Option<WorkerPipes>,
    guard: &mut OrphanGuard,
) -> io::Result<Child> {
    // While one worker's pipes are inheritable, any other worker that starts would get them too.
    static INHERITABLE_PIPES: Mutex<()> = Mutex::new(());
    let _lock = if pipes.is_some() { Some(lock(&INHERITABLE_PIPES)) } else { None };

    let inherited = match &pipes {
        Some(pipes) => Some(InheritedPipes::make_inheritable(pipes)?),
        None => None,
    };
    let startup = WorkerStartup { supervisor_pid: process::id(), terminal, pipes: inherited };
    command.env(WORKER_VARIABLE, startup.encode());
    if terminal == Terminal::Denied {
        platform::deny_terminal(command);
    }

    let spawned = command.spawn();
    // The pipes must be closed before the lock is released, even if the spawn has failed.
    drop(pipes);
    let child = spawned?;
    guard.attach(&child);
    Ok(child)
}

/// What a supervisor tells its worker through [`WORKER_VARIABLE`].
pub(crate) struct WorkerStartup {
    pub(crate) supervisor_pid: u32,
    terminal: Terminal,
    /// `None` for the worker of an adopted program.
    pipes: Option<InheritedPipes>,
}

impl WorkerStartup {
    /// Formats `PID TERMINAL [FROM_SUPERVISOR TO_SUPERVISOR [STDIN_WRITER]]`.
    fn encode(&self) -> String {
        let terminal = match self.terminal {
            Terminal::Shared => "shared",
            Terminal::Denied => "denied",
        };
        let mut fields = vec![self.supervisor_pid.to_string(), terminal.to_owned()];
        if let Some(pipes) = self.pipes {
            for pipe in pipes.iter() {
                fields.push(pipe.encode());
            }
        }
        fields.join(" ")
    }

    /// The reverse of [`encode`](Self::encode).
    pub(super) fn parse(text: &str) -> Option<Self> {
        let mut fields = text.split(' ');
        let supervisor_pid = fields.next()?;
        let terminal = match fields.next()? {
            "shared" => Terminal::Shared,
            "denied" => Terminal::Denied,
            _ => return None,
        };
        let pipes = match fields.next() {
            Some(first_pipe) => Some(InheritedPipes {
                from_supervisor: InheritedPipe::parse(first_pipe)?,
                to_supervisor: InheritedPipe::parse(fields.next()?)?,
                stdin_writer: fields.next().and_then(InheritedPipe::parse),
            }),
            None => None,
        };
        Some(Self { supervisor_pid: supervisor_pid.parse().ok()?, terminal, pipes })
    }

    /// Sets this process up as a worker. This runs before `main`.
    pub(super) fn apply(&self) {
        platform::die_with_supervisor(self.supervisor_pid);
        if self.terminal == Terminal::Denied {
            platform::detach_from_terminal();
        }
        if let Some(pipes) = self.pipes {
            for pipe in pipes.iter() {
                platform::make_uninheritable(pipe);
            }
        }
    }

    pub(super) fn has_pipes(&self) -> bool {
        self.pipes.is_some()
    }

    /// Takes the pipe from the supervisor and the pipe to it, in that order, and closes the write
    /// end of stdin. Returns `None` if the pipes are closed, or have been taken before.
    pub(crate) fn take_pipes(&self) -> Option<(File, File)> {
        static IS_TAKEN: AtomicBool = AtomicBool::new(false);
        if IS_TAKEN.swap(true, SeqCst) {
            return None;
        }
        let pipes = self.pipes?;

        if let Some(stdin_writer) = pipes.stdin_writer {
            drop(platform::take_inherited(stdin_writer));
        }
        // A descriptor must not get two owners.
        if pipes.from_supervisor.descriptor == pipes.to_supervisor.descriptor {
            return None;
        }
        let from_supervisor = platform::take_inherited(pipes.from_supervisor)?;
        let to_supervisor = platform::take_inherited(pipes.to_supervisor)?;
        Some((from_supervisor, to_supervisor))
    }
}

/// Where a worker finds each of its [`WorkerPipes`].
#[derive(Clone, Copy)]
struct InheritedPipes {
    from_supervisor: InheritedPipe,
    to_supervisor: InheritedPipe,
    stdin_writer: Option<InheritedPipe>,
}

impl InheritedPipes {
    fn make_inheritable(pipes: &WorkerPipes) -> io::Result<Self> {
        Ok(Self {
            from_supervisor: platform::make_inheritable(&pipes.from_supervisor)?,
            to_supervisor: platform::make_inheritable(&pipes.to_supervisor)?,
            stdin_writer: match &pipes.stdin_writer {
                Some(writer) => Some(platform::make_inheritable(writer)?),
                None => None,
            },
        })
    }

    fn iter(self) -> impl Iterator<Item = InheritedPipe> {
        [self.from_supervisor, self.to_supervisor].into_iter().chain(self.stdin_writer)
    }
}
