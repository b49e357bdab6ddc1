//! The list that a command fills, one item at a time.
//!
//! `writer` serializes each item and hands it to the call's `Listing` in `output/list/`, which does
//! the paging. `item_json` takes a serialized item apart, for `--fields`, cursors and text.

mod item_json;
mod writer;

use super::context::Context;
use crate::error::Error;
use serde::Serialize;
use std::fmt;
use writer::ItemWriter;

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
    /// The items so far. It stays empty if there is a `writer`.
    kept: Vec<T>,
    /// Sends each item to the caller. `None` if the items are to be kept, as in a unit test.
    writer: Option<ItemWriter<T>>,
}

impl<T> Items<T> {
    /// A list that keeps every item, for calling `run` in a unit test.
    pub fn new() -> Self {
        Self { kept: Vec::new(), writer: None }
    }

    /// The list that the framework passes to `run`.
    pub(crate) fn for_call(cx: &Context) -> Result<Self, Error> {
        Ok(Self { kept: Vec::new(), writer: ItemWriter::for_call(cx)? })
    }

    /// Has the author's `render` make the text for each item.
    #[doc(hidden)]
    #[must_use]
    pub fn __rendered_by(mut self, render: fn(&Context, &T) -> String) -> Self {
        if let Some(writer) = &mut self.writer {
            writer.set_render(render);
        }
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
        if let Some(writer) = &mut self.writer {
            return writer.write(&item);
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
