//! Serializing a value while the base is known, and joining each relative path to the base.

use super::adapter::{PathWriter, WithPathWriter};
use super::notes::EncodingNotes;
use crate::paths::lexical::{is_dash, join_unless_empty};
use crate::text::json::OneLineFormatter;
use serde::{Serialize, Serializer};
use serde_json::ser::Formatter;
use std::cell::RefCell;
use std::io::{self, Write};
use std::path::Path;

/// Appends `value` to `out` as one line of JSON, with each relative path joined to `base`.
#[inline]
pub(crate) fn encode_into<T: Serialize + ?Sized>(
    out: &mut Vec<u8>,
    value: &T,
    base: &Path,
    notes: &mut EncodingNotes,
) -> serde_json::Result<()> {
    let notes = RefCell::new(notes);
    let writer = AbsolutePathWriter { base: Some(base), notes: &notes };
    let mut serializer = serde_json::Serializer::with_formatter(out, RawValuesOnOneLine);
    WithPathWriter::new(value, writer).serialize(&mut serializer)
}

/// Compact JSON with the line breaks taken out of the author's `RawValue`s. Nothing else can bring
/// a line break into compact JSON.
struct RawValuesOnOneLine;

impl Formatter for RawValuesOnOneLine {
    fn write_raw_fragment<W: Write + ?Sized>(&mut self, out: &mut W, json: &str) -> io::Result<()> {
        OneLineFormatter.write_raw_fragment(out, json)
    }
}

/// Writes each path as an absolute path. `-` stands for a stream, and is written as it is.
#[derive(Clone, Copy)]
pub(super) struct AbsolutePathWriter<'a, 'notes> {
    /// `None` to write relative paths as they are, as inside a `Verbatim`.
    pub(super) base: Option<&'a Path>,
    pub(super) notes: &'a RefCell<&'notes mut EncodingNotes>,
}

impl PathWriter for AbsolutePathWriter<'_, '_> {
    fn write<S: Serializer>(self, path: &Path, serializer: S) -> Result<S::Ok, S::Error> {
        let joined;
        let path = match self.base {
            Some(base) if !is_absolute(path) && !is_dash(path) => {
                let relative = &mut self.notes.borrow_mut().relative;
                if relative.len() < EncodingNotes::MOST_RELATIVE {
                    relative.push(path.to_owned());
                }
                joined = join_unless_empty(base, path);
                &joined
            }
            _ => path,
        };

        if let Some(text) = path.to_str() {
            return serializer.serialize_str(text);
        }
        self.notes.borrow_mut().non_utf8.push(path.to_owned());
        serializer.serialize_str(&path.to_string_lossy())
    }

    fn verbatim(self) -> Self {
        Self { base: None, ..self }
    }

    fn note_non_finite(self) {
        self.notes.borrow_mut().has_non_finite = true;
    }
}

/// `Path::is_absolute` sets up a parser, which measurably slows a result of many paths.
#[inline]
fn is_absolute(path: &Path) -> bool {
    if cfg!(unix) {
        path.as_os_str().as_encoded_bytes().starts_with(b"/")
    } else {
        path.is_absolute()
    }
}
