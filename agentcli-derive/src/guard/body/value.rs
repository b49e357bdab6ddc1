//! What is known of an expression's value.

use crate::guard::{
    hazard,
    package::{Function, Id, Types},
};

#[derive(Clone, Default)]
pub(super) struct Value {
    pub(super) types: Types,
    pub(super) origin: Origin,
    /// It is what is left of a path without its base or its last part.
    pub(super) is_trimmed: bool,
}

/// Where a value comes from, as far as it matters for the launch directory.
#[derive(Clone, Copy, Default, PartialEq, Eq)]
pub(crate) enum Origin {
    #[default]
    Other,
    /// It starts with a literal or with what a function returns; if not `always`, on some branch.
    Start { start: Start, at: usize, always: bool },
    /// It starts with a parameter, counting `self`.
    Parameter(usize),
    /// The `process::Command` made at this offset.
    Child(usize),
    /// An `OpenOptions` or a `DirBuilder`.
    Opener,
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) enum Start {
    /// A literal that would be a relative path.
    Literal,
    /// `.` or `..`, and nothing more.
    Dot,
    /// A constant, or a function's result.
    Returned(Id<Function>),
}

impl Start {
    pub(super) fn at(self, at: usize) -> Origin {
        let (start, always) = (self, true);
        Origin::Start { start, at, always }
    }
}

impl Origin {
    pub(super) fn of_literal(text: &str, at: usize) -> Self {
        match text {
            "." | "./" | ".." | "../" => Start::Dot.at(at),
            _ if hazard::is_relative(text) => Start::Literal.at(at),
            _ => Self::Other,
        }
    }

    pub(super) fn may_be_relative(self) -> bool {
        matches!(self, Self::Start { .. } | Self::Parameter(_))
    }

    /// The origin of one value or the other. A parameter is dropped, since the choice may well
    /// depend on whether it is relative.
    pub(super) fn or(self, other: Self) -> Self {
        match (self, other) {
            (Self::Start { always: true, .. }, Self::Start { always: true, .. }) => self,
            (Self::Start { start, at, .. }, _) | (_, Self::Start { start, at, .. }) => {
                let always = false;
                Self::Start { start, at, always }
            }
            _ => Self::Other,
        }
    }
}

impl Value {
    pub(super) fn unknown() -> Self {
        Types::unknown().into()
    }

    /// One of several values, or a collection of them.
    pub(super) fn any_of(values: impl IntoIterator<Item = Self>) -> Self {
        let any = values.into_iter().reduce(|mut any, value| {
            any.types.merge(&value.types);
            any.origin = any.origin.or(value.origin);
            any.is_trimmed |= value.is_trimmed;
            any
        });
        any.unwrap_or_default()
    }
}

impl From<Types> for Value {
    fn from(types: Types) -> Self {
        Self { types, ..Self::default() }
    }
}
