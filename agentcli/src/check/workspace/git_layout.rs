//! The ways in which a copied git repository would still act on the original.

use super::copier::Copier;
use super::remove;
use super::symlink::stays_within;
use crate::check::excerpt::os_string;
use crate::check::path_rewrite::{History, Redirect, physical};
use crate::command::Context;
use crate::paths;
use std::path::{Path, PathBuf};
use std::{fs, io};

/// What a worktree shares with its repository. It has the rest, such as HEAD, to itself.
const SHARED: [&str; 8] =
    ["config", "hooks", "info", "objects", "packed-refs", "refs", "reftable", "shallow"];
/// The rest of what git writes to.
const OWN: [&str; 6] = ["HEAD", "config.worktree", "index", "logs", "modules", "rr-cache"];

/// An entry of a git directory that a plain copy would get wrong.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Part {
    /// Through this list, `git worktree` would repair, move or remove the real checkouts.
    Worktrees,
    Config,
    Hook,
    /// The list of other repositories to read objects from.
    Alternates,
    /// A link to refs, objects or the like that lie elsewhere.
    LinkedState,
}

/// Git directories are known by what they hold, since bare ones and submodules have any name.
pub(super) fn part(path: &Path, is_link: bool, project: &Path) -> Option<Part> {
    let names = ["worktrees", "config", "config.worktree", "alternates"];
    let is_hook = path.parent()?.ends_with("hooks");
    if !is_link && !is_hook && !names.iter().any(|name| path.ends_with(name)) {
        return None;
    }
    let mut holders = path.ancestors().skip(1).take_while(|dir| Some(*dir) != project.parent());
    let git_dir = holders.find(|dir| is_git_dir(dir))?;
    let inside = path.strip_prefix(git_dir).ok()?;
    let is = |name: &str| inside == Path::new(name);
    let depth = inside.iter().count() - 1;
    match () {
        () if is("worktrees") => Some(Part::Worktrees),
        () if is("config") || is("config.worktree") => Some(Part::Config),
        () if is("objects/info/alternates") => Some(Part::Alternates),
        () if inside.starts_with("hooks") => {
            (!is_link && path.extension().is_none()).then_some(Part::Hook)
        }
        () if path.read_link().ok().is_none_or(|target| stays_within(&target, depth)) => None,
        () => SHARED
            .iter()
            .chain(&OWN)
            .any(|name| inside.starts_with(name))
            .then_some(Part::LinkedState),
    }
}

fn is_git_dir(dir: &Path) -> bool {
    let has = |name| paths::has_entry(dir, name);
    has("HEAD") && (has("commondir") || has("objects") && has("refs"))
}

/// The git directory that `path` is or points at, if a plain copy would share it with the original:
/// that of a worktree, or of a submodule.
pub(super) fn borrowed_dir(path: &Path, is_dir: bool, project: &Path) -> Option<PathBuf> {
    let has_common_dir = |dir: &Path| dir.join("commondir").is_file() && is_git_dir(dir);
    if is_dir || !path.ends_with(".git") {
        return (is_dir && has_common_dir(path)).then(|| path.to_owned());
    }
    let target = match path.read_link() {
        Ok(target) if path.is_dir() => target,
        _ if path.is_file() => pointer(path, "gitdir:")?,
        _ => return None,
    };
    let holder = path.parent()?;
    let depth = holder.strip_prefix(project).ok()?.iter().count();
    let dir = physical(&holder.join(&target));
    let comes_along =
        stays_within(&target, depth) && dir.starts_with(project) && !has_common_dir(&dir);
    (!comes_along && is_git_dir(&dir)).then_some(dir)
}

fn common_dir(git_dir: &Path) -> Option<PathBuf> {
    pointer(&git_dir.join("commondir"), "").map(|common| physical(&git_dir.join(common)))
}

pub(in crate::check) fn history_of(project: &Path) -> History {
    let dot_git = project.join(".git");
    let own = borrowed_dir(&dot_git, false, project);
    let common = own.as_deref().and_then(common_dir);
    let listed = fs::read_dir(dot_git.join("worktrees")).into_iter().flatten().flatten();
    let worktrees = listed.filter_map(|entry| {
        let dot_git = entry.path().join(pointer(&entry.path().join("gitdir"), "")?);
        Some(physical(dot_git.parent()?))
    });
    let is_outside = |dir: &PathBuf| !dir.starts_with(project);
    History {
        git_dirs: own.into_iter().chain(common).filter(is_outside).collect(),
        worktrees: worktrees.filter(is_outside).collect(),
    }
}

