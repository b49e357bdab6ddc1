//! A `Serializer` that passes everything through, except paths.
//!
//! A path reaches a serializer only as a string. But each nested value is first handed over with its
//! type, as in `serialize_field<T>`. The adapter tests that type, and wraps any value that is not a
//! path, in order to test again one level down.

use super::verbatim::VERBATIM;
use crate::sys::cast;
use serde::ser::{self, Serialize, Serializer};
use std::fmt::Display;
use std::path::Path;

/// Decides what is written for each path.
pub(super) trait PathWriter: Copy {
    fn write<S: Serializer>(self, path: &Path, serializer: S) -> Result<S::Ok, S::Error>;

    /// The writer for everything inside a [`Verbatim`](super::Verbatim).
    fn verbatim(self) -> Self;

    /// Called for an infinity or a NaN, which JSON will have as `null`.
    fn note_non_finite(self);
}

/// Serializes as `value` does, except that `writer` writes the paths.
pub(super) struct WithPathWriter<'a, T: ?Sized, W> {
    value: &'a T,
    writer: W,
}

impl<'a, T: ?Sized, W> WithPathWriter<'a, T, W> {
    #[inline]
    pub(super) fn new(value: &'a T, writer: W) -> Self {
        Self { value, writer }
    }
}

impl<T: Serialize + ?Sized, W: PathWriter> Serialize for WithPathWriter<'_, T, W> {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        match cast::as_path(self.value) {
            Some(path) => self.writer.write(path, serializer),
            None => self.value.serialize(Adapter { inner: serializer, writer: self.writer }),
        }
    }
}

/// Wraps a serializer, or one of its sequence, map and struct builders.
struct Adapter<S, W> {
    inner: S,
    writer: W,
}

/// Defines the `Serializer` methods whose arguments cannot hold a path.
macro_rules! pass_through {
    ($($method:ident($($name:ident: $type:ty),*);)*) => {$(
        fn $method(self, $($name: $type),*) -> Result<S::Ok, S::Error> {
            self.inner.$method($($name),*)
        }
    )*};
}

/// Defines the `Serializer` methods that return a builder, and wraps that builder in an [`Adapter`].
macro_rules! wrap_builders {
    ($($method:ident($($name:ident: $type:ty),*) -> $builder:ident;)*) => {$(
        type $builder = Adapter<S::$builder, W>;

        fn $method(self, $($name: $type),*) -> Result<Self::$builder, S::Error> {
            Ok(Adapter { inner: self.inner.$method($($name),*)?, writer: self.writer })
        }
    )*};
}

impl<S: Serializer, W: PathWriter> Serializer for Adapter<S, W> {
    type Ok = S::Ok;
    type Error = S::Error;

    pass_through! {
        serialize_bool(value: bool);
        serialize_i8(value: i8);
        serialize_i16(value: i16);
        serialize_i32(value: i32);
        serialize_i64(value: i64);
        serialize_i128(value: i128);
        serialize_u8(value: u8);
        serialize_u16(value: u16);
        serialize_u32(value: u32);
        serialize_u64(value: u64);
        serialize_u128(value: u128);
        serialize_char(value: char);
        serialize_str(value: &str);
        serialize_bytes(value: &[u8]);
        serialize_none();
        serialize_unit();
        serialize_unit_struct(name: &'static str);
        serialize_unit_variant(name: &'static str, index: u32, variant: &'static str);
    }

    wrap_builders! {
        serialize_seq(len: Option<usize>) -> SerializeSeq;
        serialize_tuple(len: usize) -> SerializeTuple;
        serialize_tuple_struct(name: &'static str, len: usize) -> SerializeTupleStruct;
        serialize_tuple_variant(name: &'static str, index: u32, variant: &'static str, len: usize)
            -> SerializeTupleVariant;
        serialize_map(len: Option<usize>) -> SerializeMap;
        serialize_struct(name: &'static str, len: usize) -> SerializeStruct;
        serialize_struct_variant(name: &'static str, index: u32, variant: &'static str, len: usize)
            -> SerializeStructVariant;
    }

    fn serialize_f32(self, value: f32) -> Result<S::Ok, S::Error> {
        if !value.is_finite() {
            self.writer.note_non_finite();
        }
        self.inner.serialize_f32(value)
    }

    fn serialize_f64(self, value: f64) -> Result<S::Ok, S::Error> {
        if !value.is_finite() {
            self.writer.note_non_finite();
        }
        self.inner.serialize_f64(value)
    }

    fn serialize_some<T: Serialize + ?Sized>(self, value: &T) -> Result<S::Ok, S::Error> {
        self.inner.serialize_some(&WithPathWriter::new(value, self.writer))
    }

    fn serialize_newtype_struct<T: Serialize + ?Sized>(
        self,
        name: &'static str,
        value: &T,
    ) -> Result<S::Ok, S::Error> {
        let writer = if name == VERBATIM { self.writer.verbatim() } else { self.writer };
        self.inner.serialize_newtype_struct(name, &WithPathWriter::new(value, writer))
    }

    fn serialize_newtype_variant<T: Serialize + ?Sized>(
        self,
        name: &'static str,
        index: u32,
        variant: &'static str,
        value: &T,
    ) -> Result<S::Ok, S::Error> {
        self.inner.serialize_newtype_variant(
            name,
            index,
            variant,
            &WithPathWriter::new(value, self.writer),
        )
    }

    fn collect_str<T: Display + ?Sized>(self, value: &T) -> Result<S::Ok, S::Error> {
        self.inner.collect_str(value)
    }
}

/// Implements serde's builder traits, so that each element, key and field is examined for paths.
macro_rules! impl_builders {
    ($($builder:ident { $($method:ident($($key:ident)?)),* })*) => {$(
        impl<S: ser::$builder, W: PathWriter> ser::$builder for Adapter<S, W> {
            type Ok = S::Ok;
            type Error = S::Error;

            $(
                fn $method<T: Serialize + ?Sized>(
                    &mut self,
                    $($key: &'static str,)?
                    value: &T,
                ) -> Result<(), S::Error> {
                    self.inner.$method($($key,)? &WithPathWriter::new(value, self.writer))
                }
            )*

            fn end(self) -> Result<S::Ok, S::Error> {
                self.inner.end()
            }
        }
    )*};
}

impl_builders! {
    SerializeSeq { serialize_element() }
    SerializeTuple { serialize_element() }
    SerializeTupleStruct { serialize_field() }
    SerializeTupleVariant { serialize_field() }
    SerializeMap { serialize_key(), serialize_value() }
    SerializeStruct { serialize_field(key) }
    SerializeStructVariant { serialize_field(key) }
}
