//! Making one path absolute, and holding it to the rules of its field.
//!
//! [`PathResolver::resolve`] lists the checks in order. It runs for each of up to 100,000 arguments,
//! so a check should ask the disk only after a cheap test has shown that it may apply.

use super::location::LocationChecker;
use super::source::PathSource;
use crate::call::Call;
use crate::command::path_rules::{Anchor, ExpectedEntry, PathRules};
use crate::paths::{self, LookAlikeFinder, PathFault, WrongSyntax};
use crate::text::Wording;
use std::path::{Path, PathBuf};

/// The values of the framework's `--output`, each with what to pass in its place.
const OUTPUT_FORMATS: [(&str, &str); 3] = [
    ("json", "--json"),
    ("jsonl", "--stream if the command returns a list, or else --json"),
    ("text", "--format text"),
];

/// Resolves the paths of one field.
pub(super) struct PathResolver<'a> {
    pub(super) call: &'a Call,
    pub(super) base: &'a Path,
    pub(super) source: PathSource<'a>,
    pub(super) rules: PathRules,
    /// The id of the outermost field that holds the path.
    pub(super) argument_id: Option<&'static str>,
    pub(super) locations: &'a LocationChecker<'a>,
    pub(super) look_alikes: &'a LookAlikeFinder,
}

