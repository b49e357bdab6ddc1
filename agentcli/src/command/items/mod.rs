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
///
/// Without a `render`, the text of an item is its values with tabs between them. `--fields` replaces
/// `render`.
///
/// # Pages
///
/// - `total` is null if the page filled up, since the command did not count the rest.
/// - A cursor works only with the same arguments and the same base. Only `--limit`, `--fields` and the
///   output flags may differ. It may not survive an upgrade of the tool.
/// - To notice a change, the last item before the cursor is compared by a digest. The earlier ones are
///   compared only by their size and the sum of their bytes. That shows a shift, but may miss an edit
///   in place.
/// - Every key of an item counts for that, unless `#[agent(identity)]` names some. An item that has
///   none of those counts whole.
/// - Under a size limit a page ends early. If one item alone is too large, the page is empty, the file
///   in `meta.full_output` has that item, and the cursor goes on after it.
/// - After a timeout or a signal, a `safe` command gives a cursor too.
/// - In a failure, `data` holds the items. So what you pass to [`Error::with_data`] is in
///   `error.context.data`.
///
/// # Commands that change things
///
/// A command that is not `safe` does all its work, even if its reader has left. What does not fit in
/// the answer is kept in memory, and then saved in the file that `meta.full_output` names.
///
/// Push an item after the change that it reports. After a timeout or a signal, `push` keeps that item
/// and then fails. So the command stops between two changes.
///
/// `preview` takes no `Items`. Return a `Vec` of the items, and `render` shows each one. `--limit`,
/// `--fields` and `--stream` do not apply to it.
///
/// # Streams
///
/// Every line is an object, so any other item is wrapped as `{"value": ..}`. `--limit` or
/// `--max-output` ends a stream early, and the last line then has `meta.pagination`. The first item
/// and the last line may exceed that cap. [`App::max_output`](crate::App::max_output) does not limit a
/// stream. A line of more than 4,096 bytes can be cut, but only if the tool is stopped while its reader
/// is not reading.
///
/// `push` blocks while the reader is behind, in an `async` hook too.
///
/// # Threads
///
/// Have the threads send their results to the one that holds the list. When `push` fails, the receiver
/// is dropped, and the threads stop at their next `send`.
///
/// ```
/// use agentcli::{Items, Result};
/// use std::{sync::mpsc, thread};
///
/// fn squares(items: &mut Items<u64>) -> Result<()> {
///     thread::scope(|scope| {
///         let (sender, results) = mpsc::sync_channel(64);
///         for part in [0..50, 50..100] {
///             let sender = sender.clone();
///             scope.spawn(move || part.into_iter().try_for_each(|n| sender.send(n * n)));
///         }
///         drop(sender);
///         for square in results {
///             items.push(square)?;
///         }
///         Ok(())
///     })
/// }
///
/// let mut items = Items::new();
/// squares(&mut items).unwrap();
/// assert_eq!(items.into_vec().len(), 100);
/// ```
///
/// Threads finish in a different order each time, which gives `LIST_CHANGED`. In a `safe` command, put
/// the results in order before you push them. Or send them all at once, with `#[agent(limit = 0)]`.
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
