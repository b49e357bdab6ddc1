//! Text as such, with no knowledge of calls: escaping, wording, searching, hashing, and JSON.

mod digest;
mod finder;
pub(crate) mod json;
mod shell;
mod tail;
mod wording;

pub(crate) use digest::Digest;
pub(crate) use finder::Finder;
pub(crate) use shell::*;
pub(crate) use tail::Tail;
pub(crate) use wording::Wording;
