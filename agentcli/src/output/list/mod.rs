//! The items of a list command, and the pages that they are given in.
//!
//! A [`Listing`] takes the items while the command runs. When it is closed, a [`Page`] says how
//! that went, and a [`Cursor`] lets a later call go on from there.

mod cursor;
mod listing;
mod page;

pub(crate) use cursor::Cursor;
pub(crate) use listing::{EncodedItem, FLUSH_EVERY, Listing};
pub(crate) use page::{Page, Pagination};
