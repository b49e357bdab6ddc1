//! Naming programs, and starting this program again, on Windows.

use super::files::canonicalize;
use std::ffi::{OsStr, OsString};
use std::path::{Path, PathBuf};
use std::process::Command;
use std::{env, io};

/// A pager that prints its input without waiting for a key.
pub(crate) const PASS_THROUGH_PAGER: &str = "cmd /c more";
/// An editor that exits at once, and changes nothing.
pub(crate) const NO_OP_EDITOR: &str = "cmd /c rem";

/// The extensions that `Command` can start, but does not add by itself as it adds `exe`.
const EXTENSIONS_TO_ADD: [&str; 3] = ["bat", "cmd", "com"];

/// Returns `program` with the extension that a search by `PATHEXT` finds for it. Returns `None` if
/// `program` should stay as it is.
pub(crate) fn add_program_extension(
    program: &OsStr,
    search_path: Option<&OsStr>,
) -> Option<OsString> {
    let found = which::which_in(program, search_path, "").ok()?;
    let extension = found.extension()?;
    if !EXTENSIONS_TO_ADD.iter().any(|known| extension.eq_ignore_ascii_case(known)) {
        return None;
    }
    let given_extension = Path::new(program).extension();
    if given_extension.is_some_and(|given| given.eq_ignore_ascii_case(extension)) {
        return None;
    }
    Some([program, extension].join(OsStr::new(".")))
}

/// The name of this program, given the first word of its line. The caller may have typed the name
/// in any case, so the spelling on disk is preferred.
pub(crate) fn program_name(arg0: &Path) -> Option<OsString> {
    let typed_name = arg0.file_stem()?;
    let path_on_disk = env::current_exe().and_then(|path| canonicalize(&path)).ok();
    match path_on_disk.as_deref().and_then(Path::file_stem) {
        Some(name) if name.eq_ignore_ascii_case(typed_name) => Some(name.to_owned()),
        _ => Some(typed_name.to_owned()),
    }
}

pub(crate) fn current_exe() -> io::Result<PathBuf> {
    env::current_exe()
}

/// A command that starts this program again. On Windows, the first word is always the path.
pub(crate) fn current_exe_command(_arg0: &OsStr) -> io::Result<Command> {
    env::current_exe().map(Command::new)
}
