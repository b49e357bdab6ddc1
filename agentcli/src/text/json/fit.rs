//! Making JSON fit a size limit, by dropping items from the ends of its lists.

use super::node::Node;
use super::object::OrderedObject;
use crate::text::json::{self, Json};
use serde::Serialize;
use serde_json::value::RawValue;
use std::io::{self, Write};

/// Data that can be written whole as JSON, or cut to fit a limit. It need not be held in memory.
pub(crate) trait Cuttable: Send {
    fn write_json(&self, out: &mut dyn Write) -> io::Result<()>;

    /// Returns the data as at most `room` bytes of JSON, and adds what was left out to `cuts`.
    /// Returns `None` if the data cannot be made that short.
    fn fit(&self, room: usize, cuts: &mut Vec<Cut>) -> Option<Json>;

    /// Whether the data has a field that says if the call was stopped before it finished.
    fn has_partial_field(&self) -> bool {
        false
    }

    /// Reads all the data into memory. Returns `None` if that fails.
    fn to_json(&self) -> Option<Json> {
        let mut bytes = Vec::new();
        self.write_json(&mut bytes).ok()?;
        json::from_bytes(bytes).ok()
    }
}

impl Cuttable for Json {
    fn write_json(&self, out: &mut dyn Write) -> io::Result<()> {
        json::write(out, self)
    }

    fn fit(&self, room: usize, cuts: &mut Vec<Cut>) -> Option<Json> {
        fit_value(self, room, "", cuts)
    }
}

/// The output of a serializer. It is kept as bytes, because making a [`Json`] would parse it again.
pub(crate) struct EncodedJson(pub(crate) Vec<u8>);

impl Cuttable for EncodedJson {
    fn write_json(&self, out: &mut dyn Write) -> io::Result<()> {
        json::write_encoded(out, &self.0)
    }

    fn fit(&self, room: usize, cuts: &mut Vec<Cut>) -> Option<Json> {
        self.to_json()?.fit(room, cuts)
    }
}

/// The record of a list that lost its end, or of a string that lost its middle.
#[derive(Serialize)]
pub(crate) struct Cut {
    /// The JSON pointer to the list or string.
    pub(crate) pointer: String,
    pub(crate) returned: usize,
    pub(crate) total: usize,
    #[serde(skip_serializing_if = "is_items")]
    pub(crate) unit: CutUnit,
}

/// What the numbers of a [`Cut`] count.
#[derive(Clone, Copy, PartialEq, Eq, Serialize)]
#[serde(rename_all = "lowercase")]
pub(crate) enum CutUnit {
    Items,
    Bytes,
}

#[expect(clippy::trivially_copy_pass_by_ref, reason = "serde passes a reference")]
fn is_items(unit: &CutUnit) -> bool {
    *unit == CutUnit::Items
}

/// Cuts `value`, which is at `pointer`, to at most `room` bytes. Returns `None` if emptying every
/// list is not enough.
fn fit_value(value: &RawValue, room: usize, pointer: &str, cuts: &mut Vec<Cut>) -> Option<Json> {
    if value.get().len() <= room {
        return Some(value.to_owned());
    }
    let room_for_items = room.checked_sub(len_with_empty_lists(value))?;
    match Node::parse(value) {
        Node::List(items) => Some(fit_list(&items, room_for_items, pointer, cuts)),
        Node::Object(members) => fit_object(&members, room_for_items, pointer, cuts),
        Node::Scalar => None,
    }
}

/// Keeps as many of the first `items` as fit.
fn fit_list(
    items: &[&RawValue],
    room_for_items: usize,
    pointer: &str,
    cuts: &mut Vec<Cut>,
) -> Json {
    // Each item is charged for a comma, but the last item has none.
    let mut room_left = room_for_items + ",".len();
    let mut returned = 0;
    for item in items {
        let cost = item.get().len() + ",".len();
        if cost > room_left {
            break;
        }
        room_left -= cost;
        returned += 1;
    }

    cuts.push(Cut {
        pointer: pointer.to_owned(),
        returned,
        total: items.len(),
        unit: CutUnit::Items,
    });
    json::serialize(&items[..returned])
}

/// Keeps all the `members`, and shares the room for list items among them.
fn fit_object(
    members: &[(String, &RawValue)],
    room_for_items: usize,
    pointer: &str,
    cuts: &mut Vec<Cut>,
) -> Option<Json> {
    let len_of_items = |value: &RawValue| value.get().len() - len_with_empty_lists(value);
    let demands: Vec<_> = members.iter().map(|(_, value)| len_of_items(value)).collect();
    let share = fair_share(&demands, room_for_items);

    let mut fitted = Vec::new();
    for ((key, value), demand) in members.iter().zip(demands) {
        let room = value.get().len() - demand + share;
        let value = fit_value(value, room, &member_pointer(pointer, key), cuts)?;
        fitted.push((key.as_str(), value));
    }
    Some(json::serialize(&OrderedObject(fitted)))
}

/// The JSON pointer to the member `key` of the object at `parent`.
fn member_pointer(parent: &str, key: &str) -> String {
    let escaped_key = key.replace('~', "~0").replace('/', "~1");
    format!("{parent}/{escaped_key}")
}

/// The highest limit on each of the `demands` under which they add up to at most `available`.
///
/// A common limit keeps one long list from crowding out the others.
pub(crate) fn fair_share(demands: &[usize], available: usize) -> usize {
    // This is a binary search.
    let mut fits = 0;
    let mut too_high = available + 1;
    while too_high - fits > 1 {
        let limit = usize::midpoint(fits, too_high);
        let total: usize = demands.iter().map(|demand| limit.min(*demand)).sum();
        if total <= available {
            fits = limit;
        } else {
            too_high = limit;
        }
    }
    fits
}

/// The shortest that cutting can make `value`.
fn len_with_empty_lists(value: &RawValue) -> usize {
    // A list may be long, so it is recognized without being parsed.
    if value.get().starts_with('[') {
        return "[]".len();
    }
    match Node::parse(value) {
        Node::Object(members) if !members.is_empty() => {
            let commas = members.len() - 1;
            let mut len = "{}".len() + commas;
            for (key, member) in &members {
                len += json::serialize(key).get().len() + ":".len() + len_with_empty_lists(member);
            }
            len
        }
        _ => value.get().len(),
    }
}
