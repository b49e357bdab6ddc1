//! Running a call, from its words to its answer.
//!
//! The command line, `App::call` and the MCP server all make a [`Request`]. They differ only in the
//! settings that they start it with, and in what they do with the envelope.
//!
//! 1. `resolve` turns the words into settings, and refuses a call that should not run. It runs none
//!    of the author's code, and is all that a supervisor does.
//! 2. If the call needs a second process, `worker` starts one, which goes on from here.
//! 3. `stages` sets up, parses, roots, validates and runs. Before `run`, `confirm` decides whether a
//!    destructive command may go ahead.
//! 4. The [`Outcome`] becomes an envelope, and `answer` writes it. `library` returns it instead, for
//!    `App::call`.

pub(crate) mod answer;
mod confirm;
mod envelope;
mod library;
mod list;
mod outcome;
mod request;
mod resolve;
mod rooting;
mod stages;
pub(crate) mod worker;

pub(crate) use library::call;
pub(crate) use outcome::Outcome;
pub(crate) use request::Request;
