//! A hash of JSON that ignores the order of keys and of list items.
//!
//! The parts of a list or an object are hashed separately and then added up, because a sum is the
//! same in any order. So nothing is sorted or copied, and a long preview needs no extra memory.
//!
//! Order does count in a list directly inside a list, because a tuple such as `(from, to)`
//! serializes that way.

use crate::text::Digest;
use serde::de::{Deserializer as _, MapAccess, SeqAccess, Visitor};
use serde_json::value::RawValue;
use std::fmt;

/// Hashes `json`.
///
/// If there are `identity_keys`, only the members with those keys count, at any depth. But an item
/// of an outermost list that has no such member counts whole, and so does `json` itself.
pub(crate) fn digest(json: &RawValue, identity_keys: &[&str]) -> u64 {
    let hasher = JsonHasher { identity_keys, nesting: Nesting::OutsideLists };
    hasher.hash(json).identity_or_whole()
}

/// The two hashes of a value.
struct ValueHashes {
    /// The hash of everything in the value.
    whole: u64,
    /// The hash of the parts that the identity keys select. `None` if they select nothing.
    identity: Option<u64>,
}

impl ValueHashes {
    /// Falls back on the whole value, so that a misspelt key cannot make all values hash the same.
    fn identity_or_whole(&self) -> u64 {
        self.identity.unwrap_or(self.whole)
    }
}

/// Where a value is, relative to the lists around it.
#[derive(Clone, Copy, PartialEq, Eq)]
enum Nesting {
    OutsideLists,
    /// The value's parent is a list.
    ListItem,
    /// The value's parent is an object, which is somewhere inside a list.
    InsideListItem,
}

#[derive(Clone, Copy)]
struct JsonHasher<'a> {
    identity_keys: &'a [&'a str],
    nesting: Nesting,
}

impl JsonHasher<'_> {
    fn hash(self, json: &RawValue) -> ValueHashes {
        let text = json.get();
        if text.starts_with(['[', '{'])
            && let Ok(hashes) = serde_json::Deserializer::from_str(text).deserialize_any(self)
        {
            return hashes;
        }
        ValueHashes { whole: Digest::hash_bytes(text.as_bytes()), identity: None }
    }
}

impl<'de> Visitor<'de> for JsonHasher<'_> {
    type Value = ValueHashes;

    fn expecting(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str("a list or an object")
    }

    fn visit_seq<A: SeqAccess<'de>>(self, mut items: A) -> Result<ValueHashes, A::Error> {
        let is_outermost = self.nesting == Nesting::OutsideLists;
        let is_tuple = self.nesting == Nesting::ListItem;
        let item_hasher = Self { nesting: Nesting::ListItem, ..self };
        let combine = |earlier: u64, item: u64| {
            if is_tuple { hash_pair(earlier, item) } else { earlier.wrapping_add(item) }
        };

        let mut whole = 0;
        let mut identity = 0;
        let mut has_identity = is_outermost && !self.identity_keys.is_empty();
        while let Some(item) = items.next_element()? {
            let hashes = item_hasher.hash(item);
            whole = combine(whole, hashes.whole);
            identity = combine(identity, hashes.identity_or_whole());
            has_identity |= hashes.identity.is_some();
        }

        // The bracket tells a list from an object with the same sum.
        Ok(ValueHashes {
            whole: hash_pair('[', whole),
            identity: has_identity.then(|| hash_pair('[', identity)),
        })
    }

    fn visit_map<A: MapAccess<'de>>(self, mut members: A) -> Result<ValueHashes, A::Error> {
        let nesting = match self.nesting {
            Nesting::OutsideLists => Nesting::OutsideLists,
            Nesting::ListItem | Nesting::InsideListItem => Nesting::InsideListItem,
        };
        let member_hasher = Self { nesting, ..self };

        let mut whole = 0_u64;
        let mut identity = 0_u64;
        let mut has_identity = false;
        while let Some((key, value)) = members.next_entry::<String, _>()? {
            let hashes = member_hasher.hash(value);
            let key_hash = Digest::hash_bytes(key.as_bytes());
            whole = whole.wrapping_add(hash_pair(key_hash, hashes.whole));

            let is_identity_key = self.identity_keys.contains(&key.as_str());
            let selected = if is_identity_key { Some(hashes.whole) } else { hashes.identity };
            if let Some(selected) = selected {
                identity = identity.wrapping_add(hash_pair(key_hash, selected));
                has_identity = true;
            }
        }

        Ok(ValueHashes {
            whole: hash_pair('{', whole),
            identity: has_identity.then(|| hash_pair('{', identity)),
        })
    }
}

/// A hash of two numbers, in which their order counts.
fn hash_pair(first: impl Into<u64>, second: u64) -> u64 {
    Digest::hash_numbers(&[first.into(), second])
}
