//! What a call is held to: what the operator has set, and what its host can take.

use super::fence::Fence;
use crate::args::{Options, Program};
use crate::hosts::Host;
use std::time::Duration;

const DEFAULT_MAX_OUTPUT: usize = 1 << 20;
/// For a client that we do not know. It ends a page, and caps an adopted tool, which prints for people.
const HOSTS_MAX_OUTPUT: usize = 40_000;

#[derive(Clone)]
pub(super) struct Terms {
    pub(super) fence: Fence,
    pub(super) timeout: Option<Duration>,
    pub(super) max_output: Option<usize>,
    pub(super) host: Option<Host>,
}

impl Terms {
    /// A call may change the operator's limits, but not lift them: models send 0 as a placeholder.
    pub(super) fn hold(&self, options: &mut Options) {
        options.timeout.take_if(|limit| limit.is_zero() && self.timeout.is_some());
        options.max_output.take_if(|cap| *cap == 0 && self.max_output.is_some());
        options.timeout = options.timeout.or(self.timeout);
    }

    /// Gives `program` the defaults of a call.
    pub(super) fn apply(&self, program: &mut Program) {
        let chosen = self.max_output.or(Some(program.max_output).filter(|cap| *cap > 0));
        let usual = if program.adopted().is_some() { HOSTS_MAX_OUTPUT } else { DEFAULT_MAX_OUTPUT };
        match (chosen, self.host.map(Host::bytes_shown)) {
            (Some(cap), _) => program.max_output = cap,
            (None, Some([cap, failing])) => {
                (program.max_output, program.failure_bytes) = (cap, Some(failing))
            }
            (None, None) => {
                (program.max_output, program.page_bytes) = (usual, Some(HOSTS_MAX_OUTPUT))
            }
        }
        program.cwd_everywhere = true;
    }
}
