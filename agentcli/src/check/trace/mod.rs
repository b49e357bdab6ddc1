//! What only the system calls show: a `chdir`, and a look into the launch directory.

mod log;

use super::stage::{Launch, Stage, VERSION_FILES};
use crate::paths::tidy;
use log::Syscall;
use std::cell::RefCell;
use std::collections::{HashMap, HashSet};
use std::ffi::OsString;
use std::path::{Path, PathBuf};
use std::rc::Rc;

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
/// The starts of the names of the calls that change what they name.
const WRITING_CALLS: [&str; 13] = [
    "chmod", "chown", "creat", "fchmod", "fchown", "link", "mkdir", "mknod", "rename", "rmdir",
    "symlink", "truncate", "unlink",
];

/// Lines of evidence, in the order of events.
#[derive(Default)]
pub(super) struct Trace {
    pub(super) chdirs: Vec<String>,
    pub(super) reads: Vec<String>,
    pub(super) writes: Vec<String>,
}

/// The command that was traced.
pub(super) struct Subject<'a> {
    pub(super) words: &'a [OsString],
    /// How many words name the program.
    pub(super) head: usize,
    /// Where the words begin that a wrapper must hand on: at the flag, if there is one.
    pub(super) telling_from: usize,
}

/// The words to put before a command to trace it into `log`.
pub(super) fn wrapper(log: &Path) -> Vec<OsString> {
    // Under `-D` the program is still our own child, so a lingering descendant delays nothing.
    let options =
        ["strace", "-D", "-f", "-qq", "-y", "-xx", "-s", "4096", "-e", "signal=none", "-e"];
    let calls = "trace=%file,%process,fchdir,getdents64";
    let words = options.into_iter().chain([calls, "-o"]).map(OsString::from);
    words.chain([log.into(), "--".into()]).collect()
}

/// `None` unless the log shows the program starting.
pub(super) fn read(log: &Path, subject: &Subject, stage: &Stage) -> Option<Trace> {
    // A child's first calls can precede the return of the call that made it, hence two passes.
    let mut origins = HashMap::new();
    for call in log::syscalls(log).ok()? {
        origins.extend(birth(&call));
    }
    let mut calls = log::syscalls(log).ok()?.peekable();
    let first = calls.peek().filter(|call| call.name == "execve" && call.result.is_some())?;
    let decoy = stage.dir(Launch::Decoy);
    let root = Process { cwd: decoy.clone(), is_program: true, ..Process::default() };
    let mut replay = Replay {
        threads: HashMap::from([(first.thread, Rc::new(RefCell::new(root)))]),
        origins,
        subject,
        stage,
        decoy,
        trace: Trace::default(),
        seen: HashSet::new(),
    };
    calls.for_each(|call| replay.step(&call));
    Some(replay.trace)
}

#[derive(Clone, Copy)]
struct Origin {
    parent: u32,
    /// True of a thread.
    shares_cwd: bool,
}

fn birth(call: &Syscall) -> Option<(u32, Origin)> {
    let is_birth = matches!(&*call.name, "clone" | "clone3" | "fork" | "vfork");
    let child = call.result.filter(|_| is_birth)?;
    Some((child, Origin { parent: call.thread, shares_cwd: call.args.contains("CLONE_FS") }))
}

#[derive(Clone, Default)]
struct Process {
    cwd: PathBuf,
    name: String,
    /// The process that was started, or one that a wrapper handed the command line on to.
    is_program: bool,
    /// `python -c` and `python -m` list the launch directory, to import from it.
    lists_by_itself: bool,
}

struct Replay<'a> {
    threads: HashMap<u32, Rc<RefCell<Process>>>,
    origins: HashMap<u32, Origin>,
    subject: &'a Subject<'a>,
    stage: &'a Stage<'a>,
    decoy: PathBuf,
    trace: Trace,
    /// Each path is reported once as read, and once as written.
    seen: HashSet<(PathBuf, bool)>,
}

