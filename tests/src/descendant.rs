//! A process that a test's script started, known by the id that it wrote to a file.

use crate::eventually;
use std::fs;
use std::path::Path;

pub struct Descendant(u32);

impl Descendant {
    /// Waits until the id is written.
    pub fn from_file(path: &Path) -> Self {
        let read = || fs::read_to_string(path).unwrap_or_default();
        eventually("a process writes its id", || read().ends_with('\n'));
        Self::with_id(&read())
    }

    pub fn with_id(id: &str) -> Self {
        Self(id.trim().parse().unwrap())
    }

    #[cfg(unix)]
    pub fn is_alive(&self) -> bool {
        let id = self.0.to_string();
        if cfg!(target_os = "linux") {
            let stat = fs::read_to_string(format!("/proc/{id}/stat"));
            return stat.is_ok_and(|stat| !stat.contains(") Z "));
        }
        std::process::Command::new("ps").args(["-p", &id]).output().unwrap().status.success()
    }

    #[cfg(unix)]
    pub fn kill(&self) {
        use rustix::process::{Pid, Signal, kill_process};
        kill_process(Pid::from_raw(self.0.cast_signed()).unwrap(), Signal::KILL).unwrap();
    }
}

#[cfg(windows)]
#[allow(unsafe_code)]
mod windows {
    use super::Descendant;
    use std::os::windows::io::{AsRawHandle, HandleOrNull, OwnedHandle, RawHandle};

    const SYNCHRONIZE_AND_TERMINATE: u32 = 0x0010_0001;

    unsafe extern "system" {
        safe fn OpenProcess(access: u32, inherit: i32, id: u32) -> HandleOrNull;
        safe fn WaitForSingleObject(process: RawHandle, millis: u32) -> u32;
        safe fn TerminateProcess(process: RawHandle, code: u32) -> i32;
    }

    impl Descendant {
        fn open(&self) -> Option<OwnedHandle> {
            OpenProcess(SYNCHRONIZE_AND_TERMINATE, 0, self.0).try_into().ok()
        }

        pub fn is_alive(&self) -> bool {
            self.open().is_some_and(|process| WaitForSingleObject(process.as_raw_handle(), 0) != 0)
        }

        pub fn kill(&self) {
            assert_ne!(TerminateProcess(self.open().unwrap().as_raw_handle(), 1), 0);
        }
    }
}
