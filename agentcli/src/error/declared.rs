//! What `derive(AgentError)` says of an author's error type, and finding one behind `dyn Error`.

use crate::error::{Error, Exit};
use std::error::Error as StdError;
use std::sync::Arc;

/// An error that has a code and an exit.
#[diagnostic::on_unimplemented(
    message = "`{Self}` does not declare its codes",
    label = "needs `#[derive(AgentError)]`"
)]
pub trait Coded: StdError {
    /// One for each variant.
    fn codes() -> &'static [ErrorCode]
    where
        Self: Sized;

    /// All but its causes.
    fn to_error(&self) -> Error;
}

impl Coded for Error {
    fn codes() -> &'static [ErrorCode] {
        &[]
    }

    fn to_error(&self) -> Error {
        self.clone()
    }
}

/// One variant, or a struct.
#[derive(PartialEq, Eq)]
pub struct ErrorCode {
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
    pub(crate) codes: &'static [ErrorCode],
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
            in_link: |link| {
                let boxed = || link.downcast_ref::<Box<T>>().map(Box::as_ref);
                let shared = || link.downcast_ref::<Arc<T>>().map(Arc::as_ref);
                Some(link.downcast_ref::<T>().or_else(boxed).or_else(shared)?)
            },
            // anyhow can only be asked for a type that is `Send`, and holds no other.
            in_anyhow: |_| None,
        }
    }

    /// The same, but also found where it is anyhow's context, which is no link of the chain.
    pub(crate) fn of_sendable<T: Coded + Send + Sync + 'static>() -> Self {
        Self { in_anyhow: |error| Some(error.downcast_ref::<T>()?), ..Self::of::<T>() }
    }
}
