//! Finding the commands on the route in a parsed command line.

use super::context::CommandsOnRoute;
use super::hooks::RouteStep;
use super::rooted::{Rooted, Rooter};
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

    /// Whether any type at or beneath this type has a `preview`.
    #[doc(hidden)]
    const __ANY_PREVIEW: bool = false;

    /// Appends a step for this value, and then one for each subcommand that it dispatches to.
    #[doc(hidden)]
    fn __steps<'a>(&'a self, steps: &mut Vec<RouteStep<'a>>);
}

impl<T: AgentCommand> AgentCommand for Box<T> {
    const __PREVIEWS: bool = T::__PREVIEWS;
    const __ANY_PREVIEW: bool = T::__ANY_PREVIEW;

    fn __steps<'a>(&'a self, steps: &mut Vec<RouteStep<'a>>) {
        T::__steps(self, steps);
    }
}

/// A parsed command line, with its type erased.
///
/// Every [`AgentCommand`] is one. The framework's built-in commands implement it by hand.
pub(crate) trait ParsedCommand: Send + Sync {
    /// Makes the paths in the arguments absolute.
    fn root_paths(&mut self, rooter: &mut Rooter<'_>);

    /// The commands on the route, from the root to the command that runs.
    fn steps(&self) -> Vec<RouteStep<'_>>;
}

impl CommandsOnRoute for Box<dyn ParsedCommand> {
    fn commands(&self) -> Vec<&dyn Any> {
        self.steps().iter().map(|step| step.value).collect()
    }
}

impl<T: AgentCommand> ParsedCommand for T {
    fn root_paths(&mut self, rooter: &mut Rooter<'_>) {
        self.root(rooter);
    }

    fn steps(&self) -> Vec<RouteStep<'_>> {
        let mut steps = Vec::new();
        self.__steps(&mut steps);
        steps
    }
}
