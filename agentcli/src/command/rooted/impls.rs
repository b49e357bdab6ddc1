//! `Rooted` and `HoldsBase` for the path types, and for the standard containers.

use super::{HoldsBase, PathContent, Rooted, Rooter};
use crate::command::route::RouteFacts;
use std::borrow::Cow;
use std::collections::{BTreeMap, BTreeSet, HashMap, HashSet, VecDeque};
use std::ffi::OsString;
use std::hash::{BuildHasher, Hash};
use std::mem;
use std::path::{Path, PathBuf};
use std::rc::Rc;
use std::sync::Arc;

/// Types that are a path.
macro_rules! impl_for_paths {
    ($($path:ty),*) => {$(
        impl Rooted for $path {
            fn root(&mut self, rooter: &mut Rooter<'_>) {
                if let Some(path) = rooter.root_path(self) {
                    *self = path.into();
                }
            }
        }

        impl HoldsBase for $path {
            fn from_base(base: &Path) -> Option<Self> {
                Some(base.to_owned().into())
            }
        }
    )*};
}
impl_for_paths!(PathBuf, Box<Path>, Arc<Path>, Rc<Path>, Cow<'_, Path>);

#[cfg(feature = "camino")]
impl Rooted for camino::Utf8PathBuf {
    fn root(&mut self, rooter: &mut Rooter<'_>) {
        let Some(path) = rooter.root_path(self.as_std_path()) else { return };
        match Self::from_path_buf(path) {
            Ok(path) => *self = path,
            Err(path) => rooter.add_fault(crate::paths::PathFault::NotUtf8(path)),
        }
    }
}

#[cfg(feature = "camino")]
impl HoldsBase for camino::Utf8PathBuf {
    fn from_base(base: &Path) -> Option<Self> {
        base.to_str().map(Self::from)
    }
}

impl HoldsBase for String {
    fn from_base(base: &Path) -> Option<Self> {
        base.to_str().map(Self::from)
    }
}

impl<T: HoldsBase> HoldsBase for Option<T> {
    fn from_base(base: &Path) -> Option<Self> {
        T::from_base(base).map(Some)
    }
}

impl<T: HoldsBase> HoldsBase for Vec<T> {
    fn from_base(base: &Path) -> Option<Self> {
        T::from_base(base).map(|base| vec![base])
    }
}

/// Types that hold no path. They implement `Rooted` so that `(String, PathBuf)` can be rooted, and
/// so that any JSON can be loaded as config.
macro_rules! impl_for_plain_types {
    ($($plain:ty),*) => {$(
        impl Rooted for $plain {
            const __CONTENT: PathContent = PathContent::PLAIN;

            fn root(&mut self, _: &mut Rooter<'_>) {}
        }
    )*};
}
impl_for_plain_types!(String, OsString, bool, char, f32, f64, serde_json::Value);
impl_for_plain_types!(u8, u16, u32, u64, u128, usize, i8, i16, i32, i64, i128, isize);

/// Containers whose items can be changed in place. Each row gives the generic parameters besides `T`,
/// the type, and the method that iterates over the items.
macro_rules! impl_for_containers {
    ($([$($generics:tt)*] $container:ty => $items:ident;)*) => {$(
        impl<T: Rooted, $($generics)*> Rooted for $container {
            const __CONTENT: PathContent = T::__CONTENT;

            fn root(&mut self, rooter: &mut Rooter<'_>) {
                for item in self.$items() {
                    item.root(rooter);
                }
            }
        }
    )*};
}
impl_for_containers! {
    [] Vec<T> => iter_mut;
    [] VecDeque<T> => iter_mut;
    [] [T] => iter_mut;
    [const N: usize] [T; N] => iter_mut;
    [K] BTreeMap<K, T> => values_mut;
    [K, S] HashMap<K, T, S> => values_mut;
}

// clap looks through an `Option` or a `Box` in a flattened or subcommand field, so these two also
// pass on what the derive says about the command inside.

impl<T: Rooted> Rooted for Option<T> {
    const __CONTENT: PathContent = T::__CONTENT;
    const __DESTRUCTIVE: bool = T::__DESTRUCTIVE;
    const __OWN_DRY_RUN: bool = T::__OWN_DRY_RUN;

    fn root(&mut self, rooter: &mut Rooter<'_>) {
        if let Some(inner) = self {
            inner.root(rooter);
        }
    }

    fn __describe(facts: &mut RouteFacts, names_ahead: &[String]) -> bool {
        T::__describe(facts, names_ahead)
    }
}

impl<T: Rooted + ?Sized> Rooted for Box<T> {
    const __CONTENT: PathContent = T::__CONTENT;
    const __DESTRUCTIVE: bool = T::__DESTRUCTIVE;
    const __OWN_DRY_RUN: bool = T::__OWN_DRY_RUN;

    fn root(&mut self, rooter: &mut Rooter<'_>) {
        T::root(self, rooter);
    }

    fn __describe(facts: &mut RouteFacts, names_ahead: &[String]) -> bool {
        T::__describe(facts, names_ahead)
    }
}

// Rooting an item changes its order and its hash, so a set is built again.

impl<T: Rooted + Ord> Rooted for BTreeSet<T> {
    const __CONTENT: PathContent = T::__CONTENT;

    fn root(&mut self, rooter: &mut Rooter<'_>) {
        *self = mem::take(self).into_iter().map(|item| into_rooted(item, rooter)).collect();
    }
}

impl<T: Rooted + Eq + Hash, S: BuildHasher> Rooted for HashSet<T, S> {
    const __CONTENT: PathContent = T::__CONTENT;

    fn root(&mut self, rooter: &mut Rooter<'_>) {
        let items: Vec<T> = self.drain().map(|item| into_rooted(item, rooter)).collect();
        self.extend(items);
    }
}

fn into_rooted<T: Rooted>(mut item: T, rooter: &mut Rooter<'_>) -> T {
    item.root(rooter);
    item
}

macro_rules! impl_for_tuples {
    ($(($($element:ident $index:tt),*))*) => {$(
        impl<$($element: Rooted),*> Rooted for ($($element,)*) {
            const __CONTENT: PathContent = PathContent::PLAIN$(.and($element::__CONTENT))*;

            fn root(&mut self, rooter: &mut Rooter<'_>) {
                $(self.$index.root(rooter);)*
            }
        }
    )*};
}
impl_for_tuples! {
    (A 0)
    (A 0, B 1)
    (A 0, B 1, C 2)
    (A 0, B 1, C 2, D 3)
    (A 0, B 1, C 2, D 3, E 4)
    (A 0, B 1, C 2, D 3, E 4, F 5)
}
