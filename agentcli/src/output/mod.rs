//! From a command's result to the bytes that the caller reads.

mod cap;
mod envelope;
mod fit;
mod response;
mod text;

pub(crate) use cap::checked_cap;
pub(crate) use envelope::{Envelope, Meta};
pub use response::Response;
