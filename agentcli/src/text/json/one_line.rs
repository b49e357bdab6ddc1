//! Writing JSON on a single line, and measuring how long that line is.

use serde::Serialize;
use serde_json::ser::Formatter;
use std::io::{self, BufWriter, Write};

/// Every character at which some line reader starts a new line, and that JSON allows unescaped.
const LINE_BREAKS: [char; 5] = ['\n', '\r', '\u{85}', '\u{2028}', '\u{2029}'];

/// Writes `value` without any line break.
pub(crate) fn write(out: &mut dyn Write, value: &impl Serialize) -> io::Result<()> {
    let mut serializer = serde_json::Serializer::with_formatter(out, OneLineFormatter);
    value.serialize(&mut serializer)?;
    Ok(())
}

/// Writes `value` and a newline.
pub(crate) fn write_line(out: &mut dyn Write, value: &impl Serialize) -> io::Result<()> {
    // A single write keeps a short line whole among other lines on a shared pipe or log.
    let mut out = BufWriter::new(out);
    write(&mut out, value)?;
    out.write_all(b"\n")?;
    out.flush()
}

/// Like [`write()`], for compact `json` that is serialized already.
#[inline]
pub(crate) fn write_encoded(out: &mut (impl Write + ?Sized), json: &[u8]) -> io::Result<()> {
    if json.is_ascii() {
        return out.write_all(json);
    }
    OneLineFormatter.write_raw_fragment(out, &String::from_utf8_lossy(json))
}

/// Returns what [`write()`] writes for one of the framework's values.
pub(crate) fn to_line(value: &impl Serialize) -> String {
    write_to_string(&|out| write(out, value))
}

/// Returns the JSON that `write_json` writes for one of the framework's values.
pub(crate) fn write_to_string(write_json: &dyn Fn(&mut dyn Write) -> io::Result<()>) -> String {
    // This is enough for a short envelope, for which the vector would otherwise grow five times.
    let mut bytes = Vec::with_capacity(256);
    // The framework's values always serialize, and writing to a vector cannot fail.
    let _ = write_json(&mut bytes);
    String::from_utf8(bytes).expect("serde_json writes only UTF-8")
}

/// How many bytes [`write_line`] writes.
pub(crate) fn line_len(value: &impl Serialize) -> usize {
    written_len(&|out| write(out, value)) + "\n".len()
}

/// How many bytes `write_json` writes.
pub(crate) fn written_len(write_json: &dyn Fn(&mut dyn Write) -> io::Result<()>) -> usize {
    let mut counter = ByteCounter(0);
    let _ = write_json(&mut counter);
    counter.0
}

/// A writer that only counts the bytes that it is given.
struct ByteCounter(usize);

impl Write for ByteCounter {
    fn write(&mut self, bytes: &[u8]) -> io::Result<usize> {
        self.0 += bytes.len();
        Ok(bytes.len())
    }

    fn flush(&mut self) -> io::Result<()> {
        Ok(())
    }
}

/// Formats compact JSON that has none of the [`LINE_BREAKS`].
pub(crate) struct OneLineFormatter;

impl Formatter for OneLineFormatter {
    fn write_string_fragment<W: Write + ?Sized>(
        &mut self,
        out: &mut W,
        text: &str,
    ) -> io::Result<()> {
        self.write_raw_fragment(out, text)
    }

    fn write_raw_fragment<W: Write + ?Sized>(&mut self, out: &mut W, json: &str) -> io::Result<()> {
        let bytes = json.as_bytes();
        let mut written = 0;
        if !is_printable_ascii(bytes) {
            for (index, c) in json.char_indices().filter(|(_, c)| LINE_BREAKS.contains(c)) {
                out.write_all(&bytes[written..index])?;
                written = index + c.len_utf8();
                // `\n` and `\r` can only be whitespace in an author's raw value, so they are
                // dropped. The other line breaks can only be inside a string, so they are escaped.
                if !c.is_ascii() {
                    write!(out, "\\u{:04x}", u32::from(c))?;
                }
            }
        }
        out.write_all(&bytes[written..])
    }
}

#[inline]
fn is_printable_ascii(bytes: &[u8]) -> bool {
    // Unlike `all`, a fold has no branch, so the compiler checks many bytes at a time.
    bytes.iter().fold(true, |all, byte| all & (b' '..=b'~').contains(byte))
}
