//! The one way that a call goes: argv, base, parse, root, validate, run, envelope.
//!
//! `request` resolves a call without running any hook, which is all that a supervisor needs. `job`
//! has the rest.
//!
//! The command line, `App::call` and MCP differ only in the settings that they start it with, and
//! in what they do with the envelope.

mod budget;
mod confirm;
mod in_process;
mod job;
mod list;
mod locate;
mod outcome;
mod request;

pub(crate) use confirm::prompt;
pub(crate) use in_process::call;
pub(crate) use outcome::Outcome;
pub(crate) use request::Request;
