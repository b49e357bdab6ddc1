//! Compiles the Rust examples of the manual.
//!
//! Those of the README and the tutorial span several files, so `ui-tests/tests/projects/pages.rs`
//! builds them.

#![cfg(doctest)]

#[doc = include_str!("../../examples/cwd-check/README.md")]
mod cwd_check {}

#[doc = include_str!("../../docs/adoption.md")]
mod adoption {}

#[doc = include_str!("../../docs/agents.md")]
mod agents {}

#[doc = include_str!("../../docs/commands.md")]
mod commands {}

#[doc = include_str!("../../docs/destructive.md")]
mod destructive {}

#[doc = include_str!("../../docs/envelope.md")]
mod envelope {}

#[doc = include_str!("../../docs/guarantees.md")]
mod guarantees {}

#[doc = include_str!("../../docs/lists.md")]
mod lists {}

#[doc = include_str!("../../docs/paths.md")]
mod paths {}

#[doc = include_str!("../../docs/testing.md")]
mod testing {}

#[doc = include_str!("../../docs/workers.md")]
mod workers {}
