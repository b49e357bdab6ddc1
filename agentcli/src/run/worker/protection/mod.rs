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

/// Semaphores and shared memory are files in this directory. So a protected worker may write there,
/// unless the call names the directory or works in it.
const SHARED_MEMORY: &str = "/dev/shm";

/// The write protection that one call gets.
pub(crate) enum Protection {
    /// Write protection is not enabled for the program, or was not built in.
    Off,
    /// Write protection is enabled, but this call may write anywhere.
    Unrestricted,
    Restricted(WriteLimits),
}

/// Where a call that is meant to change things may write.
pub(crate) enum WriteScope {
    Anywhere,
    Within(Vec<PathBuf>),
}

/// Where a protected worker may write, besides its private temporary directory.
pub(crate) struct WriteLimits {
    /// The exceptions that the author and the operator have named for every call.
    declared: WriteProtection,
    /// The directories in which this call may change things.
    writable_dirs: Vec<PathBuf>,
    /// The files that this call names for its output.
    output_files: Vec<PathBuf>,
    line_names_shared_memory: bool,
}

/// What a protected worker needs for as long as it runs.
pub(super) struct ProtectionGuard {
    _rules: WriteRules,
    /// `None` if the directory could not be created.
    private_dir: Option<PrivateDir>,
}

impl Protection {
    /// Decides how `request` is protected. `scope` is called only if the call may change things.
    pub(crate) fn for_request(request: &Request<'_>, scope: impl FnOnce() -> WriteScope) -> Self {
        // A refused request never gets a worker.
        let Ok(line) = request.line() else { return Self::Off };
        let declared = &line.program.protection;
        if !cfg!(feature = "write-protection") || !declared.is_enabled {
            return Self::Off;
        }

        let settings = &request.call.settings;
        let mut limits = WriteLimits {
            declared: declared.clone(),
            writable_dirs: Vec::new(),
            output_files: Vec::new(),
            line_names_shared_memory: line.argv.iter().any(|word| names_shared_memory(word)),
        };
        if settings.may_change_things() {
            match scope() {
                WriteScope::Anywhere => return Self::Unrestricted,
                WriteScope::Within(dirs) => limits.writable_dirs = dirs,
            }
        } else if settings.goal == Goal::Run && !declared.denies_outputs {
            limits.output_files = request.output_files();
        }
        Self::Restricted(limits)
    }

    /// Has the kernel restrict the process that `command` starts, and records in `call` whether the
    /// kernel can. Returns a guard if the process will be restricted.
    pub(super) fn enforce(self, command: &mut Command, call: &Call) -> Option<ProtectionGuard> {
        match self {
            Self::Off | Self::Unrestricted => None,
            Self::Restricted(limits) => limits.enforce(command, call),
        }
    }
}

impl WriteLimits {
    fn enforce(self, command: &mut Command, call: &Call) -> Option<ProtectionGuard> {
        let Some(mut rules) = WriteRules::new() else {
            call.protection.get_or_init(|| ProtectionState::Unavailable);
            return None;
        };

        let private_dir = if call.settings.mode.supervisor_answers() {
            PrivateDir::for_scratch()
        } else {
            // A worker that writes the answer itself may have to save that answer in a file.
            PrivateDir::for_scratch_and_answers()
        };
        if let Some(dir) = &private_dir {
            rules.allow(&dir.root);
            command.env("TMPDIR", &dir.scratch);
        }

        let missing = writable::allow_declared(&self.declared, call.base(), &mut rules);
        for file in &self.output_files {
            allow_output_file(file, &mut rules);
        }
        for dir in &self.writable_dirs {
            rules.allow(dir);
        }
        if !self.is_about_shared_memory(command, call) {
            rules.allow(Path::new(SHARED_MEMORY));
        }
        rules.apply_to(command);

        let temp_dir = private_dir.as_ref().map(PrivateDir::name);
        call.protection.get_or_init(|| ProtectionState::Enforced { temp_dir, missing });
        Some(ProtectionGuard { _rules: rules, private_dir })
    }

    fn is_about_shared_memory(&self, command: &Command, call: &Call) -> bool {
        let is_named = self.line_names_shared_memory || command.get_args().any(names_shared_memory);
        let holds_base = call.base().is_some_and(|base| base.starts_with(SHARED_MEMORY));
        is_named || holds_base
    }
}

impl ProtectionGuard {
    /// Where the worker may save an answer.
    pub(super) fn answer_dir(&self) -> Option<&Path> {
        Some(&self.private_dir.as_ref()?.root)
    }

    /// Keeps what the worker has left in its `TMPDIR`, which is otherwise removed with the guard.
    pub(super) fn keep_temp_dir(&mut self) {
        if let Some(dir) = &mut self.private_dir {
            dir.keep();
        }
    }
}

/// The kernel can only allow a path that exists. Creating a new file beforehand would mislead a
/// command that looks whether the file is there, so the rule for a new file is on its directory.
fn allow_output_file(file: &Path, rules: &mut WriteRules) {
    let Some(file) = paths::resolve_symlinks(file) else { return };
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
