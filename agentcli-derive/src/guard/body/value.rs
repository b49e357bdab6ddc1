//! What is known of an expression's value.

use crate::guard::{hazard, index::Types};

#[derive(Clone, Default)]
pub(super) struct Value {
    pub(super) types: Types,
    pub(super) origin: Origin,
}

/// Where a value comes from, as far as the guard cares.
#[derive(Clone, Copy, Default, PartialEq, Eq)]
pub(super) enum Origin {
    #[default]
    Other,
    /// The literal at this offset, which would be a relative path.
    RelativeLiteral(usize),
    /// The `process::Command` made at this offset.
    Child(usize),
    /// An `OpenOptions` or a `DirBuilder`.
    Opener,
    /// The standard input, or a reader around it.
    Stdin,
    /// The closure that starts at this offset.
    Closure(usize),
}

impl Value {
    pub(super) fn unknown() -> Self {
        Types::unknown().into()
    }

    pub(super) fn of_literal(text: &str, at: usize) -> Self {
        if hazard::is_relative(text) { Origin::RelativeLiteral(at).into() } else { Self::default() }
    }

    /// One of several values, or a collection of them.
    pub(super) fn any_of(values: impl IntoIterator<Item = Self>) -> Self {
        let mut values = values.into_iter();
        let mut any = values.next().unwrap_or_default();
        for value in values {
            any.types.merge(&value.types);
            any.origin =
                if any.is_stdin() || value.is_stdin() { Origin::Stdin } else { Origin::Other };
        }
        any
    }

    pub(super) fn is_stdin(&self) -> bool {
        self.origin == Origin::Stdin
    }

    /// What a variable keeps of it. A path may be changed or examined before it is opened.
    pub(super) fn in_variable(&self) -> Self {
        match self.origin {
            Origin::RelativeLiteral(_) => self.types.clone().into(),
            _ => self.clone(),
        }
    }
}

impl From<Types> for Value {
    fn from(types: Types) -> Self {
        Self { types, origin: Origin::Other }
    }
}

impl From<Origin> for Value {
    fn from(origin: Origin) -> Self {
        Self { types: Types::default(), origin }
    }
}
