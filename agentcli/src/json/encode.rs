//! Serializing a value to one line of JSON, with its paths absolute.

use super::adapter::{PathWriter, Seen};
use crate::call::Call;
use crate::output::Warning;
use crate::paths;
use serde::{Serialize, Serializer};
use std::cell::RefCell;
use std::collections::HashSet;
use std::hash::{BuildHasherDefault, DefaultHasher};
use std::io::{self, Write};
use std::path::{Path, PathBuf};

/// Encodes `value` against `base`, and warns `call` of each name that JSON cannot carry.
pub(crate) fn encode<T: Serialize + ?Sized>(
    value: &T,
    base: &Path,
    call: &Call,
) -> serde_json::Result<String> {
    let mut json = Vec::with_capacity(256);
    let lossy = Lossy::default();
    write(&mut json, &Seen(value, Absolute { base: Some(base), lossy: &lossy }))?;
    lossy.report(call);
    Ok(into_text(json))
}

/// `serde_json` writes only UTF-8.
fn into_text(json: Vec<u8>) -> String {
    String::from_utf8(json).unwrap_or_default()
}

fn write(out: impl Write, value: &impl Serialize) -> serde_json::Result<()> {
    value.serialize(&mut serde_json::Serializer::with_formatter(out, OneLine))
}

/// Compact JSON, even where a `RawValue` holds line breaks.
struct OneLine;

impl serde_json::ser::Formatter for OneLine {
    fn write_raw_fragment<W: Write + ?Sized>(&mut self, out: &mut W, json: &str) -> io::Result<()> {
        json.trim_ascii().split(['\n', '\r']).try_for_each(|line| out.write_all(line.as_bytes()))
    }
}

/// The paths that were written with replacement characters.
#[derive(Default)]
struct Lossy(RefCell<Vec<PathBuf>>);

impl Lossy {
    #[cold]
    fn text(&self, path: &Path) -> String {
        self.0.borrow_mut().push(path.to_owned());
        path.to_string_lossy().into_owned()
    }

    fn report(self, call: &Call) {
        let paths = self.0.into_inner();
        let mut seen = HashSet::<_, BuildHasherDefault<DefaultHasher>>::default();
        for path in paths.iter().filter(|path| seen.insert(path.as_os_str())) {
            call.warn(Warning::not_utf8(path));
        }
    }
}

#[derive(Clone, Copy)]
struct Absolute<'a> {
    /// `None` inside a `Verbatim`.
    base: Option<&'a Path>,
    lossy: &'a Lossy,
}

impl PathWriter for Absolute<'_> {
    #[inline]
    fn write<S: Serializer>(self, path: &Path, serializer: S) -> Result<S::Ok, S::Error> {
        let joined;
        let path = match self.base {
            Some(base) if !is_absolute(path) && !paths::is_dash(path) => {
                joined = paths::attach(base, path);
                &joined
            }
            _ => path,
        };
        if let Some(text) = path.to_str() {
            return serializer.serialize_str(text);
        }
        serializer.serialize_str(&self.lossy.text(path))
    }

    fn verbatim(self) -> Self {
        Self { base: None, ..self }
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
pub(crate) struct Deferred(Result<(Vec<u8>, Vec<Gap>), String>);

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
        let (json, gaps) = (RefCell::default(), RefCell::default());
        let writer = Gaps { json: &json, found: &gaps, verbatim: false };
        let written = write(writer, &Seen(value, writer)).map_err(|error| error.to_string());
        Self(written.map(|()| (json.into_inner(), gaps.into_inner())))
    }

    /// Fills the gaps. A value that could not be serialized becomes `null`, with a warning.
    pub(crate) fn finish(&self, call: &Call) -> String {
        let (json, gaps) = match &self.0 {
            Ok(encoded) => encoded,
            Err(cause) => {
                let message = format!("part of the error could not be serialized: {cause}");
                call.warn(Warning::new("NOT_SERIALIZED", message));
                return "null".to_owned();
            }
        };
        let base = call.settings.base.as_ref().map(|base| base.path.as_path());
        let (mut out, mut copied, lossy) = (Vec::new(), 0, Lossy::default());
        for gap in gaps {
            out.extend_from_slice(&json[copied..gap.offset]);
            let writer = Absolute { base: base.filter(|_| !gap.verbatim), lossy: &lossy };
            // Writing a string to a vector cannot fail.
            let _ = write(&mut out, &Seen(&gap.path, writer));
            copied = gap.offset + FILLER.len();
        }
        out.extend_from_slice(&json[copied..]);
        lossy.report(call);
        into_text(out)
    }
}

#[derive(Clone, Copy)]
struct Gaps<'a> {
    json: &'a RefCell<Vec<u8>>,
    found: &'a RefCell<Vec<Gap>>,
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
}

impl Write for Gaps<'_> {
    fn write(&mut self, bytes: &[u8]) -> io::Result<usize> {
        self.json.borrow_mut().write(bytes)
    }

    fn flush(&mut self) -> io::Result<()> {
        Ok(())
    }
}
