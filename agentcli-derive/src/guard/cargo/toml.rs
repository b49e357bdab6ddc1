//! Walks a TOML document without building a tree.
//!
//! The `toml` crate would build one, at the price of three more crates in every author's build.

use std::borrow::Cow;

use toml_parser::Source;
use toml_parser::parser::{EventKind, parse_document};

/// Calls `visit` with the full key and the text of each value, and with the full key and `None` at
/// the start of each table or array. The elements of an array all have the array's key.
///
/// Syntax errors are ignored, and whatever stands around them is still visited.
pub(super) fn for_each_entry(text: &str, mut visit: impl FnMut(&[&str], Option<&str>)) {
    let source = Source::new(text);
    let mut events = Vec::new();
    parse_document(&source.lex().into_vec(), &mut |event| events.push(event), &mut ());

    let mut key = KeyPath::default();
    for event in events {
        let Some(raw) = source.get(event) else { continue };
        match event.kind() {
            // A `[table]` or `[[table]]` header starts again from the top.
            EventKind::StdTableOpen | EventKind::ArrayTableOpen => key = KeyPath::default(),
            EventKind::SimpleKey => {
                let mut part = Cow::Borrowed("");
                raw.decode_key(&mut part, &mut ());
                key.parts.push(part);
            }
            EventKind::StdTableClose
            | EventKind::ArrayTableClose
            | EventKind::InlineTableOpen
            | EventKind::ArrayOpen => {
                key.enter_container();
                visit(&key.as_strs(), None);
            }
            EventKind::Scalar => {
                let mut value = Cow::Borrowed("");
                let _kind = raw.decode_scalar(&mut value, &mut ());
                visit(&key.as_strs(), Some(&value));
                key.finish_value();
            }
            EventKind::InlineTableClose | EventKind::ArrayClose => key.leave_container(),
            _ => {}
        }
    }
}

/// The full key at the current position of the walk.
#[derive(Default)]
struct KeyPath<'t> {
    parts: Vec<Cow<'t, str>>,
    /// For each table or array that is open, the number of parts in its own key.
    container_lens: Vec<usize>,
}

impl KeyPath<'_> {
    fn as_strs(&self) -> Vec<&str> {
        self.parts.iter().map(AsRef::as_ref).collect()
    }

    fn enter_container(&mut self) {
        self.container_lens.push(self.parts.len());
    }

    fn leave_container(&mut self) {
        self.container_lens.pop();
        self.finish_value();
    }

    /// Goes back to the key of the enclosing container, which is empty at the top of the document.
    fn finish_value(&mut self) {
        self.parts.truncate(self.container_lens.last().copied().unwrap_or(0));
    }
}
