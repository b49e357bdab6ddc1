//! What generated code calls. None of it is public API: it changes in step with the macros.

#![allow(missing_docs, clippy::struct_excessive_bools)]

mod probe;
mod returned;

pub use crate::args::parse_duration;
pub use crate::call::Danger;
#[cfg(feature = "tokio")]
pub use crate::command::block_on;
pub use crate::command::rooted::{Anchor, Content, Expect, HoldsBase, Rules};
pub use crate::command::{Declared, Hooks, Reply, Role, RouteFacts, Runner, Step};
pub use crate::error::{Coded, ErrorCode, ErrorType, Registration, convert};
pub use probe::{DeclaredHooks, Otherwise, Probe};
pub use returned::{
    Alike, AsData, AsDiscarded, AsExitCode, Output, Previewed, Raw, Returned, Unlike,
};
#[cfg(feature = "schemars")]
pub use returned::{WithSchema, WithoutSchema};
pub use {inventory, serde, serde_json};

use crate::command::{Context, Rooter};
use crate::error::{Error, report_among};

pub type Steps<'a> = Vec<Step<'a>>;

pub fn variant<'a>(rooter: &mut Rooter<'a>, root: impl FnOnce(&mut Rooter<'a>)) {
    rooter.root_variant(root);
}

/// Turns whatever a hook failed with into the error that the envelope reports.
pub fn reporter<E: Into<Box<dyn std::error::Error>>>(cx: &Context) -> impl FnOnce(E) -> Error {
    |error| report_among(error, &cx.error_types)
}

/// The text that `render` makes with the command that is running.
pub fn render_with<T: 'static>(cx: &Context, render: impl FnOnce(&T) -> String) -> String {
    cx.running_command().map(render).unwrap_or_default()
}

/// The items of a preview, each on its own line.
pub fn lines(texts: impl Iterator<Item = String>) -> String {
    texts.map(|text| if text.ends_with('\n') { text } else { text + "\n" }).collect()
}
