//! Replaying the traced system calls, to find those that depend on the launch directory.

use super::evidence::{TraceEventKind, TraceEventRecorder, TraceEvidence};
use super::file_access::{self, SyscallAccess, SyscallAccessMode};
use super::processes::{
    TracedCommand, TracedProcess, TracedProcessIndex, TracedProcesses, TracedSpawn,
};
use super::strace_log::TracedSyscall;
use crate::check::dirs::{CheckDirs, LaunchFrom};
use crate::check::workspace::VERSION_FILES;
use crate::paths::normalize_lexically;
use std::path::{Path, PathBuf};

/// What interpreters and the dynamic loader look for, in vain, wherever they are started.
const RUNTIME_PROBES: [&str; 12] = [
    "<stdin>",
    "<string>",
    ".hotspot_compiler",
    ".hotspotrc",
    "Modules",
    "glibc-hwcaps",
    "haswell",
    "pybuilddir.txt",
    "pyvenv.cfg",
    "tls",
    "x86_64",
    "avx512_1",
];

pub(super) struct TraceReplay<'a> {
    processes: TracedProcesses,
    command: &'a TracedCommand,
    dirs: &'a CheckDirs,
    decoy: PathBuf,
    launch_area: PathBuf,
    recorder: TraceEventRecorder,
}

impl<'a> TraceReplay<'a> {
    pub(super) fn new(
        processes: TracedProcesses,
        command: &'a TracedCommand,
        dirs: &'a CheckDirs,
    ) -> Self {
        let decoy = dirs.launch_dir(LaunchFrom::Decoy);
        let recorder = TraceEventRecorder::new(decoy.clone());
        Self { processes, command, dirs, decoy, launch_area: dirs.launch_area(), recorder }
    }

    pub(super) fn into_evidence(self) -> TraceEvidence {
        self.recorder.into_evidence(self.dirs)
    }

    pub(super) fn apply(&mut self, call: &TracedSyscall) {
        if let Some(spawn) = TracedSpawn::from_syscall(call) {
            // The child is added now, since its parent may change directory before the child acts.
            self.processes.find_or_add(spawn.child_thread);
            return;
        }

        let process = self.processes.find_or_add(call.thread);
        let accesses = file_access::accesses(call);
        for access in &accesses {
            self.examine_access(process, call, access);
        }

        if !call.succeeded() {
            return;
        }
        match call.name.as_str() {
            "chdir" => {
                if let Some(access) = accesses.first() {
                    let target = self.absolute_path(&self.processes[process], access);
                    self.change_directory(process, target);
                }
            }
            "fchdir" => {
                if let Some(target) = call.descriptor_path() {
                    self.change_directory(process, target);
                }
            }
            "getdents64" => {
                if let Some(dir) = call.descriptor_path() {
                    self.examine_listing(process, &dir);
                }
            }
            "execve" => self.processes[process].exec(&call.argv(), self.command),
            _ => {}
        }
    }

    fn change_directory(&mut self, process: TracedProcessIndex, target: PathBuf) {
        let process = &mut self.processes[process];
        if process.is_program && target != process.cwd {
            self.recorder.record(&process.name, TraceEventKind::ChangedDirectory, &target);
        }
        process.cwd = target;
    }

    /// Opening the decoy or a directory above it is harmless, but listing it is not. For any other
    /// directory, the opening already counts.
    fn examine_listing(&mut self, process: TracedProcessIndex, dir: &Path) {
        let process = &self.processes[process];
        let is_decoy_or_above = self.decoy.starts_with(dir) && dir.starts_with(&self.launch_area);
        if is_decoy_or_above && !process.lists_cwd_at_startup {
            self.recorder.record(&process.name, TraceEventKind::Listed, dir);
        }
    }

    fn examine_access(
        &mut self,
        process: TracedProcessIndex,
        call: &TracedSyscall,
        access: &SyscallAccess,
    ) {
        let process = &self.processes[process];
        let path = self.absolute_path(process, access);
        if !self.depends_on_launch_dir(process, access, &path) {
            return;
        }

        let kind = if !call.succeeded() {
            TraceEventKind::LookedFor
        } else if access.mode == SyscallAccessMode::Write {
            TraceEventKind::Wrote
        } else if call.is_open() {
            TraceEventKind::Opened
        } else {
            TraceEventKind::Examined
        };
        if !self.is_harmless(kind, &path) {
            self.recorder.record(&process.name, kind, &path);
        }
    }

    /// Whether `access`, which led to `path`, would lead elsewhere from another launch directory.
    fn depends_on_launch_dir(
        &self,
        process: &TracedProcess,
        access: &SyscallAccess,
        path: &Path,
    ) -> bool {
        if path.starts_with(&self.launch_area) {
            return true;
        }
        let climbs_out_of_launch_area =
            access.path.is_relative() && start_dir(process, access).starts_with(&self.launch_area);
        // A program may well reach the project by a relative path that it has worked out.
        let project = &self.dirs.project;
        let leads_towards_project = path.starts_with(project) || project.starts_with(path);
        climbs_out_of_launch_area && !leads_towards_project
    }

    /// Whether the event is one that shells and runtimes cause wherever they start.
    fn is_harmless(&self, kind: TraceEventKind, path: &Path) -> bool {
        if kind == TraceEventKind::Wrote {
            return false;
        }
        // Every shell examines its directory and those above it, to compare them with `$PWD`.
        let Some(name) = self.first_name_off_decoy_path(path) else { return true };
        if VERSION_FILES.contains(&name.as_str()) {
            return true;
        }
        kind == TraceEventKind::LookedFor && is_runtime_probe(&name)
    }

    /// The first name in `path` after what it shares with the path of the decoy. `None` if `path`
    /// is the decoy or a directory above it.
    fn first_name_off_decoy_path(&self, path: &Path) -> Option<String> {
        let unshared = self.decoy.ancestors().find_map(|dir| path.strip_prefix(dir).ok())?;
        Some(unshared.iter().next()?.to_string_lossy().into_owned())
    }

    fn absolute_path(&self, process: &TracedProcess, access: &SyscallAccess) -> PathBuf {
        let path = start_dir(process, access).join(&access.path);
        normalize_lexically(&self.resolve_proc_link(process, &path).unwrap_or(path))
    }

    /// Where `path` leads, if it goes through `/proc/ID/cwd` or `/proc/ID/root`.
    fn resolve_proc_link(&self, process: &TracedProcess, path: &Path) -> Option<PathBuf> {
        let mut names = path.strip_prefix("/proc").ok()?.iter();
        let owner = names.next()?.to_str()?;
        let mut link = names.next()?;
        if link == "task" {
            let _thread = names.next()?;
            link = names.next()?;
        }

        let target = match (link.to_str()?, owner) {
            ("root", _) => Path::new("/"),
            ("cwd", "self" | "thread-self") => &process.cwd,
            ("cwd", id) => &self.processes.find(id.parse().ok()?)?.cwd,
            _ => return None,
        };
        Some(target.join(names.as_path()))
    }
}

/// The directory at which the path of `access` starts, if that path is relative.
fn start_dir<'a>(process: &'a TracedProcess, access: &'a SyscallAccess) -> &'a Path {
    access.dir.as_ref().unwrap_or(&process.cwd)
}

fn is_runtime_probe(name: &str) -> bool {
    let is_frozen_python_module = name.starts_with("<frozen ");
    let is_shared_library = name.starts_with("lib") && name.contains(".so");
    RUNTIME_PROBES.contains(&name) || is_frozen_python_module || is_shared_library
}
