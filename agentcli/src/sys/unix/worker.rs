//! Starting this program again, and standing in for it, on Unix.

use super::processes::send;
use super::signals::{
    Arrival, Signals, handler, own_handler, raise_uncaught, set_handler, unblock_all,
};
use super::{millis, set_close_on_exec};
use libc::c_int;
use std::ffi::OsStr;
use std::fs::{self, File};
use std::io::{self, PipeReader};
use std::os::fd::{AsRawFd, FromRawFd};
use std::os::unix::fs::MetadataExt;
use std::os::unix::process::{CommandExt, ExitStatusExt};
use std::process::{Child, Command, ExitStatus, Stdio};
use std::time::Duration;
use std::{env, thread};

/// This program, to be started under `name`. On Linux it ends with the thread that starts it.
pub(crate) fn own_program(name: &OsStr) -> io::Result<Command> {
    let mut program = env::current_exe();
    if cfg!(target_os = "linux") {
        // The link still leads to this program when its file has been replaced. But `ps` would
        // call the worker `exe`, so the file is preferred.
        const LINK: &str = "/proc/self/exe";
        let file = |path: &OsStr| fs::metadata(path).ok().map(|file| (file.dev(), file.ino()));
        if program.as_ref().is_ok_and(|path| file(path.as_ref()) != file(LINK.as_ref())) {
            program = Ok(LINK.into());
        }
    }
    let mut command = Command::new(program?);
    command.arg0(name);
    #[cfg(target_os = "linux")]
    {
        let supervisor = std::process::id();
        let end_with_supervisor = move || {
            // SAFETY: this `prctl` takes no pointer.
            unsafe { libc::prctl(libc::PR_SET_PDEATHSIG, libc::SIGKILL) };
            let is_orphan = std::os::unix::process::parent_id() != supervisor;
            if is_orphan { Err(io::ErrorKind::BrokenPipe.into()) } else { Ok(()) }
        };
        // SAFETY: the closure only makes async-signal-safe calls.
        unsafe { command.pre_exec(end_with_supervisor) };
    }
    Ok(command)
}

/// Lets the child of `command`, and no other, inherit `pipe`. Returns its number there.
pub(crate) fn bequeath(command: &mut Command, pipe: &impl AsRawFd) -> io::Result<usize> {
    let number = pipe.as_raw_fd();
    // SAFETY: the closure only makes an async-signal-safe call.
    unsafe { command.pre_exec(move || set_close_on_exec(number, false)) };
    number.try_into().map_err(io::Error::other)
}

/// Takes a pipe that `supervisor` bequeathed, and keeps it from this process's own children.
pub(crate) fn inherit(supervisor: u32, number: usize) -> Option<File> {
    let number =
        number.try_into().ok().filter(|_| std::os::unix::process::parent_id() == supervisor)?;
    set_close_on_exec(number, true).ok()?;
    // SAFETY: it is open, and the parent opened it for this call alone.
    Some(unsafe { File::from_raw_fd(number) })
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
