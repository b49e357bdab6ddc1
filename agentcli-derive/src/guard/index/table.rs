//! A growing list whose entries are named by typed indices.

use std::hash::{Hash, Hasher};
use std::marker::PhantomData;
use std::ops::{Index, IndexMut};

pub(crate) struct Table<T>(Vec<T>);

/// The position of an entry in a [`Table<T>`]. Entries are never removed, so it stays valid.
pub(crate) struct Id<T>(usize, PhantomData<fn() -> T>);

impl<T> Table<T> {
    pub(crate) fn add(&mut self, entry: T) -> Id<T> {
        self.0.push(entry);
        Id(self.0.len() - 1, PhantomData)
    }

    pub(crate) fn len(&self) -> usize {
        self.0.len()
    }

    pub(crate) fn is_empty(&self) -> bool {
        self.0.is_empty()
    }

    /// The id of the entry at `index`, if the table has grown that far.
    pub(crate) fn id_at(&self, index: usize) -> Option<Id<T>> {
        if index < self.0.len() { Some(Id(index, PhantomData)) } else { None }
    }

    /// The ids of the entries that were added since the table had `len` of them. The iterator does
    /// not borrow the table, and does not see entries that are added later.
    pub(crate) fn ids_from(&self, len: usize) -> impl DoubleEndedIterator<Item = Id<T>> + use<T> {
        (len..self.0.len()).map(|index| Id(index, PhantomData))
    }

    pub(crate) fn ids(&self) -> impl DoubleEndedIterator<Item = Id<T>> + use<T> {
        self.ids_from(0)
    }
}

impl<T> Id<T> {
    pub(crate) fn index(self) -> usize {
        self.0
    }
}

impl<T> Default for Table<T> {
    fn default() -> Self {
        Self(Vec::new())
    }
}

impl<T> Index<Id<T>> for Table<T> {
    type Output = T;

    fn index(&self, id: Id<T>) -> &T {
        &self.0[id.0]
    }
}

impl<T> IndexMut<Id<T>> for Table<T> {
    fn index_mut(&mut self, id: Id<T>) -> &mut T {
        &mut self.0[id.0]
    }
}

// These impls are written out, because deriving them would require the same traits of `T`.

impl<T> Clone for Id<T> {
    fn clone(&self) -> Self {
        *self
    }
}

impl<T> Copy for Id<T> {}

impl<T> PartialEq for Id<T> {
    fn eq(&self, other: &Self) -> bool {
        self.0 == other.0
    }
}

impl<T> Eq for Id<T> {}

impl<T> Hash for Id<T> {
    fn hash<H: Hasher>(&self, state: &mut H) {
        self.0.hash(state);
    }
}
