//! Ending this process, and running a hook when it ends, on Unix.

use super::sigaction::raise_with_default_action;
use std::os::unix::process::ExitStatusExt;
use std::process::ExitStatus;
use std::sync::OnceLock;

/// Whether `process::exit` runs the hooks that [`on_exit`] and [`at_exit`] register.
pub(crate) const HAS_EXIT_HOOK: bool = true;

static EXIT_HOOK: OnceLock<fn(Option<i32>)> = OnceLock::new();

/// Has `hook` called when this process exits. Only the first hook is kept.
///
/// The hook gets the exit code if the C library provides it, which only glibc does.
pub(crate) fn on_exit(hook: fn(Option<i32>)) {
    if EXIT_HOOK.set(hook).is_ok() {
        register_exit_hook();
    }
}

#[cfg(all(target_os = "linux", target_env = "gnu", not(agentcli_other_unix)))]
fn register_exit_hook() {
    use libc::{c_int, c_void};

    unsafe extern "C" {
        #[link_name = "on_exit"]
        fn glibc_on_exit(hook: extern "C" fn(c_int, *mut c_void), argument: *mut c_void) -> c_int;
    }
    extern "C" fn call_hook(exit_code: c_int, _argument: *mut c_void) {
        if let Some(hook) = EXIT_HOOK.get() {
            hook(Some(exit_code));
        }
    }
    // SAFETY: the declaration has glibc's signature, and `call_hook` does not use the argument.
    unsafe { glibc_on_exit(call_hook, std::ptr::null_mut()) };
}

#[cfg(not(all(target_os = "linux", target_env = "gnu", not(agentcli_other_unix))))]
fn register_exit_hook() {
    extern "C" fn call_hook() {
        if let Some(hook) = EXIT_HOOK.get() {
            hook(None);
        }
    }
    at_exit(call_hook);
}

/// Has `hook` called when this process exits, but not when it execs another program.
pub(crate) fn at_exit(hook: extern "C" fn()) {
    // SAFETY: a function lives as long as the process.
    unsafe { libc::atexit(hook) };
}

/// Ends this process without running exit hooks, which other threads could block.
pub(crate) fn exit_now(code: u8) -> ! {
    // SAFETY: `_exit` has no preconditions.
    unsafe { libc::_exit(code.into()) }
}

/// Ends this process with the exit code or the signal that ended another process.
pub(crate) fn exit_with_status(status: ExitStatus) -> ! {
    let code = match status.signal() {
        Some(signal) => {
            // The other process has written the core dump that matters.
            disable_core_dumps();
            raise_with_default_action(signal);
            // Process 1 survives its own signal, so it exits with the code that a shell would give.
            128 + signal
        }
        None => status.code().unwrap_or(1),
    };
    exit_now(u8::try_from(code).unwrap_or(1))
}

fn disable_core_dumps() {
    let limit = libc::rlimit { rlim_cur: 0, rlim_max: 0 };
    // SAFETY: the pointer is to a live local.
    unsafe { libc::setrlimit(libc::RLIMIT_CORE, &raw const limit) };
}

/// The signal that killed a process. `None` if the process exited by itself.
pub(crate) fn fatal_signal(status: ExitStatus) -> Option<i32> {
    status.signal()
}
