//! What generated code says about one of the author's types or variants.

use crate::call::Danger;
use std::time::Duration;

/// The options of one `#[agent(..)]` on a type or a variant.
#[doc(hidden)]
pub struct AgentAttribute {
    /// `safe`, `mutating` or `destructive`.
    pub danger: Option<Danger>,
    /// `project_root = [..]`: the names that mark a project root.
    pub markers: &'static [&'static str],
    pub timeout: Option<Duration>,
    /// How many items a page of a list has by default.
    pub limit: Option<usize>,
    /// The keys that tell the items of a list or a preview apart.
    pub identity: &'static [&'static str],
    pub require_cwd: bool,
    pub requires_person: bool,
    /// Set only for a variant, whose `raw` covers everything beneath it.
    pub raw: bool,
}

/// What is known about the `run` that a route ends in.
#[derive(Clone, Copy)]
#[doc(hidden)]
pub struct RunFacts {
    /// The type is `#[agent(raw)]`: it prints for itself, and returns no data.
    pub raw: bool,
    /// `run` takes `Items`.
    pub is_list: bool,
    pub has_preview: bool,
    /// Builds the JSON Schema of what `run` returns, if the type has one.
    pub output_schema: fn() -> Option<serde_json::Value>,
}

impl RunFacts {
    /// A `run` that is no list, and has no preview and no schema.
    pub fn plain(raw: bool) -> Self {
        Self { raw, is_list: false, has_preview: false, output_schema: || None }
    }
}
