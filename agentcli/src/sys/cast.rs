//! Recognizing a few concrete types behind a type parameter that need not be `'static`.
//!
//! `typeid::of` ignores lifetimes. To stay sound, each cast here either produces a type that has no
//! lifetime, or returns a borrow that is no longer than the borrow it was given.

#![allow(unsafe_code)]

use std::any::TypeId;
use std::borrow::Cow;
use std::marker::PhantomData;
use std::mem::{ManuallyDrop, transmute_copy};
use std::path::{Path, PathBuf};
use std::rc::Rc;
use std::sync::Arc;

/// Marks a type that [`downcast`] may produce.
///
/// # Safety
///
/// The type must have no lifetime parameter, at any depth.
pub(crate) unsafe trait HasNoLifetime {}

// SAFETY: `anyhow::Error` is not generic.
unsafe impl HasNoLifetime for anyhow::Error {}

/// Returns `value` as a `Target` if `T` is that type, and otherwise gives `value` back.
pub(crate) fn downcast<Target: HasNoLifetime, T>(value: T) -> Result<Target, T> {
    if typeid::of::<T>() != typeid::of::<Target>() {
        return Err(value);
    }
    // SAFETY: the types are equal, since `Target` has no lifetime in which they could differ. The
    // original is not dropped.
    Ok(unsafe { transmute_copy::<T, Target>(&ManuallyDrop::new(value)) })
}

/// Returns `value` as a path if `T` is a path type, or a reference or smart pointer to one.
pub(crate) fn as_path<T: ?Sized>(value: &T) -> Option<&Path> {
    let erased = ErasedRef {
        type_id: typeid::of::<&T>(),
        address: (&raw const value).cast(),
        lifetime: PhantomData,
    };
    erased.as_path()
}

/// A `&'a T` without its type, so that the code that examines it is not compiled for each `T`.
#[derive(Clone, Copy)]
struct ErasedRef<'a> {
    /// The id of `&T`.
    type_id: TypeId,
    /// The address of the reference itself, which may be too wide to store as a `*const ()`.
    address: *const (),
    lifetime: PhantomData<&'a ()>,
}

impl<'a> ErasedRef<'a> {
    // The compiler removes the comparisons of type ids only if this is inlined.
    #[inline(always)]
    fn as_path(self) -> Option<&'a Path> {
        macro_rules! return_if_any_of {
            ($($path_type:ty),*) => {$(
                // SAFETY: every path type is covariant, and has no lifetime but `'a`.
                if let Some(path) = unsafe { self.downcast_ref::<$path_type>() } {
                    return Some(AsRef::<Path>::as_ref(&**path));
                }
            )*};
        }

        // SAFETY: `Path` has no lifetime.
        if let Some(path) = unsafe { self.downcast_ref::<Path>() } {
            return Some(path);
        }
        return_if_any_of!(PathBuf, Box<Path>, Arc<Path>, Rc<Path>, Cow<'a, Path>);
        return_if_any_of!(Box<PathBuf>, Arc<PathBuf>, Rc<PathBuf>, Cow<'a, PathBuf>);

        #[cfg(feature = "camino")]
        {
            use camino::{Utf8Path, Utf8PathBuf};
            // SAFETY: `Utf8Path` has no lifetime.
            if let Some(path) = unsafe { self.downcast_ref::<Utf8Path>() } {
                return Some(path.as_std_path());
            }
            return_if_any_of!(Utf8PathBuf, Box<Utf8Path>, Arc<Utf8Path>, Cow<'a, Utf8Path>);
        }
        None
    }

    /// Returns the `Target` that the reference leads to, directly or through up to three more
    /// references. serde passes the elements of a collection behind that many.
    ///
    /// # Safety
    ///
    /// `Target` must be covariant, and have no lifetime but `'a`.
    #[inline]
    unsafe fn downcast_ref<Target: ?Sized + 'a>(self) -> Option<&'a Target> {
        let Self { type_id, address, .. } = self;
        // SAFETY: each cast is between types that are equal except for their lifetimes. `T: 'a`, so
        // covariance allows shortening each of those lifetimes to `'a`.
        unsafe {
            if type_id == typeid::of::<&Target>() {
                Some(*address.cast::<&Target>())
            } else if type_id == typeid::of::<&&Target>() {
                Some(**address.cast::<&&Target>())
            } else if type_id == typeid::of::<&&&Target>() {
                Some(***address.cast::<&&&Target>())
            } else if type_id == typeid::of::<&&&&Target>() {
                Some(****address.cast::<&&&&Target>())
            } else {
                None
            }
        }
    }
}
