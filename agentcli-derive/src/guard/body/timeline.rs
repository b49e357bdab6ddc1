//! The order in which a body reads stdin, runs an app and calls helpers, and the branches and
//! closures that may keep each of those steps from happening.
//!
//! A branch whose condition mentions `is_terminal` counts as no obstacle. The question is what
//! happens when stdin is a pipe, and such a branch is there to read it in exactly that case.

use std::ops::Range;

use super::reachable::Reachable;
use crate::guard::source::{Excerpt, TokenKind};

#[derive(Default)]
pub(crate) struct Timeline {
    /// The steps in the order of their evaluation.
    pub(crate) steps: Vec<TimelineStep>,
    pub(super) branches: Vec<Branch>,
    pub(super) closures: Vec<Closure>,
}

pub(crate) struct TimelineStep {
    pub(crate) action: StepAction,
    pub(crate) offset: usize,
}

pub(crate) enum StepAction {
    ReadStdin,
    RunApp,
    /// A call of the package's own code. Merely naming a function is not a step.
    Call(Reachable),
}

/// One way through an `if`, a `match` or a `let .. else`.
pub(super) struct Branch {
    pub(super) condition: Excerpt,
    pub(super) code: Excerpt,
    /// The offset at which the whole statement ends, and its branches meet again.
    pub(super) statement_end: usize,
}

pub(super) struct Closure {
    pub(super) range: Range<usize>,
    /// The closure is passed to a function that is known to call it, and not to keep it for later.
    pub(super) is_called_here: bool,
}

impl Timeline {
    /// Whether `step` is in a closure that may run at another time, as the one for `setup` does.
    pub(crate) fn is_deferred(&self, step: &TimelineStep) -> bool {
        self.closures_around(step).any(|closure| !closure.is_called_here)
    }

    /// Whether every call of the body takes `step`.
    pub(crate) fn always_takes(&self, step: &TimelineStep) -> bool {
        self.is_unconditional(step) && !self.branches.iter().any(|branch| branch.may_skip(step))
    }

    /// Whether `first` is unconditional, and the body can go on from there to `later`.
    pub(crate) fn leads_on(&self, first: &TimelineStep, later: &TimelineStep) -> bool {
        self.is_unconditional(first)
            && self.branches_around(first).all(|branch| branch.continues_to(later))
    }

    fn is_unconditional(&self, step: &TimelineStep) -> bool {
        let is_in_closure = self.closures_around(step).next().is_some();
        !is_in_closure && self.branches_around(step).all(Branch::tests_for_terminal)
    }

    fn branches_around(&self, step: &TimelineStep) -> impl Iterator<Item = &Branch> {
        self.branches.iter().filter(|branch| branch.code.range.contains(&step.offset))
    }

    fn closures_around(&self, step: &TimelineStep) -> impl Iterator<Item = &Closure> {
        self.closures.iter().filter(|closure| closure.range.contains(&step.offset))
    }
}

impl Branch {
    fn tests_for_terminal(&self) -> bool {
        self.condition.mentions("is_terminal")
    }

    /// Whether this branch may leave the body before `step`.
    fn may_skip(&self, step: &TimelineStep) -> bool {
        let comes_first = self.code.range.end <= step.offset;
        if !comes_first || self.tests_for_terminal() {
            return false;
        }
        returns_or_exits(&self.code)
    }

    /// Whether `step` can still happen after this branch was taken.
    fn continues_to(&self, step: &TimelineStep) -> bool {
        self.statement_end <= step.offset && !returns_or_exits(&self.code)
    }
}

/// Whether a block or an expression has a `return` or an `exit` outside all its inner blocks.
pub(crate) fn returns_or_exits(code: &Excerpt) -> bool {
    let mut tokens = code.tokens();
    if let [block] = tokens[..]
        && block.kind == TokenKind::Braces
    {
        tokens = block.inner();
    }
    tokens.iter().any(|token| token.is("return") || token.is("exit"))
}
