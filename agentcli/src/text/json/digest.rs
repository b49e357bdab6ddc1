//! A digest of finished JSON, in which the order of keys and of items does not count.
//!
//! The exception is a list directly inside a list. That is how a tuple such as `(from, to)` looks.
//!
//! It reads the text where it lies, so it needs no memory for a long preview.

use crate::text::Digest;
use serde::de::{Deserializer as _, MapAccess, SeqAccess, Visitor};
use serde_json::value::RawValue;
use std::fmt;

/// With `identity` keys, an item of an outermost list counts by the members with those keys, at any
/// depth, or whole if it has none. Outside such lists only those members count.
pub(crate) fn digest(json: &RawValue, identity: &[&str]) -> u64 {
    Reader { identity, place: Place::Outside }.read(json).best()
}

struct Digests {
    whole: u64,
    /// `None` if the value holds nothing that `identity` picks out.
    picked: Option<u64>,
}

impl Digests {
    /// With nothing picked all of it counts, so that a misspelt key cannot make everything the same.
    fn best(&self) -> u64 {
        self.picked.unwrap_or(self.whole)
    }
}

#[derive(Clone, Copy)]
struct Reader<'a> {
    identity: &'a [&'a str],
    place: Place,
}

#[derive(Clone, Copy, PartialEq, Eq)]
enum Place {
    /// No list holds the value.
    Outside,
    Item,
    /// A member of an object that some list holds.
    InsideItem,
}

impl Reader<'_> {
    fn read(self, json: &RawValue) -> Digests {
        let text = json.get();
        let as_text = || Digests { whole: Digest::of_bytes(text.as_bytes()), picked: None };
        if !text.starts_with(['[', '{']) {
            return as_text();
        }
        serde_json::Deserializer::from_str(text).deserialize_any(self).unwrap_or_else(|_| as_text())
    }
}

/// The parts are added up, since a sum is the same in any order.
impl<'de> Visitor<'de> for Reader<'_> {
    type Value = Digests;

    fn expecting(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str("a list or an object")
    }

    fn visit_seq<A: SeqAccess<'de>>(self, mut items: A) -> Result<Digests, A::Error> {
        let mut whole = 0_u64;
        let mut picked = 0_u64;
        let mut is_picked = !self.identity.is_empty() && self.place == Place::Outside;
        let is_tuple = self.place == Place::Item;
        let add = |sum: u64, part| if is_tuple { pair(sum, part) } else { sum.wrapping_add(part) };
        while let Some(item) = items.next_element()? {
            let item = Self { place: Place::Item, ..self }.read(item);
            whole = add(whole, item.whole);
            picked = add(picked, item.best());
            is_picked |= item.picked.is_some();
        }
        Ok(Digests { whole: pair('[', whole), picked: is_picked.then(|| pair('[', picked)) })
    }

    fn visit_map<A: MapAccess<'de>>(self, mut members: A) -> Result<Digests, A::Error> {
        let mut whole = 0_u64;
        let mut picked = None;
        let place = if self.place == Place::Outside { Place::Outside } else { Place::InsideItem };
        while let Some((key, value)) = members.next_entry::<String, _>()? {
            let value = Self { place, ..self }.read(value);
            let name = Digest::of_bytes(key.as_bytes());
            whole = whole.wrapping_add(pair(name, value.whole));
            let is_named = self.identity.contains(&key.as_str());
            if let Some(part) = if is_named { Some(value.whole) } else { value.picked } {
                picked = Some(pair(name, part).wrapping_add(picked.unwrap_or(0)));
            }
        }
        Ok(Digests { whole: pair('{', whole), picked: picked.map(|sum| pair('{', sum)) })
    }
}

fn pair(first: impl Into<u64>, second: u64) -> u64 {
    Digest::of_numbers(&[first.into(), second])
}
