//! What a field's `#[rooted(..)]` asks for.

/// The options of one `#[rooted(..)]`.
#[derive(Clone, Copy, Default)]
#[doc(hidden)]
#[expect(clippy::struct_excessive_bools, reason = "each is an option of the attribute")]
pub struct PathRules {
    /// What must be at the path. `None` if the path need not exist.
    pub expect: Option<ExpectedEntry>,
    /// `-` is accepted, and stands for stdin.
    pub stdin: bool,
    /// `-` is accepted, and stands for stdout.
    pub stdout: bool,
    /// The path must not lead out of the directory that it is taken from.
    pub confined: bool,
    /// The path may lie in another checkout or project, without a refusal or a warning.
    pub any_checkout: bool,
    /// Where a relative path starts. If this is `None`, an argument starts at the base, and a path
    /// in a config file starts at that file's directory.
    pub anchor: Option<Anchor>,
}

/// The options `exists`, `file` and `dir`. Where nested fields disagree, the later variant wins.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
#[doc(hidden)]
pub enum ExpectedEntry {
    /// Anything, even a dangling symlink.
    Exists,
    /// Anything but a directory.
    File,
    Dir,
}

/// The option `base = ..`: the directory that a relative path starts at.
#[derive(Clone, Copy)]
#[doc(hidden)]
pub enum Anchor {
    Cwd,
    ProjectRoot,
}

impl PathRules {
    /// The rules for a field that has these options, inside a field whose rules are `outer`.
    pub(super) fn nested_in(self, outer: Self) -> Self {
        Self {
            expect: self.expect.max(outer.expect),
            stdin: self.stdin || outer.stdin,
            stdout: self.stdout || outer.stdout,
            confined: self.confined || outer.confined,
            any_checkout: self.any_checkout || outer.any_checkout,
            anchor: self.anchor.or(outer.anchor),
        }
    }
}
