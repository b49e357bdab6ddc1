//! What only the system calls show: a `chdir`, and a look into the launch directory.

mod file_access;
mod strace_log;

use super::workspace::{Launch, Stage, VERSION_FILES};
use crate::paths::tidy;
use file_access::Access;
use std::cell::RefCell;
use std::collections::{HashMap, HashSet};
use std::ffi::OsString;
use std::path::{Path, PathBuf};
use std::rc::Rc;
use strace_log::Syscall;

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
    let calls = format!("trace=%file,%process,fchdir,getdents64,{}", file_access::OTHER_CALLS);
    let words = options.into_iter().chain([&calls, "-o"]).map(OsString::from);
    words.chain([log.into(), "--".into()]).collect()
}

/// `None` unless the log shows the program starting.
pub(super) fn read(log: &Path, subject: &Subject, stage: &Stage) -> Option<Trace> {
    // A child's first calls can precede the return of the call that made it, hence two passes.
    let mut origins = HashMap::new();
    for call in strace_log::syscalls(log).ok()? {
        origins.extend(birth(&call));
    }
    let mut calls = strace_log::syscalls(log).ok()?.peekable();
    let first = calls.peek().filter(|call| call.name == "execve" && call.result.is_some())?;
    let decoy = stage.dir(Launch::Decoy);
    let root = Process { cwd: decoy.clone(), is_program: true, ..Process::default() };
    let mut replay = Replay {
        threads: HashMap::from([(first.thread, Rc::new(RefCell::new(root)))]),
        origins,
        subject,
        stage,
        decoy,
        area: stage.launch_area(),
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
    /// The decoy and the directories around it, which nothing else leads to.
    area: PathBuf,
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
        let mut paths = Vec::new();
        for access in file_access::of(call) {
            let process = &*process.borrow();
            let start = access.dir.as_ref().unwrap_or(&process.cwd);
            let path = self.without_proc(process, start.join(&access.path));
            if self.follows_launch_dir(&access, start, &path) {
                self.access(process, call, &path, access.writes);
            }
            paths.push(path);
        }
        let process = &mut *process.borrow_mut();
        match &*call.name {
            _ if call.result.is_none() => {}
            "chdir" => self.change_directory(process, paths.into_iter().next()),
            "fchdir" => self.change_directory(process, call.descriptor()),
            "execve" => self.execute(process, &call.argv()),
            "getdents64" if !process.lists_by_itself => {
                let is_around =
                    |dir: &PathBuf| self.decoy.starts_with(dir) && dir.starts_with(&self.area);
                if let Some(dir) = call.descriptor().filter(is_around) {
                    self.record(process, "listed", &dir, false);
                }
            }
            _ => {}
        }
    }

    /// `path`, tidied, with a process's directory or root in place of its name under `/proc`.
    fn without_proc(&self, process: &Process, path: PathBuf) -> PathBuf {
        let resolved = || {
            let mut names = path.strip_prefix("/proc").ok()?.iter();
            let (owner, mut link) = (names.next()?.to_str()?, names.next()?);
            if link == "task" {
                link = names.nth(1)?;
            }
            let start = match (link.to_str()?, owner) {
                ("root", _) => PathBuf::from("/"),
                ("cwd", "self" | "thread-self") => process.cwd.clone(),
                ("cwd", id) => self.threads.get(&id.parse().ok()?)?.borrow().cwd.clone(),
                _ => return None,
            };
            Some(start.join(names.as_path()))
        };
        tidy(&resolved().unwrap_or(path))
    }

    /// Whether `access`, which leads from `start` to `path`, would lead elsewhere after another launch.
    fn follows_launch_dir(&self, access: &Access, start: &Path, path: &Path) -> bool {
        let project = &self.stage.project;
        // A program may well reach the project by a relative path that it has worked out.
        let is_towards_project = path.starts_with(project) || project.starts_with(path);
        path.starts_with(&self.area)
            || access.path.is_relative() && start.starts_with(&self.area) && !is_towards_project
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

    fn access(&mut self, process: &Process, call: &Syscall, path: &Path, writes: bool) {
        let has_written = writes && call.result.is_some();
        let beneath = self.decoy.ancestors().find_map(|dir| path.strip_prefix(dir).ok());
        let first = beneath.and_then(|inside| inside.iter().next()).unwrap_or_default();
        let first = first.to_string_lossy();
        let is_probe = RUNTIME_PROBES.contains(&&*first)
            || first.starts_with("<frozen ")
            || first.starts_with("lib") && first.contains(".so");
        // The directory itself is no file name: every shell compares it with `$PWD`.
        let is_harmless = first.is_empty() || VERSION_FILES.contains(&&*first);
        match call.result {
            _ if has_written => self.record(process, "wrote", path, true),
            _ if is_harmless => {}
            None if is_probe => {}
            None => self.record(process, "looked for", path, false),
            Some(_) if call.name.starts_with("open") => self.record(process, "opened", path, false),
            Some(_) => self.record(process, "examined", path, false),
        }
    }

    fn record(&mut self, process: &Process, verb: &str, path: &Path, is_write: bool) {
        // Looking at what it has itself written there is part of the same fault.
        let mut holders = path.ancestors().take_while(|dir| !self.decoy.starts_with(dir));
        let is_own = holders.any(|path| self.seen.contains(&(path.to_owned(), true)));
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
