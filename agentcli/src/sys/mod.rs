//! Everything that differs between platforms.

pub(crate) mod cast;
#[allow(unsafe_code)]
mod launch;
mod original_stream;
pub(crate) mod piped_child;
#[cfg_attr(unix, path = "unix/mod.rs")]
#[cfg_attr(windows, path = "windows/mod.rs")]
#[allow(unsafe_code)]
mod platform;
mod process_table;
pub(crate) mod process_tree;
pub(crate) mod sync;
mod worker;
#[cfg_attr(
    all(feature = "write-protection", target_os = "linux", not(agentcli_other_unix)),
    path = "unix/landlock.rs"
)]
#[allow(unsafe_code)]
mod write_rules;

pub(crate) use launch::{launch, launch_variable, value_in};
pub(crate) use original_stream::Blocking;
pub(crate) use platform::*;
pub(crate) use process_table::{Process, ProcessId, ProcessTable, System};
pub(crate) use worker::{LEFT_EARLY, LinkEnds, Terminal, spawn_worker};
pub(crate) use write_rules::WriteRules;
pub(crate) use {piped_child as follower, process_tree as family};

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
