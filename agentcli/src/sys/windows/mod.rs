//! Windows.

mod cmd_exe;
mod pipes;
mod processes;
mod signals;
mod stop_event;

pub(crate) use cmd_exe::keep_cmd_in_directory;
pub(crate) use pipes::*;
pub(crate) use processes::*;
pub(crate) use signals::{Signals, die_of};

use super::Blocking;
use std::ffi::{OsStr, OsString};
use std::fs::{File, OpenOptions};
use std::os::windows::io::{AsHandle, AsRawHandle, BorrowedHandle, RawHandle};
use std::path::{Path, PathBuf};
use std::time::Duration;
use std::{env, io, thread};
use windows_sys::Wdk::Storage::FileSystem::{
    FILE_PIPE_CLOSING_STATE, FILE_PIPE_LOCAL_INFORMATION, FilePipeLocalInformation,
    NtQueryInformationFile,
};
use windows_sys::Win32::Foundation::{HANDLE_FLAG_INHERIT, SetHandleInformation};
use windows_sys::Win32::System::Console::{STD_OUTPUT_HANDLE, SetStdHandle};
use windows_sys::Win32::System::IO::IO_STATUS_BLOCK;

pub(crate) use dunce::simplified;
pub(crate) use std::env::{current_exe as own_file, home_dir};
pub(crate) use std::fs::create_dir as create_private_dir;
pub(crate) use std::option::Option::Some as number_here;
pub(crate) use std::process::id as own_number;

/// A pager that passes text through, and an editor that returns at once.
pub(crate) const PLAIN_PAGER: &str = "cmd /c more";
pub(crate) const IDLE_EDITOR: &str = "cmd /c rem";
/// `process::exit` runs no hook here.
pub(crate) const HAS_EXIT_HOOK: bool = false;
/// Names ignore case, and may have a short form.
pub(crate) const HAS_ONE_SPELLING: bool = false;

/// `program` with the extension that `PATHEXT` gives it, unless that is `.exe`, which std adds.
pub(crate) fn with_extension(program: &OsStr, search_path: Option<&OsStr>) -> Option<OsString> {
    let found = which::which_in(program, search_path, "").ok()?;
    let is_startable =
        |it: &&OsStr| ["bat", "cmd", "com"].iter().any(|known| it.eq_ignore_ascii_case(known));
    let extension = found.extension().filter(is_startable)?;
    let has_it =
        Path::new(program).extension().is_some_and(|own| own.eq_ignore_ascii_case(extension));
    (!has_it).then(|| [program, extension].join(".".as_ref()))
}

/// The name of this program, given how it was `called`, in whatever case.
pub(crate) fn program_name(called: &Path) -> Option<OsString> {
    let (typed, own) = (called.file_stem()?, own_file().and_then(|file| canonicalize(&file)).ok());
    let on_disk = own.as_deref().and_then(Path::file_stem);
    Some(on_disk.filter(|name| name.eq_ignore_ascii_case(typed)).unwrap_or(typed).to_owned())
}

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

/// A path as git writes it in a file.
pub(crate) fn path_of_bytes(bytes: &[u8]) -> PathBuf {
    String::from_utf8_lossy(bytes).into_owned().into()
}

/// Each user has a temporary directory of their own, and access lists are not read.
pub(crate) fn is_open_to_all(_dir: &Path) -> bool {
    false
}

pub(crate) fn has_other_owner(_entry: &Path) -> bool {
    false
}

/// The user's temporary directory is private already.
pub(crate) fn create_private(path: &Path) -> io::Result<File> {
    OpenOptions::new().read(true).write(true).create_new(true).open(path)
}

/// Points the standard output handle at stderr, and returns the real stdout.
pub(crate) fn divert_stdout() -> io::Result<Blocking> {
    // A child gets every inheritable handle, whatever its streams are, and a daemon would keep the
    // caller's pipes open. std makes a copy for a child that should have one.
    for stream in [io::stdin().as_raw_handle(), io::stderr().as_raw_handle()] {
        // SAFETY: a handle that is not open is refused.
        unsafe { SetHandleInformation(stream, HANDLE_FLAG_INHERIT, 0) };
    }
    divert(STD_OUTPUT_HANDLE, io::stdout().as_handle(), io::stderr().as_raw_handle())
}

