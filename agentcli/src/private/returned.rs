//! Choosing what to do with `run`'s value from its type.
//!
//! Method lookup on `&&&Returned` tries the impls below in order, and takes the first that fits.

use crate::command::{Context, Items};
use crate::error::Error;
use std::marker::PhantomData;
use std::process::ExitCode;

/// A type declared `#[agent(raw)]`, whose result need not be serializable.
pub trait Raw {}

/// Its `split` gives what to serialize, and the exit code to pass on.
pub struct Returned<'a, Command: ?Sized, T>(pub &'a T, pub PhantomData<Command>);

pub trait AsExitCode {
    fn split(&self) -> (&'static (), Option<ExitCode>);
}

impl<Command> AsExitCode for &&Returned<'_, Command, ExitCode> {
    fn split(&self) -> (&'static (), Option<ExitCode>) {
        (&(), Some(*self.0))
    }
}

pub trait AsDiscarded {
    fn split(&self) -> (&'static (), Option<ExitCode>) {
        (&(), None)
    }
}

impl<Command: Raw, T> AsDiscarded for &Returned<'_, Command, T> {}

pub trait AsData<'a, T> {
    fn split(&self) -> (&'a T, Option<ExitCode>);
}

impl<'a, Command, T> AsData<'a, T> for Returned<'a, Command, T> {
    fn split(&self) -> (&'a T, Option<ExitCode>) {
        (self.0, None)
    }
}

/// The type of `run`'s value, inferred from a call that is never made.
pub struct ResultType<T>(pub PhantomData<T>);

impl<T> ResultType<T> {
    pub fn is_that_of<E>(&self, _: &Result<T, E>) {}
}

impl<T> ResultType<Vec<T>> {
    pub fn items(&self) -> Items<T> {
        Items::new()
    }

    pub fn open(&self, cx: &Context) -> Result<Items<T>, Error> {
        Items::for_call(cx)
    }
}

/// What `preview` returned. Its `as_result` is `Some` if that has the type of `run`'s value.
pub struct Previewed<'a, P, T>(pub &'a P, pub &'a ResultType<T>);

pub trait SameAsResult<'a, T> {
    fn as_result(&self) -> Option<&'a T>;
}

impl<'a, T> SameAsResult<'a, T> for &Previewed<'a, T, T> {
    fn as_result(&self) -> Option<&'a T> {
        Some(self.0)
    }
}

pub trait OtherThanResult<'a, T> {
    fn as_result(&self) -> Option<&'a T> {
        None
    }
}

impl<P, T> OtherThanResult<'_, T> for Previewed<'_, P, T> {}

#[cfg(feature = "schemars")]
pub use schema::{WithSchema, WithoutSchema};

#[cfg(feature = "schemars")]
mod schema {
    use super::ResultType;
    use schemars::JsonSchema;
    use schemars::generate::SchemaSettings;
    use serde_json::Value;

    pub trait WithSchema {
        fn schema(&self) -> Option<Value>;
    }

    impl<T: JsonSchema> WithSchema for &ResultType<T> {
        fn schema(&self) -> Option<Value> {
            let generator = SchemaSettings::draft07().for_serialize().into_generator();
            Some(generator.into_root_schema_for::<T>().to_value())
        }
    }

    pub trait WithoutSchema {
        fn schema(&self) -> Option<Value> {
            None
        }
    }

    impl<T> WithoutSchema for ResultType<T> {}
}
