//! What generated code calls. None of it is public API: it changes in step with the macros.

#![allow(missing_docs, clippy::struct_excessive_bools)]

mod probe;
mod returned;

pub use crate::args::parse_duration;
pub use crate::call::Danger;
#[cfg(feature = "tokio")]
pub use crate::command::block_on;
pub use crate::command::rooted::{Anchor, ExpectedEntry, HoldsBase, PathContent, PathRules};
pub use crate::command::{AgentAttribute, Hooks, PathRole, Reply, RouteFacts, RouteStep, RunFacts};
pub use crate::error::{Coded, DeclaredCode, ErrorType, Registration, convert};
pub use crate::run::worker::CaptureRegistration;
pub use probe::{DeclaredHooks, Probe, ProbeFallback};
pub use returned::{
    AsData, AsDiscarded, AsExitCode, OtherThanResult, Previewed, Raw, ResultType, Returned,
    SameAsResult,
};
#[cfg(feature = "schemars")]
pub use returned::{WithSchema, WithoutSchema};
pub use {inventory, serde, serde_json};

use crate::command::{Context, Rooter};
use crate::error::{Error, report_among};

pub type RouteSteps<'a> = Vec<RouteStep<'a>>;

pub fn variant<'a>(rooter: &mut Rooter<'a>, root: impl FnOnce(&mut Rooter<'a>)) {
    rooter.root_variant(root);
}

/// Turns whatever a hook failed with into the error that the envelope reports.
pub fn to_error<E: Into<Box<dyn std::error::Error>>>(cx: &Context) -> impl FnOnce(E) -> Error {
    |error| report_among(error, &cx.error_types)
}

/// The text that `render` makes with the command that is running.
pub fn render_with<T: 'static>(cx: &Context, render: impl FnOnce(&T) -> String) -> String {
    render(cx.running_command().expect("only the `run` of the running command asks for this"))
}

/// The items of a preview, each on its own line.
pub fn lines(texts: impl Iterator<Item = String>) -> String {
    texts.map(|text| if text.ends_with('\n') { text } else { text + "\n" }).collect()
}
