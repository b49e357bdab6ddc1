//! The processes of a trace: where each one is, and which of them are the program itself.

use super::strace_log::{StraceLog, TracedSyscall};
use std::collections::HashMap;
use std::ffi::OsString;
use std::ops::{Index, IndexMut};
use std::path::{Path, PathBuf};

/// The command line that was traced.
pub(crate) struct TracedCommand {
    /// All of the words, including the directory flag if there is one.
    pub(crate) words: Vec<OsString>,
    pub(crate) program_word_count: usize,
    pub(crate) flag_position: Option<usize>,
}

impl TracedCommand {
    /// Whether a child that is started with `argv` is the program itself, behind a wrapper.
    ///
    /// Such a child is given our own arguments, flag and all. A child like `git -C DIR` is not: the
    /// program is only telling it where to work.
    fn is_forwarded_in(&self, argv: &[OsString]) -> bool {
        let word_count = self.words.len();
        let pairs_from_end = argv.iter().rev().zip(self.words.iter().rev());
        let shared_count = pairs_from_end.take_while(|(theirs, ours)| theirs == ours).count();
        let first_shared = word_count - shared_count;

        // Without a flag, the child must get all of the arguments, and at least one word.
        let first_required = match self.flag_position {
            Some(position) => position,
            None => self.program_word_count.min(word_count - 1),
        };
        if first_shared > first_required {
            return false;
        }
        let gets_all_our_arguments = first_shared <= self.program_word_count;
        let gets_only_our_arguments = shared_count + 1 >= argv.len();
        gets_all_our_arguments || gets_only_our_arguments
    }
}

/// The threads that share one working directory.
#[derive(Clone, Default)]
pub(super) struct TracedProcess {
    pub(super) cwd: PathBuf,
    /// The file name of its executable, for evidence.
    pub(super) name: String,
    /// This is the process that was started, or one to which a wrapper forwarded the command line.
    pub(super) is_program: bool,
    /// `python -c` and `python -m` list the launch directory by themselves, to import from it.
    pub(super) lists_cwd_at_startup: bool,
}

impl TracedProcess {
    /// Updates the process after an `execve` with `argv`.
    pub(super) fn exec(&mut self, argv: &[OsString], command: &TracedCommand) {
        self.name = match argv.first().and_then(|program| Path::new(program).file_name()) {
            Some(name) => name.display().to_string(),
            None => String::new(),
        };

        let runs_inline_code = argv.iter().skip(1).take(3).any(|arg| arg == "-c" || arg == "-m");
        self.lists_cwd_at_startup = self.name.starts_with("python") && runs_inline_code;

        if command.is_forwarded_in(argv) {
            self.is_program = true;
        }
    }
}

/// The creation of a thread or a process.
#[derive(Clone, Copy)]
pub(super) struct TracedSpawn {
    parent_thread: u32,
    pub(super) child_thread: u32,
    /// True for a thread. A process has a working directory of its own.
    shares_cwd: bool,
}

impl TracedSpawn {
    pub(super) fn from_syscall(call: &TracedSyscall) -> Option<Self> {
        if !matches!(call.name.as_str(), "clone" | "clone3" | "fork" | "vfork") {
            return None;
        }
        Some(Self {
            parent_thread: call.thread,
            child_thread: call.result?,
            shares_cwd: call.args.contains("CLONE_FS"),
        })
    }
}

/// An index into [`TracedProcesses`].
#[derive(Clone, Copy)]
pub(super) struct TracedProcessIndex(usize);

pub(super) struct TracedProcesses {
    processes: Vec<TracedProcess>,
    by_thread: HashMap<u32, TracedProcessIndex>,
    /// How each thread that the replay has not met yet was created.
    pending_spawns: HashMap<u32, TracedSpawn>,
}

impl TracedProcesses {
    /// Begins with the program alone.
    pub(super) fn new(first_thread: u32, launch_dir: PathBuf) -> Self {
        let program =
            TracedProcess { cwd: launch_dir, is_program: true, ..TracedProcess::default() };
        Self {
            processes: vec![program],
            by_thread: HashMap::from([(first_thread, TracedProcessIndex(0))]),
            pending_spawns: HashMap::new(),
        }
    }

    pub(super) fn learn_parents(&mut self, log: StraceLog) {
        for call in log {
            if let Some(spawn) = TracedSpawn::from_syscall(&call) {
                self.pending_spawns.insert(spawn.child_thread, spawn);
            }
        }
    }

    /// The process of `thread`, if the replay has met that thread.
    pub(super) fn find(&self, thread: u32) -> Option<&TracedProcess> {
        self.by_thread.get(&thread).map(|index| &self[*index])
    }

    /// The process of `thread`. A new process starts in the directory that its parent is in now.
    pub(super) fn find_or_add(&mut self, thread: u32) -> TracedProcessIndex {
        if let Some(index) = self.by_thread.get(&thread) {
            return *index;
        }
        let index = match self.pending_spawns.remove(&thread) {
            Some(spawn) if spawn.shares_cwd => self.find_or_add(spawn.parent_thread),
            Some(spawn) => {
                let parent = self.find_or_add(spawn.parent_thread);
                self.add(TracedProcess { is_program: false, ..self[parent].clone() })
            }
            // The log lacks the call that created the thread, so nothing is known about it.
            None => self.add(TracedProcess::default()),
        };
        self.by_thread.insert(thread, index);
        index
    }

    fn add(&mut self, process: TracedProcess) -> TracedProcessIndex {
        self.processes.push(process);
        TracedProcessIndex(self.processes.len() - 1)
    }
}

impl Index<TracedProcessIndex> for TracedProcesses {
    type Output = TracedProcess;

    fn index(&self, index: TracedProcessIndex) -> &TracedProcess {
        &self.processes[index.0]
    }
}

impl IndexMut<TracedProcessIndex> for TracedProcesses {
    fn index_mut(&mut self, index: TracedProcessIndex) -> &mut TracedProcess {
        &mut self.processes[index.0]
    }
}
