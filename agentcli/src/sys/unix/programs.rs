//! Naming programs, and starting this program again, on Unix.

use super::flavor;
use std::ffi::{OsStr, OsString};
use std::io;
use std::os::unix::process::CommandExt;
use std::path::Path;
use std::process::Command;

/// A pager that prints its input without waiting for a key.
pub(crate) const PASS_THROUGH_PAGER: &str = "cat";
/// An editor that exits at once, and changes nothing.
pub(crate) const NO_OP_EDITOR: &str = "true";

/// Returns `None`, because only Windows adds an extension to the name of a program.
pub(crate) fn add_program_extension(
    _program: &OsStr,
    _search_path: Option<&OsStr>,
) -> Option<OsString> {
    None
}

/// The name of this program, given the first word of its line.
pub(crate) fn program_name(arg0: &Path) -> Option<OsString> {
    arg0.file_name().map(OsStr::to_owned)
}

/// A command that starts this program again, with `arg0` as the first word of its line.
pub(crate) fn current_exe_command(arg0: &OsStr) -> io::Result<Command> {
    let mut command = Command::new(flavor::path_to_respawn()?);
    command.arg0(arg0);
    Ok(command)
}
