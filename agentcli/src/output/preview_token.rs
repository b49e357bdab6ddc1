//! The token by which a confirmation names the preview that it is for.

use crate::text::{Digest, json};
use serde_json::value::RawValue;
use std::fmt;

#[derive(Clone, Copy, Default, PartialEq, Eq)]
pub(crate) struct PreviewToken(u64);

impl PreviewToken {
    /// `call_digest` is a digest of the command, its arguments and its base.
    pub(crate) fn new(call_digest: u64, preview: Option<&RawValue>, identity: &[&str]) -> Self {
        let preview = json::digest(preview.unwrap_or(RawValue::NULL), identity);
        Self(Digest::hash_numbers(&[call_digest, preview]))
    }
}

/// The letter in front keeps clients from taking a token for a number.
impl fmt::Display for PreviewToken {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "p{:016x}", self.0)
    }
}
