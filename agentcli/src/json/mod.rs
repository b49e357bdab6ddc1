//! Serializing against a base, and taking the result apart again.

mod adapter;
mod encode;
pub(crate) mod split;

pub use adapter::Verbatim;
pub(crate) use encode::{Deferred, encode};
