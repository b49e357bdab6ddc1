//! Compiles the Rust examples of the README and the manual.

#![cfg(doctest)]

#[doc = include_str!("../../README.md")]
mod readme {}

#[doc = include_str!("../../docs/guarantees.md")]
mod guarantees {}

#[doc = include_str!("../../docs/cwd-check.md")]
mod cwd_check {}

#[doc = include_str!("../../docs/mcp.md")]
mod mcp {}

#[doc = include_str!("../../docs/discovery.md")]
mod discovery {}

#[doc = include_str!("../../docs/commands.md")]
mod commands {}

#[doc = include_str!("../../docs/paths.md")]
mod paths {}

#[doc = include_str!("../../docs/envelope.md")]
mod envelope {}

#[doc = include_str!("../../docs/adoption.md")]
mod adoption {}

#[doc = include_str!("../../docs/migration.md")]
mod migration {}

#[doc = include_str!("../../docs/lists.md")]
mod lists {}

#[doc = include_str!("../../docs/people.md")]
mod people {}

#[doc = include_str!("../../docs/recipes.md")]
mod recipes {}

#[doc = include_str!("../../docs/testing.md")]
mod testing {}
