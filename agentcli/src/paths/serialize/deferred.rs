//! Serializing a value before the base is known, as `Error::with_data` must.
//!
//! The JSON is written at once, with a gap for each path. The gaps are filled when the answer is made.

use super::absolute::AbsolutePathWriter;
use super::adapter::{PathWriter, WithPathWriter};
use super::notes::EncodingNotes;
use crate::text::json::{self, Json};
use serde::{Serialize, Serializer};
use std::cell::RefCell;
use std::io::{self, Write};
use std::path::{Path, PathBuf};

/// The JSON that stands in a gap: an empty string.
const PLACEHOLDER: &[u8] = b"\"\"";

/// A serialized value whose paths are still to be made absolute.
#[derive(Clone)]
pub(crate) struct DeferredJson {
    /// The error says why the value could not be serialized.
    template: Result<JsonTemplate, String>,
}

#[derive(Clone, Default)]
struct JsonTemplate {
    /// The JSON, with a [`PLACEHOLDER`] for each path.
    json: Vec<u8>,
    gaps: Vec<PathGap>,
    notes: EncodingNotes,
}

#[derive(Clone)]
struct PathGap {
    /// Where the placeholder starts in the JSON.
    offset: usize,
    path: PathBuf,
    /// The path is inside a `Verbatim`.
    is_verbatim: bool,
}

impl DeferredJson {
    pub(crate) fn new(value: &impl Serialize) -> Self {
        let template = RefCell::default();
        let writer = TemplateWriter { template: &template, is_verbatim: false };
        let template = match serde_json::to_writer(writer, &WithPathWriter::new(value, writer)) {
            Ok(()) => Ok(template.into_inner()),
            Err(cause) => Err(cause.to_string()),
        };
        Self { template }
    }

    /// Fills the gaps, or says why the value could not be serialized. Without a `base`, relative
    /// paths are written as they are.
    pub(crate) fn finish(&self, base: Option<&Path>) -> Result<(Json, EncodingNotes), String> {
        let template = self.template.as_ref()?;
        let mut notes = template.notes.clone();

        let mut out = Vec::new();
        let mut copied_up_to = 0;
        for gap in &template.gaps {
            out.extend_from_slice(&template.json[copied_up_to..gap.offset]);
            gap.fill(&mut out, base, &mut notes);
            copied_up_to = gap.offset + PLACEHOLDER.len();
        }
        out.extend_from_slice(&template.json[copied_up_to..]);

        let json = json::from_bytes(out).map_err(|cause| cause.to_string())?;
        Ok((json, notes))
    }
}

impl PathGap {
    /// Appends the path to `out`, as a JSON string.
    fn fill(&self, out: &mut Vec<u8>, base: Option<&Path>, notes: &mut EncodingNotes) {
        let base = if self.is_verbatim { None } else { base };
        let writer = AbsolutePathWriter { base, notes: &RefCell::new(notes) };
        // Writing a string to a vector cannot fail.
        let _ = serde_json::to_writer(out, &WithPathWriter::new(&self.path, writer));
    }
}

/// Builds a [`JsonTemplate`]. It takes the serializer's bytes as well as the paths, so that it knows
/// the offset of each path.
#[derive(Clone, Copy)]
struct TemplateWriter<'a> {
    template: &'a RefCell<JsonTemplate>,
    is_verbatim: bool,
}

impl TemplateWriter<'_> {
    fn add_gap(self, path: &Path) {
        let mut template = self.template.borrow_mut();
        let offset = template.json.len();
        template.gaps.push(PathGap {
            offset,
            path: path.to_owned(),
            is_verbatim: self.is_verbatim,
        });
    }
}

impl PathWriter for TemplateWriter<'_> {
    fn write<S: Serializer>(self, path: &Path, serializer: S) -> Result<S::Ok, S::Error> {
        self.add_gap(path);
        serializer.serialize_str("")
    }

    fn verbatim(self) -> Self {
        Self { is_verbatim: true, ..self }
    }

    fn note_non_finite(self) {
        self.template.borrow_mut().notes.has_non_finite = true;
    }
}

impl Write for TemplateWriter<'_> {
    fn write(&mut self, bytes: &[u8]) -> io::Result<usize> {
        self.template.borrow_mut().json.write(bytes)
    }

    fn flush(&mut self) -> io::Result<()> {
        Ok(())
    }
}
