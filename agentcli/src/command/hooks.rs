//! The hooks: the functions of an author's command that the framework calls.

use super::context::Context;
use super::reply::Reply;
use crate::error::Error;
use std::any::Any;

/// What `#[agentcli::command]` implements, with the author's result and error types erased.
///
/// The defaults of `preview` and `run` can be reached only in a generic command. For any other
/// command, a missing hook is a compile error.
#[diagnostic::on_unimplemented(
    message = "`{Self}` has no checked body",
    label = "write `#[agentcli::command]` on the `impl` that holds its `run`"
)]
#[doc(hidden)]
pub trait Hooks {
    /// Checks the arguments. It is called on each command on the route, from the root down.
    fn validate(&self, _cx: &Context) -> Result<(), Error> {
        Ok(())
    }

    /// Prepares for `preview` or `run`. It is called on each command on the route, once all are valid.
    fn before(&self, _cx: &Context) -> Result<(), Error> {
        Ok(())
    }

    /// Says what `run` would do. It is called only on the last command on the route.
    fn preview(&self, _cx: &Context) -> Result<Reply, Error> {
        Err(missing_hook("preview"))
    }

    /// Does the work. It is called only on the last command on the route.
    fn run(&self, _cx: &Context) -> Result<Reply, Error> {
        Err(missing_hook("run"))
    }
}

/// The default hooks, for a type that has no `#[agentcli::command]`.
impl Hooks for () {}

fn missing_hook(hook: &str) -> Error {
    Error::general(format!("this command has no `{hook}` under `#[agentcli::command]`"))
}

/// One of the author's parsed values on the route: the root command, or a subcommand.
#[doc(hidden)]
pub struct RouteStep<'a> {
    /// The value, for `Context::cli` to downcast.
    pub value: &'a dyn Any,
    /// `None` if the value's type has no `#[agentcli::command]`.
    pub hooks: Option<&'a dyn Hooks>,
}

impl<'a> RouteStep<'a> {
    /// The value's hooks, or the default hooks if it has none.
    pub(crate) fn hooks(&self) -> &'a dyn Hooks {
        self.hooks.unwrap_or(&())
    }
}

/// Runs an `async` hook on the call's runtime.
///
/// `hook` makes its future on the thread that polls it, so the future need not be `Send`.
#[cfg(feature = "tokio")]
pub fn block_on<T, F>(cx: &Context, hook: impl FnOnce() -> F + Send) -> Result<T, Error>
where
    T: Send,
    F: Future<Output = Result<T, Error>>,
{
    cx.runtime.block_on(hook)
}
