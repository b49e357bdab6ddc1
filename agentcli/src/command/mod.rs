//! What an author touches.

pub(crate) mod child;
mod config;
pub(crate) mod context;
pub(crate) mod dispatch;
pub(crate) mod reply;
pub(crate) mod rooted;
pub(crate) mod route;
#[cfg(feature = "tokio")]
pub(crate) mod runtime;
