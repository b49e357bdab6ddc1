//! `Rooted` for paths, and for the standard containers.

use super::{Content, HoldsBase, Rooted, Rooter};
use crate::command::RouteFacts;
use std::borrow::Cow;
use std::collections::{BTreeMap, BTreeSet, HashMap, HashSet, VecDeque};
use std::ffi::OsString;
use std::hash::{BuildHasher, Hash};
use std::mem;
use std::path::{Path, PathBuf};
use std::rc::Rc;
use std::sync::Arc;

macro_rules! paths {
    ($($path:ty),*) => {$(
        impl Rooted for $path {
            fn root(&mut self, rooter: &mut Rooter<'_>) {
                if let Some(path) = rooter.resolve(self) {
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
paths!(PathBuf, Box<Path>, Arc<Path>, Rc<Path>, Cow<'_, Path>);

#[cfg(feature = "camino")]
impl Rooted for camino::Utf8PathBuf {
    fn root(&mut self, rooter: &mut Rooter<'_>) {
        match rooter.resolve(self.as_std_path()).map(Self::from_path_buf) {
            Some(Ok(path)) => *self = path,
            Some(Err(path)) => rooter.refuse(crate::paths::PathFault::NotUtf8(path)),
            None => {}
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

/// Types that hold no path, so that `(String, PathBuf)` can be rooted and any JSON can be config.
macro_rules! plain {
    ($($plain:ty),*) => {$(
        impl Rooted for $plain {
            const __CONTENT: Content = Content::PLAIN;

            fn root(&mut self, _: &mut Rooter<'_>) {}
        }
    )*};
}
plain!(String, OsString, bool, char, f32, f64, serde_json::Value);
plain!(u8, u16, u32, u64, u128, usize, i8, i16, i32, i64, i128, isize);

macro_rules! containers {
    ($([$($generics:tt)*] $container:ty => $items:ident;)*) => {$(
        impl<T: Rooted, $($generics)*> Rooted for $container {
            const __CONTENT: Content = T::__CONTENT;

            fn root(&mut self, rooter: &mut Rooter<'_>) {
                for item in self.$items() {
                    item.root(rooter);
                }
            }
        }
    )*};
}
containers! {
    [] Vec<T> => iter_mut;
    [] VecDeque<T> => iter_mut;
    [] [T] => iter_mut;
    [const N: usize] [T; N] => iter_mut;
    [K] BTreeMap<K, T> => values_mut;
    [K, S] HashMap<K, T, S> => values_mut;
}

/// Wrappers that clap looks through in flattened and subcommand fields.
macro_rules! wrappers {
    ($($wrapper:ident<T $(: ?$sized:ident)?> => |$this:ident| $inner:expr;)*) => {$(
        impl<T: Rooted $(+ ?$sized)?> Rooted for $wrapper<T> {
            const __CONTENT: Content = T::__CONTENT;
            const __DESTRUCTIVE: bool = T::__DESTRUCTIVE;

            fn root(&mut self, rooter: &mut Rooter<'_>) {
                let $this = self;
                if let Some(inner) = $inner {
                    T::root(inner, rooter);
                }
            }

            fn __describe(facts: &mut RouteFacts, ahead: &[String]) -> bool {
                T::__describe(facts, ahead)
            }
        }
    )*};
}
wrappers! {
    Option<T> => |option| option.as_mut();
    Box<T: ?Sized> => |boxed| Some(&mut **boxed);
}

impl<T: Rooted + Ord> Rooted for BTreeSet<T> {
    const __CONTENT: Content = T::__CONTENT;

    fn root(&mut self, rooter: &mut Rooter<'_>) {
        *self = mem::take(self).into_iter().map(|item| rooted(item, rooter)).collect();
    }
}

impl<T: Rooted + Eq + Hash, S: BuildHasher> Rooted for HashSet<T, S> {
    const __CONTENT: Content = T::__CONTENT;

    fn root(&mut self, rooter: &mut Rooter<'_>) {
        let items: Vec<T> = self.drain().map(|item| rooted(item, rooter)).collect();
        self.extend(items);
    }
}

fn rooted<T: Rooted>(mut item: T, rooter: &mut Rooter<'_>) -> T {
    item.root(rooter);
    item
}

macro_rules! tuples {
    ($(($($element:ident $index:tt),*))*) => {$(
        impl<$($element: Rooted),*> Rooted for ($($element,)*) {
            const __CONTENT: Content = Content::PLAIN$(.and($element::__CONTENT))*;

            fn root(&mut self, rooter: &mut Rooter<'_>) {
                $(self.$index.root(rooter);)*
            }
        }
    )*};
}
tuples! {
    (A 0)
    (A 0, B 1)
    (A 0, B 1, C 2)
    (A 0, B 1, C 2, D 3)
    (A 0, B 1, C 2, D 3, E 4)
    (A 0, B 1, C 2, D 3, E 4, F 5)
}
