//! Reads the few attributes that decide what code exists, what it is called and how it answers.

use super::cfg::{self, Builds, TestCode};
use super::cursor::{Cursor, split_commas};
use super::lexer::{Token, TokenKind};
use crate::guard::MAX_NESTING;

/// What all the attributes of one item, field or statement say.
#[derive(Default)]
pub(crate) struct Attributes {
    /// The code is in no build that the guard reads, whatever the features and the platform.
    pub(crate) is_disabled: bool,
    /// `#[path = ".."]`.
    pub(crate) paths: PossibleValues,
    /// `#[link_name = ".."]`.
    pub(crate) link_names: PossibleValues,
    pub(crate) has_macro_export: bool,
    /// `#[agentcli::command]`.
    pub(crate) has_command: bool,
    pub(crate) marks: Vec<Mark>,
}

/// An attribute that a check asks about after indexing.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) enum Mark {
    /// `#[agent(raw)]`.
    Raw,
    /// `#[rooted(stdout)]`, or a `raw` that only some builds have.
    SometimesRaw,
    /// `#[agent(leaf)]`.
    Leaf,
    /// clap's `flatten`.
    Flattened,
    /// `#[unrooted]`.
    Unrooted,
    /// An attribute that may be a macro, and so may turn its item into anything.
    Unknown,
}

/// The values that an attribute may have, given `cfg_attr`. In a build, the first that applies
/// wins.
#[derive(Clone, Default)]
pub(crate) struct PossibleValues {
    values: Vec<String>,
    /// Every build has one of the values, so any later attribute is ignored.
    covers_all_builds: bool,
}

impl PossibleValues {
    /// Each value, and then `None` if some build has no value.
    pub(crate) fn alternatives(&self) -> Vec<Option<&str>> {
        let mut alternatives: Vec<_> = self.values.iter().map(|value| Some(&**value)).collect();
        if !self.covers_all_builds {
            alternatives.push(None);
        }
        alternatives
    }

    /// Adds the values of attributes that are written later.
    pub(crate) fn extend(&mut self, later: Self) {
        if self.covers_all_builds {
            return;
        }
        for value in later.values {
            self.insert(value);
        }
        self.covers_all_builds = later.covers_all_builds;
    }

    fn add(&mut self, literal: &Token, builds: Builds) {
        if self.covers_all_builds {
            return;
        }
        if let Some(value) = literal.string_value() {
            self.insert(value);
        }
        self.covers_all_builds = builds == Builds::All;
    }

    fn insert(&mut self, value: String) {
        if !self.values.contains(&value) {
            self.values.push(value);
        }
    }
}

impl Attributes {
    /// Takes the `#[..]` attributes that come next.
    pub(crate) fn take_outer(cursor: &mut Cursor, test_code: TestCode) -> Self {
        let mut attributes = Self::default();
        while let [hash, group, after @ ..] = cursor.remaining
            && hash.is("#")
            && group.kind == TokenKind::Brackets
        {
            attributes.read(Cursor::new(&group.inner()), test_code, Builds::All, 0);
            cursor.remaining = after;
        }
        attributes
    }

    /// Takes the `#![..]` attributes that come next.
    pub(crate) fn take_inner(cursor: &mut Cursor, test_code: TestCode) -> Self {
        let mut attributes = Self::default();
        while let [hash, bang, group, after @ ..] = cursor.remaining
            && hash.is("#")
            && bang.is("!")
        {
            attributes.read(Cursor::new(&group.inner()), test_code, Builds::All, 0);
            cursor.remaining = after;
        }
        attributes
    }

    /// Reads one attribute. It stands inside `depth` levels of `cfg_attr`, which apply it in
    /// `builds`.
    fn read(&mut self, mut attribute: Cursor, test_code: TestCode, builds: Builds, depth: usize) {
        let name = attribute.take_path().name();
        let always_applies = matches!(builds, Builds::All);
        match (name, attribute.remaining) {
            ("test" | "bench" | "rstest", _) => {
                self.is_disabled |= always_applies && test_code == TestCode::Skip;
            }
            ("cfg", [predicate]) => {
                self.is_disabled |= always_applies && test_code.rules_out(predicate);
            }
            ("cfg_attr", [arguments]) if depth < MAX_NESTING => {
                self.read_cfg_attr(&arguments.inner(), test_code, builds, depth);
            }
            ("path", [_equals, literal]) => self.paths.add(literal, builds),
            ("link_name", [_equals, literal]) => self.link_names.add(literal, builds),
            ("macro_export", _) => self.has_macro_export = true,
            ("unrooted", _) => self.marks.push(Mark::Unrooted),
            ("agent" | "rooted" | "command" | "clap", arguments) => {
                self.has_command |= name == "command";
                self.read_marks(name, arguments, builds);
            }
            ("allow" | "deny" | "doc" | "expect" | "forbid" | "warn", _) => {}
            _ => self.marks.push(Mark::Unknown),
        }
    }

    fn read_cfg_attr(
        &mut self,
        arguments: &[Token],
        test_code: TestCode,
        outer_builds: Builds,
        depth: usize,
    ) {
        let mut arguments = split_commas(arguments);
        let Some(predicate) = arguments.next() else { return };
        let builds = outer_builds.and(cfg::evaluate(predicate.remaining, test_code, depth));
        if builds == Builds::None {
            return;
        }
        for attribute in arguments {
            self.read(attribute, test_code, builds, depth + 1);
        }
    }

    fn read_marks(&mut self, attribute_name: &str, arguments: &[Token], builds: Builds) {
        let options: Vec<_> = arguments.iter().flat_map(Token::inner).collect();
        for option in split_commas(&options) {
            let Some(key) = option.peek() else { continue };
            let mark = match (attribute_name, key.text) {
                ("agent", "raw") if builds == Builds::All => Mark::Raw,
                ("agent", "raw") | ("rooted", "stdout") => Mark::SometimesRaw,
                ("agent", "leaf") => Mark::Leaf,
                ("command" | "clap", "flatten") => Mark::Flattened,
                _ => continue,
            };
            self.marks.push(mark);
        }
    }
}
