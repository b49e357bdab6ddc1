//! Replacing the paths into the real project by paths into the copy.

use super::resolve::join_relative;
use super::scan::{MentionScanner, PathMention, ProjectEntrance};
use super::syntax::{MentionAnchor, MentionStart, is_plain, is_quote};
use super::walk::{ProjectWalk, WalkProgress};
use crate::check::dirs::CheckDirs;
use crate::check::os_bytes::os_string;
use crate::error::{Error, Exit};
use std::collections::BTreeMap;
use std::ffi::{OsStr, OsString};
use std::ops::Range;
use std::path::{MAIN_SEPARATOR_STR, Path, PathBuf};

/// Only a check that works on a copy has a rewriter, so here `dirs.project` is always the copy.
#[derive(Clone)]
pub(crate) struct ProjectPathRewriter {
    pub(crate) dirs: CheckDirs,
    /// The program's environment, which gives the values of `~` and `$NAME`.
    pub(crate) variables: BTreeMap<OsString, OsString>,
    pub(crate) external_git_dirs: ExternalGitDirs,
}

/// The directories outside the real project through which git can change the project's repository.
#[derive(Clone)]
pub(crate) struct ExternalGitDirs {
    /// Where the repository is kept, if the project is a worktree or a submodule.
    pub(crate) git_dirs: Vec<PathBuf>,
    /// The other worktrees, if the repository is kept in the project.
    pub(crate) worktrees: Vec<PathBuf>,
}

impl ExternalGitDirs {
    fn is_reached_by(&self, resolved: &Path) -> bool {
        let is_worktree = |dir: &PathBuf| resolved == dir || resolved == dir.join(".git");
        self.git_dirs.iter().any(|dir| resolved.starts_with(dir))
            || self.worktrees.iter().any(is_worktree)
    }
}

/// How a path would let the program change the real project.
#[derive(Clone, Copy)]
pub(crate) enum RouteToOriginal {
    /// The path leads into the project.
    Direct,
    /// The path names a directory that holds the project.
    ParentDirectory,
    /// The path names one of the [`ExternalGitDirs`].
    GitRepository,
}

/// An edit of a text.
struct MentionReplacement {
    span: Range<usize>,
    new_text: Vec<u8>,
}

impl ProjectPathRewriter {
    /// Rewrites an argument or a variable's value, whose relative paths start at the real project.
    /// Returns `None` if nothing changes.
    pub(crate) fn rewrite_word(&self, word: &OsStr) -> Option<OsString> {
        let text = word.as_encoded_bytes();
        let rewritten = self.rewrite(text, &self.mentions_from(&self.dirs.original, word));
        if rewritten == text { None } else { Some(os_string(&rewritten)) }
    }

    /// Rewrites the absolute paths in the contents of a file.
    pub(crate) fn rewrite_contents(&self, contents: &[u8]) -> Vec<u8> {
        self.rewrite(contents, &self.absolute_mentions(contents))
    }

    /// Whether an absolute path in the contents of a file leads into the real project.
    pub(crate) fn contents_lead_to_original(&self, contents: &[u8]) -> bool {
        self.absolute_mentions(contents).iter().any(|mention| mention.entrance.is_some())
    }

    /// How a path in `word` reaches the real project, for a program that starts in `launch_dir`.
    pub(crate) fn route_to_original(
        &self,
        word: &OsStr,
        launch_dir: &Path,
    ) -> Option<RouteToOriginal> {
        let mentions = self.mentions_from(launch_dir, word);
        if mentions.iter().any(|mention| mention.entrance.is_some()) {
            return Some(RouteToOriginal::Direct);
        }
        if mentions.iter().any(|mention| mention.covers_project && !mention.start.may_be_suffix) {
            return Some(RouteToOriginal::ParentDirectory);
        }
        if mentions.iter().any(|mention| self.external_git_dirs.is_reached_by(&mention.destination))
        {
            return Some(RouteToOriginal::GitRepository);
        }
        None
    }

    /// The files of the real project that `word` names, and the symlinks that lead to them.
    pub(crate) fn project_files_named_by(&self, word: &OsStr) -> Vec<PathBuf> {
        let mentions = self.mentions_from(&self.dirs.original, word);
        mentions.into_iter().flat_map(|mention| mention.visited).collect()
    }

