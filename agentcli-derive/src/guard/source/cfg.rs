//! Evaluates `cfg` predicates, as far as that is possible without the features and the platform.

use super::cursor::split_commas;
use super::lexer::Token;
use crate::guard::MAX_NESTING;

/// Whether code under `cfg(test)` is read. It is kept only for a command that is itself test-only.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) enum TestCode {
    Skip,
    Keep,
}

/// In which builds a condition holds.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Builds {
    All,
    /// The answer depends on the features or the platform.
    Some,
    None,
}

impl TestCode {
    /// Whether the parenthesised predicate of a `cfg` is false in every build that the guard reads.
    pub(crate) fn rules_out(self, predicate: &Token) -> bool {
        evaluate(&predicate.inner(), self, 0) == Builds::None
    }
}

impl Builds {
    pub(super) fn and(self, other: Self) -> Self {
        match (self, other) {
            (Self::None, _) | (_, Self::None) => Self::None,
            (Self::All, Self::All) => Self::All,
            _ => Self::Some,
        }
    }

    fn or(self, other: Self) -> Self {
        match (self, other) {
            (Self::All, _) | (_, Self::All) => Self::All,
            (Self::None, Self::None) => Self::None,
            _ => Self::Some,
        }
    }

    fn not(self) -> Self {
        match self {
            Self::All => Self::None,
            Self::Some => Self::Some,
            Self::None => Self::All,
        }
    }
}

pub(super) fn evaluate(predicate: &[Token], test_code: TestCode, depth: usize) -> Builds {
    match predicate {
        [word] => match word.text {
            "true" => Builds::All,
            "false" => Builds::None,
            "test" | "doctest" if test_code == TestCode::Skip => Builds::None,
            _ => Builds::Some,
        },
        [operator, operands] if depth < MAX_NESTING => {
            let operands = operands.inner();
            let values = split_commas(&operands)
                .map(|operand| evaluate(operand.remaining, test_code, depth + 1));
            match operator.text {
                "all" => values.fold(Builds::All, Builds::and),
                "any" => values.fold(Builds::None, Builds::or),
                "not" => values.fold(Builds::None, Builds::or).not(),
                _ => Builds::Some,
            }
        }
        _ => Builds::Some,
    }
}
