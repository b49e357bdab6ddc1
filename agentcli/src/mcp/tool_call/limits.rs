//! What a call is held to: what the operator has set, and what its host can take.

use crate::args::{Options, Program};
use crate::hosts::Host;
use crate::mcp::tool_call::allowed_paths::Fence;
use crate::output::Cap;
use std::time::Duration;

const DEFAULT_MAX_OUTPUT: usize = 1 << 20;
/// For a client that we do not know. It ends a page, and caps an adopted tool, which prints for people.
const HOSTS_MAX_OUTPUT: usize = 40_000;

#[derive(Clone)]
pub(crate) struct Terms {
    pub(crate) fence: Fence,
    pub(crate) timeout: Option<Duration>,
    pub(crate) max_output: Option<usize>,
    pub(crate) host: Option<Host>,
}

impl Terms {
    /// A call may change the operator's limits, but not lift them: models send 0 as a placeholder.
    pub(crate) fn hold(&self, options: &mut Options) {
        options.timeout.take_if(|limit| limit.is_zero() && self.timeout.is_some());
        options.max_output.take_if(|cap| *cap == 0 && self.max_output.is_some());
        options.timeout = options.timeout.or(self.timeout);
    }

    /// The cap of a call that sets none.
    pub(crate) fn default_cap(&self, program: &Program) -> Cap {
        if let Some(bytes) = self.max_output {
            return Cap::default_of(bytes);
        }
        if program.max_output > 0 {
            return Cap::default_of(program.max_output);
        }
        if let Some(host) = self.host {
            let row = host.row();
            let answer = row.answer_bytes;
            return Cap::Default { answer, page: answer, failure: row.failure_bytes };
        }
        let answer =
            if program.adopted().is_some() { HOSTS_MAX_OUTPUT } else { DEFAULT_MAX_OUTPUT };
        Cap::Default { answer, page: HOSTS_MAX_OUTPUT, failure: answer }
    }
}
