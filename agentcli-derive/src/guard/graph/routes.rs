//! Works out whether each command answers with an envelope or prints raw output.
//!
//! That depends on the `#[agent(raw)]` attributes on the routes to the command. A route starts at
//! the type in an `App::new::<T>()`, and goes down through fields and variants.

use std::collections::{HashMap, HashSet};

use crate::guard::index::{Id, IndexedField, IndexedVariant, PackageIndex, TypeDef, TypeKind};
use crate::guard::source::Mark;

#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub(crate) enum OutputMode {
    Envelope,
    Raw,
    /// The mode depends on the call, or the source does not tell.
    Either,
}

pub(crate) struct Routes {
    modes: HashMap<Id<TypeDef>, OutputMode>,
    /// Some variant of some enum is `raw`. If none is, only a type's own `raw` can make it raw.
    pub(crate) has_raw_variant: bool,
}

impl OutputMode {
    /// The mode of a command that has `self` on one route and `other` on another.
    pub(crate) fn merge(self, other: Self) -> Self {
        if self == other { self } else { Self::Either }
    }

    /// The mode beneath a type or variant with these `marks`, given that the mode above is `self`.
    fn beneath(self, marks: &[Mark], contents_may_be_raw: bool) -> Self {
        if self == Self::Raw || marks.contains(&Mark::Raw) {
            Self::Raw
        } else if contents_may_be_raw || marks.contains(&Mark::SometimesRaw) {
            Self::Either
        } else {
            self
        }
    }
}

impl Routes {
    pub(super) fn new(package: &PackageIndex, app_roots: &[Id<TypeDef>]) -> Self {
        let mut modes: HashMap<_, OutputMode> = HashMap::new();
        let mut visited = HashSet::new();
        let mut pending: Vec<_> = app_roots.iter().map(|&id| (id, OutputMode::Envelope)).collect();
        while let Some((id, mode_above)) = pending.pop() {
            if !visited.insert((id, mode_above)) {
                continue;
            }
            let marks = &package.types[id].marks;
            let variants = package.variants(id);
            let mode = mode_above.beneath(marks, may_be_raw(package, &variants));
            modes.entry(id).and_modify(|known| *known = known.merge(mode)).or_insert(mode);

            // A leaf does not dispatch, so no route goes on through it.
            if marks.contains(&Mark::Leaf) {
                continue;
            }
            // A type's own `raw` covers only its own `run`, so `mode` is not what is passed down.
            for variant in variants.iter().filter(|variant| !variant.marks.contains(&Mark::Leaf)) {
                pending.extend(next_steps(package, variant, mode_above));
            }
        }
        Self { modes, has_raw_variant: has_raw_variant(package) }
    }

    /// Returns `None` if no route that the guard can see leads to `command`.
    pub(crate) fn output_mode(&self, command: Id<TypeDef>) -> Option<OutputMode> {
        self.modes.get(&command).copied()
    }
}

/// Each of the package's types in the fields of `variant`, with the mode above it on this route.
fn next_steps(
    package: &PackageIndex,
    variant: &IndexedVariant,
    mode_above: OutputMode,
) -> Vec<(Id<TypeDef>, OutputMode)> {
    let mut steps = Vec::new();
    for (index, field) in variant.fields.iter().enumerate() {
        if field.types.local.is_empty() {
            continue;
        }
        // A field beside this one, such as a `#[rooted(stdout)]`, may make the whole call raw.
        let mut other_fields = variant.clone();
        other_fields.fields.remove(index);
        let mode = mode_above.beneath(&variant.marks, may_be_raw(package, &[other_fields]));
        steps.extend(field.types.local.iter().map(|&id| (id, mode)));
    }
    steps
}

/// Whether anything in or beneath `variants` can make a call raw.
fn may_be_raw(package: &PackageIndex, variants: &[IndexedVariant]) -> bool {
    let mut visited = HashSet::new();
    let mut pending = variants.to_vec();
    while let Some(variant) = pending.pop() {
        if has_raw_mark(&variant.marks) {
            return true;
        }
        for field in variant.fields {
            if has_raw_mark(&field.marks) || is_unreadable_group(&field) {
                return true;
            }
            for id in field.types.local {
                if visited.insert(id) {
                    pending.extend(package.variants(id));
                }
            }
        }
    }
    false
}

fn has_raw_mark(marks: &[Mark]) -> bool {
    marks.iter().any(|mark| matches!(mark, Mark::Raw | Mark::SometimesRaw))
}

/// Whether `field` flattens a group of arguments that agentcli looks into, but the guard cannot.
fn is_unreadable_group(field: &IndexedField) -> bool {
    let is_rooted_group =
        field.marks.contains(&Mark::Flattened) && !field.marks.contains(&Mark::Unrooted);
    is_rooted_group && !field.types.is_known_local()
}

fn has_raw_variant(package: &PackageIndex) -> bool {
    for id in package.types.ids() {
        let TypeDef { kind, contents, .. } = &package.types[id];
        // Searching the text is much quicker than reading the variants.
        if *kind != TypeKind::Enum || !contents.code.mentions("agent") {
            continue;
        }
        if package.variants(id).iter().any(|variant| variant.marks.contains(&Mark::Raw)) {
            return true;
        }
    }
    false
}
