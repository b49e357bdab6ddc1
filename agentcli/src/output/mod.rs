//! From a command's result to the bytes that the caller reads.

mod cap;
mod envelope;
mod page;
mod response;
pub(crate) mod saved;
mod text;

pub(crate) use cap::least_cap;
pub(crate) use envelope::{Envelope, Length, Meta};
pub(crate) use page::Page;
pub use response::Response;
pub(crate) use text::{reply_text, tell, warn_at_once};
