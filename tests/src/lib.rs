//! Support for tests that run real binaries in real directories.

mod answer;
mod docs;
mod sandbox;

pub use answer::{Answer, Run, assert_valid_envelope};
pub use sandbox::Sandbox;
