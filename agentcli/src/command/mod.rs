//! What an author touches, and what the derives say of the author's types.

mod context;
mod dispatch;
mod items;
mod path_rules;
mod reply;
pub(crate) mod rooted;
mod route;
#[cfg(feature = "tokio")]
mod runtime;

pub use context::Context;
pub(crate) use dispatch::Cli;
pub use dispatch::{AgentCommand, Hooks, Step};
pub use items::Items;
pub use reply::Reply;
pub use rooted::{Rooted, Rooter};
pub use route::{Declared, Role, RouteFacts, Runner};
pub(crate) use route::{Describe, SecretField};
#[cfg(feature = "tokio")]
pub use runtime::block_on;
