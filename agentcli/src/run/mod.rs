//! The one way that a call goes: argv, base, parse, root, validate, run, envelope.
//!
//! `resolve` turns the words into settings without running any hook, which is all that a supervisor
//! does. `job` has the rest, and runs where the command does.
//!
//! The command line, `App::call` and MCP differ only in the settings that they start it with, and
//! in what they do with the envelope.

pub(crate) mod answer;
mod confirm;
mod envelope;
mod library;
mod list;
mod outcome;
mod request;
mod resolve;
mod stages;
pub(crate) mod worker;

pub(crate) use library::call;
pub(crate) use outcome::Outcome;
pub(crate) use request::Request;
