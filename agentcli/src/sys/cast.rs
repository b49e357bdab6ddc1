//! Recognising a few concrete types behind a generic one that need not be `'static`.
//!
//! `typeid::of` ignores lifetimes, so each cast here either targets a type that has none, or
//! returns a borrow that is no longer than the one it was given.

#![allow(unsafe_code)]

use std::any::TypeId;
use std::borrow::Cow;
use std::marker::PhantomData;
use std::mem::{ManuallyDrop, transmute_copy};
use std::path::{Path, PathBuf};
use std::rc::Rc;
use std::sync::Arc;

/// # Safety
///
/// The type must have no lifetime parameter, at any depth.
pub(crate) unsafe trait HasNoLifetime {}

// SAFETY: it is not generic.
unsafe impl HasNoLifetime for anyhow::Error {}

/// `value` as a `Target`, if it is one.
pub(crate) fn into_exact<Target: HasNoLifetime, T>(value: T) -> Result<Target, T> {
    if typeid::of::<T>() == typeid::of::<Target>() {
        // SAFETY: `Target` has no lifetime to get wrong, and the original is not dropped.
        Ok(unsafe { transmute_copy::<T, Target>(&ManuallyDrop::new(value)) })
    } else {
        Err(value)
    }
}

/// The path that `value` is, or points to.
pub(crate) fn as_path<T: ?Sized>(value: &T) -> Option<&Path> {
    let place = (&raw const value).cast();
    Reference { kind: typeid::of::<&T>(), place, lifetime: PhantomData }.as_path()
}

/// A `&'a T` without its type, so that what examines it is not compiled again for each `T`.
#[derive(Clone, Copy)]
struct Reference<'a> {
    kind: TypeId,
    /// Where the reference itself is kept, since it may be a wide one.
    place: *const (),
    lifetime: PhantomData<&'a ()>,
}

impl<'a> Reference<'a> {
    // Only when it is inlined do the comparisons fold away.
    #[inline(always)]
    fn as_path(self) -> Option<&'a Path> {
        macro_rules! try_each {
            ($($path:ty),*) => {$(
                // SAFETY: every path type is covariant, and has no lifetime but `'a`.
                if let Some(path) = unsafe { self.leading_to::<$path>() } {
                    return Some(AsRef::<Path>::as_ref(&**path));
                }
            )*};
        }
        // SAFETY: every path type is covariant, and has no lifetime but `'a`.
        if let Some(path) = unsafe { self.leading_to::<Path>() } {
            return Some(path);
        }
        try_each!(PathBuf, Box<Path>, Arc<Path>, Rc<Path>, Cow<'a, Path>);
        try_each!(Box<PathBuf>, Arc<PathBuf>, Rc<PathBuf>, Cow<'a, PathBuf>);
        #[cfg(feature = "camino")]
        {
            use camino::{Utf8Path, Utf8PathBuf};
            // SAFETY: every path type is covariant, and has no lifetime but `'a`.
            if let Some(path) = unsafe { self.leading_to::<Utf8Path>() } {
                return Some(path.as_std_path());
            }
            try_each!(Utf8PathBuf, Box<Utf8Path>, Arc<Utf8Path>, Cow<'a, Utf8Path>);
        }
        None
    }

    /// serde passes elements behind up to three further references.
    ///
    /// # Safety
    ///
    /// `Target` must be covariant, with `'a` as its only lifetime.
    #[inline]
    unsafe fn leading_to<Target: ?Sized + 'a>(self) -> Option<&'a Target> {
        // SAFETY: the types are equal up to lifetimes. `T: 'a`, so shortening each of those to
        // `'a` is plain covariance.
        unsafe {
            match self.kind {
                kind if kind == typeid::of::<&Target>() => Some(*self.place.cast::<&Target>()),
                kind if kind == typeid::of::<&&Target>() => Some(**self.place.cast::<&&Target>()),
                kind if kind == typeid::of::<&&&Target>() => {
                    Some(***self.place.cast::<&&&Target>())
                }
                kind if kind == typeid::of::<&&&&Target>() => {
                    Some(****self.place.cast::<&&&&Target>())
                }
                _ => None,
            }
        }
    }
}
