//! What the caller reads. Nothing here knows how a call runs.
//!
//! An [`Envelope`] is first made whole. [`Envelope::fit`] then brings it within its [`Budget`]:
//! `fit` ends a list's page, and `cap` cuts what is still too long and saves it in a file, with a
//! warning. Last, the envelope is written as JSON, or for a person by `layout` and `diagnostics`.

mod budget;
mod cap;
mod diagnostics;
mod envelope;
mod fit;
mod format;
mod layout;
pub(crate) mod list;
mod preview_token;
mod response;
pub(crate) mod saved;
mod secrets;
mod warning;

pub(crate) use budget::{Budget, Cap, Overflow};
pub(crate) use cap::smallest_cap;
pub(crate) use diagnostics::{print_warning, write_to_stderr};
pub(crate) use envelope::{Envelope, ErrorBody, Length, Meta, Phase, partial_data};
pub(crate) use format::{Format, ListForm};
pub(crate) use layout::{cell_text, data_as_text};
pub(crate) use preview_token::PreviewToken;
pub use response::Response;
pub(crate) use secrets::Secrets;
pub(crate) use warning::Warning;
