//! Copying files with their symlinks, modes and times, but without their ways back to the original.

use super::git_detach;
use super::git_layout::{self, GitTextFile, SpecialGitEntry};
use super::remove::remove_all;
use super::size_limit::OmittedFromCopy;
use super::symlink::{create_symlink, mirror_of_ancestor, stays_within};
use crate::check::path_rewrite::{ProjectPathRewriter, join_relative, resolve_symlinks};
use crate::paths::entry_exists;
use std::collections::BTreeSet;
use std::fs::{self, File, Metadata};
use std::io::{self, Read, Write};
use std::mem;
use std::path::{Path, PathBuf};

/// In its methods, `from` is a real file and `to` is its place in the copy.
pub(super) struct ProjectCopier<'a> {
    pub(super) rewriter: ProjectPathRewriter,
    pub(super) omitted: OmittedFromCopy,
    pub(super) problems: CopyProblems,
    should_stop: &'a dyn Fn() -> bool,
    /// These are examined last, since the files that they include may be copied after them.
    configs_with_includes: Vec<CopiedGitConfig>,
}

/// The real files that could not be copied faithfully or safely.
#[derive(Default)]
pub(super) struct CopyProblems {
    /// Files that are unreadable, and special files such as sockets.
    pub(super) uncopyable: BTreeSet<PathBuf>,
    pub(super) symlinks_leading_out: BTreeSet<PathBuf>,
    /// Files through which git, working in the copy, would still reach the real project.
    pub(super) git_files_leading_back: BTreeSet<PathBuf>,
}

struct CopiedGitConfig {
    from: PathBuf,
    to: PathBuf,
}

impl<'a> ProjectCopier<'a> {
    pub(super) fn new(
        rewriter: ProjectPathRewriter,
        omitted: OmittedFromCopy,
        should_stop: &'a dyn Fn() -> bool,
    ) -> Self {
        Self {
            rewriter,
            omitted,
            problems: CopyProblems::default(),
            should_stop,
            configs_with_includes: Vec::new(),
        }
    }

    fn original(&self) -> &Path {
        &self.rewriter.dirs.original
    }

    fn copy_root(&self) -> &Path {
        &self.rewriter.dirs.project
    }

    /// Makes the copy match the original at each of `paths`, which are relative and sorted.
    pub(super) fn copy_afresh(&mut self, paths: &[PathBuf]) -> io::Result<()> {
        let mut last_copied: Option<&Path> = None;
        for path in paths {
            let path = self.smallest_replaceable_ancestor(path);
            if last_copied.is_some_and(|copied| path.starts_with(copied)) {
                continue;
            }
            let from = join_relative(self.original(), path);
            let to = join_relative(self.copy_root(), path);
            remove_all(&to)?;
            if entry_exists(&from) {
                self.copy_entry(&from, &to)?;
            }
            last_copied = Some(path);
        }

        for config in mem::take(&mut self.configs_with_includes) {
            if git_detach::included_config_leads_back(&config.to, &self.rewriter) {
                self.problems.git_files_leading_back.insert(config.from);
            }
        }
        Ok(())
    }

