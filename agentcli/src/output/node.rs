//! Looking into finished JSON one level at a time, keeping its order and its exact numbers.

use serde::de::{Deserializer as _, MapAccess, Visitor};
use serde_json::value::RawValue;
use std::fmt;

pub(super) enum Node<'a> {
    List(Vec<&'a str>),
    /// Keys are still quoted.
    Object(Vec<(&'a str, &'a str)>),
    Scalar(&'a str),
}

impl<'a> Node<'a> {
    pub(super) fn open(json: &'a str) -> Self {
        let mut reader = serde_json::Deserializer::from_str(json);
        let opened = match json.trim_start().as_bytes().first() {
            Some(b'[') => serde_json::from_str(json).map(|items: Vec<&RawValue>| {
                Self::List(items.into_iter().map(RawValue::get).collect())
            }),
            Some(b'{') => reader.deserialize_map(Members).map(Self::Object),
            _ => return Self::Scalar(json),
        };
        opened.unwrap_or(Self::Scalar(json))
    }
}

/// The text of a JSON string, or the JSON of anything else.
pub(super) fn unquote(json: &str) -> String {
    serde_json::from_str(json).unwrap_or_else(|_| json.to_owned())
}

struct Members;

impl<'a> Visitor<'a> for Members {
    type Value = Vec<(&'a str, &'a str)>;

    fn expecting(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str("an object")
    }

    fn visit_map<M: MapAccess<'a>>(self, mut map: M) -> Result<Self::Value, M::Error> {
        let mut members = Vec::new();
        while let Some((key, value)) = map.next_entry::<&RawValue, &RawValue>()? {
            members.push((key.get(), value.get()));
        }
        Ok(members)
    }
}
