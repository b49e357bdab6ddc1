//! Looking into one serialized item.

use crate::sys::sync::Latch;
use crate::text::json::{self, Node, Object};
use crate::text::printable;
use serde_json::value::RawValue;
use std::borrow::Cow;

/// `item` with only the keys among `fields`, if it has keys. Marks those that it has.
pub(super) fn narrowed(item: &[u8], fields: &[(String, Latch)]) -> Option<String> {
    let Ok(Node::Object(mut members)) = serde_json::from_slice(item).map(Node::open) else {
        return None;
    };
    members.retain(|(key, _)| {
        let wanted = fields.iter().filter(|(name, _)| name == key);
        wanted.map(|(_, is_found)| is_found.set()).count() > 0
    });
    Some(json::to_line(&Object(members)))
}

/// What tells `item` from others: its members, at any depth, that have one of `keys`. If it has none,
/// that is all of it, so that a misspelt key cannot make every item the same.
#[inline]
pub(super) fn identity<'a>(item: &'a [u8], keys: &[&str]) -> Cow<'a, [u8]> {
    if keys.is_empty() {
        return item.into();
    }
    members_named(item, keys).map_or(item.into(), Cow::Owned)
}

fn members_named(item: &[u8], keys: &[&str]) -> Option<Vec<u8>> {
    let mut members = Vec::new();
    collect_members(serde_json::from_slice(item).ok()?, keys, &mut members);
    (!members.is_empty()).then(|| json::to_line(&Object(members)).into_bytes())
}

fn collect_members<'a>(json: &'a RawValue, keys: &[&str], found: &mut Vec<(String, &'a RawValue)>) {
    match Node::open(json) {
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

/// The values of `item`, with tabs between them. Columns cannot be aligned before the list ends.
pub(super) fn as_row(item: &[u8]) -> String {
    let cell = |value: &RawValue| match value.get() {
        "null" => "-".to_owned(),
        _ => printable(&json::text_of(value)),
    };
    let Ok(item) = serde_json::from_slice(item) else { return String::new() };
    let values = match Node::open(item) {
        Node::Object(members) => members.into_iter().map(|(_, value)| value).collect(),
        Node::List(values) => values,
        Node::Scalar => vec![item],
    };
    values.into_iter().map(cell).collect::<Vec<_>>().join("\t")
}