impl Replay<'_> {
    fn process(&mut self, thread: u32) -> Rc<RefCell<Process>> {
        if !self.threads.contains_key(&thread) {
            let origin = self.origins.remove(&thread);
            let process = match origin
                .map(|origin| (self.process(origin.parent), origin.shares_cwd))
            {
                Some((parent, true)) => parent,
                Some((parent, false)) => {
                    Rc::new(RefCell::new(Process { is_program: false, ..parent.borrow().clone() }))
                }
                None => Rc::default(),
            };
            self.threads.insert(thread, process);
        }
        Rc::clone(&self.threads[&thread])
    }

    fn step(&mut self, call: &Syscall) {
        if let Some((child, _)) = birth(call) {
            // It starts where its parent is now.
            self.process(child);
            return;
        }
        let process = self.process(call.thread);
        let process = &mut *process.borrow_mut();
        // Only the first string is a path, but for those that have two or start with a link's text.
        let (skip, take) = match &*call.name {
            "getcwd" => (0, 0),
            name if name.starts_with("symlink") => (1, 1),
            name if name.starts_with("rename") || name.starts_with("link") => (0, 2),
            _ => (0, 1),
        };
        let named = call.paths().skip(skip).take(take).filter(|(_, path)| path != Path::new(""));
        let paths: Vec<PathBuf> = named
            .map(|(dir, path)| tidy(&dir.as_ref().unwrap_or(&process.cwd).join(path)))
            .collect();
        for path in &paths {
            self.access(process, call, path);
        }
        match &*call.name {
            _ if call.result.is_none() => {}
            "chdir" => self.change_directory(process, paths.into_iter().next()),
            "fchdir" => self.change_directory(process, call.descriptor()),
            "execve" => self.execute(process, &call.argv()),
            "getdents64"
                if !process.lists_by_itself
                    && call.descriptor().is_some_and(|dir| dir == self.decoy) =>
            {
                self.record(process, "listed", &self.decoy.clone(), false);
            }
            _ => {}
        }
    }

    fn change_directory(&mut self, process: &mut Process, target: Option<PathBuf>) {
        let Some(target) = target.filter(|target| *target != process.cwd) else { return };
        let line = self.describe(process, "called chdir to", &target);
        if process.is_program && !self.trace.chdirs.contains(&line) && self.trace.chdirs.len() < 20
        {
            self.trace.chdirs.push(line);
        }
        process.cwd = target;
    }

    fn execute(&self, process: &mut Process, argv: &[OsString]) {
        let name = argv.first().and_then(|program| Path::new(program).file_name());
        process.name = name.unwrap_or_default().display().to_string();
        process.lists_by_itself = process.name.starts_with("python")
            && argv.iter().skip(1).take(3).any(|arg| arg == "-c" || arg == "-m");

        // `git -C DIR` as a child is being placed. A child that gets our own arguments, flag and
        // all, is the program behind a wrapper.
        let Subject { words, head, telling_from } = *self.subject;
        let shared = argv.iter().rev().zip(words.iter().rev()).take_while(|(a, b)| a == b).count();
        let has_flag = shared >= words.len() - telling_from;
        process.is_program |=
            has_flag && (shared + head >= words.len() || shared + 1 >= argv.len());
    }

    fn access(&mut self, process: &Process, call: &Syscall, path: &Path) {
        // The directory itself is no file name: every shell compares it with `$PWD`.
        let inside = path.strip_prefix(&self.decoy).ok();
        let Some(first) = inside.and_then(|inside| inside.iter().next()) else { return };
        let first = first.to_string_lossy();
        let is_probe = RUNTIME_PROBES.contains(&&*first)
            || first.starts_with("<frozen ")
            || first.starts_with("lib") && first.contains(".so");
        if VERSION_FILES.contains(&&*first) || is_probe && call.result.is_none() {
            return;
        }
        let opens = call.name.starts_with("open");
        let writes = WRITING_CALLS.iter().any(|name| call.name.starts_with(name))
            || opens
                && ["O_WRONLY", "O_RDWR", "O_CREAT"].iter().any(|mode| call.args.contains(mode));
        match call.result {
            None => self.record(process, "looked for", path, false),
            Some(_) if writes => self.record(process, "wrote", path, true),
            Some(_) if opens => self.record(process, "opened", path, false),
            Some(_) => self.record(process, "examined", path, false),
        }
    }

    fn record(&mut self, process: &Process, verb: &str, path: &Path, is_write: bool) {
        // Looking at what it has itself written there is part of the same fault.
        let is_own = path.ancestors().any(|path| self.seen.contains(&(path.to_owned(), true)));
        if is_own || !self.seen.insert((path.to_owned(), is_write)) {
            return;
        }
        let line = self.describe(process, verb, path);
        if is_write {
            let earlier = self.describe(process, "looked for", path);
            self.trace.reads.retain(|read| *read != earlier);
            self.trace.writes.push(line);
        } else {
            self.trace.reads.push(line);
        }
    }

    fn describe(&self, process: &Process, verb: &str, path: &Path) -> String {
        format!("{} {verb} {}", process.name, self.stage.redact(&path.to_string_lossy()))
    }
}
