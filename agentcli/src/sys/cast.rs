//! Recognising a few concrete types behind a generic one that need not be `'static`.
//!
//! `typeid::of` ignores lifetimes, so each cast here either targets a type that has none, or
//! returns a borrow that is no longer than the one it was given.

#![allow(unsafe_code)]

use std::borrow::Cow;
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
    // SAFETY: `Target` has no lifetime to get wrong.
    unsafe { into(value) }
}

/// # Safety
///
/// Every lifetime in `Target` must be outlived by its counterpart in `T`.
unsafe fn into<T, Target>(value: T) -> Result<Target, T> {
    if typeid::of::<T>() == typeid::of::<Target>() {
        // SAFETY: the types are equal up to lifetimes, which the caller vouches for, and the
        // original is not dropped.
        Ok(unsafe { transmute_copy::<T, Target>(&ManuallyDrop::new(value)) })
    } else {
        Err(value)
    }
}

/// The path that `value` is, or points to. serde passes elements behind up to three references.
pub(crate) fn as_path<'a, T: ?Sized>(value: &'a T) -> Option<&'a Path> {
    macro_rules! try_each {
        ($($path:ty),*) => {$(
            // SAFETY: every path type is covariant, and has no lifetime but `'a`.
            if let Some(path) = unsafe { behind_references::<T, $path>(value) } {
                return Some(AsRef::<Path>::as_ref(&**path));
            }
        )*};
    }
    // SAFETY: every path type is covariant, and has no lifetime but `'a`.
    if let Some(path) = unsafe { behind_references::<T, Path>(value) } {
        return Some(path);
    }
    try_each!(PathBuf, Box<Path>, Arc<Path>, Rc<Path>, Cow<'a, Path>);
    try_each!(Box<PathBuf>, Arc<PathBuf>, Rc<PathBuf>, Cow<'a, PathBuf>);
    #[cfg(feature = "camino")]
    {
        use camino::{Utf8Path, Utf8PathBuf};
        // SAFETY: every path type is covariant, and has no lifetime but `'a`.
        if let Some(path) = unsafe { behind_references::<T, Utf8Path>(value) } {
            return Some(path.as_std_path());
        }
        try_each!(Utf8PathBuf, Box<Utf8Path>, Arc<Utf8Path>, Cow<'a, Utf8Path>);
    }
    None
}

/// # Safety
///
/// `Target` must be covariant, with `'a` as its only lifetime.
unsafe fn behind_references<'a, T: ?Sized, Target: ?Sized + 'a>(
    value: &'a T,
) -> Option<&'a Target> {
    // SAFETY: `T: 'a`, so shortening each of its lifetimes to `'a` is plain covariance.
    unsafe {
        into::<_, &'a Target>(value)
            .or_else(|value| into::<_, &'a &'a Target>(value).copied())
            .or_else(|value| into::<_, &'a &'a &'a Target>(value).map(|found| **found))
            .or_else(|value| into::<_, &'a &'a &'a &'a Target>(value).map(|found| ***found))
            .ok()
    }
}
