//! Windows. Ctrl-C and Ctrl-Break stand for SIGINT and SIGTERM, and a child cannot be asked to
//! end, only ended.

mod worker;

pub(crate) use worker::*;

use super::{Blocking, Process, ProcessId, Signal};
use crate::sync::lock;
use std::fs::{File, OpenOptions};
use std::os::windows::io::{
    AsHandle, AsRawHandle, BorrowedHandle, FromRawHandle, OwnedHandle, RawHandle,
};
use std::path::{Path, PathBuf};
use std::sync::mpsc::{self, Receiver, Sender};
use std::sync::{Mutex, OnceLock};
use std::time::Duration;
use std::{env, io, thread};
use windows_sys::Win32::Foundation::{
    HANDLE_FLAG_INHERIT, INVALID_HANDLE_VALUE, SetHandleInformation,
};
use windows_sys::Win32::System::Console::{
    CTRL_C_EVENT, STD_OUTPUT_HANDLE, SetConsoleCtrlHandler, SetStdHandle,
};
use windows_sys::Win32::System::Diagnostics::ToolHelp::{
    CreateToolhelp32Snapshot, PROCESSENTRY32W, Process32FirstW, Process32NextW, TH32CS_SNAPPROCESS,
};
use windows_sys::Win32::System::Threading::{OpenProcess, PROCESS_TERMINATE, TerminateProcess};

pub(crate) use dunce::simplified;
pub(crate) use std::env::home_dir;

/// Which directory the process stands in. Windows lets nobody rename or remove it.
#[derive(PartialEq, Eq)]
pub(crate) struct DirId(PathBuf);

impl DirId {
    pub(crate) fn current() -> Option<Self> {
        env::current_dir().ok().map(Self)
    }
}

