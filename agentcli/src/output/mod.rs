//! From a command's result to the bytes that the caller reads.

mod cap;
mod envelope;
mod response;
pub(crate) mod saved;
mod text;

pub(crate) use cap::checked_cap;
pub(crate) use envelope::{Envelope, Meta};
pub use response::Response;
pub(crate) use text::{tell, warn_at_once};
