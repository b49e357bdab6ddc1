//! The operating system: processes, pipes, signals and locks, and the `unsafe` code that they need.
//!
//! - `unix/` and `windows/` define the same names, and one of them is compiled as `platform`. The
//!   rest of the crate uses those names as `sys::name`.
//! - `launch` records the state of this process before `main` runs.
//! - `worker` starts a worker, and tells it about its supervisor.
//! - `process_tree` finds and stops the processes that a call has started.
//! - `piped_child` reads a child's pipes while waiting for it to exit.
//! - `original_stream` keeps the real stdin or stdout after it has been redirected.
//! - `write_rules` restricts where a child may write.
//! - `sync` has locks and a sleep, and `cast` recognizes a concrete type behind a generic one.

pub(crate) mod cast;
mod inherited_pipe;
#[allow(unsafe_code)]
mod launch;
mod original_stream;
pub(crate) mod piped_child;
#[cfg_attr(unix, path = "unix/mod.rs")]
#[cfg_attr(windows, path = "windows/mod.rs")]
#[allow(unsafe_code)]
mod platform;
mod process;
mod process_table;
pub(crate) mod process_tree;
mod signal;
pub(crate) mod sync;
mod worker;
// Without Landlock, this is the stub in `write_rules.rs`.
#[cfg_attr(
    all(feature = "write-protection", target_os = "linux", not(agentcli_other_unix)),
    path = "unix/landlock.rs"
)]
#[allow(unsafe_code)]
mod write_rules;

pub(crate) use launch::{find_variable, is_same_variable, launch_state, launch_variable};
pub(crate) use original_stream::OriginalStream;
pub(crate) use platform::*;
pub(crate) use signal::Signal;
pub(crate) use worker::{EARLY_EXIT_LINE, Terminal, WorkerPipes, spawn_worker};
pub(crate) use write_rules::WriteRules;
