//! Write protection: which calls get it, and where their workers may still write.

use crate::args::Program;
use crate::call::Call;
use crate::output::saved;
use crate::paths;
use crate::sys::{self, WriteRules};
use std::fs;
use std::path::{Path, PathBuf};
use std::process::Command;

pub(crate) struct Protection {
    /// The author's exceptions, as they were written.
    writable: Vec<PathBuf>,
    /// Where this call may change things.
    allowed: Vec<PathBuf>,
}

impl Protection {
    /// `allowed` says where a call that changes things may write; `None` for anywhere.
    pub(crate) fn of(
        program: &Program,
        call: &Call,
        allowed: impl FnOnce() -> Option<Vec<PathBuf>>,
    ) -> Option<Self> {
        if !cfg!(feature = "write-protection") || !program.protection.is_enabled {
            return None;
        }
        let allowed = if call.settings.may_change_things() { allowed()? } else { Vec::new() };
        Some(Self { writable: program.protection.writable.clone(), allowed })
    }

    /// Has the kernel restrict the child of `command` before it runs, and tells `call` if it can.
    pub(super) fn impose(self, command: &mut Command, call: &Call) -> Option<PrivateDir> {
        // A worker that answers for itself may have to save that answer.
        let answers = !call.settings.mode.supervisor_answers();
        let rules = WriteRules::new();
        call.is_protected.get_or_init(|| rules.is_some());
        let (mut rules, private_dir) = (rules?, PrivateDir::create(answers));
        let writable = self.writable.iter().filter_map(|path| locate(path, call.base()?));
        let private = private_dir.iter().map(|dir| dir.top.clone());
        writable.chain(self.allowed).chain(private).for_each(|path| rules.allow(&path));
        command.envs(private_dir.iter().map(|dir| ("TMPDIR", &dir.scratch)));
        rules.impose_on(command);
        private_dir
    }
}

fn locate(writable: &Path, base: &Path) -> Option<PathBuf> {
    let path = paths::expand(writable, &[]).ok()?.unwrap_or_else(|| writable.to_owned());
    if path.is_absolute() {
        let _ = fs::create_dir_all(&path);
        return Some(path);
    }
    // A link in the project could lead anywhere.
    let path = paths::tidy(&base.join(path));
    sys::canonicalize(&path).ok().filter(|physical| *physical == path)
}

pub(super) struct PrivateDir {
    /// Where the worker saves an answer. It stays if it holds one.
    pub(super) top: PathBuf,
    /// The worker's `TMPDIR`, which is removed. It is `top` itself if no answer will be saved.
    scratch: PathBuf,
}

impl PrivateDir {
    fn create(holds_answers: bool) -> Option<Self> {
        let top = saved::new_path("d");
        sys::create_private_dir(&top).ok()?;
        let dir = Self { scratch: if holds_answers { top.join("tmp") } else { top.clone() }, top };
        (!holds_answers || fs::create_dir(&dir.scratch).is_ok()).then_some(dir)
    }
}

impl Drop for PrivateDir {
    fn drop(&mut self) {
        // Without the feature no such directory is made, so `remove_dir_all` need not be linked.
        if !cfg!(feature = "write-protection") {
            return;
        }
        // It is usually empty.
        let _ = fs::remove_dir(&self.scratch).or_else(|_| fs::remove_dir_all(&self.scratch));
        let _ = fs::remove_dir(&self.top);
    }
}
