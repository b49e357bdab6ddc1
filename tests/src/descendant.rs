//! A process that a test's script started, known by the id that it wrote to a file.

use crate::eventually;
use rustix::process::{Pid, Signal, kill_process};
use std::fs;
use std::path::Path;
use std::process::Command;

pub struct Descendant(Pid);

impl Descendant {
    /// Waits until the id is written.
    pub fn from_file(path: &Path) -> Self {
        let read = || fs::read_to_string(path).unwrap_or_default();
        eventually("a process writes its id", || read().ends_with('\n'));
        Self::with_id(&read())
    }

    pub fn with_id(id: &str) -> Self {
        Self(Pid::from_raw(id.trim().parse().unwrap()).unwrap())
    }

    pub fn is_alive(&self) -> bool {
        let id = self.0.as_raw_nonzero().to_string();
        if cfg!(target_os = "linux") {
            let stat = fs::read_to_string(format!("/proc/{id}/stat"));
            return stat.is_ok_and(|stat| !stat.contains(") Z "));
        }
        Command::new("ps").args(["-p", &id]).output().unwrap().status.success()
    }

    pub fn kill(&self) {
        kill_process(self.0, Signal::KILL).unwrap();
    }
}
