//! The paths that a call may name.

use crate::paths::{self, PathFault};
use crate::sys;
use serde::{Deserialize, Serialize};
use std::ffi::OsString;
use std::path::{Path, PathBuf};

/// The `--allow` directories. With none, every path is allowed.
#[derive(Clone, Serialize, Deserialize)]
pub(super) struct Fence(Vec<OsString>);

/// Whether a call has text for `-` to stand for.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Stdin {
    Given,
    LeftOut,
    /// Calls that share a process cannot each have a stdin.
    Impossible,
}

impl Fence {
    /// Links are followed now, so that changing one later does not move the fence.
    pub(super) fn around(dirs: &[PathBuf]) -> Self {
        Self(
            dirs.iter()
                .map(|dir| sys::canonicalize(dir).unwrap_or_else(|_| dir.clone()).into())
                .collect(),
        )
    }

    pub(super) fn admit(&self, path: &Path, stdin: Stdin) -> Result<(), PathFault> {
        match stdin {
            _ if !paths::is_dash(path) => {}
            Stdin::Given => return Ok(()),
            _ => return Err(PathFault::NoStdin { is_isolated: stdin == Stdin::LeftOut }),
        }
        let is_inside = |path| self.0.iter().any(|dir| paths::lies_under(path, dir.as_ref()));
        // A command may act on a link itself, so it has to be inside as well as lead inside.
        let holder = || path.parent().filter(|_| path.is_symlink());
        if self.0.is_empty() || (is_inside(path) && holder().is_none_or(is_inside)) {
            return Ok(());
        }
        Err(PathFault::NotAllowed { path: path.to_owned(), allowed: self.list() })
    }

    /// The directories, for a message.
    pub(super) fn list(&self) -> String {
        self.0.iter().map(|dir| dir.to_string_lossy()).collect::<Vec<_>>().join(", ")
    }
}
