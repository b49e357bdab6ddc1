//! The few attributes that decide what code exists and what it is called.

use super::{Cursor, Kind, Token, split};

/// Whether test-only code counts. It does only for a command that is itself test-only.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) enum Tests {
    Skip,
    Keep,
}

#[derive(Default)]
pub(crate) struct Attributes<'s> {
    /// The code is in no ordinary build, whatever the features and the platform.
    pub(crate) disabled: bool,
    /// Each `#[path]`, of which `cfg_attr` can give several.
    pub(crate) paths: Vec<&'s str>,
    pub(crate) link_name: Option<&'s str>,
    pub(crate) macro_export: bool,
    /// `#[agentcli::command]`.
    pub(crate) command: bool,
}

impl<'s> Attributes<'s> {
    /// Takes the outer attributes that come next.
    pub(crate) fn take(cursor: &mut Cursor<'_, 's>, tests: Tests) -> Self {
        let mut attributes = Self::default();
        while let [hash, group, rest @ ..] = cursor.rest
            && hash.is("#")
            && group.kind == Kind::Brackets
        {
            attributes.read(Cursor::new(&group.inner()), tests);
            cursor.rest = rest;
        }
        attributes
    }

    /// Takes the `#![..]` attributes that come next.
    pub(crate) fn take_inner(cursor: &mut Cursor<'_, 's>, tests: Tests) -> Self {
        let mut attributes = Self::default();
        while let [hash, bang, group, rest @ ..] = cursor.rest
            && hash.is("#")
            && bang.is("!")
        {
            attributes.read(Cursor::new(&group.inner()), tests);
            cursor.rest = rest;
        }
        attributes
    }

    fn read(&mut self, mut meta: Cursor<'_, 's>, tests: Tests) {
        match (meta.path().name(), meta.rest) {
            ("test" | "bench" | "rstest", _) => self.disabled |= tests == Tests::Skip,
            ("cfg", [predicate]) => self.disabled |= tests.rule_out(predicate),
            ("cfg_attr", [arguments]) => {
                let arguments = arguments.inner();
                let mut parts = split(&arguments);
                if parts.next().and_then(|part| holds(part.rest, tests)) != Some(false) {
                    // Whether a conditional `cfg` or `test` applies is not known.
                    let disabled = self.disabled;
                    parts.for_each(|part| self.read(part, tests));
                    self.disabled = disabled;
                }
            }
            ("path", [_, value]) => self.paths.extend(value.string()),
            ("link_name", [_, value]) => self.link_name = value.string(),
            ("macro_export", _) => self.macro_export = true,
            ("command", _) => self.command = true,
            _ => {}
        }
    }
}

impl Tests {
    /// Whether the parenthesised predicate of a `cfg` is sure to be false.
    pub(crate) fn rule_out(self, predicate: &Token) -> bool {
        holds(&predicate.inner(), self) == Some(false)
    }
}

/// Evaluates a `cfg` predicate; `None` if it depends on the features or the platform.
fn holds(predicate: &[Token], tests: Tests) -> Option<bool> {
    match predicate {
        [word] if word.is("false") => Some(false),
        [word] if tests == Tests::Skip && matches!(word.text, "test" | "doctest") => Some(false),
        [operator, operands] => {
            let operands = operands.inner();
            let values: Vec<_> = split(&operands).map(|part| holds(part.rest, tests)).collect();
            let decided_by = |decisive: bool| {
                if values.contains(&Some(decisive)) {
                    Some(decisive)
                } else {
                    (!values.contains(&None)).then_some(!decisive)
                }
            };
            match operator.text {
                "all" => decided_by(false),
                "any" => decided_by(true),
                "not" => decided_by(true).map(|value| !value),
                _ => None,
            }
        }
        _ => None,
    }
}
