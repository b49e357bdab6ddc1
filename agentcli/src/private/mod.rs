//! What generated code calls. None of it is public API: it changes in step with the macros.

#![allow(missing_docs, clippy::struct_excessive_bools)]

mod probe;
mod returned;

pub use crate::args::parse_duration;
pub use crate::dispatch::{Hooks, Step};
pub use crate::failure::report;
pub use crate::output::Reply;
pub use crate::rooted::{Anchor, Content, Expect, Rules};
#[cfg(feature = "tokio")]
pub use crate::runtime::block_on;
pub use crate::shape::{Danger, Declared, Role, Runner, Shape};
pub use probe::{Body, Otherwise, Probe};
pub use returned::{AsData, AsDiscarded, AsExitCode, Raw, Returned};
#[cfg(feature = "schemars")]
pub use returned::{Output, WithSchema, WithoutSchema};
pub use {crate::rooted::HoldsBase, serde, serde_json};

pub type Steps<'a> = Vec<Step<'a>>;

pub fn variant<'a>(rooter: &mut crate::Rooter<'a>, root: impl FnOnce(&mut crate::Rooter<'a>)) {
    rooter.variant(root);
}
