//! Starting this program again, and standing in for it, on Unix.

use super::processes::send;
use super::signals::{
    Arrival, Signals, handler, own_handler, raise_uncaught, set_handler, unblock_all,
};
use super::{millis, set_close_on_exec};
use crate::sys::{Bequest, claim};
use libc::c_int;
use std::ffi::OsStr;
use std::fs::File;
use std::io::{self, PipeReader};
use std::os::fd::{AsRawFd, FromRawFd, OwnedFd};
use std::os::unix::process::{CommandExt, ExitStatusExt};
use std::process::{Child, Command, ExitStatus, Stdio};
use std::time::Duration;
use std::{mem, thread};

/// This program, to be started under `name`.
pub(crate) fn own_program(name: &OsStr) -> io::Result<Command> {
    let mut command = super::flavor::own_command()?;
    command.arg0(name);
    Ok(command)
}

/// Whether `cause` is a lack of file descriptors.
pub(crate) fn lacks_descriptors(cause: &io::Error) -> bool {
    matches!(cause.raw_os_error(), Some(libc::EMFILE | libc::ENFILE))
}

/// A child's stdout or stderr.
pub(crate) fn as_pipe(stream: impl Into<OwnedFd>) -> PipeReader {
    stream.into().into()
}

/// Lets the child of `command`, and no other, inherit `pipe`.
pub(crate) fn bequeath(command: &mut Command, pipe: &impl AsRawFd) -> io::Result<Bequest> {
    let number = pipe.as_raw_fd();
    // SAFETY: the closure only makes an async-signal-safe call.
    unsafe { command.pre_exec(move || set_close_on_exec(number, false)) };
    let bequest = number.try_into().ok().zip(pipe_identity(number));
    bequest.ok_or_else(io::Error::last_os_error)
}

/// Takes a pipe that `supervisor` bequeathed, and keeps it from this process's own children.
pub(crate) fn inherit(supervisor: u32, (number, identity): Bequest) -> Option<File> {
    let number = number.try_into().ok()?;
    let is_bequeathed = std::os::unix::process::parent_id() == supervisor
        && pipe_identity(number) == Some(identity)
        && claim(number.cast_unsigned() as usize);
    is_bequeathed.then(|| set_close_on_exec(number, true).ok())??;
    // SAFETY: it is the very pipe that the parent opened for this call, and is taken only once.
    Some(unsafe { File::from_raw_fd(number) })
}

/// `None` unless `number` is an open pipe.
fn pipe_identity(number: c_int) -> Option<u64> {
    // SAFETY: all zeroes is a valid `stat`, and the call only fills it in.
    let (result, stat) = unsafe {
        let mut stat: libc::stat = mem::zeroed();
        (libc::fstat(number, &raw mut stat), stat)
    };
    #[allow(clippy::useless_conversion, reason = "it is narrower on some systems")]
    (result == 0 && stat.st_mode & libc::S_IFMT == libc::S_IFIFO).then_some(stat.st_ino.into())
}

/// Which of `pipes` can be read without blocking, after waiting up to `time` for any.
pub(crate) fn readable(pipes: &[&PipeReader], time: Duration) -> Vec<bool> {
    let entry = |pipe: &&PipeReader| libc::pollfd {
        fd: pipe.as_raw_fd(),
        events: libc::POLLIN,
        revents: 0,
    };
    let mut entries: Vec<_> = pipes.iter().map(entry).collect();
    let count = entries.len().try_into().unwrap_or_default();
    // SAFETY: the pointer is to `count` live entries.
    unsafe { libc::poll(entries.as_mut_ptr(), count, millis(Some(time))) };
    entries.iter().map(|entry| entry.revents != 0).collect()
}

/// Has `pipe` emptied for as long as anything writes to it, even after this process has ended. A
/// daemon would die of writing to a pipe without a reader.
pub(crate) fn discard_rest(pipe: PipeReader) {
    let mut cat = Command::new("cat");
    cat.stdin(pipe).stdout(Stdio::null()).stderr(Stdio::null()).current_dir("/").process_group(0);
    if let Ok(mut cat) = cat.spawn() {
        let _ = thread::Builder::new().spawn(move || cat.wait());
    }
}

