//! A call that has no absolute `cwd`, in a repository that has several checkouts.

use super::terms::Terms;
use super::tool::Tool;
use crate::call::Warning;
use crate::error::Error;
use crate::paths::Site;
use serde::Serialize;
use std::path::{Path, PathBuf};

const MOST_LISTED: usize = 20;

#[derive(Serialize)]
struct Listed {
    path: PathBuf,
    #[serde(skip_serializing_if = "Option::is_none")]
    branch: Option<String>,
}

/// Refuses or warns such a call, which would work in `dir`.
pub(super) fn check(dir: &Path, tool: &Tool, terms: &Terms) -> Result<Option<Warning>, Error> {
    let Some(site) = Site::of(dir).filter(|site| site.checkouts(|_| true).nth(1).is_some()) else {
        return Ok(None);
    };
    // An agent can move to another checkout, and its server stays behind.
    if tool.requires_cwd || (terms.host.is_some() && !terms.has_default_base) {
        return Err(refusal(&site, terms));
    }
    let message = format!(
        "this call has no absolute `cwd`, so it worked in {}; the repository has several checkouts, \
         so pass `cwd` with the absolute path of the one that you work in",
        dir.display()
    );
    Ok(Some(Warning::new("CWD_ASSUMED", message)))
}

fn refusal(site: &Site, terms: &Terms) -> Error {
    let mut checkouts = site.checkouts(terms.fence.reaches(site));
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
    Error::checkout_required(&names).with_context("checkouts", listed)
}
