//! From a command's result to the bytes that the caller reads.

mod cap;
mod envelope;
mod page;
mod response;
pub(crate) mod saved;
mod text;

pub(crate) use cap::smallest_cap;
pub(crate) use envelope::{Envelope, Length, Meta};
pub(crate) use page::Page;
pub use response::Response;
pub(crate) use text::{print_warning, reply_text, write_to_stderr};
