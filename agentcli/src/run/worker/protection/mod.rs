//! Write protection: which calls get it, and where their workers may still write.

mod private_dir;
mod writable;

use crate::args::WriteProtection;
use crate::call::{Call, Goal, ProtectionState};
use crate::paths;
use crate::run::Request;
use crate::sys::WriteRules;
use private_dir::PrivateDir;
use std::ffi::OsStr;
use std::path::{Path, PathBuf};
use std::process::Command;

/// Semaphores and shared memory are files there, so it is writable unless the call is about it.
const SHARED_MEMORY: &str = "/dev/shm";

pub(crate) struct Protection {
    declared: WriteProtection,
    /// Where this call may change things.
    allowed: Vec<PathBuf>,
    /// The files that it names for its output.
    outputs: Vec<PathBuf>,
    names_shared_memory: bool,
}

/// What a protected worker needs for as long as it runs.
pub(super) struct Provisions {
    _rules: WriteRules,
    private_dir: Option<PrivateDir>,
}

impl Protection {
    /// `allowed` says where a call that changes things may write; `None` for anywhere.
    pub(crate) fn of(
        request: &Request<'_>,
        allowed: impl FnOnce() -> Option<Vec<PathBuf>>,
    ) -> Option<Self> {
        let line = request.line().ok()?;
        let declared = &line.program.protection;
        if !cfg!(feature = "write-protection") || !declared.is_enabled {
            return None;
        }
        let settings = &request.call.settings;
        let mut protection = Self {
            declared: declared.clone(),
            allowed: Vec::new(),
            outputs: Vec::new(),
            names_shared_memory: line.argv.iter().any(|word| names_shared_memory(word)),
        };
        if settings.may_change_things() {
            protection.allowed = allowed()?;
        } else if settings.goal == Goal::Run && !declared.denies_outputs {
            protection.outputs = request.output_files();
        }
        Some(protection)
    }

    /// Has the kernel restrict the child of `command` before it runs, and tells `call` if it can.
    pub(super) fn impose(self, command: &mut Command, call: &Call) -> Option<Provisions> {
        let Some(mut rules) = WriteRules::new() else {
            call.protection.get_or_init(|| ProtectionState::Unavailable);
            return None;
        };
        // A worker that answers for itself may have to save that answer.
        let private_dir = PrivateDir::create(!call.settings.mode.supervisor_answers());
        if let Some(dir) = &private_dir {
            rules.allow(&dir.top);
            command.env("TMPDIR", &dir.scratch);
        }
        let missing = writable::allow(&self.declared, call.base(), &mut rules);
        for file in &self.outputs {
            allow_output(file, &mut rules);
        }
        for path in &self.allowed {
            rules.allow(path);
        }
        let is_about_shared_memory = self.names_shared_memory
            || command.get_args().any(names_shared_memory)
            || call.base().is_some_and(|base| base.starts_with(SHARED_MEMORY));
        if !is_about_shared_memory {
            rules.allow(Path::new(SHARED_MEMORY));
        }
        rules.impose_on(command);

        let temp_dir = private_dir.as_ref().map(PrivateDir::name);
        call.protection.get_or_init(|| ProtectionState::Enforced { temp_dir, missing });
        Some(Provisions { _rules: rules, private_dir })
    }
}

/// The kernel can only allow what exists. Making a new file beforehand would mislead a command that
/// looks whether it is there, so the rule for that is on its directory.
fn allow_output(file: &Path, rules: &mut WriteRules) {
    let Some(file) = paths::physical(file) else { return };
    let Some(existing) = file.ancestors().find(|path| path.exists()) else { return };
    if existing != file {
        rules.allow_new_files_in(existing);
    } else if !file.is_dir() {
        rules.allow(&file);
    }
}

fn names_shared_memory(word: &OsStr) -> bool {
    word.to_string_lossy().contains(SHARED_MEMORY)
}

impl Provisions {
    /// Where the worker saves an answer.
    pub(super) fn dir_for_answers(&self) -> Option<&Path> {
        Some(&self.private_dir.as_ref()?.top)
    }

    pub(super) fn keep_temp_dir(&mut self) {
        self.private_dir.iter_mut().for_each(PrivateDir::keep);
    }
}
