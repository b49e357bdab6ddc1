//! A place in a list, and the token by which a caller comes back to it.

use crate::text::Digest;
use serde::{Deserialize, Serialize};

#[derive(Clone, Copy, Serialize, Deserialize)]
pub(crate) struct Cursor {
    /// A digest of the command, its arguments and its base.
    pub(crate) query: u64,
    /// How many items earlier calls have returned.
    pub(crate) offset: u64,
    /// A digest of the items that they returned.
    pub(crate) mark: Checksum,
}

/// A digest of the items up to a place, by which a later call knows that they are the same.
#[derive(Clone, Copy, Default, PartialEq, Eq, Serialize, Deserialize)]
pub(crate) struct Checksum(u32);

/// The items so far, as far as a [`Mark`] needs them.
///
/// The order of an item's keys does not count, since a `HashMap` has another in each process.
#[derive(Default)]
pub(super) struct Trail {
    /// Digesting every item would slow a long stream, so the others leave only their size and
    /// the sum of their bytes. That is enough to tell that they have shifted.
    outline: u64,
    last: Vec<u8>,
}

impl Trail {
    /// `identity` is the JSON of the item, or of the keys that tell it from others.
    #[inline]
    pub(super) fn add(&mut self, identity: &[u8]) {
        const MIXER: u64 = 0x9e37_79b9_7f4a_7c15;
        // The item before is summed, since bytes that were only just written are slow to read.
        // `mark` covers the last one.
        let sum = self.last.iter().fold(0_u8, |sum, byte| sum.wrapping_add(*byte));
        let summary = ((self.last.len() as u64) << 8) | u64::from(sum);
        self.outline = self.outline.wrapping_add(summary).wrapping_mul(MIXER).rotate_left(32);
        identity.clone_into(&mut self.last);
    }

    pub(super) fn mark(&self) -> Checksum {
        let parts = self.last.split(|byte| matches!(byte, b',' | b'{' | b'}' | b'[' | b']'));
        let outline = Digest::of_numbers(&[self.outline]);
        let sum = parts.map(Digest::of_bytes).fold(outline, u64::wrapping_add);
        Checksum((sum >> 32) as u32)
    }
}

impl Cursor {
    /// Before the first item.
    pub(crate) fn start(query: u64) -> Self {
        Self { query, offset: 0, mark: Checksum::default() }
    }

    /// Where `token` continues, if it was made for `query`.
    pub(crate) fn read(token: &str, query: u64) -> Option<Self> {
        let (offset, mark) = token.split_once('x')?.1.split_once('m')?;
        let offset = u64::from_str_radix(offset, 16).ok()?;
        let mark = Checksum(u32::from_str_radix(mark, 16).ok()?);
        Some(Self { query, offset, mark }).filter(|cursor| cursor.token() == token)
    }

    /// All of it is digested, so that a mistyped token is refused. The letter in front keeps clients
    /// from taking a token for a number.
    pub(crate) fn token(self) -> String {
        let Self { query, offset, mark } = self;
        let check = Digest::of_numbers(&[query, offset, mark.0.into()]) >> 16;
        format!("c{check:012x}x{offset:x}m{:08x}", mark.0)
    }
}
