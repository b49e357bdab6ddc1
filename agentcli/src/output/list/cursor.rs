//! A place in a list, and the token by which a caller comes back to it.

use crate::text::Digest;
use serde::{Deserialize, Serialize};

#[derive(Clone, Copy, Serialize, Deserialize)]
pub(crate) struct Cursor {
    /// A digest of the command, its arguments and its base.
    pub(super) call_digest: u64,
    /// How many items earlier calls have returned.
    pub(crate) offset: u64,
    /// The checksum of those items.
    pub(super) checksum: Checksum,
}

/// A digest of the items up to some place, by which a later call knows that they are the same.
#[derive(Clone, Copy, Default, PartialEq, Eq, Serialize, Deserialize)]
pub(crate) struct Checksum(u32);

/// Takes in the items one by one, and can give their [`Checksum`] after any of them.
///
/// The order of an item's keys does not count, since a `HashMap` has another in each process.
#[derive(Default)]
pub(super) struct RunningChecksum {
    /// Digesting every item would slow a long stream. So the items before the last leave only their
    /// size and the sum of their bytes here, which is enough to tell that they have shifted.
    earlier_items: u64,
    last_item: Vec<u8>,
}

impl RunningChecksum {
    /// `identity` is the JSON of the item, or of the keys that tell it from others.
    #[inline]
    pub(super) fn add(&mut self, identity: &[u8]) {
        const MIXER: u64 = 0x9e37_79b9_7f4a_7c15;
        // An item is summed only when the next comes, as bytes just written are slow to read.
        let sum = self.last_item.iter().fold(0_u8, |sum, byte| sum.wrapping_add(*byte));
        let summary = ((self.last_item.len() as u64) << 8) | u64::from(sum);
        self.earlier_items =
            self.earlier_items.wrapping_add(summary).wrapping_mul(MIXER).rotate_left(32);
        identity.clone_into(&mut self.last_item);
    }

    pub(super) fn current(&self) -> Checksum {
        let mut sum = Digest::hash_numbers(&[self.earlier_items]);
        for part in self.last_item.split(|byte| matches!(byte, b',' | b'{' | b'}' | b'[' | b']')) {
            sum = sum.wrapping_add(Digest::hash_bytes(part));
        }
        Checksum((sum >> 32) as u32)
    }
}

impl Cursor {
    /// The place before the first item.
    pub(crate) fn start(call_digest: u64) -> Self {
        Self { call_digest, offset: 0, checksum: Checksum::default() }
    }

    /// The place where `token` continues, if it was made for `call_digest`.
    pub(crate) fn from_token(token: &str, call_digest: u64) -> Option<Self> {
        let (_check, place) = token.split_once('x')?;
        let (offset, checksum) = place.split_once('m')?;
        let cursor = Self {
            call_digest,
            offset: u64::from_str_radix(offset, 16).ok()?,
            checksum: Checksum(u32::from_str_radix(checksum, 16).ok()?),
        };
        if cursor.token() == token { Some(cursor) } else { None }
    }

    /// The token starts with a digest of the whole cursor, so that a mistyped one is refused. The
    /// letter in front keeps clients from taking it for a number.
    pub(super) fn token(self) -> String {
        let Self { call_digest, offset, checksum: Checksum(checksum) } = self;
        let check = Digest::hash_numbers(&[call_digest, offset, checksum.into()]) >> 16;
        format!("c{check:012x}x{offset:x}m{checksum:08x}")
    }
}