/// The parts of `git_dirs` that a command can damage. Objects are only added, and are many.
pub(super) fn state_in(git_dirs: &[PathBuf]) -> Vec<PathBuf> {
    let names = ["HEAD", "config", "index", "packed-refs", "refs", "reftable"];
    git_dirs.iter().flat_map(|dir| names.map(|name| dir.join(name))).collect()
}

/// Makes `to` a repository of its own, in the state of the one at `git_dir`.
pub(super) fn copy_privately(copier: &mut Copier, git_dir: &Path, to: &Path) -> io::Result<()> {
    let common = common_dir(git_dir);
    fs::create_dir(to)?;
    if let Some(common) = &common {
        for name in SHARED.into_iter().filter(|name| common.join(name).exists()) {
            copier.entry(&common.join(name), &to.join(name))?;
        }
    }
    for entry in fs::read_dir(git_dir)? {
        let name = entry?.file_name();
        let is_taken = common.is_some() && SHARED.iter().any(|shared| name == *shared);
        if !is_taken && name != "commondir" && name != "gitdir" {
            remove(&to.join(&name))?;
            copier.entry(&git_dir.join(&name), &to.join(&name))?;
        }
    }
    Ok(())
}

/// What the copy at `to` should hold in place of `text`, the content of `from`.
pub(super) fn detach(
    part: Part,
    text: Vec<u8>,
    from: &Path,
    to: &Path,
    redirect: &Redirect,
) -> Vec<u8> {
    let lines = |text| <[u8]>::split_inclusive(text, |byte| *byte == b'\n');
    match part {
        Part::Config => {
            let text = redirect.rewrite(&text, None);
            lines(&text)
                .filter(|line| setting_stays(line, to, redirect))
                .flatten()
                .copied()
                .collect()
        }
        Part::Hook if !text.contains(&0) => redirect.rewrite(&text, None),
        Part::Alternates => {
            let objects = from.ancestors().nth(2).unwrap_or(from);
            let anchored = |line: &[u8]| match line.trim_ascii() {
                [] | [b'#' | b'"', ..] => line.to_vec(),
                name => {
                    let real = physical(&objects.join(os_string(name)));
                    let path = redirect.moved(&real).unwrap_or(real);
                    [path.as_os_str().as_encoded_bytes(), b"\n"].concat()
                }
            };
            lines(&text).flat_map(anchored).collect()
        }
        _ => text,
    }
}

/// Without `core.worktree` and `core.bare`, a repository's files are those beside its `.git`.
fn setting_stays(line: &[u8], config: &Path, redirect: &Redirect) -> bool {
    let is_beside_files = config.parent().is_some_and(|dir| dir.ends_with(".git"));
    let mut halves = line.splitn(2, |byte| *byte == b'=').map(<[u8]>::trim_ascii);
    match (&*halves.next().unwrap_or_default().to_ascii_lowercase(), halves.next()) {
        (b"bare" | b"worktree", _) if is_beside_files => false,
        (b"worktree", Some(dir)) => is_in_copy(dir, config, redirect),
        _ => true,
    }
}

fn is_in_copy(work_tree: &[u8], config: &Path, redirect: &Redirect) -> bool {
    physical(&config.with_file_name(os_string(work_tree))).starts_with(&redirect.copy)
}

/// Whether the detached `text`, now in the file `copied`, would still make git leave the copy.
pub(super) fn leads_back(part: Part, text: &[u8], copied: &Path, redirect: &Redirect) -> bool {
    let has_work_tree = memchr::memmem::find(&text.to_ascii_lowercase(), b"worktree").is_some();
    // Only git knows all the ways to write a setting.
    let work_tree_is_elsewhere = || {
        let mut git = Context::new(&redirect.stage).command("git");
        git.args(["config", "--file"]).arg(copied).args(["--get", "core.worktree"]);
        git.output().is_ok_and(|found| {
            found.status.success() && !is_in_copy(found.stdout.trim_ascii(), copied, redirect)
        })
    };
    !text.contains(&0) && redirect.enters_project(text, None)
        || part == Part::Config && has_work_tree && work_tree_is_elsewhere()
}

/// Whether a file that the `copied` config includes names the project. It may be one of the project's
/// own, which must stay as it is.
pub(super) fn include_leads_back(copied: &Path, redirect: &Redirect) -> bool {
    let mut git = Context::new(&redirect.stage).command("git");
    git.args(["config", "--includes", "--list", "--file"]).arg(copied);
    git.output().is_ok_and(|all| redirect.enters_project(&all.stdout, None))
}

/// The path that the one-line `file` holds after `label`.
fn pointer(file: &Path, label: &str) -> Option<PathBuf> {
    let line = fs::read(file).ok()?;
    Some(os_string(line.strip_prefix(label.as_bytes())?.trim_ascii()).into())
}
