//! The captured bytes of a worker's stdout or stderr, in memory or partly in a temporary file.

use crate::output::Secrets;
use crate::output::saved::TempFile;
use crate::text::PhraseFinder;
use serde::{Serialize, Serializer};
use std::borrow::Cow;
use std::fmt;
use std::fs::File;
use std::io::{self, Read, Seek, Write};
use std::path::PathBuf;

/// How many bytes are read back at a time.
const CHUNK_BYTES: u64 = 1 << 16;

/// An answer that has a cap can show only the two ends of a long stream. So only the ends stay in
/// memory, and the whole stream is read back when the whole answer is saved.
pub(super) struct OutputBuffer {
    /// How many bytes of each end stay in memory. `None` keeps everything there.
    bytes_at_each_end: Option<usize>,
    /// The earliest bytes, once there are too many for memory.
    spilled: Option<SpillFile>,
    /// A copy of the first bytes in the file. It is empty until something has been spilled.
    head: Vec<u8>,
    /// All the bytes that come after those in the file.
    tail: Vec<u8>,
}

struct SpillFile {
    file: File,
    /// How many of the file's bytes count. A write that failed may have left more.
    length: u64,
}

/// Whether the text that was read back is exactly the bytes that were captured.
#[derive(Clone, Copy)]
pub(super) enum Decoding {
    Exact,
    /// Some bytes were not UTF-8, and became U+FFFD.
    Lossy,
}

impl OutputBuffer {
    /// `cap` is the most bytes that the answer may have.
    pub(super) fn new(cap: Option<usize>) -> Self {
        Self { bytes_at_each_end: cap, spilled: None, head: Vec::new(), tail: Vec::new() }
    }

    pub(super) fn push(&mut self, bytes: &[u8]) {
        self.tail.extend_from_slice(bytes);

        let Some(kept) = self.bytes_at_each_end else { return };
        if self.tail.len() / 2 <= kept {
            return;
        }
        if self.spill(kept).is_err() {
            // Nothing may be lost, so from now on everything stays in memory.
            self.bytes_at_each_end = None;
        }
    }

    /// Moves all but the last `kept` bytes to the file.
    fn spill(&mut self, kept: usize) -> io::Result<()> {
        let spilled = match &mut self.spilled {
            Some(spilled) => spilled,
            None => self.spilled.insert(SpillFile { file: TempFile::nameless()?, length: 0 }),
        };
        let count = self.tail.len() - kept;
        spilled.file.seek(io::SeekFrom::Start(spilled.length))?;
        spilled.file.write_all(&self.tail[..count])?;

        if spilled.length == 0 {
            self.head = self.tail[..kept].to_vec();
        }
        spilled.length += count as u64;
        self.tail.drain(..count);
        Ok(())
    }

    fn is_all_in_memory(&self) -> bool {
        self.head.is_empty()
    }

    /// The whole text, if all of it is in memory. The text is borrowed if it is valid UTF-8.
    pub(super) fn text_in_memory(&self) -> Option<Cow<'_, str>> {
        if self.is_all_in_memory() { Some(String::from_utf8_lossy(&self.tail)) } else { None }
    }

    /// The start of the text: at least as much as the cap, or else all of it.
    pub(super) fn head_text(&self) -> Cow<'_, str> {
        String::from_utf8_lossy(if self.is_all_in_memory() { &self.tail } else { &self.head })
    }

    /// The end of the text: at least as much as the cap, or else all of it.
    pub(super) fn tail_text(&self) -> Cow<'_, str> {
        String::from_utf8_lossy(&self.tail)
    }

    /// Reads all the bytes, from the start.
    fn reader(&self) -> io::Result<Box<dyn Read + '_>> {
        let Some(spilled) = &self.spilled else { return Ok(Box::new(&self.tail[..])) };
        let mut file = &spilled.file;
        file.rewind()?;
        Ok(Box::new(file.take(spilled.length).chain(&self.tail[..])))
    }

    /// Passes the whole text to `visit`, one chunk at a time.
    pub(super) fn for_each_chunk(
        &self,
        visit: &mut dyn FnMut(&str) -> io::Result<()>,
    ) -> io::Result<Decoding> {
        let mut reader = self.reader()?;
        let mut bytes = Vec::new();
        let mut decoding = Decoding::Exact;
        loop {
            let is_last = read_chunk(&mut reader, &mut bytes)? == 0;
            let end = if is_last { bytes.len() } else { end_of_whole_characters(&bytes) };
            let text = String::from_utf8_lossy(&bytes[..end]);
            if matches!(text, Cow::Owned(_)) {
                decoding = Decoding::Lossy;
            }
            visit(&text)?;
            if is_last {
                return Ok(decoding);
            }
            bytes.drain(..end);
        }
    }

    /// Whether `finder` finds anything in the bytes that can be read back.
    pub(super) fn contains(&self, mut finder: PhraseFinder<'_>) -> bool {
        if let Ok(mut reader) = self.reader() {
            let _ = io::copy(&mut reader, &mut finder);
        }
        finder.has_found()
    }

    /// The same bytes, with `secrets` redacted.
    pub(super) fn redact(self, secrets: &Secrets) -> io::Result<Self> {
        // The longest spelling comes first.
        let Some(longest) = secrets.spellings().first().map(String::len) else { return Ok(self) };

        let mut redacted = Self::new(self.bytes_at_each_end);
        let mut reader = self.reader()?;
        let mut bytes = Vec::new();
        while read_chunk(&mut reader, &mut bytes)? > 0 {
            secrets.redact_bytes(&mut bytes);
            // The last bytes may be the start of a secret that goes on in the next chunk.
            let finished = bytes.len().saturating_sub(longest);
            redacted.push(&bytes[..finished]);
            bytes.drain(..finished);
        }
        redacted.push(&bytes);
        Ok(redacted)
    }

    /// Saves the exact bytes in a new file that outlives the call.
    pub(super) fn save(&self) -> io::Result<PathBuf> {
        let copy = TempFile::create("bin")?;
        io::copy(&mut self.reader()?, &mut copy.as_file())?;
        Ok(copy.keep())
    }
}

/// Appends the next chunk to `bytes`, and returns its length.
fn read_chunk(reader: &mut dyn Read, bytes: &mut Vec<u8>) -> io::Result<usize> {
    reader.take(CHUNK_BYTES).read_to_end(bytes)
}

/// Where to cut `bytes` so that no character is split. A character that starts in the last three
/// bytes may go on in the next chunk.
fn end_of_whole_characters(bytes: &[u8]) -> usize {
    let starts_multibyte_character = |offset: &usize| bytes[*offset] >= 0xC0;
    let mut last_three = bytes.len().saturating_sub(3)..bytes.len();
    last_three.rfind(starts_multibyte_character).unwrap_or(bytes.len())
}

/// A buffer is serialized as one string, without ever being in memory whole.
impl Serialize for OutputBuffer {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        serializer.collect_str(self)
    }
}

impl fmt::Display for OutputBuffer {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let mut write_result = Ok(());
        let read_result = self.for_each_chunk(&mut |text| {
            write_result = f.write_str(text);
            write_result.map_err(io::Error::other)
        });
        write_result?;
        // `collect_str` allows no failure but its writer's, so a failed read is told in the text.
        if let Err(cause) = read_result {
            write!(f, "\n[... the rest could not be read back: {cause} ...]")?;
        }
        Ok(())
    }
}
