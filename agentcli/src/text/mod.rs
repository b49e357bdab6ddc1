//! Text as such, with no knowledge of calls: escaping, wording, searching, hashing, and JSON.

mod digest;
mod escape;
mod finder;
pub(crate) mod json;
mod tail;
mod wording;

pub(crate) use digest::Digest;
pub(crate) use escape::*;
pub(crate) use finder::Finder;
pub(crate) use tail::Tail;
pub(crate) use wording::Wording;
