//! Looking one level into finished JSON.

use serde::de::{Deserialize, Deserializer, MapAccess, Visitor};
use serde::{Serialize, Serializer};
use serde_json::value::RawValue;
use std::fmt;

/// The outermost level of a JSON value.
pub(crate) enum Node<'a> {
    List(Vec<&'a RawValue>),
    Object(Vec<(String, &'a RawValue)>),
    Scalar,
}

impl<'a> Node<'a> {
    pub(crate) fn open(json: &'a RawValue) -> Self {
        let json = json.get();
        match json.as_bytes().first() {
            Some(b'[') => serde_json::from_str(json).map_or(Self::Scalar, Self::List),
            Some(b'{') => {
                serde_json::from_str(json).map_or(Self::Scalar, |Object(all)| Self::Object(all))
            }
            _ => Self::Scalar,
        }
    }
}

/// The text of a JSON string, or the JSON of anything else.
pub(crate) fn text_of(json: &RawValue) -> String {
    serde_json::from_str(json.get()).unwrap_or_else(|_| json.get().to_owned())
}

/// How a program lays out the JSON that it prints.
#[derive(Clone, Copy)]
pub(crate) enum JsonForm {
    Document,
    /// A value on each line. They become a list.
    Lines,
}

/// What a program printed, without its padding, if that is JSON of this `form`.
pub(crate) fn printed(text: &str, form: JsonForm) -> Option<Box<RawValue>> {
    let text = text.trim_start_matches('\u{feff}');
    let json = match form {
        JsonForm::Document => serde_json::from_str(text).ok()?,
        JsonForm::Lines => {
            let lines = text.lines().filter(|line| !line.trim_ascii().is_empty());
            let values: Result<Vec<&RawValue>, _> = lines.map(serde_json::from_str).collect();
            super::of(&values.ok()?)
        }
    };
    let mut json: String = Box::<str>::from(json).into();
    let (mut in_string, mut is_escaped) = (false, false);
    json.retain(|c| {
        in_string ^= c == '"' && !is_escaped;
        is_escaped = c == '\\' && !is_escaped;
        in_string || !c.is_ascii_whitespace()
    });
    RawValue::from_string(json).ok()
}

/// Members in their order, which `serde_json`'s own map does not keep.
pub(crate) struct Object<K, V>(pub(crate) Vec<(K, V)>);

impl<K: Serialize, V: Serialize> Serialize for Object<K, V> {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        serializer.collect_map(self.0.iter().map(|(key, value)| (key, value)))
    }
}

impl<'de> Deserialize<'de> for Object<String, &'de RawValue> {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        deserializer.deserialize_map(Self(Vec::new()))
    }
}

impl<'de> Visitor<'de> for Object<String, &'de RawValue> {
    type Value = Self;

    fn expecting(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str("an object")
    }

    fn visit_map<A: MapAccess<'de>>(mut self, mut map: A) -> Result<Self, A::Error> {
        while let Some(member) = map.next_entry()? {
            self.0.push(member);
        }
        Ok(self)
    }
}
