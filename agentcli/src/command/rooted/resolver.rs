//! Making one path absolute, and holding it to its field's rules.

use super::location::Lookout;
use super::{Anchor, Expect, PathSource, Rules};
use crate::call::Call;
use crate::paths::{self, Misspelling, PathFault};
use crate::text::Wording;
use std::path::{Path, PathBuf};

pub(super) struct Locator<'a> {
    pub(super) call: &'a Call,
    pub(super) cwd: &'a Path,
    pub(super) origin: PathSource<'a>,
    pub(super) rules: Rules,
    /// The id of the outermost field that holds the path.
    pub(super) field: Option<&'static str>,
    pub(super) lookout: &'a Lookout<'a>,
}

impl Locator<'_> {
    pub(super) fn locate(&self, given: &Path) -> Result<PathBuf, PathFault> {
        let start = self.start(given)?;
        self.check_not_format(given)?;
        self.check_spelling(start, given)?;
        let mut path = paths::locate(start, given, &self.globbed_in(given, start))?;
        let is_argument = matches!(self.origin, PathSource::Arguments { .. });
        let is_full_argument = is_argument && paths::is_in_full(given);
        if is_full_argument {
            path = self.spelt_from_base(path);
        }
        self.origin.admit(&path)?;
        if is_full_argument && !self.rules.any_checkout {
            self.check_belongs_here(&path, start)?;
        } else if self.is_outside_confines(&path, start) {
            return Err(self.outside(&path, start, None));
        }
        self.lookout.check_no_look_alike(&path, given, self.rules.expect)?;
        self.check_kind(path)
    }

    /// The directory that `given` is taken from, or confined to.
    fn start(&self, given: &Path) -> Result<&Path, PathFault> {
        match (self.rules.anchor, self.origin) {
            (None, PathSource::Config { dir }) => Ok(dir),
            (None | Some(Anchor::Cwd), _) => Ok(self.cwd),
            (Some(Anchor::ProjectRoot), _) => match &self.call.settings.project_root {
                Some(root) => Ok(root),
                None if paths::is_in_full(given) && !self.rules.confined => Ok(self.cwd),
                None => Err(PathFault::NoProjectRoot {
                    base: self.cwd.to_owned(),
                    markers: self.markers().iter().map(ToString::to_string).collect(),
                    wording: self.wording(),
                }),
            },
        }
    }

    /// Refuses `--output json` where `--output` is the author's path.
    fn check_not_format(&self, given: &Path) -> Result<(), PathFault> {
        let PathSource::Arguments { typed, is_output, .. } = self.origin else { return Ok(()) };
        if given.as_os_str() == "json" && self.field.is_some_and(is_output) && typed(given) {
            return Err(PathFault::MeantFormat(self.wording()));
        }
        Ok(())
    }

    /// The directories in which a shell's `*` may have found an entry called `~`.
    fn globbed_in<'b>(&'b self, given: &Path, start: &'b Path) -> Vec<&'b Path> {
        let PathSource::Arguments { launch, typed, .. } = self.origin else { return Vec::new() };
        if !given.starts_with("~") {
            return Vec::new();
        }
        let mut dirs: Vec<_> = [start, self.cwd].into_iter().chain(launch).collect();
        // `typed` searches the whole line, so it is asked only if it matters.
        dirs.retain(|dir| paths::has_entry(dir, "~") && typed(given));
        dirs
    }

    fn check_spelling(&self, start: &Path, given: &Path) -> Result<(), PathFault> {
        match Misspelling::of(start, given) {
            Some(misspelling) => Err(PathFault::Misspelt(Box::new(misspelling), self.wording())),
            None => Ok(()),
        }
    }

    /// So that a path in the base starts with `cx.cwd()`, and one in the project with its root.
    fn spelt_from_base(&self, path: PathBuf) -> PathBuf {
        for dir in
            [Some(self.cwd), self.call.settings.project_root.as_deref()].into_iter().flatten()
        {
            if path.starts_with(dir) {
                return path;
            }
            if let Some(spelt) = paths::spelt_from(dir, &path) {
                return spelt;
            }
        }
        path
    }

    /// For an argument that was given in full, and so may be left over from another directory.
    fn check_belongs_here(&self, path: &Path, start: &Path) -> Result<(), PathFault> {
        let is_outside = self.is_outside_confines(path, start);
        let relative_to = (!is_outside).then_some(start);
        let checkout = self.lookout.other_checkout(path, relative_to)?;
        let project = self.lookout.other_project(path, self.markers());
        if is_outside {
            return Err(self.outside(path, start, project.or(checkout).as_deref()));
        }
        match (project, checkout) {
            (Some(project), _) => self.lookout.warn_of_project(path, &project),
            (None, Some(checkout)) => self.lookout.warn_of_checkout(path, &checkout),
            (None, None) => {}
        }
        Ok(())
    }

    /// `other_root` is that of the project or checkout that `path` lies in instead.
    fn outside(&self, path: &Path, start: &Path, other_root: Option<&Path>) -> PathFault {
        let project = other_root.map(|root| self.wording().naming_base(root));
        PathFault::Outside { path: path.to_owned(), base: start.to_owned(), project }
    }

    fn is_outside_confines(&self, path: &Path, start: &Path) -> bool {
        self.rules.confined && !paths::lies_under(path, start)
    }

    fn check_kind(&self, path: PathBuf) -> Result<PathBuf, PathFault> {
        let Some(expect) = self.rules.expect else { return Ok(path) };
        let found = path.symlink_metadata().map_err(|error| PathFault::from_io(&path, error))?;
        let is_dir = || found.is_dir() || (found.is_symlink() && path.is_dir());
        match expect {
            Expect::File if is_dir() => Err(PathFault::IsDirectory(path)),
            Expect::Dir if !is_dir() => Err(PathFault::NotDirectory(path)),
            _ => Ok(path),
        }
    }

    fn markers(&self) -> &[&str] {
        match self.origin {
            PathSource::Arguments { markers, .. } => markers,
            PathSource::Config { .. } => &[],
        }
    }

    fn wording(&self) -> Wording {
        self.call.settings.mode.wording()
    }
}
