//! Walking a value's fields, and collecting what becomes of each path in them.

use super::location::Lookout;
use super::resolver::Locator;
use super::{HoldsBase, Problem, Rooted, Rules};
use crate::call::Call;
use crate::paths::{self, PathFault};
use crate::sys;
use std::ffi::{OsStr, OsString};
use std::fmt;
use std::path::{Path, PathBuf};

/// A caller's own limit on the paths that a call names: absolute ones, and `-` for stdin.
pub(crate) type Admit<'a> = &'a dyn Fn(&Path) -> Result<(), PathFault>;

/// Where the values being rooted came from.
#[derive(Clone, Copy)]
pub(crate) enum PathSource<'a> {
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

impl PathSource<'_> {
    pub(super) fn admit(&self, path: &Path) -> Result<(), PathFault> {
        match self {
            Self::Arguments { admit: Some(admit), .. } => admit(path),
            _ => Ok(()),
        }
    }
}

/// A variable that an argument has its value from.
pub(crate) struct Variable {
    pub(crate) name: OsString,
    pub(crate) value: OsString,
    pub(crate) delimiter: Option<char>,
}

/// What [`Rooted::root`] passes down to each path. Only the framework creates one.
pub struct Rooter<'a> {
    call: &'a Call,
    cwd: &'a Path,
    origin: PathSource<'a>,
    rules: Rules,
    depth: usize,
    fields: Vec<&'static str>,
    pub(crate) problems: Vec<Problem>,
    /// A `stdout` field was given `-`.
    pub(crate) wants_stdout: bool,
    pub(crate) input: Input,
    /// While a field from a variable is being rooted: its paths as given, and absolute.
    changes: Option<Vec<[OsString; 2]>>,
    lookout: Lookout<'a>,
}

/// What the path arguments read from, in the order of how hard that is to read twice.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub(crate) enum Input {
    Files,
    Stdin,
    /// A named pipe, or one that the shell has made, as for `<(..)`.
    Pipe,
}

impl Input {
    fn named_by(path: &Path) -> Self {
        let is_in = |places: &[&str]| places.iter().any(|place| path.starts_with(place));
        if is_in(&["/dev/stdin", "/dev/fd/0", "/proc/self/fd/0"]) {
            Self::Stdin
        } else if is_in(&["/dev/fd", "/proc/self/fd"]) {
            Self::Pipe
        } else {
            Self::Files
        }
    }
}

impl<'a> Rooter<'a> {
    pub(crate) fn new(call: &'a Call, cwd: &'a Path, origin: PathSource<'a>) -> Self {
        Self {
            call,
            cwd,
            origin,
            rules: Rules::default(),
            depth: 0,
            fields: Vec::new(),
            problems: Vec::new(),
            wants_stdout: false,
            input: Input::Files,
            changes: None,
            lookout: Lookout::new(call, cwd),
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
            PathSource::Arguments { variable, .. } if self.fields.is_empty() => {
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
            if self.rules.stdin {
                self.input = self.input.max(Input::Stdin);
            }
            if let (false, Err(fault)) = (self.rules.stdout, self.origin.admit(given)) {
                self.refuse(fault);
            }
            return None;
        }
        // Under an envelope these names would lead to stderr.
        self.wants_stdout |= self.rules.stdout
            && matches!(given.as_os_str().as_encoded_bytes(), b"/dev/stdout" | b"/dev/fd/1");
        let path = self.locator().locate(given).map_err(|fault| self.refuse(fault)).ok()?;
        self.input = self.input.max(match Input::named_by(given) {
            Input::Files if self.rules.stdin && sys::is_pipe(&path) => Input::Pipe,
            named => named,
        });
        if let Some(changes) = &mut self.changes {
            changes.push([given.into(), path.clone().into()]);
        }
        Some(path)
    }

    fn locator(&self) -> Locator<'_> {
        Locator {
            call: self.call,
            cwd: self.cwd,
            origin: self.origin,
            rules: self.rules,
            field: self.fields.first().copied(),
            lookout: &self.lookout,
        }
    }

    pub(super) fn refuse(&mut self, fault: PathFault) {
        // The advice for the first path in another checkout covers the rest.
        let is_elsewhere = |fault: &PathFault| matches!(fault, PathFault::InOtherCheckout(..));
        if is_elsewhere(&fault) && self.problems.iter().any(|earlier| is_elsewhere(&earlier.fault))
        {
            return;
        }
        self.problems.push(Problem { depth: self.depth, fields: self.fields.clone(), fault });
    }
}

impl fmt::Debug for Rooter<'_> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Rooter").field("cwd", &self.cwd).finish_non_exhaustive()
    }
}
