//! From a command's result to the bytes that the caller reads.

mod cap;
mod envelope;
mod fit;
pub(crate) mod response;
mod text;

pub(crate) use cap::checked_cap;
pub(crate) use envelope::{Envelope, Warning};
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
