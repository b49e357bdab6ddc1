//! Pointing whatever names the project at its copy, and finding what still leads back.

mod syntax;
mod walk;

pub(super) use walk::physical;

use super::excerpt::os_string;
use crate::error::{Error, Exit};
use std::collections::BTreeMap;
use std::ffi::{OsStr, OsString};
use std::fmt::Display;
use std::ops::Range;
use std::path::{MAIN_SEPARATOR_STR, Path, PathBuf};
use syntax::{Origin, Start, is_plain, is_separator};
use walk::Walk;

#[derive(Clone)]
pub(super) struct Redirect {
    pub(super) original: PathBuf,
    /// It has the original's name.
    pub(super) copy: PathBuf,
    /// The temporary directory, which may lie inside the project.
    pub(super) stage: PathBuf,
    /// The program's environment, for reading `~` and `$NAME`.
    pub(super) variables: BTreeMap<OsString, OsString>,
    pub(super) history: History,
}

/// The places outside the project through which git changes the project's repository.
#[derive(Clone)]
pub(super) struct History {
    /// Where the repository is kept, if the project is a worktree or a submodule.
    pub(super) git_dirs: Vec<PathBuf>,
    /// The other worktrees, if it is kept in the project.
    pub(super) worktrees: Vec<PathBuf>,
}

/// A path that was found in a text.
struct Mention<'a> {
    start: Start,
    walk: Walk<'a>,
    /// Where the text has the name by which the walk entered the project, and that name.
    entered_by: (Range<usize>, OsString),
    /// The directory above the project at which the path ends, or goes on by a pattern.
    ends_above: bool,
    end: usize,
}

impl Redirect {
    fn is_in_project(&self, physical: &Path) -> bool {
        physical.starts_with(&self.original) && !physical.starts_with(&self.stage)
    }

    pub(super) fn is_above_project(&self, physical: &Path) -> bool {
        self.original.starts_with(physical) && physical != self.original
    }

    /// Where the absolute `path` lies in the copy, if it leads into the project by any name.
    pub(super) fn moved(&self, path: &Path) -> Option<PathBuf> {
        let mut walk = Walk::from(self, PathBuf::new());
        let (mut names, mut rest) = (path.iter(), Path::new(""));
        while let Some(name) = names.next() {
            if walk.step(name) {
                rest = names.as_path();
            }
        }
        Some(under(&self.copy, &self.inside(&walk.entry?).join(rest)))
    }

