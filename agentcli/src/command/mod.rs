//! The types that an author's command meets, and what the derives tell the framework about it.
//!
//! A call uses them in this order:
//!
//! 1. `route` collects what the derives know about the command, before anything is parsed.
//! 2. `rooted` makes the paths in the parsed command absolute, and holds each to its `path_rules`.
//! 3. `dispatch` lists the commands on the route, and `hooks` has the functions to call on them.
//!    Each hook gets the `context`, and an `async` hook runs on the `runtime`.
//! 4. The result becomes a `reply`. A list command pushes its results into `items` instead.
//!
//! A `pub` item with `#[doc(hidden)]` is there for generated code, which finds it in `private/`.

mod context;
mod dispatch;
mod hooks;
mod items;
mod path_rules;
mod reply;
pub(crate) mod rooted;
mod route;
#[cfg(feature = "tokio")]
mod runtime;

pub use context::Context;
pub use dispatch::AgentCommand;
pub(crate) use dispatch::ParsedCommand;
#[cfg(feature = "tokio")]
pub use hooks::block_on;
pub use hooks::{Hooks, RouteStep};
pub use items::Items;
pub use reply::Reply;
pub use rooted::{Rooted, Rooter};
pub use route::{AgentAttribute, PathRole, RouteFacts, RunFacts};
pub(crate) use route::{DescribeRoute, SecretField};
