//! Looking into one serialized item.

use crate::json::{self, Node, Object};
use crate::sync::Latch;
use crate::text::printable;
use serde_json::value::RawValue;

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
