//! The answer to a call that is made from Rust.

use crate::output::Envelope;
use serde_json::Value;
use std::fmt;

/// The envelope that [`Binary::call`](crate::Binary::call) or [`App::call`](crate::App::call) got.
///
/// `Display` gives it as one line of JSON.
///
/// ```
/// # use agentcli::{AgentCommand, App, Context, Result};
/// # #[derive(clap::Parser, AgentCommand)]
/// # struct Tool;
/// # #[agentcli::command]
/// # impl Tool { fn run(&self, _: &Context) -> Result<()> { Ok(()) } }
/// let response = App::new::<Tool>().call(["--bogus"]);
/// assert_eq!(response.exit_code(), 2);
/// assert_eq!(response.json()["error"]["code"], "ARG_ERROR");
/// ```
#[derive(Clone)]
pub struct Response {
    exit_code: u8,
    line: String,
}

impl Response {
    pub(crate) fn new(envelope: &Envelope) -> Self {
        Self { exit_code: envelope.meta.exit_code, line: envelope.to_line() }
    }

    /// The answer of another process.
    pub(crate) fn received(exit_code: u8, line: String) -> Self {
        Self { exit_code, line }
    }

    /// The code that the process would exit with.
    pub fn exit_code(&self) -> u8 {
        self.exit_code
    }

    /// The envelope, with the keys `ok`, `data`, `error`, `warnings` and `meta`.
    ///
    /// # Panics
    ///
    /// If the result is nested deeper than `serde_json` reads, which is 128 levels.
    pub fn json(&self) -> Value {
        serde_json::from_str(&self.line).expect("the result is nested too deeply for serde_json")
    }
}

impl fmt::Display for Response {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(&self.line)
    }
}

impl fmt::Debug for Response {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(&self.line)
    }
}
