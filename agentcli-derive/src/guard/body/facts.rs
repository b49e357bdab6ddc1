//! What scanning a body finds out.

use super::reachable::Reachable;
use super::timeline::Timeline;
use crate::guard::hazard::Hazard;
use crate::guard::index::{Id, TypeDef};

#[derive(Default)]
pub(crate) struct BodyFacts {
    pub(crate) references: Vec<Reference>,
    pub(crate) findings: Vec<Finding>,
    /// The body sets the directory of a `Command` that may have been made elsewhere.
    pub(crate) sets_command_directory: bool,
    /// Each `T` for which the body calls `App::new::<T>()`.
    pub(crate) app_roots: Vec<Id<TypeDef>>,
    /// The body calls `App::in_process`.
    pub(crate) sets_in_process: bool,
    pub(crate) timeline: Timeline,
}

/// A place where a body leads to something else of the package.
pub(crate) struct Reference {
    pub(crate) target: Reachable,
    pub(crate) offset: usize,
}

/// A hazard in a body. Whether it is reported depends on the command that reaches the body.
#[derive(Clone)]
pub(crate) struct Finding {
    pub(crate) hazard: Hazard,
    pub(crate) offset: usize,
    /// The function or the literal, as a message names it.
    pub(crate) culprit: String,
    /// The finding is a `Command` that other code may see, and give a directory, before it starts.
    pub(crate) may_get_directory_elsewhere: bool,
}
