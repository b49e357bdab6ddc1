//! Making a preview that leaves stdin whole for the run after it.

use crate::call::Mode;
use crate::command::rooted::InputKind;
use crate::error::{Error, panics};
use crate::output::saved::TempFile;
use crate::sys;
use std::fs::File;
use std::io::{self, Read, Seek, SeekFrom, Write};

type Preview<'a, T> = &'a dyn Fn() -> Result<T, Error>;

/// One run of the preview.
struct PreviewRun<T> {
    result: Result<T, Error>,
    has_read_stdin: bool,
}

/// Whether both the preview and the run can have the call's `input`.
pub(super) fn can_be_read_twice(input: InputKind, mode: Mode) -> bool {
    match input {
        InputKind::Files => true,
        // `App::call` shares stdin with the rest of its process, and must leave it as it is.
        InputKind::Stdin => mode != Mode::Library,
        InputKind::Pipe => false,
    }
}

/// This may make the preview more than once.
pub(super) fn preview_keeping_stdin<T>(
    input: InputKind,
    preview: Preview<'_, T>,
) -> Result<T, Error> {
    match try_keeping_stdin(input, preview) {
        Ok(result) => result,
        Err(cause) => Err(Error::input_not_kept(&cause)),
    }
}

/// The outer error is about stdin, and the inner one is the preview's.
fn try_keeping_stdin<T>(input: InputKind, preview: Preview<'_, T>) -> io::Result<Result<T, Error>> {
    if let Some(file) = sys::stdin_file() {
        return Ok(run_and_rewind(&file, preview)?.result);
    }
    if input == InputKind::Stdin {
        return Ok(run_and_rewind(&copy_of_stdin()?, preview)?.result);
    }

    // No argument names stdin, but the command may read it all the same. A pipe that it does not
    // read may never end, or be meant for another program. So first see whether it reads.
    let trial = run_with_decoy(preview)?;
    if !trial.has_read_stdin {
        return Ok(trial.result);
    }
    drop(trial);

    let copy = copy_of_stdin()?;
    let is_empty = copy.metadata()?.len() == 0;
    // The position in an empty file cannot show a read, so that takes a second decoy.
    let reads_decoy_again = is_empty && run_with_decoy(preview)?.has_read_stdin;
    let real = run_and_rewind(&copy, preview)?;
    if !real.has_read_stdin && !reads_decoy_again {
        // The command has kept what it read from the decoy, and `run` would use that.
        return Ok(Err(Error::input_not_named()));
    }
    Ok(real.result)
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
fn run_and_rewind<T>(mut file: &File, preview: Preview<'_, T>) -> io::Result<PreviewRun<T>> {
    let start = file.stream_position()?;
    let result = preview();
    let has_read_stdin = file.stream_position()? != start;
    if has_read_stdin {
        file.seek(SeekFrom::End(0))?;
        empty_buffer()?;
        file.seek(SeekFrom::Start(start))?;
    }
    Ok(PreviewRun { result, has_read_stdin })
}

/// Makes the preview with an empty line in place of stdin, to see whether it reads that.
fn run_with_decoy<T>(preview: Preview<'_, T>) -> io::Result<PreviewRun<T>> {
    let (mut decoy, mut writer) = io::pipe()?;
    writer.write_all(b"\n")?;
    drop(writer);
    let real = sys::replace_stdin(&decoy)?;
    // The preview may panic on this input, which is not what the caller sent.
    let result = panics::catch(preview);
    let has_read_stdin = decoy.read(&mut [0])? == 0;
    if has_read_stdin {
        empty_buffer()?;
    }
    sys::restore_stdin(&real)?;
    Ok(PreviewRun { result, has_read_stdin })
}

/// Drops what std has read ahead. Stdin must be at its end.
fn empty_buffer() -> io::Result<()> {
    io::copy(&mut io::stdin(), &mut io::sink())?;
    Ok(())
}
