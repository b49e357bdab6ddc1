//! The skill: a `SKILL.md` in the Agent Skills format, which teaches an agent to call the program.
//!
//! `builtin` is the `skill` command with its subcommands. It calls `document` to write the text,
//! `install` to write and check the project's copies, and `permissions` for the hosts' rules.
//! `call_syntax` knows the words that a caller types, which the text and the rules both need.

mod builtin;
mod call_syntax;
mod document;
mod install;
mod name;
mod permissions;

pub(crate) use builtin::{BUILTIN, BUILTIN_AS_FLAG};
pub(crate) use document::add_notes;