    /// What has to be copied again in order to restore `path`. Usually that is `path` itself.
    fn smallest_replaceable_ancestor<'p>(&self, path: &'p Path) -> &'p Path {
        let outermost = path.ancestors().filter(|dir| self.can_only_be_copied_whole(dir)).last();
        outermost.unwrap_or(path)
    }

    fn can_only_be_copied_whole(&self, relative: &Path) -> bool {
        let path = join_relative(self.original(), relative);
        let Ok(metadata) = path.symlink_metadata() else { return false };
        if !metadata.is_dir() {
            return true;
        }
        // The copy of a worktree's git directory is put together from files in several places.
        metadata.permissions().readonly() || git_layout::is_worktree_git_dir(&path)
    }

    fn copy_entry(&mut self, from: &Path, to: &Path) -> io::Result<()> {
        if from == self.rewriter.dirs.temp_root || self.omitted.contains(from) {
            return Ok(());
        }
        // The runner reports the stop, before it would start the program in the unfinished copy.
        if (self.should_stop)() {
            return Ok(());
        }
        let Ok(mut metadata) = from.symlink_metadata() else {
            self.note_uncopyable(from);
            return Ok(());
        };

        let git_entry = git_layout::classify(from, metadata.file_type(), self.original());
        if git_entry == Some(SpecialGitEntry::WorktreeList) {
            return Ok(());
        }
        if git_entry.is_some() && metadata.is_symlink() {
            // git would write through the symlink, so its target is copied in its place.
            let Some(target_metadata) = self.follow_git_symlink(from) else { return Ok(()) };
            metadata = target_metadata;
        }

        if let Some(git_dir) =
            git_layout::shared_git_dir(from, metadata.file_type(), self.original())
        {
            self.copy_as_standalone_repository(&git_dir, to)
        } else if metadata.is_symlink() {
            self.copy_symlink(from, to)
        } else if metadata.is_dir() {
            self.copy_directory(from, to, &metadata)
        } else if metadata.is_file() {
            self.copy_file(from, to, &metadata, git_entry)
        } else {
            self.note_uncopyable(from);
            Ok(())
        }
    }

    fn note_uncopyable(&mut self, path: &Path) {
        self.problems.uncopyable.insert(path.to_owned());
    }

    /// The metadata of the target of `link`. `None` if there is no target, or it cannot be copied.
    fn follow_git_symlink(&mut self, link: &Path) -> Option<Metadata> {
        let target = resolve_symlinks(link);
        let link_dir = resolve_symlinks(link.parent()?);

        // Copying a target that holds one of these directories would never end.
        let dirs = &self.rewriter.dirs;
        if [&dirs.original, &dirs.temp_root, &link_dir].iter().any(|dir| dir.starts_with(&target)) {
            self.problems.git_files_leading_back.insert(link.to_owned());
            return None;
        }
        link.metadata().ok()
    }

    fn copy_directory(&mut self, from: &Path, to: &Path, metadata: &Metadata) -> io::Result<()> {
        fs::create_dir(to)?;
        let Ok(entries) = fs::read_dir(from) else {
            self.note_uncopyable(from);
            return Ok(());
        };
        for entry in entries {
            let name = entry?.file_name();
            self.copy_entry(&from.join(&name), &to.join(&name))?;
        }
        fs::set_permissions(to, metadata.permissions())
    }

    fn copy_file(
        &mut self,
        from: &Path,
        to: &Path,
        metadata: &Metadata,
        git_entry: Option<SpecialGitEntry>,
    ) -> io::Result<()> {
        let Ok(mut source) = File::open(from) else {
            self.note_uncopyable(from);
            return Ok(());
        };
        let mut target = File::create(to)?;

        if let Some(SpecialGitEntry::TextFile(git_file)) = git_entry {
            let mut contents = Vec::new();
            source.read_to_end(&mut contents)?;
            let contents = git_detach::detach(git_file, contents, from, to, &self.rewriter);
            target.write_all(&contents)?;
            self.examine_detached_file(git_file, &contents, from, to);
        } else {
            io::copy(&mut source, &mut target)?;
        }

        // Build tools compare modification times.
        target.set_modified(metadata.modified()?)?;
        target.set_permissions(metadata.permissions())
    }

    /// Notes whether the `contents` that were written to `to` still lead to the real project.
    fn examine_detached_file(
        &mut self,
        git_file: GitTextFile,
        contents: &[u8],
        from: &Path,
        to: &Path,
    ) {
        if git_detach::still_leads_back(git_file, contents, to, &self.rewriter) {
            self.problems.git_files_leading_back.insert(from.to_owned());
        }
        if git_file == GitTextFile::Config && git_detach::has_includes(contents) {
            let config = CopiedGitConfig { from: from.to_owned(), to: to.to_owned() };
            self.configs_with_includes.push(config);
        }
    }

    fn copy_symlink(&mut self, from: &Path, to: &Path) -> io::Result<()> {
        let target = from.read_link()?;
        let names_below_root = to.iter().skip(self.copy_root().iter().count()).count();
        let depth_of_parent = names_below_root.saturating_sub(1);
        if stays_within(&target, depth_of_parent) {
            return create_symlink(&target, to, from);
        }

        let absolute_target = from.with_file_name(target);
        if let Some(target_in_copy) = self.rewriter.path_in_copy(&absolute_target) {
            return create_symlink(&target_in_copy, to, from);
        }

        self.problems.symlinks_leading_out.insert(from.to_owned());
        match mirror_of_ancestor(&absolute_target, &self.rewriter)? {
            Some(mirror) => create_symlink(&mirror, to, from),
            None => create_symlink(&absolute_target, to, from),
        }
    }

    /// Makes `to` a repository that shares nothing, in the state of the one at `git_dir`.
    fn copy_as_standalone_repository(&mut self, git_dir: &Path, to: &Path) -> io::Result<()> {
        let common_dir = git_layout::common_dir(git_dir);
        fs::create_dir(to)?;

        if let Some(common_dir) = &common_dir {
            for name in git_layout::COMMON_ENTRIES {
                let from = common_dir.join(name);
                if from.exists() {
                    self.copy_entry(&from, &to.join(name))?;
                }
            }
        }

        for entry in fs::read_dir(git_dir)? {
            let name = entry?.file_name();
            let came_from_common_dir = common_dir.is_some()
                && git_layout::COMMON_ENTRIES.iter().any(|common| name == *common);
            let ties_to_real_repository = name == "commondir" || name == "gitdir";
            if came_from_common_dir || ties_to_real_repository {
                continue;
            }
            remove_all(&to.join(&name))?;
            self.copy_entry(&git_dir.join(&name), &to.join(&name))?;
        }
        Ok(())
    }
}
