//! What a body does that matters in `main`, in order, and what may keep each step from happening.

use std::ops::Range;

use super::Target;
use crate::guard::source::{Excerpt, Kind};

#[derive(Default)]
pub(crate) struct Timeline {
    pub(crate) steps: Vec<Step>,
    pub(super) branches: Vec<Branch>,
    pub(super) closures: Vec<Closure>,
}

pub(crate) struct Step {
    pub(crate) action: Action,
    pub(crate) at: usize,
}

pub(crate) enum Action {
    ReadStdin,
    RunApp,
    /// A call of the package's own code, and not just a mention of it.
    Call(Target),
}

/// One way through an `if`, a `match` or a `let .. else`.
pub(super) struct Branch {
    pub(super) condition: Excerpt,
    pub(super) code: Excerpt,
    /// The offset at which all the ways have ended.
    pub(super) join: usize,
}

pub(super) struct Closure {
    pub(super) range: Range<usize>,
    /// It is handed to something that is known to call it, and not to keep it.
    pub(super) is_called_here: bool,
}

impl Timeline {
    /// Whether a step is in a closure that may run at another time, as the one for `setup` does.
    pub(crate) fn is_deferred(&self, step: &Step) -> bool {
        self.closures_around(step).any(|closure| !closure.is_called_here)
    }

    /// Whether every call of this body takes the step, if stdin is a pipe.
    pub(crate) fn always_takes(&self, step: &Step) -> bool {
        let may_skip_it = |branch: &Branch| {
            branch.code.range.end <= step.at && !branch.asks_for_terminal() && leaves(&branch.code)
        };
        self.is_unconditional(step) && !self.branches.iter().any(may_skip_it)
    }

    /// Whether only a terminal can keep `first` from happening, and the way goes on to `later`.
    pub(crate) fn leads_on(&self, first: &Step, later: &Step) -> bool {
        let rejoins = |branch: &Branch| branch.join <= later.at && !leaves(&branch.code);
        self.is_unconditional(first) && self.branches_around(first).all(rejoins)
    }

    fn is_unconditional(&self, step: &Step) -> bool {
        self.closures_around(step).next().is_none()
            && self.branches_around(step).all(Branch::asks_for_terminal)
    }

    fn branches_around(&self, step: &Step) -> impl Iterator<Item = &Branch> {
        self.branches.iter().filter(|branch| branch.code.range.contains(&step.at))
    }

    fn closures_around(&self, step: &Step) -> impl Iterator<Item = &Closure> {
        self.closures.iter().filter(|closure| closure.range.contains(&step.at))
    }
}

impl Branch {
    fn asks_for_terminal(&self) -> bool {
        self.condition.mentions("is_terminal")
    }
}

/// Whether a block or an expression has a `return` or an `exit` outside all its branches.
pub(crate) fn leaves(code: &Excerpt) -> bool {
    let mut tokens = code.tokens();
    if let [block] = tokens[..]
        && block.kind == Kind::Braces
    {
        tokens = block.inner();
    }
    tokens.iter().any(|token| token.is("return") || token.is("exit"))
}
