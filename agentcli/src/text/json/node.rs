//! Parsing only the outermost level of a JSON value.

use super::object::OrderedObject;
use serde_json::value::RawValue;

/// The outermost level of a JSON value. Its items or members stay unparsed.
pub(crate) enum Node<'a> {
    List(Vec<&'a RawValue>),
    Object(Vec<(String, &'a RawValue)>),
    /// Anything else, including an object that cannot be parsed because a key is not valid Unicode.
    Scalar,
}

impl<'a> Node<'a> {
    pub(crate) fn parse(json: &'a RawValue) -> Self {
        let text = json.get();
        match text.as_bytes().first() {
            Some(b'[') => match serde_json::from_str(text) {
                Ok(items) => Self::List(items),
                Err(_) => Self::Scalar,
            },
            Some(b'{') => match serde_json::from_str(text) {
                Ok(OrderedObject(members)) => Self::Object(members),
                Err(_) => Self::Scalar,
            },
            _ => Self::Scalar,
        }
    }
}

/// The contents of a JSON string, without quotes and escapes. Any other value stays JSON.
pub(crate) fn to_plain_text(json: &RawValue) -> String {
    serde_json::from_str(json.get()).unwrap_or_else(|_| json.get().to_owned())
}