pub(crate) fn fatal_signal(status: ExitStatus) -> Option<i32> {
    status.signal()
}

/// Ends this process as another one ended.
pub(crate) fn exit_like(status: ExitStatus) -> ! {
    if let Some(signal) = status.signal() {
        // The core that matters has been written already.
        let no_core = libc::rlimit { rlim_cur: 0, rlim_max: 0 };
        // SAFETY: the pointer is to a live local.
        unsafe { libc::setrlimit(libc::RLIMIT_CORE, &raw const no_core) };
        raise_uncaught(signal);
    }
    // Process 1 cannot die of its own signal.
    super::exit_now(
        status
            .code()
            .or(status.signal().map(|signal| 128 + signal))
            .and_then(|code| code.try_into().ok())
            .unwrap_or(1),
    )
}

/// Passes signals on to a worker, and stops whenever the worker does.
pub(crate) struct Relay(Signals);

impl Relay {
    /// Those that cannot be caught, that report this process's own faults, or that a terminal
    /// sends to the whole job for touching it from the background.
    const KEPT: [c_int; 11] = [
        libc::SIGKILL,
        libc::SIGSTOP,
        libc::SIGSEGV,
        libc::SIGBUS,
        libc::SIGILL,
        libc::SIGFPE,
        libc::SIGTRAP,
        libc::SIGSYS,
        libc::SIGPIPE,
        libc::SIGTTIN,
        libc::SIGTTOU,
    ];
    /// A terminal sends these to the whole job, so the worker has them already.
    const FROM_TERMINAL: [c_int; 4] = [libc::SIGINT, libc::SIGQUIT, libc::SIGTSTP, libc::SIGWINCH];

    /// Starts catching, so that no signal is lost while `command` starts.
    pub(crate) fn before(command: &mut Command) -> io::Result<Self> {
        let signals = Signals::new(None)?;
        // Numbers that the system lacks are refused, harmlessly.
        let caught = || (1..=64).filter(|signal| !Self::KEPT.contains(signal));
        let ignored: Vec<_> = caught().filter(|signal| handler(*signal) == libc::SIG_IGN).collect();
        caught().for_each(|signal| set_handler(signal, own_handler()));
        let ignore_again = move || {
            for signal in &ignored {
                set_handler(*signal, libc::SIG_IGN);
            }
            Ok(())
        };
        // SAFETY: the closure only makes async-signal-safe calls.
        unsafe { command.pre_exec(ignore_again) };
        Ok(Self(signals))
    }

    /// How `worker` ended. `None` when `time` has passed, and sometimes sooner.
    pub(crate) fn wait(
        &self,
        worker: &mut Child,
        time: Option<Duration>,
    ) -> io::Result<Option<ExitStatus>> {
        unblock_all();
        let Some(Arrival { number, sender }) = self.0.next(time) else { return Ok(None) };
        if number == libc::SIGCHLD {
            return Self::follow(worker);
        }
        let has_it = sender.map_or(Self::FROM_TERMINAL.contains(&number), |id| id == worker.id());
        if !has_it {
            send(worker.id(), number);
        }
        Ok(None)
    }

    fn follow(worker: &Child) -> io::Result<Option<ExitStatus>> {
        let (id, mut status) = (worker.id().cast_signed(), 0);
        // SAFETY: the pointer is to a live local.
        match unsafe { libc::waitpid(id, &raw mut status, libc::WNOHANG | libc::WUNTRACED) } {
            ..0 => return Err(io::Error::last_os_error()),
            0 => return Ok(None),
            1.. => {}
        }
        let status = ExitStatus::from_raw(status);
        let Some(signal) = status.stopped_signal() else { return Ok(Some(status)) };
        // A shell sees the job stop only when this process does.
        raise_uncaught(signal);
        if !Self::KEPT.contains(&signal) {
            set_handler(signal, own_handler());
        }
        Ok(None)
    }
}
