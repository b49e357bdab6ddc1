//! The state that this process was launched with, recorded before `main` can change any of it.

use super::platform;
use super::worker::{EARLY_EXIT_LINE, WORKER_VARIABLE, WorkerStartup};
use std::env;
use std::ffi::{OsStr, OsString};
use std::io::Write;
use std::path::PathBuf;
use std::sync::LazyLock;

pub(crate) struct LaunchState {
    /// The launch directory. `None` if it had been removed.
    pub(crate) directory: Option<PathBuf>,
    /// The environment.
    pub(crate) variables: Vec<(OsString, OsString)>,
    /// How far stdin had been read, if stdin is a file.
    pub(crate) stdin_position: Option<u64>,
    /// `None` unless this process is a worker.
    pub(crate) worker: Option<WorkerStartup>,
}

static LAUNCH_STATE: LazyLock<LaunchState> = LazyLock::new(|| LaunchState {
    // This comes first, because it removes a variable from the environment.
    worker: set_up_worker(),
    directory: env::current_dir().ok(),
    variables: env::vars_os().collect(),
    stdin_position: platform::stdin_position(),
});

/// The system's loader calls each function in this section before `main`.
#[used]
#[cfg_attr(windows, unsafe(link_section = ".CRT$XCU"))]
#[cfg_attr(target_vendor = "apple", unsafe(link_section = "__DATA,__mod_init_func"))]
#[cfg_attr(all(unix, not(target_vendor = "apple")), unsafe(link_section = ".init_array"))]
static BEFORE_MAIN: extern "C" fn() = record_launch_state;

extern "C" fn record_launch_state() {
    LazyLock::force(&LAUNCH_STATE);
}

/// If this process is a worker, does the setup that its supervisor has asked for.
fn set_up_worker() -> Option<WorkerStartup> {
    let startup = WorkerStartup::parse(&env::var(WORKER_VARIABLE).ok()?)?;

    // A program that this process spawns or execs must not take itself for a worker.
    // SAFETY: this runs before `main`, which therefore has started no thread.
    unsafe { env::remove_var(WORKER_VARIABLE) };

    startup.apply();
    if startup.has_pipes() {
        platform::at_exit(report_early_exit);
    }
    Some(startup)
}

/// Tells the supervisor if this worker is exiting without ever having taken its pipes.
extern "C" fn report_early_exit() {
    let Some(startup) = &LAUNCH_STATE.worker else { return };
    if let Some((_, mut to_supervisor)) = startup.take_pipes() {
        // The write fails only if the supervisor has gone.
        let _ = to_supervisor.write_all(EARLY_EXIT_LINE);
    }
}

pub(crate) fn launch_state() -> &'static LaunchState {
    &LAUNCH_STATE
}

/// The value that an environment variable had before `main`.
pub(crate) fn launch_variable(name: &str) -> Option<&'static OsStr> {
    find_variable(&LAUNCH_STATE.variables, name.as_ref())
}

/// Windows ignores the case of a variable's name.
pub(crate) fn is_same_variable(one: &OsStr, other: &OsStr) -> bool {
    if cfg!(windows) { one.eq_ignore_ascii_case(other) } else { one == other }
}

/// Looks `name` up in `variables` as the system would.
pub(crate) fn find_variable<'a>(
    variables: &'a [(OsString, OsString)],
    name: &OsStr,
) -> Option<&'a OsStr> {
    let (_, value) = variables.iter().find(|(key, _)| is_same_variable(key, name))?;
    Some(value)
}
