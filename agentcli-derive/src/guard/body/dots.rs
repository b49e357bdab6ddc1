//! Paths made from `"."` or `".."`: each is a finding, unless its use shows it to be harmless.
//!
//! One that is let off is still followed to the filesystem, like any relative literal.

use super::{Hazard, Origin, Scanner, Start, Value};

impl Scanner<'_, '_> {
    /// A literal has become a `Path`.
    pub(super) fn made_path(&mut self, value: &Value) {
        if let Origin::Start { start: Start::Dot, at, .. } = value.origin {
            self.find(Hazard::DotPath, at, self.code.source.token_at(at));
        }
    }

    /// Where the dot is, if the value is a path made from one.
    pub(super) fn dot_in(&self, value: &Value) -> Option<usize> {
        let Origin::Start { start: Start::Dot, at, .. } = value.origin else {
            return None;
        };
        self.body.findings.iter().any(|finding| finding.at == at).then_some(at)
    }

    /// A path is only compared, or is joined to another.
    pub(super) fn used_as_text(&mut self, value: &Value) {
        if let Origin::Start { at, .. } = value.origin {
            self.withdraw_finding(at);
        }
    }

    /// This use of a path opens nothing, though another may.
    pub(super) fn shown(&mut self, value: &Value) {
        self.shown.extend(self.dot_in(value));
    }

    /// The call that these were just lent to opens none of them.
    pub(super) fn shown_arguments(&mut self, arguments: &[Value]) {
        for argument in arguments {
            self.end_loan(argument);
            self.shown(argument);
        }
    }

    /// The call that this was just lent to does not keep it.
    pub(super) fn end_loan(&mut self, argument: &Value) {
        let dot = self.dot_in(argument);
        if let Some(loan) = self.lent.iter().rposition(|&at| Some(at) == dot) {
            self.lent.remove(loan);
        }
    }

    pub(super) fn withdraw_shown_dots(&mut self) {
        let Self { body, shown, lent, .. } = self;
        body.findings.retain(|finding| !shown.contains(&finding.at) || lent.contains(&finding.at));
    }

    /// One of several values. Beside what is left of a path, a dot only says that nothing is left;
    /// and of several dots, one answers for all.
    pub(super) fn either(&mut self, values: Vec<Value>) -> Value {
        let dots: Vec<_> = values.iter().filter_map(|value| self.dot_in(value)).collect();
        let mut any = Value::any_of(values);
        if let Origin::Start { start: start @ Start::Dot, .. } = &mut any.origin
            && any.is_trimmed
        {
            *start = Start::Literal;
        }
        let kept = self.dot_in(&any);
        if any.is_trimmed || kept.is_some() {
            for at in dots.into_iter().filter(|&at| Some(at) != kept) {
                self.withdraw_finding(at);
            }
        }
        any
    }
}
