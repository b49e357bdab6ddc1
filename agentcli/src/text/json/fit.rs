//! Shortening JSON by cutting its lists between items.

use super::{Json, Node, Object};
use serde::Serialize;
use serde_json::value::RawValue;
use std::io::{self, Write};

/// Data that can be written whole, or shortened to fit. It need not be held in memory.
pub(crate) trait Bulk: Send {
    fn write_json(&self, out: &mut dyn Write) -> io::Result<()>;
    /// The data within `room` bytes, if that can be done.
    fn fit(&self, room: usize, cuts: &mut Vec<Cut>) -> Option<Json>;

    /// Whether it has its own mark for a call that was stopped.
    fn says_if_partial(&self) -> bool {
        false
    }

    fn whole(&self) -> Option<Json> {
        let mut bytes = Vec::new();
        self.write_json(&mut bytes).ok()?;
        RawValue::from_string(String::from_utf8(bytes).ok()?).ok()
    }
}

impl Bulk for Json {
    fn write_json(&self, out: &mut dyn Write) -> io::Result<()> {
        super::write(out, self)
    }

    fn fit(&self, room: usize, cuts: &mut Vec<Cut>) -> Option<Json> {
        fit(self, room, "", cuts)
    }
}

/// JSON that has just been encoded. Making a [`Json`] of it would read it all again.
pub(crate) struct Finished(pub(crate) Vec<u8>);

impl Bulk for Finished {
    fn write_json(&self, out: &mut dyn Write) -> io::Result<()> {
        super::write_encoded(out, &self.0)
    }

    fn fit(&self, room: usize, cuts: &mut Vec<Cut>) -> Option<Json> {
        self.whole()?.fit(room, cuts)
    }
}

/// A list that lost its end, or a text that lost its middle.
#[derive(Serialize)]
pub(crate) struct Cut {
    /// A JSON pointer to it.
    pub(crate) pointer: String,
    pub(crate) returned: usize,
    pub(crate) total: usize,
    #[serde(skip_serializing_if = "Unit::is_items")]
    pub(crate) unit: Unit,
}

/// What a [`Cut`] counts.
#[derive(Clone, Copy, PartialEq, Eq, Serialize)]
#[serde(rename_all = "lowercase")]
pub(crate) enum Unit {
    Items,
    Bytes,
}

impl Unit {
    #[expect(clippy::trivially_copy_pass_by_ref, reason = "serde passes a reference")]
    fn is_items(&self) -> bool {
        *self == Self::Items
    }
}

/// `value` within `room` bytes. `None` if emptying every list is not enough.
fn fit(value: &RawValue, room: usize, pointer: &str, cuts: &mut Vec<Cut>) -> Option<Json> {
    let len = |value: &RawValue| value.get().len();
    if len(value) <= room {
        return Some(value.to_owned());
    }
    let spare = room.checked_sub(least(value))?;
    match Node::open(value) {
        Node::Scalar => None,
        Node::List(items) => {
            // Each item brings a comma, except one.
            let (mut returned, mut left) = (0, spare + 1);
            while let Some(rest) =
                items.get(returned).and_then(|item| left.checked_sub(len(item) + 1))
            {
                (returned, left) = (returned + 1, rest);
            }
            let (pointer, total) = (pointer.to_owned(), items.len());
            cuts.push(Cut { pointer, returned, total, unit: Unit::Items });
            Some(super::of(&items[..returned]))
        }
        Node::Object(members) => {
            let wants: Vec<_> =
                members.iter().map(|(_, value)| len(value) - least(value)).collect();
            let each = fair_share(&wants, spare);
            let mut fitted = Vec::new();
            for ((key, value), wanted) in members.iter().zip(wants) {
                let pointer = format!("{pointer}/{}", key.replace('~', "~0").replace('/', "~1"));
                fitted
                    .push((key.as_str(), fit(value, len(value) - wanted + each, &pointer, cuts)?));
            }
            Some(super::of(&Object(fitted)))
        }
    }
}

/// The most that any one may take for all to fit in `spare`, so that one long list cannot starve
/// the others.
pub(crate) fn fair_share(wants: &[usize], spare: usize) -> usize {
    let (mut fits, mut too_much) = (0, spare + 1);
    while too_much - fits > 1 {
        let each = fits.midpoint(too_much);
        if wants.iter().map(|wanted| each.min(*wanted)).sum::<usize>() <= spare {
            fits = each;
        } else {
            too_much = each;
        }
    }
    fits
}

/// The length of `value` with all its lists empty.
fn least(value: &RawValue) -> usize {
    if value.get().starts_with('[') {
        return "[]".len();
    }
    let member =
        |(key, value): &(String, &RawValue)| super::of(key).get().len() + least(value) + ":,".len();
    match Node::open(value) {
        Node::Object(members) if !members.is_empty() => {
            1 + members.iter().map(member).sum::<usize>()
        }
        _ => value.get().len(),
    }
}
