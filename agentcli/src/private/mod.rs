//! What generated code calls. None of it is public API: it changes in step with the macros.

#![allow(missing_docs, clippy::struct_excessive_bools)]

mod probe;
mod returned;

pub use crate::args::parse_duration;
pub use crate::command::dispatch::{Hooks, Step};
pub use crate::command::reply::Reply;
pub use crate::command::rooted::{Anchor, Content, Expect, Rules};
pub use crate::command::route::{Danger, Declared, Role, Runner, Shape};
#[cfg(feature = "tokio")]
pub use crate::command::runtime::block_on;
pub use crate::error::failure::report;
pub use probe::{Body, Otherwise, Probe};
pub use returned::{AsData, AsDiscarded, AsExitCode, Raw, Returned};
#[cfg(feature = "schemars")]
pub use returned::{Output, WithSchema, WithoutSchema};
pub use {crate::command::rooted::HoldsBase, serde, serde_json};

pub type Steps<'a> = Vec<Step<'a>>;

pub fn variant<'a>(rooter: &mut crate::Rooter<'a>, root: impl FnOnce(&mut crate::Rooter<'a>)) {
    rooter.variant(root);
}
