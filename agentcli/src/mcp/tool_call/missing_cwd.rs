//! A call that has no absolute `cwd`.
//!
//! A host starts its server wherever it likes, and the server stays behind when the agent moves.

use crate::error::Error;
use crate::mcp::tool_call::allowed_paths::Fence;
use crate::paths::{Checkout, Site};
use serde::Serialize;
use std::path::{Path, PathBuf};

const MOST_LISTED: usize = 20;

#[derive(Serialize)]
struct Listed {
    path: PathBuf,
    #[serde(skip_serializing_if = "Option::is_none")]
    branch: Option<String>,
}

/// Whether a tool's calls must have an absolute `cwd`.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) enum NeedsCwd {
    Always,
    /// The operator has chosen a directory for the calls that name none.
    AmongCheckouts,
    /// Its command takes no directory.
    Never,
}

impl NeedsCwd {
    /// Judges a call that has none. It would work in `base`.
    pub(crate) fn check(
        self,
        servers_base: Option<&Path>,
        base: Option<&Path>,
        fence: &Fence,
    ) -> Result<(), Error> {
        if self == Self::Never {
            return Ok(());
        }
        let has_several = |site: &Site| site.checkouts(|_| true).nth(1).is_some();
        let dirs = servers_base.into_iter().chain(base.filter(|_| base != servers_base));
        match dirs.flat_map(repositories_around).find(has_several) {
            Some(site) => Err(checkout_required(&site, fence)),
            None if self == Self::Always => Err(Error::absolute_cwd_required(None)),
            None => Ok(()),
        }
    }
}

/// That of `dir`, and those that it is a submodule of.
fn repositories_around(dir: &Path) -> impl Iterator<Item = Site> + use<> {
    let superprojects = Checkout::with_superprojects(dir).skip(1);
    Site::of(dir).into_iter().chain(superprojects.filter_map(|outer| Site::at(&outer.root)))
}

fn checkout_required(site: &Site, fence: &Fence) -> Error {
    let mut checkouts = site.checkouts(fence.reaches(site));
    let listed = |site: Site| Listed { branch: site.branch(), path: site.root };
    let mut listed: Vec<_> = checkouts.by_ref().take(MOST_LISTED).map(listed).collect();
    listed.sort_unstable_by(|a, b| a.path.cmp(&b.path));
    let shown = |Listed { path, branch }: &Listed| {
        let branch = branch.as_ref().map(|name| format!(" (branch {name})")).unwrap_or_default();
        format!("{}{branch}", path.display())
    };
    let mut names: Vec<_> = listed.iter().map(shown).collect();
    names.extend(checkouts.next().map(|_| "and others".to_owned()));
    let names =
        if names.is_empty() { "none that this server allows".to_owned() } else { names.join(", ") };
    Error::absolute_cwd_required(Some(&names)).with_context("checkouts", listed)
}