    fn inside<'p>(&self, physical: &'p Path) -> &'p Path {
        physical.strip_prefix(&self.original).unwrap_or(physical)
    }

    /// `text` with the paths into the project pointed at the copy, where that is safe. Relative
    /// paths are taken from `base`, or passed over without one.
    pub(super) fn rewrite(&self, text: &[u8], base: Option<&Path>) -> Vec<u8> {
        let (mut rewritten, mut done) = (Vec::new(), 0);
        for mention in self.mentions(text, base) {
            if let Some((end, replacement)) = self.replacement(text, &mention) {
                rewritten.extend(&text[done..mention.start.at]);
                rewritten.extend(replacement);
                done = end;
            }
        }
        rewritten.extend(&text[done..]);
        rewritten
    }

    /// An argument or a variable's value, rewritten from the project. `None` if it stays as it is.
    pub(super) fn rewritten(&self, word: &OsStr) -> Option<OsString> {
        let text = self.rewrite(word.as_encoded_bytes(), Some(&self.original));
        (text != word.as_encoded_bytes()).then(|| os_string(&text))
    }

    /// The text to put from the start of `mention` up to the returned position.
    fn replacement(&self, text: &[u8], mention: &Mention) -> Option<(usize, Vec<u8>)> {
        let Mention { start, walk, entered_by: (place, name), .. } = mention;
        let (entry, own_name) = (walk.entry.as_ref()?, self.copy.file_name()?);
        // A relative path stays one, since the program is being tested on how it reads those.
        let is_relative = matches!(start.origin, Origin::Relative);
        let holder = if is_relative { Path::new("..") } else { self.copy.parent()? };
        let (end, path) = if *entry == self.original && name == own_name {
            // The name stays as it was typed, with its escapes.
            (place.start, holder.join(""))
        } else {
            (place.end, under(&holder.join(own_name), self.inside(entry)))
        };
        let (before, typed) = (&text[..start.at], &text[start.at..end]);
        let mut path = path.into_os_string().into_encoded_bytes();
        if cfg!(windows) && !typed.contains(&b'\\') {
            path = os_string(&path).to_string_lossy().replace(MAIN_SEPARATOR_STR, "/").into();
        }
        // In a script, a space or a lost quote would make it name some other file.
        let is_quote = |byte: &u8| b"\"'".contains(byte);
        let is_quoted = before.last().is_some_and(is_quote) && !start.is_doubtful;
        let is_safe = |&byte: &u8| is_plain(byte) || byte == b':' || is_quoted && byte == b' ';
        let is_script = before.iter().any(u8::is_ascii_whitespace);
        let would_break = !path.iter().all(is_safe) || typed.iter().any(is_quote);
        (!is_script || !would_break).then_some((end, path))
    }

    /// The files of the project that `text` names, and the links that lead to them.
    pub(super) fn named(&self, text: &[u8]) -> Vec<PathBuf> {
        let mentions = self.mentions(text, Some(&self.original)).into_iter();
        mentions.flat_map(|mention| mention.walk.met).collect()
    }

    /// Whether a path in `text` leads into the project.
    pub(super) fn enters_project(&self, text: &[u8], base: Option<&Path>) -> bool {
        self.mentions(text, base).iter().any(|mention| mention.walk.entry.is_some())
    }

    /// Whether a path in `text` would let git change the project's repository from outside.
    pub(super) fn reaches_history(&self, text: &[u8], base: Option<&Path>) -> bool {
        let History { git_dirs, worktrees } = &self.history;
        self.mentions(text, base).iter().any(|Mention { walk, .. }| {
            git_dirs.iter().any(|dir| walk.at.starts_with(dir))
                || worktrees.iter().any(|dir| walk.at == *dir || walk.at == dir.join(".git"))
        })
    }

    /// Whether a path in `text` names a directory that holds the project.
    pub(super) fn holds_project(&self, text: &[u8], base: Option<&Path>) -> bool {
        let mentions = self.mentions(text, base);
        mentions.iter().any(|mention| mention.ends_above && !mention.start.is_doubtful)
    }

    fn mentions(&self, text: &[u8], base: Option<&Path>) -> Vec<Mention<'_>> {
        let (mut mentions, mut at) = (Vec::new(), 0);
        while at < text.len() {
            let mention = syntax::start(text, at).and_then(|start| self.read(text, start, base));
            at = mention.as_ref().map_or(0, |mention| mention.end).max(at + 1);
            mentions.extend(mention);
        }
        mentions
    }

    fn read(&self, text: &[u8], start: Start, base: Option<&Path>) -> Option<Mention<'_>> {
        /// No system opens a longer path, and each name costs a look at all before it.
        const MOST_NAMES: usize = 256;
        let from = match &start.origin {
            Origin::Relative => base?.to_owned(),
            Origin::Root(root) => root.clone(),
            // Every run has its own.
            Origin::Variable(name) if name == "PWD" => return None,
            Origin::Variable(name) => {
                let value = Path::new(self.variables.get(&OsString::from(name))?);
                value.is_absolute().then(|| physical(value))?
            }
        };
        let (mut walk, mut end) = (Walk::from(self, from), start.names_at);
        let (mut entered_by, mut by_pattern) = ((end..end, OsString::new()), false);
        for count in 0..MOST_NAMES {
            match text[end..] {
                _ if count == 0 && matches!(start.origin, Origin::Relative) => {}
                [next, ..] if is_separator(next) => end += 1,
                [b'"' | b'\'', b'/', ..] => end += 2,
                _ => break,
            }
            let towards = self.original.strip_prefix(&walk.at).ok().and_then(|on| on.iter().next());
            // `/*` is more often a comment than a pattern.
            by_pattern |= (walk.at.parent().is_some()
                || text.get(end).copied().is_some_and(is_plain))
                && towards.is_some_and(|name| {
                    syntax::could_become(&text[end..], name.as_encoded_bytes())
                });
            let (name, length) = syntax::name(&text[end..], &walk.at);
            if walk.step(&name) {
                entered_by = (end..end + length, name);
            }
            end += length;
        }
        // A pattern that cannot match the way to the project ends the path early.
        let is_whole = !matches!(text[end..], [b'*' | b'?' | b'[' | b'{' | b'$', ..]);
        // A lone `/` is far more often a separator than the root.
        let is_path = walk.at.parent().is_some() || text[..start.at].ends_with(b"cd ");
        let is_above = self.is_above_project(&walk.at) && is_path;
        let ends_above = by_pattern || is_above && is_whole;
        Some(Mention { start, walk, entered_by, ends_above, end })
    }
}

/// `root.join(inside)`, without a final separator when `inside` is empty.
pub(super) fn under(root: &Path, inside: &Path) -> PathBuf {
    root.components().chain(inside.components()).collect()
}

/// The refusal to run a command that could reach the project itself.
pub(super) fn refusal(reason: impl Display, remedy: &str) -> Error {
    Error::new(Exit::Precondition, "LEADS_TO_PROJECT", format!("nothing was run, since {reason}"))
        .with_suggestion(format!(
            "{remedy}, or use `Check::in_place` if the command changes nothing"
        ))
}