/// Points the standard input handle at `NUL`, and returns the real stdin.
pub(crate) fn divert_stdin() -> io::Result<Blocking> {
    replace_stdin(&File::open("NUL")?)
}

/// Points the standard input handle at `input`, and returns what it was.
pub(crate) fn replace_stdin(input: &impl AsHandle) -> io::Result<Blocking> {
    use std::os::windows::io::IntoRawHandle;
    use windows_sys::Win32::System::Console::STD_INPUT_HANDLE;
    let for_good = input.as_handle().try_clone_to_owned()?.into_raw_handle();
    divert(STD_INPUT_HANDLE, io::stdin().as_handle(), for_good)
}

pub(crate) fn restore_stdin(real: &Blocking) -> io::Result<()> {
    replace_stdin(&real.file).map(drop)
}

/// Stdin always counts as a pipe here. Asking what it is would block while another process reads it.
pub(crate) fn stdin_file() -> Option<File> {
    None
}

/// Only by its name, since opening a pipe would use up its connection.
pub(crate) fn is_pipe(path: &Path) -> bool {
    path.starts_with(r"\\.\pipe")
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
    unsafe { SetStdHandle(STD_OUTPUT_HANDLE, real.file.as_raw_handle()) };
}

pub(crate) fn unlocked_stderr() -> io::Result<File> {
    io::stderr().as_handle().try_clone_to_owned().map(File::from)
}

/// The system does not tell.
pub(crate) fn stderr_has_room() -> bool {
    true
}

/// Whether stdout is a pipe that nobody reads any more.
pub(crate) fn stdout_reader_left() -> bool {
    is_closing(io::stdout().as_handle())
}

/// A question about a pipe would wait behind a read of it.
pub(crate) fn writer_left(_: &Blocking) -> bool {
    false
}

fn is_closing(pipe: BorrowedHandle<'_>) -> bool {
    let (mut status, mut facts) =
        (IO_STATUS_BLOCK::default(), FILE_PIPE_LOCAL_INFORMATION::default());
    let size = size_of_val(&facts).try_into().unwrap_or_default();
    // SAFETY: the handle is open, and the pointers are to live locals, the second of `size` bytes.
    unsafe {
        NtQueryInformationFile(
            pipe.as_raw_handle(),
            &raw mut status,
            (&raw mut facts).cast(),
            size,
            FilePipeLocalInformation,
        )
    };
    facts.NamedPipeState == FILE_PIPE_CLOSING_STATE
}

/// Drops what has been typed on stdin's console and not yet read.
pub(crate) fn discard_typed_input() {
    use windows_sys::Win32::System::Console::FlushConsoleInputBuffer;
    // SAFETY: the call only fails if the handle is not a console's.
    unsafe { FlushConsoleInputBuffer(io::stdin().as_raw_handle()) };
}

pub(crate) use wait_writable as wait_readable;

/// Waits until a non-blocking `file` may be ready.
pub(crate) fn wait_writable(_: &File) {
    thread::sleep(Duration::from_millis(1));
}

pub(crate) fn on_exit(_: fn(Option<i32>)) {}

pub(super) fn at_exit(_: extern "C" fn()) {}

pub(crate) fn exit_now(code: u8) -> ! {
    std::process::exit(code.into())
}

/// Keeps the child of `command` from the console that this process has.
pub(crate) fn deny_terminal(command: &mut std::process::Command) {
    use std::os::windows::process::CommandExt;
    command.creation_flags(windows_sys::Win32::System::Threading::CREATE_NO_WINDOW);
}

/// The supervisor has seen to that, with [`deny_terminal`].
pub(crate) fn leave_terminal() {}
