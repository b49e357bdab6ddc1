//! Config files, found from the base.

mod format;
mod read;

use crate::command::rooted::{PathSource, Problem};
use crate::command::{Context, Rooted, Rooter};
use crate::error::Error;
use crate::output::Warning;
use crate::paths::{self, PathFault, Refusal};
use serde::de::DeserializeOwned;
use std::io;
use std::path::{Path, PathBuf};

impl Context {
    /// Reads the nearest file called `file_name`, at or above the base. From a git worktree inside
    /// another checkout, that checkout is skipped. So is another user's file in a directory above the
    /// base that anyone may write to.
    ///
    /// The extension picks the format: JSON, or TOML, YAML and JSON with comments under those
    /// features. Any other file is JSON if it opens with `{` or a `//` comment, and TOML otherwise.
    /// A leading `~` is the home directory. `#[rooted]` fields resolve against the
    /// file's directory, and the file is listed in `meta.config_sources`.
    ///
    /// ```
    /// # use std::path::PathBuf;
    /// #[derive(Default, serde::Deserialize, agentcli::Rooted)]
    /// struct Settings {
    ///     #[rooted]
    ///     sources: Vec<PathBuf>,
    /// }
    ///
    /// # let cx = agentcli::Context::new("/");
    /// let settings: Settings = cx.config("tool.json")?.unwrap_or_default();
    /// # Ok::<(), agentcli::Error>(())
    /// ```
    ///
    /// # Errors
    ///
    /// `CONFIG_INVALID`, naming the file, the line and the cause. `NO_PROJECT_ROOT` if one of its paths
    /// starts at a root that was not found. The search also fails if the base has been removed.
    pub fn config<T>(&self, file_name: impl AsRef<Path>) -> Result<Option<T>, Error>
    where
        T: DeserializeOwned + Rooted,
    {
        find(self, file_name.as_ref())?.map(|path| load(self, &path)).transpose()
    }

    /// Reads the config file at `path`, taken from the base, as [`config`](Self::config) does.
    ///
    /// # Errors
    ///
    /// `CONFIG_INVALID`, also when the file is missing.
    pub fn config_at<T>(&self, path: impl AsRef<Path>) -> Result<T, Error>
    where
        T: DeserializeOwned + Rooted,
    {
        load(self, path.as_ref())
    }
}

/// Why a config file cannot be used.
struct Invalid {
    fault: Refusal,
    line: Option<usize>,
}

impl Invalid {
    fn new(cause: impl Into<String>, fix: impl Into<String>) -> Self {
        Self { fault: Refusal::new(cause, fix), line: None }
    }

    fn at(self, line: Option<usize>) -> Self {
        Self { line, ..self }
    }

    fn in_file(self, path: &Path) -> Error {
        Error::invalid_config(path, self.line, &self.fault)
    }
}

/// The nearest `name` at or above the base. One that cannot be used is an error rather than skipped,
/// since a farther file would silently take its place.
fn find(cx: &Context, name: &Path) -> Result<Option<PathBuf>, Error> {
    let in_home = paths::expand(name, &[]);
    if matches!(in_home, Err(PathFault::NoHome)) {
        return Ok(None);
    }
    let in_home = in_home.ok().flatten();
    let name = in_home.as_deref().unwrap_or(name);
    let is_there = |path: &Path| {
        let found = path.symlink_metadata().map_err(|error| error.kind());
        !matches!(found, Err(io::ErrorKind::NotFound | io::ErrorKind::NotADirectory))
    };
    let search = paths::search_up(cx.cwd(), &[name], &is_there);
    if search.dir.as_deref() != Some(cx.cwd()) {
        check_base_remains(cx)?;
    }
    let is_new = |new: &Warning| !cx.call.notes().warnings.iter().any(|old| old.is_same_as(new));
    if let Some(warning) = Warning::of_skipped_match(&search).filter(is_new) {
        cx.call.warn(warning);
    }
    match search.dir.map(|dir| paths::attach(&dir, name)) {
        // Opening a named pipe would block.
        Some(path) if path.metadata().is_ok_and(|found| !found.is_file() && !found.is_dir()) => {
            Err(Invalid::new("it is not a regular file", "Replace it with a file").in_file(&path))
        }
        path => Ok(path),
    }
}

/// A search from a worktree that has just been removed would find the files of the checkout around it.
fn check_base_remains(cx: &Context) -> Result<(), Error> {
    let base = cx.cwd();
    if !base.exists() {
        return Err(Error::base_vanished(base));
    }
    match paths::checkout_around_stale(base) {
        Some(checkout) => {
            Err(Error::stale_worktree(base, &checkout, Some(cx.call.settings.mode.wording())))
        }
        None => Ok(()),
    }
}

/// Reads the file at `path`, taken from the base, and roots it.
fn load<T: DeserializeOwned + Rooted>(cx: &Context, path: &Path) -> Result<T, Error> {
    let path = &paths::locate(cx.cwd(), path, &[]).unwrap_or_else(|_| cx.resolve(path));
    let text = read::text(path).map_err(|invalid| invalid.in_file(path))?;
    note_source(cx, path);
    let mut config: T = format::parse(path, &text).map_err(|invalid| invalid.in_file(path))?;

    let dir = path.parent().unwrap_or(path);
    let mut rooter = Rooter::new(&cx.call, cx.cwd(), PathSource::Config { dir });
    config.root(&mut rooter);
    if rooter.problems.is_empty() {
        return Ok(config);
    }
    let label = |problem: &Problem| format!("`{}`", problem.fields.join("."));
    Err(Problem::report(&rooter.problems, label, |fault| Error::invalid_config(path, None, &fault)))
}

fn note_source(cx: &Context, path: &Path) {
    let sources = &mut cx.call.notes().config_sources;
    if !sources.iter().any(|source| source == path) {
        sources.push(path.to_owned());
    }
}

/// The line, counted from 1, on which the end of `before` lies.
fn line_after(before: &[u8]) -> usize {
    before.split(|byte| *byte == b'\n').count()
}
