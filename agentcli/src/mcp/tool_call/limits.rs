//! The timeout and the output cap of a call that does not set them.

use crate::args::{Options, Program};
use crate::hosts::Host;
use crate::output::Cap;
use std::time::Duration;

/// The cap on a derived program's answer to a client that is no known host.
const UNKNOWN_CLIENT_MAX_BYTES: usize = 1 << 20;
/// How much an unknown client is assumed to show its model. A page of a list ends there, and so does
/// the answer of an adopted program, which prints for people.
const UNKNOWN_CLIENT_SHOWN_BYTES: usize = 40_000;

/// The `--timeout` and `--max-output` that the operator has given the server.
#[derive(Clone, Copy)]
pub(crate) struct CallLimits {
    pub(crate) timeout: Option<Duration>,
    pub(crate) max_output: Option<usize>,
}

impl CallLimits {
    /// A call may change the operator's limits. It may not lift them with a 0, since models send 0
    /// as a placeholder.
    pub(super) fn apply_to(self, options: &mut Options) {
        if self.timeout.is_some() && options.timeout.is_none_or(|timeout| timeout.is_zero()) {
            options.timeout = self.timeout;
        }
        if self.max_output.is_some() && options.max_output == Some(0) {
            // The call then gets the operator's cap from `default_cap`.
            options.max_output = None;
        }
    }

    /// The cap of a call that sets none: the operator's, or else the author's, or else the host's.
    pub(super) fn default_cap(self, program: &Program, host: Option<Host>) -> Cap {
        if let Some(bytes) = self.max_output {
            return Cap::default_of(bytes);
        }
        if program.max_output > 0 {
            return Cap::default_of(program.max_output);
        }
        if let Some(host) = host {
            let row = host.row();
            let answer = row.answer_bytes;
            return Cap::Default { answer, page: answer, failure: row.failure_bytes };
        }
        let answer = match program.adopted() {
            Some(_) => UNKNOWN_CLIENT_SHOWN_BYTES,
            None => UNKNOWN_CLIENT_MAX_BYTES,
        };
        Cap::Default { answer, page: UNKNOWN_CLIENT_SHOWN_BYTES, failure: answer }
    }
}
