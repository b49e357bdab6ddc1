//! From a parsed command line to the hooks that it calls.

use crate::command::{Context, Reply, Rooted, Rooter};
use crate::error::Error;
use std::any::Any;

/// A command, or a group of commands. Use [`derive(AgentCommand)`](macro@crate::AgentCommand); it
/// cannot be implemented by hand.
#[diagnostic::on_unimplemented(
    message = "`{Self}` is not an agentcli command",
    label = "needs `#[derive(AgentCommand)]`"
)]
pub trait AgentCommand: Rooted + Send + Sync + 'static {
    /// Whether every `run` at or beneath this type has a `preview`.
    #[doc(hidden)]
    const __PREVIEWS: bool;

    /// Whether any has one.
    #[doc(hidden)]
    const __ANY_PREVIEW: bool = false;

    /// Appends this value, then the subcommands that it dispatches to.
    #[doc(hidden)]
    fn __steps<'a>(&'a self, steps: &mut Vec<Step<'a>>);
}

impl<T: AgentCommand> AgentCommand for Box<T> {
    const __PREVIEWS: bool = T::__PREVIEWS;
    const __ANY_PREVIEW: bool = T::__ANY_PREVIEW;

    fn __steps<'a>(&'a self, steps: &mut Vec<Step<'a>>) {
        T::__steps(self, steps);
    }
}

/// One type on the invoked path.
#[doc(hidden)]
pub struct Step<'a> {
    pub value: &'a dyn Any,
    pub hooks: Option<&'a dyn Hooks>,
}

impl<'a> Step<'a> {
    pub(crate) fn hooks(&self) -> &'a dyn Hooks {
        self.hooks.unwrap_or(&())
    }
}

/// What `#[agentcli::command]` implements, with the author's result and error types erased.
#[diagnostic::on_unimplemented(
    message = "`{Self}` has no checked body",
    label = "write `#[agentcli::command]` on the `impl` that holds its `run`"
)]
#[doc(hidden)]
pub trait Hooks {
    fn validate(&self, _cx: &Context) -> Result<(), Error> {
        Ok(())
    }

    fn before(&self, _cx: &Context) -> Result<(), Error> {
        Ok(())
    }

    // Only a generic command can get here: the others are checked at compile time.
    fn preview(&self, _cx: &Context) -> Result<Reply, Error> {
        Err(missing("preview"))
    }

    fn run(&self, _cx: &Context) -> Result<Reply, Error> {
        Err(missing("run"))
    }
}

/// Stands in for a type that has no `impl` under the attribute.
impl Hooks for () {}

fn missing(hook: &str) -> Error {
    Error::general(format!("this command has no `{hook}` under `#[agentcli::command]`"))
}

/// The parsed command line, whatever its type.
pub(crate) trait Cli: Send + Sync {
    fn root_paths(&mut self, rooter: &mut Rooter<'_>);
    fn steps(&self) -> Vec<Step<'_>>;
}

impl<T: AgentCommand> Cli for T {
    fn root_paths(&mut self, rooter: &mut Rooter<'_>) {
        self.root(rooter);
    }

    fn steps(&self) -> Vec<Step<'_>> {
        let mut steps = Vec::new();
        self.__steps(&mut steps);
        steps
    }
}
