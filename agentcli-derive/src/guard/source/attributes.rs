//! The few attributes that decide what code exists, what it is called and how it answers.

use super::{Cursor, Kind, Token, split};
use crate::guard::MAX_NESTING;

/// Whether test-only code counts. It does only for a command that is itself test-only.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) enum Tests {
    Skip,
    Keep,
}

#[derive(Default)]
pub(crate) struct Attributes {
    /// The code is in no ordinary build, whatever the features and the platform.
    pub(crate) disabled: bool,
    pub(crate) paths: Alternatives,
    pub(crate) link_names: Alternatives,
    pub(crate) macro_export: bool,
    /// `#[agentcli::command]`.
    pub(crate) command: bool,
    pub(crate) marks: Vec<Mark>,
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) enum Mark {
    Raw,
    /// `#[rooted(stdout)]`, or a `raw` that only some builds have.
    SometimesRaw,
    Leaf,
    Flattened,
    Unrooted,
    /// An attribute that may be a macro, and so may make anything of its item.
    Unknown,
}

/// The values that `cfg_attr` can give an attribute, of which the first to apply counts.
#[derive(Clone, Default)]
pub(crate) struct Alternatives {
    values: Vec<String>,
    /// One of them applies in every build.
    settled: bool,
}

impl Alternatives {
    /// Each value, and `None` if a build may have none.
    pub(crate) fn each(&self) -> impl Iterator<Item = Option<&str>> {
        let values = self.values.iter().map(|value| Some(value.as_str()));
        values.chain((!self.settled).then_some(None))
    }

    pub(crate) fn followed_by(mut self, later: Self) -> Self {
        for value in later.values {
            self.add(Some(value), false);
        }
        self.settled |= later.settled;
        self
    }

    fn add(&mut self, value: Option<String>, always: bool) {
        if !self.settled {
            self.values.extend(value.filter(|value| !self.values.contains(value)));
            self.settled = always;
        }
    }
}

impl Attributes {
    /// Takes the outer attributes that come next.
    pub(crate) fn take(cursor: &mut Cursor, tests: Tests) -> Self {
        let mut attributes = Self::default();
        while let [hash, group, rest @ ..] = cursor.rest
            && hash.is("#")
            && group.kind == Kind::Brackets
        {
            attributes.read(Cursor::new(&group.inner()), tests, true, 0);
            cursor.rest = rest;
        }
        attributes
    }

    /// Takes the `#![..]` attributes that come next.
    pub(crate) fn take_inner(cursor: &mut Cursor, tests: Tests) -> Self {
        let mut attributes = Self::default();
        while let [hash, bang, group, rest @ ..] = cursor.rest
            && hash.is("#")
            && bang.is("!")
        {
            attributes.read(Cursor::new(&group.inner()), tests, true, 0);
            cursor.rest = rest;
        }
        attributes
    }

    /// One attribute, which is under `depth` conditions; `always` if they hold in every build.
    fn read(&mut self, mut meta: Cursor, tests: Tests, always: bool, depth: usize) {
        match (meta.path().name(), meta.rest) {
            ("test" | "bench" | "rstest", _) => self.disabled |= always && tests == Tests::Skip,
            ("cfg", [predicate]) => self.disabled |= always && tests.rule_out(predicate),
            ("cfg_attr", [arguments]) if depth < MAX_NESTING => {
                let arguments = arguments.inner();
                let mut parts = split(&arguments);
                let applies = parts.next().and_then(|part| holds(part.rest, tests, depth));
                if applies != Some(false) {
                    let always = always && applies.is_some();
                    parts.for_each(|part| self.read(part, tests, always, depth + 1));
                }
            }
            ("path", [_, value]) => self.paths.add(value.unescaped(), always),
            ("link_name", [_, value]) => self.link_names.add(value.unescaped(), always),
            ("macro_export", _) => self.macro_export = true,
            ("unrooted", _) => self.marks.push(Mark::Unrooted),
            (name @ ("agent" | "rooted" | "command" | "clap"), options) => {
                self.command |= name == "command";
                let options: Vec<_> = options.iter().flat_map(Token::inner).collect();
                let marks =
                    split(&options).filter_map(|mut option| match (name, option.advance()?.text) {
                        ("agent", "raw") if always => Some(Mark::Raw),
                        ("agent", "raw") | ("rooted", "stdout") => Some(Mark::SometimesRaw),
                        ("agent", "leaf") => Some(Mark::Leaf),
                        ("command" | "clap", "flatten") => Some(Mark::Flattened),
                        _ => None,
                    });
                self.marks.extend(marks);
            }
            ("allow" | "deny" | "doc" | "expect" | "forbid" | "warn", _) => {}
            _ => self.marks.push(Mark::Unknown),
        }
    }
}

impl Tests {
    /// Whether the parenthesised predicate of a `cfg` is sure to be false.
    pub(crate) fn rule_out(self, predicate: &Token) -> bool {
        holds(&predicate.inner(), self, 0) == Some(false)
    }
}

/// Evaluates a `cfg` predicate; `None` if it depends on the features or the platform.
fn holds(predicate: &[Token], tests: Tests, depth: usize) -> Option<bool> {
    match predicate {
        [word] if word.is("true") || word.is("false") => Some(word.is("true")),
        [word] if tests == Tests::Skip && matches!(word.text, "test" | "doctest") => Some(false),
        [operator, operands] if depth < MAX_NESTING => {
            let operands = operands.inner();
            let values: Vec<_> =
                split(&operands).map(|part| holds(part.rest, tests, depth + 1)).collect();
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
