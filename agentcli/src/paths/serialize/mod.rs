//! Serializing a value with its paths absolute.

mod adapter;

pub use adapter::Verbatim;

use crate::paths;
use crate::text::json::{Json, OneLine};
use adapter::{PathWriter, Seen};
use serde::{Serialize, Serializer};
use serde_json::ser::Formatter;
use serde_json::value::RawValue;
use std::cell::RefCell;
use std::io::{self, Write};
use std::path::{Path, PathBuf};

/// What the reader of the JSON should be warned of.
#[derive(Clone, Default)]
pub(crate) struct EncodingNotes {
    /// The paths that were written with replacement characters.
    pub(crate) lossy: Vec<PathBuf>,
    /// The first few paths that were relative.
    pub(crate) relative: Vec<PathBuf>,
    pub(crate) has_non_finite: bool,
}

impl EncodingNotes {
    pub(crate) const MOST_RELATIVE: usize = 32;

    #[inline]
    pub(crate) fn is_empty(&self) -> bool {
        self.lossy.is_empty() && self.relative.is_empty() && !self.has_non_finite
    }
}

/// Appends `value`, with no line break between its parts.
#[inline]
pub(crate) fn encode_into<T: Serialize + ?Sized>(
    out: &mut Vec<u8>,
    value: &T,
    base: &Path,
    remarks: &mut EncodingNotes,
) -> serde_json::Result<()> {
    let remarks = RefCell::new(remarks);
    let mut serializer = serde_json::Serializer::with_formatter(out, Unbroken);
    Seen(value, Absolute { base: Some(base), remarks: &remarks }).serialize(&mut serializer)
}

/// Only an author's raw value can bring a line break into compact JSON.
struct Unbroken;

impl Formatter for Unbroken {
    fn write_raw_fragment<W: Write + ?Sized>(&mut self, out: &mut W, json: &str) -> io::Result<()> {
        OneLine.write_raw_fragment(out, json)
    }
}

#[derive(Clone, Copy)]
struct Absolute<'a, 'r> {
    /// `None` inside a `Verbatim`.
    base: Option<&'a Path>,
    remarks: &'a RefCell<&'r mut EncodingNotes>,
}

impl PathWriter for Absolute<'_, '_> {
    fn write<S: Serializer>(self, path: &Path, serializer: S) -> Result<S::Ok, S::Error> {
        let joined;
        let path = match self.base {
            Some(base) if !is_absolute(path) && !paths::is_dash(path) => {
                let relative = &mut self.remarks.borrow_mut().relative;
                if relative.len() < EncodingNotes::MOST_RELATIVE {
                    relative.push(path.to_owned());
                }
                joined = paths::resolve(base, path);
                &joined
            }
            _ => path,
        };
        if let Some(text) = path.to_str() {
            return serializer.serialize_str(text);
        }
        self.remarks.borrow_mut().lossy.push(path.to_owned());
        serializer.serialize_str(&path.to_string_lossy())
    }

    fn verbatim(self) -> Self {
        Self { base: None, ..self }
    }

    fn note_non_finite(self) {
        self.remarks.borrow_mut().has_non_finite = true;
    }
}

/// `Path::is_absolute` sets up a parser, which shows in a result of many paths.
#[inline]
fn is_absolute(path: &Path) -> bool {
    if cfg!(unix) {
        path.as_os_str().as_encoded_bytes().starts_with(b"/")
    } else {
        path.is_absolute()
    }
}

/// A value encoded before the base is known, as in `Error::with_data`, with gaps for its paths.
#[derive(Clone)]
pub(crate) struct Deferred(Result<(Vec<u8>, Vec<Gap>, EncodingNotes), String>);

#[derive(Clone)]
struct Gap {
    offset: usize,
    path: PathBuf,
    verbatim: bool,
}

/// What stands in a gap.
const FILLER: &[u8] = b"\"\"";

impl Deferred {
    pub(crate) fn new(value: &impl Serialize) -> Self {
        let (json, gaps, remarks) = <(RefCell<_>, RefCell<_>, RefCell<_>)>::default();
        let writer = Gaps { json: &json, found: &gaps, remarks: &remarks, verbatim: false };
        let written = serde_json::to_writer(writer, &Seen(value, writer));
        let encoded =
            written.map(|()| (json.into_inner(), gaps.into_inner(), remarks.into_inner()));
        Self(encoded.map_err(|cause| cause.to_string()))
    }

    /// Fills the gaps, or says why the value could not be serialized.
    pub(crate) fn finish(&self, base: Option<&Path>) -> Result<(Json, EncodingNotes), String> {
        let (json, gaps, remarks) = self.0.as_ref()?;
        let (mut out, mut copied, mut remarks) = (Vec::new(), 0, remarks.clone());
        for gap in gaps {
            out.extend_from_slice(&json[copied..gap.offset]);
            let remarks = &RefCell::new(&mut remarks);
            let writer = Absolute { base: base.filter(|_| !gap.verbatim), remarks };
            // Writing a string to a vector cannot fail.
            let _ = serde_json::to_writer(&mut out, &Seen(&gap.path, writer));
            copied = gap.offset + FILLER.len();
        }
        out.extend_from_slice(&json[copied..]);
        let json = RawValue::from_string(String::from_utf8(out).unwrap_or_default());
        Ok((json.map_err(|cause| cause.to_string())?, remarks))
    }
}

#[derive(Clone, Copy)]
struct Gaps<'a> {
    json: &'a RefCell<Vec<u8>>,
    found: &'a RefCell<Vec<Gap>>,
    remarks: &'a RefCell<EncodingNotes>,
    verbatim: bool,
}

impl PathWriter for Gaps<'_> {
    fn write<S: Serializer>(self, path: &Path, serializer: S) -> Result<S::Ok, S::Error> {
        let offset = self.json.borrow().len();
        self.found.borrow_mut().push(Gap {
            offset,
            path: path.to_owned(),
            verbatim: self.verbatim,
        });
        serializer.serialize_str("")
    }

    fn verbatim(self) -> Self {
        Self { verbatim: true, ..self }
    }

    fn note_non_finite(self) {
        self.remarks.borrow_mut().has_non_finite = true;
    }
}

impl Write for Gaps<'_> {
    fn write(&mut self, bytes: &[u8]) -> io::Result<usize> {
        self.json.borrow_mut().write(bytes)
    }

    fn flush(&mut self) -> io::Result<()> {
        Ok(())
    }
}
