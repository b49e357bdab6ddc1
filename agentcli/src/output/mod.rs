//! From a command's result to the bytes that the caller reads.

mod adapter;
mod cap;
mod encode;
mod envelope;
mod fit;
mod json;
mod reply;
mod text;

pub use adapter::Verbatim;
pub(crate) use cap::checked_cap;
pub(crate) use encode::Deferred;
pub(crate) use envelope::{Envelope, Warning};
pub use reply::Reply;
#[cfg(feature = "check")]
pub(crate) use text::printable;

#[derive(Clone, Copy, Default, PartialEq, Eq)]
pub(crate) enum Format {
    #[default]
    Json,
    Text,
    /// Text, with usage errors in clap's own words: a raw command still looks like plain clap.
    Plain,
}
