//! git, bound to the target's repository.
//!
//! Every call goes through `cx.command`, which drops `GIT_DIR` and its kin. Names travel
//! NUL-separated, and come back absolute. A user's text is passed after `--end-of-options`, as
//! `--option=text`, or on stdin, so it never becomes an option.

mod diff;
mod foreign;
mod invoke;
mod turn;
mod work_tree;

pub(crate) use diff::{Change, Diff};
pub(crate) use turn::Turn;

use crate::errors::{NoRepository, NotAGitCheckout};
use agentcli::{Command, Context, Error};
use anyhow::Result;
use bstr::ByteSlice;
use invoke::{Invoke, line};
use std::cell::RefCell;
use std::collections::HashSet;
use std::ops::Deref;
use std::path::{Path, PathBuf};

pub(crate) struct Git {
    cx: Context,
    root: PathBuf,
    overlooked: Vec<PathBuf>,
    warned_of: RefCell<HashSet<PathBuf>>,
}

/// An object's name as git itself gave it, and so safe as an argument.
pub(crate) struct Oid(String);

pub(crate) enum Discovery {
    Found(Git),
    /// With the reason why git cannot serve the target.
    Missing(Error),
}

impl Git {
    /// The repository, or linked worktree, that holds the base.
    pub(crate) fn discover(cx: &Context) -> Result<Discovery> {
        let mut git = cx.command("git");
        let root = match git.args(["rev-parse", "--show-toplevel"]).env("LC_ALL", "C").bytes() {
            Ok(root) => line(&root).to_path()?.to_owned(),
            // The status is the same for a repository that is broken or not trusted.
            Err(error) if error.to_string().contains("not a git repository (or any") => {
                return Ok(Discovery::Missing(NoRepository(cx.cwd().into()).into()));
            }
            Err(error) => return Err(error),
        };
        if let Some(checkout) = foreign::checkout_around(cx.cwd(), &root) {
            let reason = NotAGitCheckout { checkout: checkout.to_owned(), git_checkout: root };
            return Ok(Discovery::Missing(reason.into()));
        }
        let git =
            Self { cx: cx.clone(), root, overlooked: Vec::new(), warned_of: RefCell::default() };
        Ok(Discovery::Found(git))
    }

    /// Treats `paths`, and all beneath them, as if git ignored them.
    pub(crate) fn overlooking(self, paths: Vec<PathBuf>) -> Self {
        Self { overlooked: paths, ..self }
    }

    pub(crate) fn root(&self) -> &Path {
        &self.root
    }

    /// `None` on a detached HEAD.
    pub(crate) fn current_branch(&self) -> Result<Option<String>> {
        let name = self.git(["branch", "--show-current"]).text()?;
        Ok(Some(name).filter(|name| !name.is_empty()))
    }

    /// Also switches to it, which keeps any uncommitted work.
    pub(crate) fn create_branch(&self, name: &str) -> Result<()> {
        self.git(["switch", "--quiet", &format!("--create={name}")]).bytes().map(drop)
    }

    pub(crate) fn ref_exists(&self, name: &str) -> Result<bool> {
        Ok(self.git(["show-ref", "--verify", "--quiet", "--", name]).found()?.is_some())
    }

    /// The branch that keeps `name` from being created. git cannot have both `a` and `a/b`.
    pub(crate) fn branch_in_the_way(&self, name: &str) -> Result<Option<String>> {
        for start in name.match_indices('/').map(|(end, _)| &name[..end]).chain([name]) {
            if self.ref_exists(&format!("refs/heads/{start}"))? {
                return Ok(Some(start.to_owned()));
            }
        }
        let mut beneath = self.git(["for-each-ref", "--count=1", "--format=%(refname:strip=2)"]);
        Ok(Some(beneath.arg(format!("refs/heads/{name}/")).text()?).filter(|name| !name.is_empty()))
    }

    /// The commit that `revision` names. Before the first commit, even `HEAD` names none.
    pub(crate) fn rev(&self, revision: &str) -> Result<Option<Oid>> {
        let verify = |name: &str| {
            self.git(["rev-parse", "--verify", "--quiet", "--end-of-options", name]).found()
        };
        // In two steps, as a suffix would become part of the pattern in `:/text`.
        match verify(revision)? {
            Some(id) if !id.starts_with('^') => Ok(verify(&format!("{id}^{{commit}}"))?.map(Oid)),
            _ => Ok(None),
        }
    }

    pub(crate) fn short_sha(&self, commit: &Oid) -> Result<String> {
        self.git(["rev-parse", "--short", commit]).text()
    }

    pub(crate) fn merge_base(&self, one: &Oid, other: &Oid) -> Result<Option<Oid>> {
        Ok(self.git(["merge-base", one, other]).found()?.map(Oid))
    }

    pub(crate) fn has_identity(&self) -> Result<bool> {
        let knows = |who| self.git(["var", who]).output().map(|output| output.status.success());
        Ok(knows("GIT_AUTHOR_IDENT")? && knows("GIT_COMMITTER_IDENT")?)
    }

    /// A file in git's own directory, of which each linked worktree has one.
    fn private_file(&self, name: &str) -> Result<PathBuf> {
        self.absolute(line(&self.git(["rev-parse", "--git-path", name]).bytes()?))
    }

    fn absolute(&self, name: &[u8]) -> Result<PathBuf> {
        Ok(self.root.join(name.to_path()?))
    }

    fn git<const N: usize>(&self, args: [&str; N]) -> Command {
        let mut git = self.cx.command("git");
        // Without optional locks, a query does not rewrite the index.
        git.current_dir(&self.root).env("GIT_OPTIONAL_LOCKS", "0").args(args);
        git
    }
}

/// `user.name` as the target sees it. Outside a repository that is the global one.
pub(crate) fn engineer(cx: &Context, repository: Option<&Git>) -> Result<Option<String>> {
    let mut git = cx.command("git");
    if repository.is_none() {
        // Told where its directory would be, git does not look for one further up.
        git.env("GIT_DIR", cx.resolve(".git"));
    }
    git.args(["config", "--get", "user.name"]).found()
}

pub(crate) fn is_branch_name(cx: &Context, name: &str) -> Result<bool> {
    let mut git = cx.command("git");
    git.arg("check-ref-format").arg(format!("refs/heads/{name}"));
    Ok(!name.starts_with('-') && !matches!(name, "HEAD" | "@") && git.found()?.is_some())
}

impl Deref for Oid {
    type Target = str;

    fn deref(&self) -> &str {
        &self.0
    }
}

impl From<Oid> for String {
    fn from(id: Oid) -> Self {
        id.0
    }
}
