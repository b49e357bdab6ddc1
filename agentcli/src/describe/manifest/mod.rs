//! The manifest: the whole command tree in one answer, as the CLI Agent Spec defines it.
//!
//! `builtin` is the `manifest` command and the `--schema` flag. `document` is the JSON that they
//! answer with, and the other files are parts of that document.

mod arguments;
mod builtin;
mod command;
mod document;
mod exit_codes;
mod framework_codes;

pub(crate) use builtin::{BUILTIN, describe};
