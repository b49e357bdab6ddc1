//! Finding every path that a text mentions, and where each one leads.

use super::resolve::resolve_symlinks;
use super::syntax::{self, MentionAnchor, MentionStart};
use super::walk::{ProjectWalk, WalkProgress};
use crate::check::dirs::CheckDirs;
use std::collections::BTreeMap;
use std::ffi::{OsStr, OsString};
use std::ops::Range;
use std::path::{Path, PathBuf};

/// No system opens a path with more names, and following each name costs a look at all before it.
const MAX_NAMES_IN_PATH: usize = 256;

/// A path that was found in a text.
pub(super) struct PathMention {
    pub(super) start: MentionStart,
    /// The offset in the text at which the path ends.
    end: usize,
    /// Where the path leads, with symlinks resolved.
    pub(super) destination: PathBuf,
    /// Where the path comes into the real project from outside, if it does.
    pub(super) entrance: Option<ProjectEntrance>,
    /// Everything in the real project that the path passes, symlinks and their targets alike.
    pub(super) visited: Vec<PathBuf>,
    /// The path names a directory above the real project, or has a pattern that could lead there.
    pub(super) covers_project: bool,
}

/// The name in a path that leads into the real project: the project's own name, or a symlink's.
pub(super) struct ProjectEntrance {
    pub(super) name: OsString,
    /// Where the name is in the text, with any escapes.
    pub(super) span: Range<usize>,
    /// The file or directory of the project that the name leads to.
    pub(super) target: PathBuf,
}

pub(super) struct MentionScanner<'a> {
    pub(super) dirs: &'a CheckDirs,
    /// The values for `~` and `$NAME`.
    pub(super) variables: &'a BTreeMap<OsString, OsString>,
    /// Where relative paths start. Without a base they are passed over.
    pub(super) base: Option<&'a Path>,
}

impl MentionScanner<'_> {
    /// The paths in `text`, in order and without overlap.
    pub(super) fn scan(&self, text: &[u8]) -> Vec<PathMention> {
        let mut mentions = Vec::new();
        let mut offset = 0;
        while offset < text.len() {
            if let Some(start) = syntax::find_start(text, offset)
                && let Some(start_dir) = self.anchor_dir(&start.anchor)
            {
                let mention = self.follow_path(text, start, start_dir);
                offset = mention.end.max(offset + 1);
                mentions.push(mention);
            } else {
                offset += 1;
            }
        }
        mentions
    }

    /// The directory that `anchor` stands for, if that is known.
    fn anchor_dir(&self, anchor: &MentionAnchor) -> Option<PathBuf> {
        match anchor {
            MentionAnchor::Relative => self.base.map(Path::to_owned),
            MentionAnchor::Root(root) => Some(root.clone()),
            // Every run has its own `PWD`.
            MentionAnchor::Variable(name) if name == "PWD" => None,
            MentionAnchor::Variable(name) => {
                let value = Path::new(self.variables.get(OsStr::new(name))?);
                value.is_absolute().then(|| resolve_symlinks(value))
            }
        }
    }

    /// Reads the path's names from `text` and follows them together, since what exists on disk
    /// decides where a name ends.
    fn follow_path(&self, text: &[u8], start: MentionStart, start_dir: PathBuf) -> PathMention {
        let mut walk = ProjectWalk::new(self.dirs, start_dir);
        let mut offset = start.anchor_end;
        let mut entering_name = None;
        let mut has_pattern_for_project = false;

        for index in 0..MAX_NAMES_IN_PATH {
            let needs_separator = index > 0 || start.anchor != MentionAnchor::Relative;
            if needs_separator {
                let Some(length) = syntax::separator_length(&text[offset..]) else { break };
                offset += length;
            }
            if self.pattern_could_lead_to_project(&text[offset..], &walk.current) {
                has_pattern_for_project = true;
            }

            let (name, length) = syntax::leading_name(&text[offset..], &walk.current);
            if walk.follow(&name) == WalkProgress::EnteredProject {
                entering_name = Some((name, offset..offset + length));
            }
            offset += length;
        }

        // If a pattern ended the path early, the path does not name the directory that it reached.
        let is_complete = !syntax::starts_with_expansion(&text[offset..]);
        // A lone `/` is far more often a separator than the root.
        let is_lone_slash = is_root(&walk.current) && !syntax::follows_cd(text, start.offset);
        let names_destination = is_complete && !is_lone_slash;
        let names_dir_above = names_destination && self.dirs.is_above_original(&walk.current);

        let entrance = match (entering_name, walk.entrance) {
            (Some((name, span)), Some(target)) => Some(ProjectEntrance { name, span, target }),
            _ => None,
        };
        PathMention {
            start,
            end: offset,
            destination: walk.current,
            entrance,
            visited: walk.visited,
            covers_project: names_dir_above || has_pattern_for_project,
        }
    }

    /// Whether `text` begins with a pattern for the next name on the way from `dir` to the project.
    fn pattern_could_lead_to_project(&self, text: &[u8], dir: &Path) -> bool {
        // `/*` is more often a comment than a pattern.
        let starts_with_literal = text.first().is_some_and(|&first| syntax::is_plain(first));
        if is_root(dir) && !starts_with_literal {
            return false;
        }
        let Ok(way_to_project) = self.dirs.original.strip_prefix(dir) else { return false };
        let Some(next_name) = way_to_project.iter().next() else { return false };
        syntax::could_expand_to(text, next_name.as_encoded_bytes())
    }
}

fn is_root(dir: &Path) -> bool {
    dir.parent().is_none()
}
