//! What is known of an expression's value.

use crate::guard::hazard;
use crate::guard::index::TypeSet;

/// The default describes a value that is of no interest, such as a number or `()`.
#[derive(Clone, Default)]
pub(super) struct ExprValue {
    pub(super) types: TypeSet,
    pub(super) tracked: Tracked,
}

/// The few foreign values that the scanner follows through a body.
#[derive(Clone, Copy, Default, PartialEq, Eq)]
pub(super) enum Tracked {
    #[default]
    Nothing,
    /// A string literal that would be relative if it were used as a path.
    RelativeLiteral {
        offset: usize,
    },
    /// A `process::Command`, by the offset of its finding.
    Command {
        offset: usize,
    },
    /// An `OpenOptions` or a `DirBuilder`.
    FileBuilder,
    /// Stdin, or a reader around it.
    Stdin,
    Closure {
        offset: usize,
    },
}

impl ExprValue {
    /// A value that may have any type.
    pub(super) fn unknown() -> Self {
        TypeSet::unknown().into()
    }

    pub(super) fn string_literal(contents: &str, offset: usize) -> Self {
        if hazard::is_relative_path(contents) {
            Tracked::RelativeLiteral { offset }.into()
        } else {
            Self::default()
        }
    }

    /// A value that is one of `values`, or a collection of them. Of several, only stdin stays
    /// tracked.
    pub(super) fn any_of(values: impl IntoIterator<Item = Self>) -> Self {
        let mut values = values.into_iter();
        let Some(mut merged) = values.next() else { return Self::default() };
        for value in values {
            merged.types.merge(&value.types);
            let may_be_stdin = merged.is_stdin() || value.is_stdin();
            merged.tracked = if may_be_stdin { Tracked::Stdin } else { Tracked::Nothing };
        }
        merged
    }

    pub(super) fn is_stdin(&self) -> bool {
        self.tracked == Tracked::Stdin
    }

    /// The value as a variable holds it. A relative literal is no longer tracked, because the code
    /// may change or examine the variable before it opens the path.
    pub(super) fn stored_in_variable(&self) -> Self {
        match self.tracked {
            Tracked::RelativeLiteral { .. } => self.types.clone().into(),
            _ => self.clone(),
        }
    }
}

impl From<TypeSet> for ExprValue {
    fn from(types: TypeSet) -> Self {
        Self { types, tracked: Tracked::Nothing }
    }
}

impl From<Tracked> for ExprValue {
    fn from(tracked: Tracked) -> Self {
        Self { types: TypeSet::default(), tracked }
    }
}
