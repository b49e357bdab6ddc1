//! Making a preview that leaves stdin whole for the run after it.

use crate::error::{Error, panics};
use crate::output::saved::TempFile;
use crate::sys;
use std::fs::File;
use std::io::{self, Read, Seek, SeekFrom, Write};

type Preview<'a, T> = &'a dyn Fn() -> Result<T, Error>;

struct Previewed<T> {
    result: Result<T, Error>,
    has_read_stdin: bool,
}

/// `is_named` says that an argument stands for stdin. A command may also read it without one.
pub(super) fn keeping_stdin<T>(is_named: bool, preview: Preview<'_, T>) -> Result<T, Error> {
    let not_kept = |cause| Error::input_not_kept(&cause);
    if let Some(file) = sys::stdin_file() {
        return rewinding(&file, preview).map_err(not_kept)?.result;
    }
    if is_named {
        let copy = copy_of_stdin().map_err(not_kept)?;
        return rewinding(&copy, preview).map_err(not_kept)?.result;
    }
    // A pipe that the command does not read may never end, or be meant for another program.
    let trial = with_decoy(preview).map_err(not_kept)?;
    if !trial.has_read_stdin {
        return trial.result;
    }
    drop(trial);
    let copy = copy_of_stdin().map_err(not_kept)?;
    let is_empty = copy.metadata().map_err(not_kept)?.len() == 0;
    // The position in an empty file cannot show a read, so that takes a second decoy.
    let reads_decoy_again = is_empty && with_decoy(preview).map_err(not_kept)?.has_read_stdin;
    let real = rewinding(&copy, preview).map_err(not_kept)?;
    if !real.has_read_stdin && !reads_decoy_again {
        // It has kept what it read from the decoy, and the run would use that.
        return Err(Error::input_not_named());
    }
    real.result
}

/// Puts all of stdin in a file, and that file in its place.
fn copy_of_stdin() -> io::Result<File> {
    let mut copy = TempFile::nameless()?;
    let pipe = sys::replace_stdin(&copy)?;
    io::copy(&mut &pipe, &mut copy)?;
    copy.rewind()?;
    Ok(copy)
}

/// `file` shares its position with stdin.
fn rewinding<T>(mut file: &File, preview: Preview<'_, T>) -> io::Result<Previewed<T>> {
    let start = file.stream_position()?;
    let result = preview();
    let has_read_stdin = file.stream_position()? != start;
    if has_read_stdin {
        file.seek(SeekFrom::End(0))?;
        empty_buffer()?;
        file.seek(SeekFrom::Start(start))?;
    }
    Ok(Previewed { result, has_read_stdin })
}

/// Makes the preview with an empty line in place of stdin, to see whether it takes that.
fn with_decoy<T>(preview: Preview<'_, T>) -> io::Result<Previewed<T>> {
    let (mut decoy, mut writer) = io::pipe()?;
    writer.write_all(b"\n")?;
    drop(writer);
    let real = sys::replace_stdin(&decoy)?;
    // It has every right to expect other input.
    let result = panics::catch(preview);
    let has_read_stdin = decoy.read(&mut [0])? == 0;
    if has_read_stdin {
        empty_buffer()?;
    }
    sys::restore_stdin(&real)?;
    Ok(Previewed { result, has_read_stdin })
}

/// Drops what std has read ahead. Stdin must be at its end.
fn empty_buffer() -> io::Result<()> {
    io::copy(&mut io::stdin(), &mut io::sink()).map(drop)
}
