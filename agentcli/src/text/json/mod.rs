//! Serializing against a base, and taking the result apart again.
//!
//! A result is serialized once, to a [`Json`]. The envelope, the cap and the text layout then work
//! on that text, which keeps the order of keys and the digits of numbers.

mod digest;
mod fit;
mod node;

pub(crate) use digest::digest;
pub(crate) use fit::{Bulk, Cut, Finished, Unit, fair_share};
pub(crate) use node::{JsonForm, Node, Object, printed, text_of};

use serde::Serialize;
use serde_json::ser::Formatter;
use serde_json::value::RawValue;
use std::io::{self, BufWriter, Write};

pub(crate) type Json = Box<RawValue>;

/// The size of the longest answer that has its keys in the usual order.
pub(crate) const LONGEST_SHORT_ANSWER: usize = 8000;

/// For the framework's own values, which always serialize.
pub(crate) fn of(value: &(impl Serialize + ?Sized)) -> Json {
    serde_json::value::to_raw_value(value).unwrap_or_default()
}

pub(crate) fn null() -> Json {
    RawValue::NULL.to_owned()
}

/// Takes over `bytes` that a serializer has written.
pub(crate) fn from_bytes(bytes: Vec<u8>) -> serde_json::Result<Json> {
    let text = String::from_utf8(bytes).map_err(serde::de::Error::custom)?;
    RawValue::from_string(text)
}

/// Writes `value` without any line break.
pub(crate) fn write(out: &mut dyn Write, value: &impl Serialize) -> io::Result<()> {
    Ok(value.serialize(&mut serde_json::Serializer::with_formatter(out, OneLine))?)
}

/// Writes `value` and a newline.
pub(crate) fn write_line(out: &mut dyn Write, value: &impl Serialize) -> io::Result<()> {
    // One write keeps a short line whole among others on a shared pipe or log.
    let mut out = BufWriter::new(out);
    write(&mut out, value)?;
    out.write_all(b"\n")?;
    out.flush()
}

/// Writes what [`encode_into`] made, as [`write()`] would.
#[inline]
pub(crate) fn write_encoded(out: &mut (impl Write + ?Sized), json: &[u8]) -> io::Result<()> {
    if json.is_ascii() {
        return out.write_all(json);
    }
    OneLine.write_raw_fragment(out, &String::from_utf8_lossy(json))
}

/// Without a branch, this check runs on many bytes at a time.
#[inline]
fn is_plain(json: &[u8]) -> bool {
    json.iter().fold(true, |all, byte| all & (b' '..=b'~').contains(byte))
}

/// What [`write()`] writes.
pub(crate) fn to_line(value: &impl Serialize) -> String {
    written_by(&|out| write(out, value))
}

/// The JSON that `write` writes of the framework's own values.
pub(crate) fn written_by(write: &dyn Fn(&mut dyn Write) -> io::Result<()>) -> String {
    // Enough for a short envelope, which would otherwise grow five times.
    let mut bytes = Vec::with_capacity(256);
    // Those values always serialize, and a vector takes every write.
    let _ = write(&mut bytes);
    String::from_utf8(bytes).expect("serde_json writes only UTF-8")
}

/// How many bytes [`write_line`] writes.
pub(crate) fn line_len(value: &impl Serialize) -> usize {
    measure(&|out| write(out, value)) + "\n".len()
}

/// How many bytes `write` writes.
pub(crate) fn measure(write: &dyn Fn(&mut dyn Write) -> io::Result<()>) -> usize {
    struct Counter(usize);
    impl Write for Counter {
        fn write(&mut self, bytes: &[u8]) -> io::Result<usize> {
            self.0 += bytes.len();
            Ok(bytes.len())
        }

        fn flush(&mut self) -> io::Result<()> {
            Ok(())
        }
    }
    let mut counter = Counter(0);
    let _ = write(&mut counter);
    counter.0
}

/// Compact JSON that every line reader takes as one line.
pub(crate) struct OneLine;

impl Formatter for OneLine {
    fn write_string_fragment<W: Write + ?Sized>(
        &mut self,
        out: &mut W,
        text: &str,
    ) -> io::Result<()> {
        self.write_raw_fragment(out, text)
    }

    fn write_raw_fragment<W: Write + ?Sized>(&mut self, out: &mut W, json: &str) -> io::Result<()> {
        let mut written = 0;
        if !is_plain(json.as_bytes()) {
            for (at, found) in json.match_indices(['\n', '\r', '\u{85}', '\u{2028}', '\u{2029}']) {
                out.write_all(&json.as_bytes()[written..at])?;
                written = at + found.len();
                // The first two can only stand between an author's raw values, and the rest only in strings.
                for c in found.chars().filter(|c| !c.is_ascii()) {
                    write!(out, "\\u{:04x}", u32::from(c))?;
                }
            }
        }
        out.write_all(&json.as_bytes()[written..])
    }
}
