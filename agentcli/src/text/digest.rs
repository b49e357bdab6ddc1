//! A stable hash, for tokens that a caller may bring back to another build of the program.
//!
//! std's hashers, and the bytes that its types feed to them, may change with the compiler.

use siphasher::sip::SipHasher13;
use std::hash::Hasher as _;

/// A hash that is being computed.
#[derive(Default)]
pub(crate) struct Digest(SipHasher13);

impl Digest {
    pub(crate) fn hash_bytes(bytes: &[u8]) -> u64 {
        SipHasher13::new().hash(bytes)
    }

    pub(crate) fn hash_numbers(numbers: &[u64]) -> u64 {
        let mut digest = Self::default();
        for number in numbers {
            digest.add_number(*number);
        }
        digest.finish()
    }

    pub(crate) fn add_number(&mut self, number: u64) {
        self.0.write(&number.to_le_bytes());
    }

    /// Adds `bytes` and their length, so that adding `ab` and `c` differs from adding `a` and `bc`.
    pub(crate) fn add_bytes(&mut self, bytes: &[u8]) {
        self.add_number(bytes.len() as u64);
        self.0.write(bytes);
    }

    pub(crate) fn finish(&self) -> u64 {
        self.0.finish()
    }
}

/// The FNV-1a hash of `bytes`, as 16 hex digits. Etags and names are made from it, so it cannot be
/// one of std's hashers, which may change from one compiler to the next.
pub(crate) fn fingerprint(bytes: &[u8]) -> String {
    const OFFSET_BASIS: u64 = 0xcbf2_9ce4_8422_2325;
    const PRIME: u64 = 0x0100_0000_01b3;

    let mut hash = OFFSET_BASIS;
    for &byte in bytes {
        hash = (hash ^ u64::from(byte)).wrapping_mul(PRIME);
    }
    format!("{hash:016x}")
}
