//! The list that a command fills, one item at a time.

mod item_json;
mod writer;

use crate::command::Context;
use crate::error::Error;
use serde::Serialize;
use std::fmt;
use writer::Outlet;

/// The results of a list command. Take it as a further argument of `run`, and push each one.
///
/// A person sees each item as it comes. An agent gets a page with a cursor for the next, or with
/// `--stream` a line of JSON for each item.
///
/// ```
/// # use agentcli::{AgentCommand, App, Context, Items, Result};
/// #[derive(clap::Parser, AgentCommand)]
/// #[agent(safe, limit = 3)]
/// struct Squares;
///
/// #[agentcli::command]
/// impl Squares {
///     fn run(&self, _: &Context, squares: &mut Items<u64>) -> Result<()> {
///         for number in 1.. {
///             squares.push(number * number)?;
///         }
///         Ok(())
///     }
/// }
///
/// let page = App::new::<Squares>().call(["--json"]).json();
/// assert_eq!(page["data"], serde_json::json!([1, 4, 9]));
/// assert_eq!(page["meta"]["pagination"]["has_more"], true);
/// ```
pub struct Items<T> {
    kept: Vec<T>,
    outlet: Option<Outlet<T>>,
}

impl<T> Items<T> {
    /// A list that keeps every item, for calling `run` in a unit test.
    pub fn new() -> Self {
        Self { kept: Vec::new(), outlet: None }
    }

    pub(crate) fn for_call(cx: &Context) -> Result<Self, Error> {
        Ok(Self { kept: Vec::new(), outlet: Outlet::open(cx)? })
    }

    #[doc(hidden)]
    #[must_use]
    pub fn __rendered_by(mut self, render: fn(&Context, &T) -> String) -> Self {
        self.outlet.iter_mut().for_each(|outlet| outlet.render = Some(render));
        self
    }

    /// The items of a list that was made by [`new`](Self::new).
    pub fn into_vec(self) -> Vec<T> {
        self.kept
    }
}

impl<T: Serialize> Items<T> {
    /// Adds an item. Its paths are made absolute.
    ///
    /// # Errors
    ///
    /// Pass the error up with `?`. In a `safe` command it usually means that the page is full or the
    /// reader has left, and the call then succeeds. Any other command is left to run to its end.
    /// In both, it is an error if the item cannot be serialized, or the call has been stopped.
    pub fn push(&mut self, item: T) -> Result<(), Error> {
        if let Some(outlet) = &mut self.outlet {
            return outlet.send(&item);
        }
        self.kept.push(item);
        Ok(())
    }
}

impl<T> Default for Items<T> {
    fn default() -> Self {
        Self::new()
    }
}

impl<T> fmt::Debug for Items<T> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Items").finish_non_exhaustive()
    }
}
