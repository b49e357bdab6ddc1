//! The token by which a confirmation names the preview that it is for.

use crate::json;
use serde_json::value::RawValue;
use std::fmt;
use std::hash::{DefaultHasher, Hash, Hasher};

#[derive(Clone, Copy, Default, PartialEq, Eq)]
pub(crate) struct PreviewToken(u64);

impl PreviewToken {
    /// `query` is a digest of the command, its arguments and its base.
    pub(crate) fn of(query: u64, preview: Option<&RawValue>, identity: &[&str]) -> Self {
        let mut hasher = DefaultHasher::new();
        (query, preview.map(|preview| json::digest(preview, identity))).hash(&mut hasher);
        Self(hasher.finish())
    }
}

/// The letter in front keeps clients from taking a token for a number.
impl fmt::Display for PreviewToken {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "p{:016x}", self.0)
    }
}
