//! Closing a Windows console.
//!
//! Wine sends no event for that, so these tests do what Windows is documented to do: run the
//! process's handlers on a new thread, and end the process when they return.

#![allow(unsafe_code)]

use agentcli_tests::{Answer, Descendant, Sandbox};
use std::ffi::{c_char, c_void};
use std::os::windows::io::{AsRawHandle, HandleOrNull, OwnedHandle, RawHandle};
use std::process::{Child, Stdio};
use std::{fs, ptr, thread};

const CLOSE: usize = 2;
const LOGOFF: usize = 5;
const SHUTDOWN: usize = 6;
const ALL_ACCESS: u32 = 0x001F_FFFF;
const FOR_EVER: u32 = u32::MAX;

unsafe extern "system" {
    fn GetModuleHandleA(name: *const c_char) -> *const c_void;
    fn GetProcAddress(module: *const c_void, name: *const c_char) -> *const c_void;
    fn CreateRemoteThread(
        process: RawHandle,
        attributes: *const c_void,
        stack_size: usize,
        routine: *const c_void,
        argument: usize,
        flags: u32,
        id: *mut u32,
    ) -> HandleOrNull;
    safe fn OpenProcess(access: u32, inherit: i32, id: u32) -> HandleOrNull;
    safe fn WaitForSingleObject(object: RawHandle, millis: u32) -> u32;
    safe fn GetExitCodeThread(thread: RawHandle, code: &mut u32) -> i32;
    safe fn TerminateProcess(process: RawHandle, code: u32) -> i32;
}

/// Starts the handlers of the process `id`, and a thread that ends it when they return.
fn send(event: usize, id: u32) {
    let process = OwnedHandle::try_from(OpenProcess(ALL_ACCESS, 0, id)).unwrap();
    // SAFETY: the names end in a zero, and the routine has the same address in every process.
    let handlers = unsafe {
        let module = GetModuleHandleA(c"kernelbase.dll".as_ptr());
        let routine = GetProcAddress(module, c"CtrlRoutine".as_ptr());
        assert!(!routine.is_null());
        let process = process.as_raw_handle();
        CreateRemoteThread(process, ptr::null(), 0, routine, event, 0, ptr::null_mut())
    };
    let handlers = OwnedHandle::try_from(handlers).unwrap();
    thread::spawn(move || {
        WaitForSingleObject(handlers.as_raw_handle(), FOR_EVER);
        // A process that is exiting ends that thread too, and gives it the code to keep.
        let mut code = 1;
        GetExitCodeThread(handlers.as_raw_handle(), &mut code);
        TerminateProcess(process.as_raw_handle(), code);
    });
}

/// The launched process, and the id of the one that runs its endless command in `base`.
fn start(w: &Sandbox, base: &str) -> (Child, u32) {
    let mut command = w.command(env!("CARGO_BIN_EXE_ordinary"));
    let launched = command.args(["slow", "--cwd", base]).stdout(Stdio::piped()).spawn().unwrap();
    let file = w.path(base).join("pid");
    assert!(Descendant::from_file(&file).is_alive());
    (launched, fs::read_to_string(file).unwrap().trim().parse().unwrap())
}

#[test]
fn a_call_is_answered_before_the_system_ends_it() {
    for event in [CLOSE, LOGOFF, SHUTDOWN] {
        let w = Sandbox::new(&[]);
        let (launched, id) = start(&w, ".");
        send(event, id);
        Answer::of(&launched.wait_with_output().unwrap()).error(143, "CANCELLED");
    }
}

#[test]
fn a_supervisor_outlives_its_workers_answer() {
    let w = Sandbox::new(&["p/"]);
    let (supervisor, worker) = start(&w, "p");
    assert_ne!(supervisor.id(), worker);
    send(CLOSE, supervisor.id());
    send(CLOSE, worker);
    Answer::of(&supervisor.wait_with_output().unwrap()).error(143, "CANCELLED");
}
