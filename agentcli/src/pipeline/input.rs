//! Making a preview that leaves stdin whole for the run after it.

use crate::error::Error;
use crate::output::saved::Scratch;
use crate::sys;
use std::fs::File;
use std::io::{self, Read, Seek, SeekFrom, Write};

/// `is_named` says that an argument stands for stdin. A command may also read it without one.
pub(super) fn keeping_stdin<T>(is_named: bool, preview: &dyn Fn() -> T) -> Result<T, Error> {
    keep(is_named, preview).map_err(|cause| Error::input_not_kept(&cause))
}

fn keep<T>(is_named: bool, preview: &dyn Fn() -> T) -> io::Result<T> {
    if let Some(file) = sys::stdin_file() {
        return rewinding(&file, preview);
    }
    // A pipe that the command does not read may never end, or be meant for another program.
    if !is_named && let Some(previewed) = unless_it_reads(preview)? {
        return Ok(previewed);
    }
    let mut copy = Scratch::nameless()?;
    let pipe = sys::replace_stdin(&copy)?;
    io::copy(&mut &pipe, &mut copy)?;
    copy.rewind()?;
    rewinding(&copy, preview)
}

/// `file` shares its position with stdin.
fn rewinding<T>(mut file: &File, preview: &dyn Fn() -> T) -> io::Result<T> {
    let start = file.stream_position()?;
    let previewed = preview();
    if file.stream_position()? != start {
        file.seek(SeekFrom::End(0))?;
        empty_buffer()?;
        file.seek(SeekFrom::Start(start))?;
    }
    Ok(previewed)
}

/// Makes the preview with one byte in place of stdin. `None` if it took that byte.
fn unless_it_reads<T>(preview: &dyn Fn() -> T) -> io::Result<Option<T>> {
    let (mut decoy, mut writer) = io::pipe()?;
    writer.write_all(b"\n")?;
    drop(writer);
    let real = sys::replace_stdin(&decoy)?;
    let previewed = preview();
    let has_read = decoy.read(&mut [0])? == 0;
    if has_read {
        empty_buffer()?;
    }
    sys::restore_stdin(&real)?;
    Ok(if has_read { None } else { Some(previewed) })
}

/// Drops what std has read ahead. Stdin must be at its end.
fn empty_buffer() -> io::Result<()> {
    io::copy(&mut io::stdin(), &mut io::sink()).map(drop)
}
