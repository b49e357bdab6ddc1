//! Taking the JSON of one item apart.

use crate::output::cell_text;
use crate::sys::sync::Latch;
use crate::text::json::{self, Node, OrderedObject};
use serde_json::value::RawValue;
use std::borrow::Cow;

/// `item` with only the members that `--fields` names. `None` if `item` is not an object.
///
/// The latch of each field that `item` has is set, so that a field which no item has can be reported.
pub(super) fn select_fields(item: &[u8], fields: &[(String, Latch)]) -> Option<String> {
    let Node::Object(mut members) = Node::parse(serde_json::from_slice(item).ok()?) else {
        return None;
    };
    members.retain(|(key, _)| {
        let mut is_selected = false;
        for (name, was_found) in fields {
            if name == key {
                was_found.set();
                is_selected = true;
            }
        }
        is_selected
    });
    Some(json::to_line(&OrderedObject(members)))
}

/// The JSON that tells `item` from other items: its members, at any depth, that have one of `keys`.
///
/// If no member has such a key, the identity is the whole item. So a misspelt key cannot make every
/// item the same.
#[inline]
pub(super) fn identity<'a>(item: &'a [u8], keys: &[&str]) -> Cow<'a, [u8]> {
    if keys.is_empty() {
        return Cow::Borrowed(item);
    }
    match members_with_keys(item, keys) {
        Some(members) => Cow::Owned(members),
        None => Cow::Borrowed(item),
    }
}

/// An object of the members of `item`, at any depth, that have one of `keys`. `None` if none has.
fn members_with_keys(item: &[u8], keys: &[&str]) -> Option<Vec<u8>> {
    let mut members = Vec::new();
    collect_members(serde_json::from_slice(item).ok()?, keys, &mut members);
    if members.is_empty() {
        return None;
    }
    Some(json::to_line(&OrderedObject(members)).into_bytes())
}

fn collect_members<'a>(json: &'a RawValue, keys: &[&str], found: &mut Vec<(String, &'a RawValue)>) {
    match Node::parse(json) {
        Node::List(values) => {
            for value in values {
                collect_members(value, keys, found);
            }
        }
        Node::Object(members) => {
            for (key, value) in members {
                if keys.contains(&key.as_str()) {
                    found.push((key, value));
                } else {
                    collect_members(value, keys, found);
                }
            }
        }
        Node::Scalar => {}
    }
}

/// The values of `item`, with tabs between them. Each row is shown as it comes, so the columns
/// cannot be aligned.
pub(super) fn to_text_row(item: &[u8]) -> String {
    let Ok(item) = serde_json::from_slice(item) else { return String::new() };
    let values = match Node::parse(item) {
        Node::Object(members) => members.into_iter().map(|(_, value)| value).collect(),
        Node::List(values) => values,
        Node::Scalar => vec![item],
    };
    let cells: Vec<_> = values.into_iter().map(cell_text).collect();
    cells.join("\t")
}
