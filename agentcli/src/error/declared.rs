//! What `derive(AgentError)` says of an author's error type, and finding one behind `dyn Error`.

use super::{Error, Exit};
use std::error::Error as StdError;
use std::sync::Arc;

/// An error that has a code and an exit.
#[diagnostic::on_unimplemented(
    message = "`{Self}` does not declare its codes",
    label = "needs `#[derive(AgentError)]`"
)]
pub trait Coded: StdError {
    /// One code for each variant.
    fn codes() -> &'static [DeclaredCode]
    where
        Self: Sized;

    /// The error with its code, exit, advice and context, but without its causes.
    fn to_error(&self) -> Error;
}

impl Coded for Error {
    fn codes() -> &'static [DeclaredCode] {
        &[]
    }

    fn to_error(&self) -> Error {
        self.clone()
    }
}

/// What is declared for one variant, or for a struct.
#[derive(PartialEq, Eq)]
pub struct DeclaredCode {
    /// For `error.code`.
    pub code: &'static str,
    /// For the process.
    pub exit: Exit,
    /// The first paragraph of its doc comment, on one line.
    pub description: &'static str,
}

/// A type to look for in a chain of causes.
#[derive(Clone, Copy)]
pub struct ErrorType {
    pub(crate) codes: &'static [DeclaredCode],
    pub(super) in_link: for<'a> fn(&'a (dyn StdError + 'static)) -> Option<&'a dyn Coded>,
    pub(super) in_anyhow: fn(&anyhow::Error) -> Option<&dyn Coded>,
}

/// What the derive submits for each type that is not generic, so that it is known without `errors =`.
pub struct Registration(pub fn(&mut Vec<ErrorType>));

inventory::collect!(Registration);

impl ErrorType {
    /// Every type of the program that has a [`Registration`].
    pub(super) fn registered() -> Vec<Self> {
        let mut types = Vec::new();
        for Registration(add_to) in inventory::iter {
            add_to(&mut types);
        }
        types
    }

    pub(crate) fn of<T: Coded + 'static>() -> Self {
        Self {
            codes: T::codes(),
            in_link: downcast::<T>,
            // anyhow holds only types that are `Send`, and cannot be asked for any other.
            in_anyhow: |_| None,
        }
    }

    /// As [`of`](Self::of), but the type is also found where it was attached as anyhow's context.
    pub(crate) fn of_sendable<T: Coded + Send + Sync + 'static>() -> Self {
        Self { in_anyhow: |error| Some(error.downcast_ref::<T>()?), ..Self::of::<T>() }
    }
}

/// `link` as a `T`, also if it is one in a `Box` or an `Arc`.
fn downcast<'a, T: Coded + 'static>(link: &'a (dyn StdError + 'static)) -> Option<&'a dyn Coded> {
    if let Some(error) = link.downcast_ref::<T>() {
        return Some(error);
    }
    if let Some(boxed) = link.downcast_ref::<Box<T>>() {
        return Some(&**boxed);
    }
    Some(&**link.downcast_ref::<Arc<T>>()?)
}
