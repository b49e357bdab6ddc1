//! Working with JSON as text.
//!
//! A result is serialized once, to a [`Json`]. The envelope, the cap and the text layout then work
//! on that text, which keeps the order of keys and the digits of numbers.

mod digest;
mod fit;
mod node;
mod object;
mod one_line;
mod program_output;

pub(crate) use digest::digest;
pub(crate) use fit::{Cut, CutUnit, Cuttable, EncodedJson, fair_share};
pub(crate) use node::{Node, to_plain_text};
pub(crate) use object::OrderedObject;
pub(crate) use one_line::{
    OneLineFormatter, line_len, to_line, write, write_encoded, write_line, write_to_string,
    written_len,
};
pub(crate) use program_output::{JsonForm, parse_program_output};

use serde::Serialize;
use serde_json::value::RawValue;

/// The text of one valid JSON value.
pub(crate) type Json = Box<RawValue>;

/// The most bytes that an answer can have and still keep its keys in the usual order.
pub(crate) const LONGEST_SHORT_ANSWER: usize = 8000;

/// Serializes one of the framework's values.
///
/// Never pass an author's value, whose `Serialize` may fail, or a `Path`, which may not be UTF-8.
pub(crate) fn serialize(value: &(impl Serialize + ?Sized)) -> Json {
    serde_json::value::to_raw_value(value).expect("the framework's values always serialize")
}

pub(crate) fn null() -> Json {
    RawValue::NULL.to_owned()
}

/// Checks that `bytes` are valid JSON, and takes them over.
pub(crate) fn from_bytes(bytes: Vec<u8>) -> serde_json::Result<Json> {
    let text = String::from_utf8(bytes).map_err(serde::de::Error::custom)?;
    RawValue::from_string(text)
}
