//! A place in a list, and the token by which a caller comes back to it.

use serde::{Deserialize, Serialize};
use std::hash::{DefaultHasher, Hash, Hasher};

#[derive(Clone, Copy, Serialize, Deserialize)]
pub(crate) struct Cursor {
    /// A digest of the command, its arguments and its base.
    pub(crate) query: u64,
    /// How many items earlier calls have returned.
    pub(crate) offset: u64,
    /// The last of those items. A token from an older version does not tell.
    pub(crate) last: Option<Mark>,
}

/// A digest of one item, by which a later call knows it again.
#[derive(Clone, Copy, Default, PartialEq, Eq, Hash, Serialize, Deserialize)]
pub(crate) struct Mark(u32);

impl Mark {
    /// The order of the parts does not count, since a `HashMap` has another in each process.
    pub(crate) fn of(json: &[u8]) -> Self {
        let parts = json.split(|byte| matches!(byte, b',' | b'{' | b'}' | b'[' | b']'));
        Self(parts.map(|part| (digest(part) >> 32) as u32).fold(0, u32::wrapping_add))
    }
}

impl Cursor {
    /// Where `token` continues, if it was made for `query`.
    pub(crate) fn read(token: &str, query: u64) -> Option<Self> {
        let mut parts = token.split(['x', 'm']).skip(1);
        let offset = u64::from_str_radix(parts.next()?, 16).ok()?;
        let last = parts.next().and_then(|mark| u32::from_str_radix(mark, 16).ok()).map(Mark);
        Some(Self { query, offset, last }).filter(|cursor| cursor.token() == token)
    }

    /// All of it is digested, so that a mistyped token is refused. The letter in front keeps clients
    /// from taking a token for a number.
    pub(crate) fn token(self) -> String {
        let Self { query, offset, last } = self;
        let (digest, mark) = match last {
            Some(mark) => (digest((query, offset, mark)), format!("m{:08x}", mark.0)),
            None => (digest((query, offset)), String::new()),
        };
        format!("c{:012x}x{offset:x}{mark}", digest >> 16)
    }
}

fn digest(value: impl Hash) -> u64 {
    let mut hasher = DefaultHasher::new();
    value.hash(&mut hasher);
    hasher.finish()
}
