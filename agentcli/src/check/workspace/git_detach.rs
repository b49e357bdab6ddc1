//! Rewriting git's config, hooks and alternates, so that git in the copy leaves the original alone.

use super::git_layout::GitTextFile;
use crate::check::os_bytes::os_string;
use crate::check::path_rewrite::{ProjectPathRewriter, resolve_symlinks};
use crate::command::Context;
use memchr::memmem;
use std::path::Path;

/// What the copy at `to` should hold in place of `contents`, which were read from `from`.
pub(super) fn detach(
    git_file: GitTextFile,
    contents: Vec<u8>,
    from: &Path,
    to: &Path,
    rewriter: &ProjectPathRewriter,
) -> Vec<u8> {
    match git_file {
        GitTextFile::Config => detach_config(&contents, to, rewriter),
        GitTextFile::Hook if is_binary(&contents) => contents,
        GitTextFile::Hook => rewriter.rewrite_contents(&contents),
        GitTextFile::Alternates => detach_alternates(&contents, from, rewriter),
    }
}

fn detach_config(contents: &[u8], copied_config: &Path, rewriter: &ProjectPathRewriter) -> Vec<u8> {
    let rewritten = rewriter.rewrite_contents(contents);
    let mut detached = Vec::new();
    for line in lines(&rewritten) {
        if should_keep_setting(line, copied_config, rewriter) {
            detached.extend(line);
        }
    }
    detached
}

/// Drops the settings that could make git work on files outside the copy.
fn should_keep_setting(line: &[u8], copied_config: &Path, rewriter: &ProjectPathRewriter) -> bool {
    let (key, value) = match memchr::memchr(b'=', line) {
        Some(equals) => (&line[..equals], Some(&line[equals + 1..])),
        None => (line, None),
    };
    let key = key.trim_ascii().to_ascii_lowercase();

    // Without `core.worktree` and `core.bare`, a repository's files are those beside its `.git`.
    let is_in_dot_git = copied_config.parent().is_some_and(|dir| dir.ends_with(".git"));
    match (key.as_slice(), value) {
        (b"bare" | b"worktree", _) if is_in_dot_git => false,
        (b"worktree", Some(dir)) => is_work_tree_in_copy(dir, copied_config, rewriter),
        _ => true,
    }
}

/// Whether `value`, the `core.worktree` of `copied_config`, names a directory in the copy.
fn is_work_tree_in_copy(
    value: &[u8],
    copied_config: &Path,
    rewriter: &ProjectPathRewriter,
) -> bool {
    let work_tree = copied_config.with_file_name(os_string(value.trim_ascii()));
    resolve_symlinks(&work_tree).starts_with(&rewriter.dirs.project)
}

/// Makes each listed directory absolute, and points those in the real project at the copy.
fn detach_alternates(contents: &[u8], from: &Path, rewriter: &ProjectPathRewriter) -> Vec<u8> {
    let objects_dir = from.ancestors().nth(2).expect("the file is `objects/info/alternates`");
    let mut detached = Vec::new();
    for line in lines(contents) {
        match line.trim_ascii() {
            // A blank line, a comment or a quoted path stays as it is.
            [] | [b'#' | b'"', ..] => detached.extend(line),
            listed => {
                let real = resolve_symlinks(&objects_dir.join(os_string(listed)));
                let path = rewriter.path_in_copy(&real).unwrap_or(real);
                detached.extend(path.as_os_str().as_encoded_bytes());
                detached.push(b'\n');
            }
        }
    }
    detached
}

/// Whether the detached `contents` of the file `copied` would still make git leave the copy.
pub(super) fn still_leads_back(
    git_file: GitTextFile,
    contents: &[u8],
    copied: &Path,
    rewriter: &ProjectPathRewriter,
) -> bool {
    if !is_binary(contents) && rewriter.contents_lead_to_original(contents) {
        return true;
    }
    let may_set_work_tree =
        git_file == GitTextFile::Config && contains_ignoring_case(contents, "worktree");
    may_set_work_tree && sets_work_tree_outside_copy(copied, rewriter)
}

/// Asks git, since only git knows all the ways to write a setting.
fn sets_work_tree_outside_copy(copied_config: &Path, rewriter: &ProjectPathRewriter) -> bool {
    let mut git = Context::new(&rewriter.dirs.temp_root).command("git");
    git.args(["config", "--file"]).arg(copied_config).args(["--get", "core.worktree"]);
    let Ok(output) = git.output() else { return false };
    output.status.success() && !is_work_tree_in_copy(&output.stdout, copied_config, rewriter)
}

pub(super) fn has_includes(config: &[u8]) -> bool {
    contains_ignoring_case(config, "[include")
}

/// Whether a file that `copied_config` includes names the real project. An included file is never
/// rewritten, since it may be one of the project's own files.
pub(super) fn included_config_leads_back(
    copied_config: &Path,
    rewriter: &ProjectPathRewriter,
) -> bool {
    let mut git = Context::new(&rewriter.dirs.temp_root).command("git");
    git.args(["config", "--includes", "--list", "--file"]).arg(copied_config);
    git.output().is_ok_and(|settings| rewriter.contents_lead_to_original(&settings.stdout))
}

/// The lines of `contents`, each with its newline.
fn lines(contents: &[u8]) -> impl Iterator<Item = &[u8]> {
    contents.split_inclusive(|byte| *byte == b'\n')
}

fn is_binary(contents: &[u8]) -> bool {
    contents.contains(&0)
}

fn contains_ignoring_case(contents: &[u8], lowercase: &str) -> bool {
    memmem::find(&contents.to_ascii_lowercase(), lowercase.as_bytes()).is_some()
}
