//! Serializing a value to JSON with its paths made absolute.
//!
//! `adapter` finds the paths inside a value by their type, and hands each to a `PathWriter`. The
//! writer in `absolute` joins the path to the base at once. The writer in `deferred` leaves a gap,
//! for a value that is serialized before the base is known.

mod absolute;
mod adapter;
mod deferred;
mod notes;
mod verbatim;

pub(crate) use absolute::encode_into;
pub(crate) use deferred::DeferredJson;
pub(crate) use notes::EncodingNotes;
pub use verbatim::Verbatim;
