//! Where the paths that are being rooted came from: the command line, or a config file.

use super::env_value::EnvValue;
use crate::paths::PathFault;
use std::path::Path;

/// A limit on the paths that a call may name, such as the MCP server's `--allow`. It is asked about
/// each absolute path, and about a `-` that stands for stdin.
pub(crate) type PathPolicy<'a> = &'a dyn Fn(&Path) -> Result<(), PathFault>;

/// Where the values that are being rooted came from.
#[derive(Clone, Copy)]
pub(crate) enum PathSource<'a> {
    /// The arguments of the call. The functions answer questions about the command line, which this
    /// module cannot read.
    Arguments {
        /// The launch directory, if it still exists.
        launch_dir: Option<&'a Path>,
        /// The names that mark a project root.
        markers: &'a [&'a str],
        /// Whether the caller typed a value, rather than its coming from a default or a variable.
        was_typed: &'a dyn Fn(&Path) -> bool,
        /// Whether an id is that of the author's `--output`.
        is_output: &'a dyn Fn(&str) -> bool,
        policy: Option<PathPolicy<'a>>,
        /// The environment variable that an argument has its value from, by depth and id.
        env_value: &'a dyn Fn(usize, &str) -> Option<EnvValue>,
    },
    /// A config file in `dir`.
    Config { dir: &'a Path },
}

impl PathSource<'_> {
    /// Checks `path` against the call's [`PathPolicy`]. A config file's paths are not limited.
    pub(super) fn check_allowed(&self, path: &Path) -> Result<(), PathFault> {
        match self {
            Self::Arguments { policy: Some(policy), .. } => policy(path),
            _ => Ok(()),
        }
    }
}
