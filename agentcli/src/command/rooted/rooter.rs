//! Applying a field's `#[rooted(..)]` options to each path in it.

use super::elsewhere::Lookout;
use super::{HoldsBase, Rooted};
use crate::call::{Call, Warning};
use crate::paths::{self, PathFault, Refusal};
use std::ffi::{OsStr, OsString};
use std::fmt;
use std::path::{Path, PathBuf};

/// The options of one `#[rooted(..)]`.
#[derive(Clone, Copy, Default)]
#[doc(hidden)]
pub struct Rules {
    pub expect: Option<Expect>,
    pub stdin: bool,
    pub stdout: bool,
    pub confined: bool,
    pub anchor: Option<Anchor>,
}

#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
#[doc(hidden)]
pub enum Expect {
    Exists,
    File,
    Dir,
}

#[derive(Clone, Copy)]
#[doc(hidden)]
pub enum Anchor {
    Cwd,
    ProjectRoot,
}

impl Rules {
    /// The rules of a field inside a value that `outer` applies to.
    fn within(self, outer: Self) -> Self {
        Self {
            expect: self.expect.max(outer.expect),
            stdin: self.stdin || outer.stdin,
            stdout: self.stdout || outer.stdout,
            confined: self.confined || outer.confined,
            anchor: self.anchor.or(outer.anchor),
        }
    }
}

/// A caller's own limit on the paths that a call names: absolute ones, and `-` for stdin.
pub(crate) type Admit<'a> = &'a dyn Fn(&Path) -> Result<(), PathFault>;

/// Where the values being rooted came from.
#[derive(Clone, Copy)]
pub(crate) enum Origin<'a> {
    Arguments {
        launch: Option<&'a Path>,
        /// What marks a project's root.
        markers: &'a [&'a str],
        /// Whether the caller typed a value, as opposed to its being a default or from `env`.
        typed: &'a dyn Fn(&Path) -> bool,
        /// Whether an id is that of the author's own `--output`.
        is_output: &'a dyn Fn(&str) -> bool,
        admit: Option<Admit<'a>>,
        /// The variable that a field has its value from, by depth and id.
        variable: &'a dyn Fn(usize, &str) -> Option<Variable>,
    },
    Config {
        dir: &'a Path,
    },
}

/// A variable that an argument has its value from.
pub(crate) struct Variable {
    pub(crate) name: OsString,
    pub(crate) value: OsString,
    pub(crate) delimiter: Option<char>,
}

pub(crate) struct Problem {
    /// The number of subcommands above the field.
    pub(crate) depth: usize,
    /// The field, then the fields inside it.
    pub(crate) fields: Vec<&'static str>,
    pub(crate) fault: PathFault,
}

/// What [`Rooted::root`] passes down to each path. Only the framework creates one.
pub struct Rooter<'a> {
    call: &'a Call,
    cwd: &'a Path,
    origin: Origin<'a>,
    rules: Rules,
    depth: usize,
    fields: Vec<&'static str>,
    pub(crate) problems: Vec<Problem>,
    /// A `stdout` field was given `-`.
    pub(crate) wants_stdout: bool,
    /// A field names stdin, or a pipe that the shell has made.
    pub(crate) reads_stream: bool,
    /// While a field from a variable is being rooted: its paths as given, and absolute.
    changes: Option<Vec<[OsString; 2]>>,
    lookout: Lookout,
}

impl<'a> Rooter<'a> {
    pub(crate) fn new(call: &'a Call, cwd: &'a Path, origin: Origin<'a>) -> Self {
        Self {
            call,
            cwd,
            origin,
            rules: Rules::default(),
            depth: 0,
            fields: Vec::new(),
            problems: Vec::new(),
            wants_stdout: false,
            reads_stream: false,
            changes: None,
            lookout: Lookout::default(),
        }
    }

    pub(crate) fn field<T: Rooted>(&mut self, value: &mut T, id: &'static str, rules: Rules) {
        let outer = self.enter(id, rules);
        value.root(self);
        self.leave(outer);
    }

    fn enter(&mut self, id: &'static str, rules: Rules) -> (Rules, Option<Variable>) {
        let (outer, variable) = (self.rules, self.variable(id));
        self.rules = rules.within(outer);
        self.fields.push(id);
        if variable.is_some() {
            self.changes = Some(Vec::new());
        }
        (outer, variable)
    }

    /// A variable that was rooted reaches children rooted, since they may run somewhere else.
    fn leave(&mut self, (outer, variable): (Rules, Option<Variable>)) {
        self.fields.pop();
        self.rules = outer;
        let Some(Variable { name, value, delimiter }) = variable else { return };
        let (changes, mark) =
            (self.changes.take().unwrap_or_default(), String::from_iter(delimiter));
        let [given, rooted] = [0, 1].map(|side| {
            changes.iter().map(|change| &*change[side]).collect::<Vec<_>>().join(OsStr::new(&mark))
        });
        // Otherwise the value is more than paths, as in `NAME=PATH`.
        if given == value {
            self.call.notes().variables.push((name, rooted));
        }
    }

    fn variable(&self, id: &str) -> Option<Variable> {
        match self.origin {
            Origin::Arguments { variable, .. } if self.fields.is_empty() => {
                variable(self.depth, id)
            }
            _ => None,
        }
    }

