//! Deciding whether a call that has no absolute `cwd` may run.
//!
//! A host starts its server in whichever directory it likes, and the server stays there when the
//! agent moves to a worktree. So the server's base may well be the wrong place for a call.

use super::ServerContext;
use super::allowed_paths::AllowedPaths;
use crate::error::Error;
use crate::mcp::tools::NeedsCwd;
use crate::paths::{Checkout, GitRoot};
use serde::Serialize;
use std::path::{Path, PathBuf};

/// How many checkouts a refusal lists.
const MOST_LISTED: usize = 20;

/// One of the checkouts that a refusal offers the caller.
#[derive(Serialize)]
struct CheckoutChoice {
    path: PathBuf,
    #[serde(skip_serializing_if = "Option::is_none")]
    branch: Option<String>,
}

/// Fails if the call must say where it works. `call_base` is where it would work otherwise.
pub(super) fn check(
    needs_cwd: NeedsCwd,
    call_base: Option<&Path>,
    server: &ServerContext,
) -> Result<(), Error> {
    if needs_cwd == NeedsCwd::Never {
        return Ok(());
    }

    let server_base = server.program.launch_dir.as_deref();
    let mut bases: Vec<_> = [server_base, call_base].into_iter().flatten().collect();
    bases.dedup();
    for checkout in bases.into_iter().flat_map(enclosing_checkouts) {
        let has_siblings = checkout.checkouts(|_| true).nth(1).is_some();
        if has_siblings {
            return Err(ambiguous_checkout(&checkout, &server.allowed_paths));
        }
    }

    if needs_cwd == NeedsCwd::Always {
        return Err(Error::absolute_cwd_required(None));
    }
    Ok(())
}

/// The checkout that `dir` is in, and then each superproject of that checkout.
fn enclosing_checkouts(dir: &Path) -> impl Iterator<Item = GitRoot> + use<> {
    let superprojects = Checkout::with_superprojects(dir).skip(1);
    GitRoot::containing(dir)
        .into_iter()
        .chain(superprojects.filter_map(|outer| GitRoot::open(&outer.root)))
}

/// The refusal that lists the allowed checkouts of the repository that `checkout` belongs to.
fn ambiguous_checkout(checkout: &GitRoot, allowed_paths: &AllowedPaths) -> Error {
    let mut allowed = checkout.checkouts(|root| allowed_paths.overlaps_checkout(root, checkout));
    let mut choices = Vec::new();
    for sibling in allowed.by_ref().take(MOST_LISTED) {
        choices.push(CheckoutChoice { branch: sibling.branch(), path: sibling.root });
    }
    choices.sort_unstable_by(|a, b| a.path.cmp(&b.path));

    let mut labels: Vec<_> = choices.iter().map(CheckoutChoice::label).collect();
    if allowed.next().is_some() {
        labels.push("and others".to_owned());
    }
    if labels.is_empty() {
        labels.push("none that this server allows".to_owned());
    }
    Error::absolute_cwd_required(Some(&labels.join(", "))).with_context("checkouts", choices)
}

impl CheckoutChoice {
    fn label(&self) -> String {
        match &self.branch {
            Some(branch) => format!("{} (branch {branch})", self.path.display()),
            None => self.path.display().to_string(),
        }
    }
}
