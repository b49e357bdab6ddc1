//! Child processes: starting them in the base, and stopping them with the call.

mod command;
mod environment;
mod family;

pub use command::Command;
pub(crate) use family::{Family, GRACE, Pause};
