//! Running a prepared git command, and reading its answer.

use agentcli::{Command, Error, Exit};
use anyhow::Result;
use bstr::{ByteSlice, ByteVec};
use std::io::{Seek, Write};
use std::path::Path;
use std::process::Output;

pub(super) trait Invoke {
    /// Its stdout, if it succeeds.
    fn bytes(&mut self) -> Result<Vec<u8>>;

    /// As `text`, for a query that exits with 1 to say "there is none".
    fn found(&mut self) -> Result<Option<String>>;

    /// Gives it `names` on stdin, each ended by a NUL.
    fn feed<'a>(&mut self, names: impl Iterator<Item = &'a Path>) -> Result<&mut Self>;

    fn text(&mut self) -> Result<String> {
        Ok(line(&self.bytes()?).to_str_lossy().into_owned())
    }
}

impl Invoke for Command {
    fn bytes(&mut self) -> Result<Vec<u8>> {
        let output = self.output()?;
        if output.status.success() { Ok(output.stdout) } else { Err(failure(self, &output).into()) }
    }

    fn found(&mut self) -> Result<Option<String>> {
        let output = self.output()?;
        match output.status.code() {
            Some(0) => Ok(Some(line(&output.stdout).to_str_lossy().into_owned())),
            Some(1) => Ok(None),
            _ => Err(failure(self, &output).into()),
        }
    }

    fn feed<'a>(&mut self, names: impl Iterator<Item = &'a Path>) -> Result<&mut Self> {
        let mut list = Vec::new();
        for name in names {
            list.push_str(Vec::from_path_lossy(name));
            list.push(0);
        }
        // Unlike a pipe, a file takes any length without a thread to write it.
        let mut file = tempfile::tempfile()?;
        file.write_all(&list)?;
        file.rewind()?;
        Ok(self.stdin(file))
    }
}

/// Drops the one newline that git adds. Any other is part of the answer.
pub(super) fn line(output: &[u8]) -> &[u8] {
    output.strip_suffix(b"\n").unwrap_or(output)
}

/// The records of `-z` output.
pub(super) fn records(output: &[u8]) -> impl Iterator<Item = &[u8]> {
    output.split_str("\0").filter(|record| !record.is_empty())
}

fn failure(git: &Command, output: &Output) -> Error {
    let action = git.get_args().next().unwrap_or_default().display();
    let reason = if output.stderr.is_empty() { &output.stdout } else { &output.stderr };
    let message =
        format!("git {action} failed ({}): {}", output.status, reason.trim_ascii().as_bstr());
    Error::new(Exit::GeneralError, "GIT_FAILED", message)
        .with_context("directory", git.get_current_dir())
}
