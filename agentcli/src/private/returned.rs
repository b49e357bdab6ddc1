//! Choosing what to do with `run`'s value from its type.
//!
//! Method lookup on `&&&Returned` tries the impls below in order, and takes the first that fits.

use crate::output::Reply;
use crate::{Context, Error};
use serde::Serialize;
use std::marker::PhantomData;
use std::process::ExitCode;

/// A type declared `#[agent(raw)]`, whose result need not be serializable.
pub trait Raw {}

pub struct Returned<'a, Command: ?Sized, T>(pub &'a T, pub PhantomData<Command>);

pub trait AsExitCode {
    fn reply(&self, cx: &Context) -> Result<Reply, Error>;
}

impl<Command> AsExitCode for &&Returned<'_, Command, ExitCode> {
    fn reply(&self, cx: &Context) -> Result<Reply, Error> {
        Reply::exit(*self.0, cx)
    }
}

pub trait AsDiscarded {
    fn reply(&self, _: &Context) -> Result<Reply, Error> {
        Ok(Reply::default())
    }
}

impl<Command: Raw, T> AsDiscarded for &Returned<'_, Command, T> {}

pub trait AsData<T> {
    fn reply(&self, cx: &Context) -> Result<Reply, Error>
    where
        T: Serialize;
}

impl<Command, T> AsData<T> for Returned<'_, Command, T> {
    fn reply(&self, cx: &Context) -> Result<Reply, Error>
    where
        T: Serialize,
    {
        Reply::data(self.0, cx)
    }
}

#[cfg(feature = "schemars")]
pub use schema::{Output, WithSchema, WithoutSchema};

#[cfg(feature = "schemars")]
mod schema {
    use schemars::JsonSchema;
    use schemars::generate::SchemaSettings;
    use serde_json::Value;
    use std::marker::PhantomData;

    /// The type of `run`'s value, inferred from a call that is never made.
    pub struct Output<T>(pub PhantomData<T>);

    impl<T> Output<T> {
        pub fn is_that_of<E>(&self, _: &Result<T, E>) {}
    }

    pub trait WithSchema {
        fn schema(&self) -> Option<Value>;
    }

    impl<T: JsonSchema> WithSchema for &Output<T> {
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

    impl<T> WithoutSchema for Output<T> {}
}
