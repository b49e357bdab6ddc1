//! What a field's `#[rooted(..)]` asks for.

/// The options of one `#[rooted(..)]`.
#[derive(Clone, Copy, Default)]
#[doc(hidden)]
#[expect(clippy::struct_excessive_bools, reason = "each is an option of the attribute")]
pub struct Rules {
    pub expect: Option<Expect>,
    pub stdin: bool,
    pub stdout: bool,
    pub confined: bool,
    pub any_checkout: bool,
    pub anchor: Option<Anchor>,
}

#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
#[doc(hidden)]
pub enum Expect {
    Exists,
    File,
    Dir,
}

#[derive(Clone, Copy)]
#[doc(hidden)]
pub enum Anchor {
    Cwd,
    ProjectRoot,
}

impl Rules {
    /// The rules of a field inside a value that `outer` applies to.
    pub(super) fn within(self, outer: Self) -> Self {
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
