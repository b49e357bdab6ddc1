//! The framework's errors about a directory or a path.

use super::{Error, Kind};
use crate::paths::{PathFault, Refusal};
use crate::text::Wording;
use std::path::Path;

impl Error {
    pub(crate) fn refused(refusal: Refusal) -> Self {
        Self::argument(refusal.message, refusal.suggestion)
    }

    /// For the argument called `label`.
    pub(crate) fn bad_path(fault: &PathFault, label: &str) -> Self {
        Self::refused(fault.explain(label)).with_code_of(fault)
    }

    /// Takes the code of `fault`, if that has one of its own.
    pub(crate) fn with_code_of(mut self, fault: &PathFault) -> Self {
        match fault {
            PathFault::NoProjectRoot { .. } => {
                self.0.kind = Kind::NoProjectRoot;
                self
            }
            PathFault::InStaleWorktree { path, .. } => {
                self.0.kind = Kind::StaleWorktree;
                self.with_context("path", path)
            }
            PathFault::InOtherCheckout(other, _) => {
                self.0.kind = Kind::OtherCheckout;
                self.with_context("path", &other.path).with_context("checkout", &other.checkout)
            }
            _ => self,
        }
    }

    pub(crate) fn cwd_required() -> Self {
        Self::of(Kind::CwdRequired, &"this command must be told which directory to work in")
            .with_suggestion("Pass --cwd with the absolute path of that directory")
    }

    /// The same for an MCP call. `checkouts` names them, if the repository has several.
    pub(crate) fn absolute_cwd_required(checkouts: Option<&str>) -> Self {
        let message = match checkouts {
            Some(checkouts) => format!(
                "the repository has several checkouts, and this call does not say which it means: {checkouts}"
            ),
            None => "this call has no absolute `cwd`, and the server cannot know where you work"
                .to_owned(),
        };
        Self::of(Kind::CwdRequired, &message).with_suggestion(
            "Call again with `cwd`: the absolute path of the directory that you are working in",
        )
    }

    /// `base` is what a worktree left behind in `checkout`. `cwd` says how the caller would name
    /// another base, and is `None` if the command takes no `--cwd`.
    pub(crate) fn stale_worktree(base: &Path, checkout: &Path, cwd: Option<Wording>) -> Self {
        let message = format!(
            "{} is not in a worktree, or no longer is, so git would use the checkout {} from there",
            base.display(),
            checkout.display(),
        );
        let way = match cwd {
            Some(wording) => format!("pass `{}`", wording.naming_base(checkout)),
            None => "launch the program there".to_owned(),
        };
        let advice = format!(
            "Work in a worktree that exists, or add this one again. If you mean the checkout around it, {way}"
        );
        Self::of(Kind::StaleWorktree, &message)
            .with_suggestion(advice)
            .with_context("checkout", checkout)
    }

    pub(crate) fn base_vanished(base: &Path) -> Self {
        let message =
            format!("{} no longer exists, so what lies above it was not used", base.display());
        Self::general(message).with_suggestion("Work in a directory that exists")
    }

    /// The relative `path` is part of a result.
    pub(crate) fn path_in_launch_dir(path: &Path) -> Self {
        let path = path.to_string_lossy();
        let message = format!(
            "the result's path {path} exists only where the program was launched, so the command may have worked there"
        );
        let advice =
            "Check what it did. For the program's author: pass such a path through `cx.resolve`";
        Self::of(Kind::PathInLaunchDir, &message).with_suggestion(advice).with_context("path", path)
    }

    pub(crate) fn path_in_project_root(path: &Path, root: &Path, wording: Wording) -> Self {
        let path = path.to_string_lossy();
        let message = format!(
            "the result's path {path} exists under {}, but not where the result would put it",
            root.display()
        );
        let advice = format!(
            "Pass `{}`. For the program's author: join such a path to that root, or pass it through `cx.resolve`",
            wording.naming_base(root)
        );
        let error = Self::of(Kind::PathInProjectRoot, &message).with_suggestion(advice);
        error.with_context("path", path).with_context("project_root", root)
    }

    pub(crate) fn cwd_changed(to: &Path) -> Self {
        let message = format!(
            "something changed the process's directory to {} during the call",
            to.display()
        );
        Self::of(Kind::CwdChanged, &message).with_suggestion(
            "Check what the command did: a relative path may have named the wrong file. \
             Its author should look for a dependency that changes directory",
        )
    }

    /// A worker was born in `base`, and is elsewhere when it reaches `App::run`.
    pub(crate) fn main_changed_directory(base: &Path) -> Self {
        let message =
            format!("the program is no longer in {}, where it was to work", base.display());
        Self::of(Kind::CwdChanged, &message).with_suggestion(
            "Nothing was run. Unless that directory has just been moved, this is for the program's \
             author: `main` must not change directory",
        )
    }
}
