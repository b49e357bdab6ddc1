//! Whether each command answers with an envelope, going by the routes to it from `App::new`.

use std::collections::{HashMap, HashSet};

use crate::guard::{
    graph::Graph,
    index::{Case, Field, Id, Package, Type, TypeKind},
    source::Mark,
};

#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub(crate) enum Output {
    Envelope,
    Raw,
    /// It depends on the call, or the source does not tell.
    Either,
}

impl Output {
    pub(crate) fn or(self, other: Self) -> Self {
        if self == other { self } else { Self::Either }
    }

    /// The output beneath something with these marks.
    fn under(self, marks: &[Mark], may_turn_raw: bool) -> Self {
        if self == Self::Raw || marks.contains(&Mark::Raw) {
            Self::Raw
        } else if may_turn_raw || marks.contains(&Mark::SometimesRaw) {
            Self::Either
        } else {
            self
        }
    }
}

pub(crate) struct Routes {
    outputs: HashMap<Id<Type>, Output>,
    pub(crate) has_raw_variant: bool,
}

impl Routes {
    pub(crate) fn of(graph: &mut Graph) -> Self {
        let bodies = graph.bodies_with("App");
        let roots = bodies.iter().flat_map(|body| &body.app_roots);
        let mut pending: Vec<_> = roots.map(|&root| (root, Output::Envelope)).collect();
        let package = &graph.package;
        let (mut outputs, mut seen) = (HashMap::<_, Output>::new(), HashSet::new());
        while let Some((id, above)) = pending.pop() {
            if !seen.insert((id, above)) {
                continue;
            }
            let (marks, cases) = (&package.types[id].marks, package.cases(id));
            let own = above.under(marks, may_turn_raw(package, &cases));
            outputs.entry(id).and_modify(|known| *known = known.or(own)).or_insert(own);
            // A leaf runs whatever is beneath it as it likes.
            let dispatches =
                |case: &&Case| !marks.iter().chain(&case.marks).any(|&mark| mark == Mark::Leaf);
            for case in cases.iter().filter(dispatches) {
                for (index, field) in case.fields.iter().enumerate() {
                    if field.types.local.is_empty() {
                        continue;
                    }
                    let mut beside = case.clone();
                    beside.fields.remove(index);
                    let below = above.under(&case.marks, may_turn_raw(package, &[beside]));
                    pending.extend(field.types.local.iter().map(|&id| (id, below)));
                }
            }
        }
        let mut enums = package.types.ids().filter(|&id| package.types[id].kind == TypeKind::Enum);
        let has_raw_variant = enums.any(|id| {
            package.types[id].contents.code.mentions("agent")
                && package.cases(id).iter().any(|case| case.marks.contains(&Mark::Raw))
        });
        Self { outputs, has_raw_variant }
    }

    /// `None` if no route that can be seen leads there.
    pub(crate) fn output(&self, command: Id<Type>) -> Option<Output> {
        self.outputs.get(&command).copied()
    }
}

/// Whether anything in or beneath these cases can make a call raw.
fn may_turn_raw(package: &Package, cases: &[Case]) -> bool {
    let (mut pending, mut seen) = (cases.to_vec(), HashSet::new());
    let is_raw = |mark: &Mark| matches!(mark, Mark::Raw | Mark::SometimesRaw);
    while let Some(case) = pending.pop() {
        if case.marks.iter().any(is_raw) {
            return true;
        }
        for Field { marks, types } in case.fields {
            let is_unseen =
                marks.contains(&Mark::Flattened) && (types.local.is_empty() || types.unknown);
            if marks.iter().any(is_raw) || is_unseen && !marks.contains(&Mark::Unrooted) {
                return true;
            }
            let new = types.local.into_iter().filter(|&id| seen.insert(id));
            pending.extend(new.flat_map(|id| package.cases(id)));
        }
    }
    false
}
