//! Running a call, from its words to its answer.
//!
//! The command line, `App::call` and the MCP server all make a [`Request`]. They differ only in the
//! settings that they start it with, and in what they do with the envelope.
//!
//! 1. `resolve` turns the words into settings, and decides whether the call is refused.
//! 2. If the call needs a second process, `worker` starts one, and sends it the settings.
//! 3. In the process that runs the command, `answer` takes over stdout and the signals, and calls
//!    the `stages`: set up, parse, root, validate, `confirm` and run.
//! 4. The [`Outcome`] becomes an `envelope`, which `answer` writes or hands to the supervisor.
//!
//! For `App::call`, `library` takes the place of `answer`, and returns the envelope.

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
