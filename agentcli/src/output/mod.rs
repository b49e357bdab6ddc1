//! From a command's result to the bytes that the caller reads.

mod budget;
mod cap;
mod envelope;
mod format;
mod layout;
pub(crate) mod list;
mod preview_token;
mod response;
pub(crate) mod saved;
mod secrets;
mod warning;

pub(crate) use budget::{Budget, Overflow};
pub(crate) use cap::smallest_cap;
pub(crate) use envelope::{Envelope, Length, Meta};
pub(crate) use format::Format;
pub(crate) use layout::{print_warning, reply_text, write_to_stderr};
pub(crate) use preview_token::PreviewToken;
pub use response::Response;
pub(crate) use secrets::Secrets;
pub(crate) use warning::Warning;
