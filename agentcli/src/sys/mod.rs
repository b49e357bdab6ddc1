//! Everything that differs between platforms.

pub(crate) mod cast;
#[cfg_attr(unix, path = "unix/mod.rs")]
#[cfg_attr(windows, path = "windows/mod.rs")]
#[allow(unsafe_code)]
mod platform;
mod process_table;
mod stream;
#[cfg_attr(
    all(feature = "write-protection", target_os = "linux", not(agentcli_other_unix)),
    path = "unix/landlock.rs"
)]
#[allow(unsafe_code)]
mod write_rules;

pub(crate) use platform::*;
pub(crate) use process_table::{Process, ProcessId, ProcessTable, System};
pub(crate) use stream::Blocking;
pub(crate) use write_rules::WriteRules;

use crate::sync::lock;
use std::sync::Mutex;

/// An inherited pipe: its number, and what tells it from any other that has that number.
pub(crate) type Bequest = (usize, u64);

/// True the first time for each inherited `number`, so that no pipe gets two owners.
fn claim(number: usize) -> bool {
    static CLAIMED: Mutex<Vec<usize>> = Mutex::new(Vec::new());
    let mut claimed = lock(&CLAIMED);
    let is_first = !claimed.contains(&number);
    claimed.push(number);
    is_first
}

#[derive(Clone, Copy)]
pub(crate) enum Signal {
    Interrupt,
    Terminate,
    #[cfg(unix)]
    HangUp,
}

impl Signal {
    pub(crate) fn name(self) -> &'static str {
        match self {
            Self::Interrupt => "SIGINT",
            Self::Terminate => "SIGTERM",
            #[cfg(unix)]
            Self::HangUp => "SIGHUP",
        }
    }

    pub(crate) fn exit_code(self) -> u8 {
        if matches!(self, Self::Interrupt) { 130 } else { 143 }
    }
}
