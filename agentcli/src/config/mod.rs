//! Config files, found from the base.
//!
//! [`find`] looks for the file, [`read`] decodes it to text, and [`mod@format`] parses the text.
//! This file then resolves the `#[rooted]` paths in the result.
//!
//! # Adding a format
//!
//! 1. In `agentcli/Cargo.toml`, add a feature, with any parser as its optional dependency.
//! 2. Write `format/NAME.rs` with a function `parse`. `format/toml.rs` is the shortest model.
//! 3. In `format/mod.rs`, declare that module under the feature, and add a variant to
//!    `ConfigFormat`, with an arm in each of `from_extension`, `name` and `parse`. As for TOML,
//!    `parse` needs a second arm for a build without the feature.
//! 4. Name the format in the documentation of [`Context::config`], in `docs/paths.md`, in the table
//!    of features in `agentcli/GUIDE.md`, and in `CHANGELOG.md`.
//! 5. Add the feature to the lists in `tests/Cargo.toml` and `.ci/run`, and test the format.

mod error;
mod find;
mod format;
mod read;

use crate::command::rooted::{FieldFault, PathSource};
use crate::command::{Context, Rooted, Rooter};
use crate::error::Error;
use crate::paths;
use serde::de::DeserializeOwned;
use std::path::Path;

impl Context {
    /// Reads the nearest file called `file_name`, at or above the base. The search skips what
    /// [`project_root`](Self::project_root)'s does. A leading `~` is the home directory.
    ///
    /// `#[rooted]` fields start at the file's directory. The file is listed in
    /// `meta.config_sources`.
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
    /// | File | Format |
    /// |---|---|
    /// | `.json` | JSON |
    /// | `.jsonc` | JSON with comments and trailing commas, under feature `jsonc` |
    /// | `.toml` | TOML, under feature `toml` |
    /// | `.yaml`, `.yml` | YAML, with `<<` merges, under feature `yaml` |
    /// | Any other | As `.jsonc` if it opens with `{` or a comment of that kind, and otherwise TOML |
    ///
    /// A file may have a byte order mark or CRLF line endings, or be UTF-16 with a byte order mark.
    /// An empty file sets nothing.
    ///
    /// # Errors
    ///
    /// `CONFIG_INVALID`, naming the file, the line and the cause. A file also counts as broken if it
    /// is over 16 MiB, is nested too deeply, or is a directory or a dangling link. The search never
    /// skips a broken file to use one further up.
    ///
    /// `NO_PROJECT_ROOT` if one of its paths starts at a root that was not found. The search also
    /// fails if the base has been removed.
    pub fn config<T>(&self, file_name: impl AsRef<Path>) -> Result<Option<T>, Error>
    where
        T: DeserializeOwned + Rooted,
    {
        let Some(path) = find::nearest_file(self, file_name.as_ref())? else { return Ok(None) };
        Ok(Some(load(self, &path)?))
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

/// Reads and parses the file at `path`, taken from the base, and resolves the paths in it.
fn load<T: DeserializeOwned + Rooted>(cx: &Context, path: &Path) -> Result<T, Error> {
    // A path that the path rules refuse is tried as it is, so the error is about the config file.
    let path = paths::make_absolute(cx.cwd(), path, &[]).unwrap_or_else(|_| cx.resolve(path));
    let text = read::read_text(&path).map_err(|error| error.in_file(&path))?;
    record_source(cx, &path);
    let mut config: T = format::parse(&path, &text).map_err(|error| error.in_file(&path))?;
    resolve_paths(cx, &path, &mut config)?;
    Ok(config)
}

/// Lists the file at `path` in `meta.config_sources`, once.
fn record_source(cx: &Context, path: &Path) {
    let sources = &mut cx.call.notes().config_sources;
    if !sources.iter().any(|source| source == path) {
        sources.push(path.to_owned());
    }
}

/// Resolves the `#[rooted]` fields of `config` against the directory of the file at `path`.
fn resolve_paths(cx: &Context, path: &Path, config: &mut impl Rooted) -> Result<(), Error> {
    let dir = path.parent().unwrap_or(path);
    let mut rooter = Rooter::new(&cx.call, cx.cwd(), PathSource::Config { dir });
    config.root(&mut rooter);
    if rooter.faults.is_empty() {
        return Ok(());
    }
    let label = |fault: &FieldFault| format!("`{}`", fault.field_ids.join("."));
    Err(FieldFault::report(&rooter.faults, label, |explanation| {
        Error::invalid_config(path, None, &explanation)
    }))
}