/// The physical path, without the `\\?\` that other programs stumble over.
pub(crate) fn canonicalize(path: &Path) -> io::Result<PathBuf> {
    let physical = dunce::canonicalize(path)?;
    let share = physical.to_str().and_then(|text| text.strip_prefix(r"\\?\UNC\"));
    Ok(share.map(|share| PathBuf::from(format!(r"\\{share}"))).unwrap_or(physical))
}

/// The user's temporary directory is private already.
pub(crate) fn create_private(path: &Path) -> io::Result<File> {
    OpenOptions::new().read(true).write(true).create_new(true).open(path)
}

/// Points the standard output handle at stderr, and returns the real stdout.
pub(crate) fn divert_stdout() -> io::Result<Blocking> {
    divert(STD_OUTPUT_HANDLE, io::stdout().as_handle(), io::stderr().as_raw_handle())
}

/// Points the standard input handle at `NUL`, and returns the real stdin.
#[cfg(feature = "mcp")]
pub(crate) fn divert_stdin() -> io::Result<Blocking> {
    use std::os::windows::io::IntoRawHandle;
    use windows_sys::Win32::System::Console::STD_INPUT_HANDLE;
    divert(STD_INPUT_HANDLE, io::stdin().as_handle(), File::open("NUL")?.into_raw_handle())
}

fn divert(slot: u32, stream: BorrowedHandle<'_>, to: RawHandle) -> io::Result<Blocking> {
    let real = stream.try_clone_to_owned()?;
    // SAFETY: the standard handle and its replacement stay open for the life of the process.
    let diverted = unsafe {
        SetHandleInformation(stream.as_raw_handle(), HANDLE_FLAG_INHERIT, 0);
        SetStdHandle(slot, to)
    };
    if diverted == 0 { Err(io::Error::last_os_error()) } else { Ok(Blocking::new(real.into())) }
}

pub(crate) fn restore_stdout(real: &Blocking) {
    // SAFETY: the process's owner keeps `real` open until the process ends.
    unsafe { SetStdHandle(STD_OUTPUT_HANDLE, real.0.as_raw_handle()) };
}

pub(crate) fn unlocked_stderr() -> io::Result<File> {
    io::stderr().as_handle().try_clone_to_owned().map(File::from)
}

/// Windows cannot tell without writing.
pub(crate) fn stdout_reader_left() -> bool {
    false
}

pub(crate) use wait_writable as wait_readable;

/// Waits until a non-blocking `file` may be ready.
pub(crate) fn wait_writable(_: &File) {
    thread::sleep(Duration::from_millis(1));
}

pub(crate) struct Signals(Receiver<Signal>);

static SIGNAL_SENDER: Mutex<Option<Sender<Signal>>> = Mutex::new(None);
static FIRST_SIGNAL: OnceLock<Signal> = OnceLock::new();

impl Signals {
    #[expect(clippy::unnecessary_wraps, reason = "it can fail on Unix")]
    pub(crate) fn new(_echo_from: Option<u32>) -> io::Result<Self> {
        let (sender, receiver) = mpsc::channel();
        *lock(&SIGNAL_SENDER) = Some(sender);
        Ok(Self(receiver))
    }

    pub(crate) fn catch() {
        // It runs on an ordinary thread of its own.
        extern "system" fn on_event(event: u32) -> i32 {
            let signal = if event == CTRL_C_EVENT { Signal::Interrupt } else { Signal::Terminate };
            FIRST_SIGNAL.get_or_init(|| signal);
            lock(&SIGNAL_SENDER).as_ref().is_some_and(|sender| sender.send(signal).is_ok()).into()
        }
        // SAFETY: the function lives as long as the process.
        unsafe { SetConsoleCtrlHandler(Some(on_event), 1) };
    }

    /// The handler that was added last comes first, so there is nothing to take.
    pub(crate) fn take_from_main() {}

    pub(crate) fn first() -> Option<Signal> {
        FIRST_SIGNAL.get().copied()
    }

    pub(crate) fn wait(&self, time: Option<Duration>) -> Option<Signal> {
        self.0.recv_timeout(time.unwrap_or(Duration::MAX)).ok()
    }
}

/// `process::exit` runs no hook on Windows.
pub(crate) fn on_exit(_: fn(Option<i32>)) {}

pub(crate) fn exit_now(code: u8) -> ! {
    std::process::exit(code.into())
}

pub(crate) fn processes() -> Vec<Process> {
    let mut all = Vec::new();
    // SAFETY: the snapshot is checked and then owned, and the entry carries its own size.
    unsafe {
        let snapshot = CreateToolhelp32Snapshot(TH32CS_SNAPPROCESS, 0);
        if snapshot == INVALID_HANDLE_VALUE {
            return all;
        }
        let snapshot = OwnedHandle::from_raw_handle(snapshot);
        let size = size_of::<PROCESSENTRY32W>().try_into().unwrap_or_default();
        let mut entry = PROCESSENTRY32W { dwSize: size, ..std::mem::zeroed() };
        let mut more = Process32FirstW(snapshot.as_raw_handle(), &raw mut entry);
        while more != 0 {
            let id = ProcessId::of(entry.th32ProcessID);
            all.push(Process { id, parent: entry.th32ParentProcessID });
            more = Process32NextW(snapshot.as_raw_handle(), &raw mut entry);
        }
    }
    // Windows keeps a dead parent's id, which this process may have been given since.
    let started_here = start_time(std::process::id());
    all.retain(|process| process.id.started >= started_here);
    all
}

/// When the process was created, if it may be asked.
pub(crate) fn start_time(id: u32) -> Option<u64> {
    use windows_sys::Win32::Foundation::FILETIME;
    use windows_sys::Win32::System::Threading::{
        GetProcessTimes, PROCESS_QUERY_LIMITED_INFORMATION,
    };
    let process = open(id, PROCESS_QUERY_LIMITED_INFORMATION)?;
    let [mut created, mut a, mut b, mut c] = [FILETIME { dwLowDateTime: 0, dwHighDateTime: 0 }; 4];
    // SAFETY: the handle is open, and the pointers are to live locals.
    let asked = unsafe {
        GetProcessTimes(
            process.as_raw_handle(),
            &raw mut created,
            &raw mut a,
            &raw mut b,
            &raw mut c,
        )
    };
    (asked != 0)
        .then_some(u64::from(created.dwHighDateTime) << 32 | u64::from(created.dwLowDateTime))
}

fn open(id: u32, access: u32) -> Option<OwnedHandle> {
    // SAFETY: a handle that is not null is ours to close.
    unsafe {
        let process = OpenProcess(access, 0, id);
        (!process.is_null()).then(|| OwnedHandle::from_raw_handle(process))
    }
}

pub(crate) fn terminate(id: u32) {
    kill(id);
}

pub(crate) fn kill(id: u32) {
    if let Some(process) = open(id, PROCESS_TERMINATE) {
        // SAFETY: the handle is open.
        unsafe { TerminateProcess(process.as_raw_handle(), 1) };
    }
}

/// A new program is a new process here, so it inherits no child.
pub(crate) fn has_children() -> bool {
    false
}

pub(crate) fn adopts_orphans() -> bool {
    false
}

/// Windows has only exit codes.
pub(crate) fn die_of(_: Signal) {}

/// Windows cannot tell without reading.
#[cfg(feature = "mcp")]
pub(crate) fn writer_left(_: &Blocking) -> bool {
    false
}

/// Keeps the child of `command` from the console that this process has.
pub(crate) fn deny_terminal(command: &mut std::process::Command) {
    use std::os::windows::process::CommandExt;
    command.creation_flags(windows_sys::Win32::System::Threading::CREATE_NO_WINDOW);
}