    pub(crate) fn base_field<T: HoldsBase>(&mut self, value: &mut T, id: &'static str) {
        let base = self.variable(id).map(|variable| (variable.name, self.cwd.into()));
        self.call.notes().variables.extend(base);
        if let Some(base) = T::from_base(self.cwd) {
            *value = base;
        } else {
            let fault = PathFault::NotUtf8(self.cwd.to_owned());
            self.problems.push(Problem { depth: self.depth, fields: vec![id], fault });
        }
    }

    /// Roots the fields of an enum's variant, which is one subcommand further down.
    pub(crate) fn variant(&mut self, root: impl FnOnce(&mut Self)) {
        // An enum inside a marked field is data, not a subcommand.
        let step = usize::from(self.fields.is_empty());
        self.depth += step;
        root(self);
        self.depth -= step;
    }

    /// The absolute form of `given`, or `None` to leave it as it is.
    pub(super) fn resolve(&mut self, given: &Path) -> Option<PathBuf> {
        if paths::is_dash(given) && (self.rules.stdin || self.rules.stdout) {
            self.wants_stdout |= self.rules.stdout;
            self.reads_stream |= self.rules.stdin;
            if let (false, Err(fault)) = (self.rules.stdout, self.admit(given)) {
                self.refuse(fault);
            }
            return None;
        }
        // Under an envelope these names would lead to stderr.
        self.wants_stdout |= self.rules.stdout
            && matches!(given.as_os_str().as_encoded_bytes(), b"/dev/stdout" | b"/dev/fd/1");
        self.reads_stream |= ["/dev/stdin", "/dev/fd", "/proc/self/fd"]
            .iter()
            .any(|stream| given.starts_with(stream));
        if let Some(what) = paths::misspelling(self.base(), given) {
            let message = format!(
                "{} does not exist, and looks like {what}; it was taken literally",
                given.display()
            );
            self.call.warn(Warning::new("PATH_TAKEN_LITERALLY", message));
        }
        let path = self.locate(given).map_err(|fault| self.refuse(fault)).ok()?;
        if let Some(changes) = &mut self.changes {
            changes.push([given.into(), path.clone().into()]);
        }
        Some(path)
    }

    pub(super) fn refuse(&mut self, fault: PathFault) {
        self.problems.push(Problem { depth: self.depth, fields: self.fields.clone(), fault });
    }

    fn locate(&self, given: &Path) -> Result<PathBuf, PathFault> {
        let base = self.base();
        let wording = self.call.settings.mode.wording();
        let mut globbed_in = Vec::new();
        if let Origin::Arguments { launch, typed, is_output, .. } = self.origin {
            let bytes = given.as_os_str().as_encoded_bytes();
            if bytes == b"json"
                && self.fields.first().is_some_and(|id| is_output(id))
                && typed(given)
            {
                return Err(PathFault::MeantFormat(wording));
            }
            if bytes.starts_with(b"~") && typed(given) {
                globbed_in.extend([base, self.cwd].into_iter().chain(launch));
            }
        }
        let path = paths::locate(base, given, &globbed_in)?;
        self.admit(&path)?;
        let elsewhere = match self.origin {
            Origin::Arguments { markers, .. } => {
                let project_root = self.call.settings.project_root.as_deref();
                self.lookout.find(given, self.cwd, project_root, markers)
            }
            Origin::Config { .. } => None,
        };
        if self.rules.confined && !paths::lies_under(&path, base) {
            let project = elsewhere.map(|other| wording.naming_base(other.root()));
            return Err(PathFault::Outside { path, base: base.to_owned(), project });
        }
        if let Some(elsewhere) = elsewhere {
            elsewhere.warn(given, self.call);
        }
        let Some(expect) = self.rules.expect else { return Ok(path) };
        let found = path.symlink_metadata().map_err(|error| PathFault::from_io(&path, error))?;
        let is_dir = || found.is_dir() || (found.is_symlink() && path.is_dir());
        match expect {
            Expect::File if is_dir() => Err(PathFault::IsDirectory(path)),
            Expect::Dir if !is_dir() => Err(PathFault::NotDirectory(path)),
            _ => Ok(path),
        }
    }

    fn admit(&self, path: &Path) -> Result<(), PathFault> {
        match self.origin {
            Origin::Arguments { admit: Some(admit), .. } => admit(path),
            _ => Ok(()),
        }
    }

    fn base(&self) -> &'a Path {
        match (self.rules.anchor, self.origin) {
            (None, Origin::Config { dir }) => dir,
            (None | Some(Anchor::Cwd), _) => self.cwd,
            (Some(Anchor::ProjectRoot), _) => {
                self.call.settings.project_root.as_deref().unwrap_or_else(|| self.base_instead())
            }
        }
    }

    fn base_instead(&self) -> &'a Path {
        let cwd = self.cwd.display();
        let message = format!("no project root at or above {cwd}, so paths are taken from there");
        self.call.warn_once(Warning::new("NO_PROJECT_ROOT", message));
        self.cwd
    }
}

impl fmt::Debug for Rooter<'_> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Rooter").field("cwd", &self.cwd).finish_non_exhaustive()
    }
}

impl Problem {
    /// One message and one suggestion for all of `problems`, each named by `label`.
    pub(crate) fn summarize(problems: &[Self], label: impl Fn(&Self) -> String) -> Refusal {
        let (mut messages, mut suggestions) = (Vec::new(), Vec::new());
        for problem in problems {
            let Refusal { message, suggestion } = problem.fault.explain(&label(problem));
            messages.push(message);
            if !suggestions.contains(&suggestion) {
                suggestions.push(suggestion);
            }
        }
        Refusal::new(messages.join("; "), suggestions.join(". "))
    }
}
