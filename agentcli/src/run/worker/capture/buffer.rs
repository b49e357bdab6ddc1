//! One output stream of a worker. Under a cap, all but its two ends is kept on the disk.

use crate::output::Secrets;
use crate::output::saved::TempFile;
use crate::text::Finder;
use std::borrow::Cow;
use std::fs::File;
use std::io::{self, Read, Seek, Write};
use std::path::PathBuf;

/// How much is read back at a time.
const PIECE: u64 = 1 << 16;

pub(super) struct Stream {
    /// Beyond this many bytes the stream moves to a file.
    limit: Option<usize>,
    /// The earliest bytes, and how many they are.
    file: Option<(File, u64)>,
    /// What comes after those in the file.
    rest: Vec<u8>,
    /// The first `limit` bytes, once they have moved to the file.
    head: Vec<u8>,
}

impl Stream {
    pub(super) fn new(cap: Option<usize>) -> Self {
        Self { limit: cap, file: None, rest: Vec::new(), head: Vec::new() }
    }

    pub(super) fn push(&mut self, bytes: &[u8]) {
        self.rest.extend_from_slice(bytes);
        // If the file fails, the rest stays in memory, since nothing may be lost.
        self.limit =
            self.limit.filter(|limit| self.rest.len() / 2 <= *limit || self.spill(*limit).is_ok());
    }

    /// Moves all but the last `limit` bytes to the file.
    fn spill(&mut self, limit: usize) -> io::Result<()> {
        let count = self.rest.len() - limit;
        let (file, length) = match &mut self.file {
            Some(file) => file,
            none => none.insert((TempFile::nameless()?, 0)),
        };
        file.seek(io::SeekFrom::Start(*length))?;
        file.write_all(&self.rest[..count])?;
        if *length == 0 {
            self.head = self.rest[..limit].to_vec();
        }
        *length += count as u64;
        self.rest.drain(..count);
        Ok(())
    }

    /// The text, if all of it is in memory.
    pub(super) fn whole(&self) -> Option<Cow<'_, str>> {
        self.head.is_empty().then(|| String::from_utf8_lossy(&self.rest))
    }

    /// The start and the end of the text. Each is at least as long as the cap, or else is all of it.
    pub(super) fn ends(&self) -> [Cow<'_, str>; 2] {
        let head = if self.head.is_empty() { &self.rest } else { &self.head };
        [head, &self.rest].map(|bytes| String::from_utf8_lossy(bytes))
    }

    fn reader(&self) -> io::Result<Box<dyn Read + '_>> {
        let Some((file, length)) = &self.file else { return Ok(Box::new(&self.rest[..])) };
        let mut file: &File = file;
        file.rewind()?;
        Ok(Box::new(file.take(*length).chain(&self.rest[..])))
    }

    /// Passes the text to `take` in pieces, and says whether it was all UTF-8.
    pub(super) fn each_piece(
        &self,
        take: &mut dyn FnMut(&str) -> io::Result<()>,
    ) -> io::Result<bool> {
        let (mut reader, mut bytes, mut is_exact) = (self.reader()?, Vec::new(), true);
        loop {
            let is_last = (&mut reader).take(PIECE).read_to_end(&mut bytes)? == 0;
            // A character that starts in the last three bytes may go on in the next piece.
            let starts_long = |at: &usize| !is_last && bytes[*at] >= 0xC0;
            let end = (bytes.len().saturating_sub(3)..bytes.len())
                .rfind(starts_long)
                .unwrap_or(bytes.len());
            let text = String::from_utf8_lossy(&bytes[..end]);
            is_exact &= matches!(text, Cow::Borrowed(_));
            take(&text)?;
            if is_last {
                return Ok(is_exact);
            }
            bytes.drain(..end);
        }
    }

    /// Whether `finder` finds anything in it.
    pub(super) fn holds(&self, finder: Option<Finder<'_>>) -> bool {
        let Some(mut finder) = finder else { return false };
        let _ = self.reader().and_then(|mut reader| io::copy(&mut reader, &mut finder));
        finder.has_found()
    }

    /// The same stream, with `secrets` redacted.
    pub(super) fn without(self, secrets: &Secrets) -> io::Result<Self> {
        let Some(longest) = secrets.spellings().first().map(String::len) else { return Ok(self) };
        let mut redacted = Self::new(self.limit);
        let mut reader = self.reader()?;
        let mut bytes = Vec::new();
        while (&mut reader).take(PIECE).read_to_end(&mut bytes)? > 0 {
            secrets.redact_bytes(&mut bytes);
            // The end may be the start of a secret that goes on in the next piece.
            let finished = bytes.len().saturating_sub(longest);
            redacted.push(&bytes[..finished]);
            bytes.drain(..finished);
        }
        redacted.push(&bytes);
        Ok(redacted)
    }

    /// Saves the exact bytes in a file of their own.
    pub(super) fn save(&self) -> io::Result<PathBuf> {
        let copy = TempFile::create("bin")?;
        io::copy(&mut self.reader()?, &mut copy.as_file())?;
        Ok(copy.keep())
    }
}