    /// Where the absolute `path` lies in the copy, if it leads into the real project by any name.
    pub(crate) fn path_in_copy(&self, path: &Path) -> Option<PathBuf> {
        let mut walk = ProjectWalk::new(&self.dirs, PathBuf::new());
        let mut names = path.iter();
        let mut after_entrance = Path::new("");
        while let Some(name) = names.next() {
            if walk.follow(name) == WalkProgress::EnteredProject {
                after_entrance = names.as_path();
            }
        }
        let in_original = walk.entrance?.join(after_entrance);
        Some(join_relative(&self.dirs.project, self.without_original_prefix(&in_original)))
    }

    fn without_original_prefix<'p>(&self, path: &'p Path) -> &'p Path {
        path.strip_prefix(&self.dirs.original).unwrap_or(path)
    }

    /// All of the paths in `word`. The relative ones start at `base`.
    fn mentions_from(&self, base: &Path, word: &OsStr) -> Vec<PathMention> {
        let scanner =
            MentionScanner { dirs: &self.dirs, variables: &self.variables, base: Some(base) };
        scanner.scan(word.as_encoded_bytes())
    }

    fn absolute_mentions(&self, text: &[u8]) -> Vec<PathMention> {
        let scanner = MentionScanner { dirs: &self.dirs, variables: &self.variables, base: None };
        scanner.scan(text)
    }

    /// `text` with its `mentions` of the real project pointed at the copy, where that is safe.
    fn rewrite(&self, text: &[u8], mentions: &[PathMention]) -> Vec<u8> {
        let mut rewritten = Vec::new();
        let mut copied_up_to = 0;
        for PathMention { start, entrance, .. } in mentions {
            let Some(entrance) = entrance else { continue };
            let Some(replacement) = self.replacement(text, start, entrance) else { continue };
            if would_break_script(text, start, &replacement) {
                continue;
            }
            rewritten.extend(&text[copied_up_to..replacement.span.start]);
            rewritten.extend(replacement.new_text);
            copied_up_to = replacement.span.end;
        }
        rewritten.extend(&text[copied_up_to..]);
        rewritten
    }

    /// The edit that makes the part of a path from `start` to `entrance` lead into the copy.
    fn replacement(
        &self,
        text: &[u8],
        start: &MentionStart,
        entrance: &ProjectEntrance,
    ) -> Option<MentionReplacement> {
        let copy = &self.dirs.project;
        let project_name = copy.file_name()?;
        // A relative path stays relative, since the program is being tested on how it reads those.
        let copy_parent = match start.anchor {
            MentionAnchor::Relative => Path::new(".."),
            MentionAnchor::Root(_) | MentionAnchor::Variable(_) => copy.parent()?,
        };

        let enters_by_project_name =
            entrance.target == self.dirs.original && entrance.name == project_name;
        let (span, new_path) = if enters_by_project_name {
            // The copy has the same name, so the name stays as it was written, with its escapes.
            let with_final_separator = copy_parent.join("");
            (start.offset..entrance.span.start, with_final_separator)
        } else {
            let inside = self.without_original_prefix(&entrance.target);
            (
                start.offset..entrance.span.end,
                join_relative(&copy_parent.join(project_name), inside),
            )
        };

        // A Windows path that was written with forward slashes keeps them.
        let new_text = if cfg!(windows) && !text[span.clone()].contains(&b'\\') {
            new_path.to_string_lossy().replace(MAIN_SEPARATOR_STR, "/").into_bytes()
        } else {
            new_path.into_os_string().into_encoded_bytes()
        };
        Some(MentionReplacement { span, new_text })
    }
}

/// Whether the path is a part of a script, in which a new space or a lost quote would make it name
/// some other file.
fn would_break_script(text: &[u8], start: &MentionStart, replacement: &MentionReplacement) -> bool {
    let before = &text[..start.offset];
    let is_script = before.iter().any(u8::is_ascii_whitespace);
    if !is_script {
        return false;
    }

    let is_quoted = before.last().copied().is_some_and(is_quote) && !start.may_be_suffix;
    let is_safe = |&byte: &u8| match byte {
        b':' => true,
        b' ' => is_quoted,
        _ => is_plain(byte),
    };
    let adds_unsafe_byte = !replacement.new_text.iter().all(is_safe);
    let removes_quote = text[replacement.span.clone()].iter().copied().any(is_quote);
    adds_unsafe_byte || removes_quote
}

/// The refusal to run a command that could reach the real project.
pub(crate) fn leads_to_project_error(reason: &str, remedy: &str) -> Error {
    let suggestion = format!("{remedy}, or use `Check::in_place` if the command changes nothing");
    Error::new(Exit::Precondition, "LEADS_TO_PROJECT", format!("nothing was run, since {reason}"))
        .with_suggestion(suggestion)
}