impl PathResolver<'_> {
    /// The absolute form of `given`, or the first fault that is found in it.
    pub(super) fn resolve(&self, given: &Path) -> Result<PathBuf, PathFault> {
        let start_dir = self.start_dir(given)?;
        self.check_not_meant_as_format(given)?;
        self.check_syntax(given, start_dir)?;

        let mut path = paths::make_absolute(start_dir, given, &self.glob_dirs(given, start_dir))?;
        let was_absolute = paths::is_absolute_or_tilde(given);
        if was_absolute {
            path = self.respell_under_base(path);
        }

        self.source.check_allowed(&path)?;
        let is_absolute_argument =
            was_absolute && matches!(self.source, PathSource::Arguments { .. });
        if is_absolute_argument && !self.rules.any_checkout {
            self.check_location(&path, start_dir)?;
        } else if self.breaks_confinement(&path, start_dir) {
            return Err(self.confinement_fault(&path, start_dir, None));
        }
        self.check_no_look_alike(&path, given)?;
        self.check_expected_entry(&path)?;
        Ok(path)
    }

    /// The directory that a relative path starts at, and that a confined path must stay in.
    fn start_dir(&self, given: &Path) -> Result<&Path, PathFault> {
        match (self.rules.anchor, self.source) {
            (Some(Anchor::ProjectRoot), _) => self.start_dir_in_project(given),
            (None, PathSource::Config { dir }) => Ok(dir),
            (None, PathSource::Arguments { .. }) | (Some(Anchor::Cwd), _) => Ok(self.base),
        }
    }

    fn start_dir_in_project(&self, given: &Path) -> Result<&Path, PathFault> {
        if let Some(root) = &self.call.settings.project_root {
            return Ok(root);
        }
        // An absolute path needs no project root, unless it must stay inside the project.
        if paths::is_absolute_or_tilde(given) && !self.rules.confined {
            return Ok(self.base);
        }
        Err(PathFault::NoProjectRoot {
            base: self.base.to_owned(),
            markers: self.markers().iter().map(ToString::to_string).collect(),
            wording: self.wording(),
        })
    }

    /// Refuses `--output json` and the like, where the author's `--output` takes a path.
    fn check_not_meant_as_format(&self, given: &Path) -> Result<(), PathFault> {
        let PathSource::Arguments { was_typed, is_output, .. } = self.source else {
            return Ok(());
        };
        let named = OUTPUT_FORMATS.into_iter().find(|(format, _)| given.as_os_str() == *format);
        let Some((format, flag)) = named else { return Ok(()) };
        if self.argument_id.is_some_and(is_output) && was_typed(given) {
            return Err(PathFault::MeantAsFormat { format, flag, wording: self.wording() });
        }
        Ok(())
    }

    fn check_syntax(&self, given: &Path, start_dir: &Path) -> Result<(), PathFault> {
        match WrongSyntax::detect(start_dir, given) {
            Some(wrong) => Err(PathFault::WrongSyntax(Box::new(wrong), self.wording())),
            None => Ok(()),
        }
    }

    /// The directories in which a shell's `*` may have produced the `~` that `given` starts with.
    fn glob_dirs<'b>(&'b self, given: &Path, start_dir: &'b Path) -> Vec<&'b Path> {
        let PathSource::Arguments { launch_dir, was_typed, .. } = self.source else {
            return Vec::new();
        };
        if !given.starts_with("~") {
            return Vec::new();
        }

        let mut dirs = vec![start_dir, self.base];
        dirs.extend(launch_dir);
        // `was_typed` searches the whole line, so it is asked last.
        dirs.retain(|dir| paths::has_entry(dir, "~") && was_typed(given));
        dirs
    }

    /// Respells a path that reaches the base or the project root by another name. The author can then
    /// rely on its starting with `cx.cwd()` or `cx.project_root()`.
    fn respell_under_base(&self, path: PathBuf) -> PathBuf {
        let project_root = self.call.settings.project_root.as_deref();
        for dir in [Some(self.base), project_root].into_iter().flatten() {
            if path.starts_with(dir) {
                return path;
            }
            if let Some(respelt) = paths::respell_under(dir, &path) {
                return respelt;
            }
        }
        path
    }

    /// Checks an argument that was given as an absolute path, and so may be left over from the
    /// caller's work in another checkout or project. This checks confinement too, in order to
    /// suggest that other place.
    fn check_location(&self, path: &Path, start_dir: &Path) -> Result<(), PathFault> {
        let breaks_confinement = self.breaks_confinement(path, start_dir);
        // A relative spelling is not suggested if confinement would refuse it.
        let relative_to = if breaks_confinement { None } else { Some(start_dir) };
        let other_checkout = self.locations.check_checkout(path, relative_to)?;
        let other_project = self.locations.find_other_project(path, self.markers());

        if breaks_confinement {
            let other_root = other_project.or(other_checkout);
            return Err(self.confinement_fault(path, start_dir, other_root.as_deref()));
        }
        if let Some(project) = other_project {
            self.locations.warn_of_other_project(path, &project);
        } else if let Some(checkout) = other_checkout {
            self.locations.warn_of_other_checkout(path, &checkout);
        }
        Ok(())
    }

    fn breaks_confinement(&self, path: &Path, start_dir: &Path) -> bool {
        self.rules.confined && !paths::lies_under(path, start_dir)
    }

    /// `other_root` is the root of the project or checkout that `path` lies in instead.
    fn confinement_fault(
        &self,
        path: &Path,
        start_dir: &Path,
        other_root: Option<&Path>,
    ) -> PathFault {
        PathFault::NotConfined {
            path: path.to_owned(),
            confined_to: start_dir.to_owned(),
            cwd_argument: other_root.map(|root| self.wording().cwd_argument(root)),
        }
    }

    fn check_no_look_alike(&self, path: &Path, given: &Path) -> Result<(), PathFault> {
        let Some(mut look_alike) = self.look_alikes.find(path, given) else { return Ok(()) };
        if self.rules.expect.is_some() {
            look_alike = look_alike.without_literal();
        }
        Err(PathFault::LookAlike(Box::new(look_alike), self.wording()))
    }

    /// Applies the options `exists`, `file` and `dir`.
    fn check_expected_entry(&self, path: &Path) -> Result<(), PathFault> {
        let Some(expected) = self.rules.expect else { return Ok(()) };
        let metadata = path.symlink_metadata().map_err(|error| PathFault::from_io(path, error))?;
        let is_dir = || if metadata.is_symlink() { path.is_dir() } else { metadata.is_dir() };
        match expected {
            ExpectedEntry::File if is_dir() => Err(PathFault::IsDirectory(path.to_owned())),
            ExpectedEntry::Dir if !is_dir() => Err(PathFault::NotDirectory(path.to_owned())),
            _ => Ok(()),
        }
    }

    /// The names that mark a project root. They are not known while a config file is rooted.
    fn markers(&self) -> &[&str] {
        match self.source {
            PathSource::Arguments { markers, .. } => markers,
            PathSource::Config { .. } => &[],
        }
    }

    fn wording(&self) -> Wording {
        self.call.settings.mode.wording()
    }
}
