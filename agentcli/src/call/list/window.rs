//! Which part of a list a call asks for, and the cursors that lead to the next part.

use serde::{Deserialize, Serialize};
use std::hash::{DefaultHasher, Hash, Hasher};

#[derive(Clone, Copy, Serialize, Deserialize)]
pub(crate) struct Window {
    /// A digest of the command, its arguments and its base.
    pub(crate) query: u64,
    /// How many items earlier calls have returned.
    pub(crate) offset: u64,
    pub(crate) limit: Option<usize>,
    /// In bytes.
    pub(crate) room: Option<usize>,
    /// The command is safe, so it may be ended early and run again for the rest.
    pub(crate) can_resume: bool,
}

impl Window {
    /// The cursor that continues after `returned` items of this window.
    pub(crate) fn cursor_after(&self, returned: usize) -> String {
        cursor(self.query, self.offset.saturating_add(returned as u64))
    }

    /// Where `token` continues, if it was made for `query`.
    pub(crate) fn offset_in(token: &str, query: u64) -> Option<u64> {
        let offset = u64::from_str_radix(token.rsplit_once('x')?.1, 16).ok()?;
        (token == cursor(query, offset)).then_some(offset)
    }
}

/// The offset is digested too, so that a mistyped token is refused. The letter in front keeps
/// clients from taking a token for a number.
fn cursor(query: u64, offset: u64) -> String {
    let mut digest = DefaultHasher::new();
    (query, offset).hash(&mut digest);
    format!("c{:012x}x{offset:x}", digest.finish() >> 16)
}
