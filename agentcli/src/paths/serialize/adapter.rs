//! A `Serializer` that passes everything through, except paths.
//!
//! serde shows a serializer only strings. But each nested value passes by with its type, so the
//! adapter looks at it there, and wraps whatever is not a path to look again one level down.

use crate::sys::cast;
use serde::ser::{self, Serialize, Serializer};
use std::fmt::Display;
use std::path::Path;

/// Writes the paths inside it as they are, instead of absolute.
///
/// ```
/// # use std::path::PathBuf;
/// #[derive(serde::Serialize)]
/// struct Link {
///     path: PathBuf,
///     /// What the link holds, which is relative to the link and not to the base.
///     target: agentcli::Verbatim<PathBuf>,
/// }
/// ```
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct Verbatim<T>(pub T);

const VERBATIM: &str = "agentcli::Verbatim";

impl<T: Serialize> Serialize for Verbatim<T> {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        serializer.serialize_newtype_struct(VERBATIM, &self.0)
    }
}

#[cfg(feature = "schemars")]
impl<T: schemars::JsonSchema> schemars::JsonSchema for Verbatim<T> {
    fn inline_schema() -> bool {
        true
    }

    fn schema_name() -> std::borrow::Cow<'static, str> {
        T::schema_name()
    }

    fn json_schema(generator: &mut schemars::SchemaGenerator) -> schemars::Schema {
        generator.subschema_for::<T>()
    }
}

/// What to do with each path.
pub(super) trait PathWriter: Copy {
    fn write<S: Serializer>(self, path: &Path, serializer: S) -> Result<S::Ok, S::Error>;

    /// The writer for everything inside a [`Verbatim`].
    fn verbatim(self) -> Self;

    /// Hears of a number that will be written as `null`.
    fn note_non_finite(self);
}

/// A value whose paths go to a [`PathWriter`].
pub(super) struct Seen<'a, T: ?Sized, W>(pub(super) &'a T, pub(super) W);

impl<T: Serialize + ?Sized, W: PathWriter> Serialize for Seen<'_, T, W> {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        match cast::as_path(self.0) {
            Some(path) => self.1.write(path, serializer),
            None => self.0.serialize(Adapter(serializer, self.1)),
        }
    }
}

/// Wraps a serializer, or one of its sequence, map and struct builders.
struct Adapter<S, W>(S, W);

macro_rules! pass_through {
    ($($method:ident($($name:ident: $type:ty),*);)*) => {$(
        fn $method(self, $($name: $type),*) -> Result<S::Ok, S::Error> {
            self.0.$method($($name),*)
        }
    )*};
}

macro_rules! wrap_builders {
    ($($method:ident($($name:ident: $type:ty),*) -> $builder:ident;)*) => {$(
        type $builder = Adapter<S::$builder, W>;

        fn $method(self, $($name: $type),*) -> Result<Self::$builder, S::Error> {
            Ok(Adapter(self.0.$method($($name),*)?, self.1))
        }
    )*};
}

type Name = &'static str;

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
        serialize_unit_struct(name: Name);
        serialize_unit_variant(name: Name, index: u32, variant: Name);
    }

    wrap_builders! {
        serialize_seq(len: Option<usize>) -> SerializeSeq;
        serialize_tuple(len: usize) -> SerializeTuple;
        serialize_tuple_struct(name: Name, len: usize) -> SerializeTupleStruct;
        serialize_tuple_variant(name: Name, index: u32, variant: Name, len: usize) -> SerializeTupleVariant;
        serialize_map(len: Option<usize>) -> SerializeMap;
        serialize_struct(name: Name, len: usize) -> SerializeStruct;
        serialize_struct_variant(name: Name, index: u32, variant: Name, len: usize) -> SerializeStructVariant;
    }

    fn serialize_f32(self, value: f32) -> Result<S::Ok, S::Error> {
        if !value.is_finite() {
            self.1.note_non_finite();
        }
        self.0.serialize_f32(value)
    }

    fn serialize_f64(self, value: f64) -> Result<S::Ok, S::Error> {
        if !value.is_finite() {
            self.1.note_non_finite();
        }
        self.0.serialize_f64(value)
    }

    fn serialize_some<T: Serialize + ?Sized>(self, value: &T) -> Result<S::Ok, S::Error> {
        self.0.serialize_some(&Seen(value, self.1))
    }

    fn serialize_newtype_struct<T: Serialize + ?Sized>(
        self,
        name: Name,
        value: &T,
    ) -> Result<S::Ok, S::Error> {
        let writer = if name == VERBATIM { self.1.verbatim() } else { self.1 };
        self.0.serialize_newtype_struct(name, &Seen(value, writer))
    }

    fn serialize_newtype_variant<T: Serialize + ?Sized>(
        self,
        name: Name,
        index: u32,
        variant: Name,
        value: &T,
    ) -> Result<S::Ok, S::Error> {
        self.0.serialize_newtype_variant(name, index, variant, &Seen(value, self.1))
    }

    fn collect_str<T: Display + ?Sized>(self, value: &T) -> Result<S::Ok, S::Error> {
        self.0.collect_str(value)
    }
}

macro_rules! builders {
    ($($builder:ident { $($method:ident($($key:ident)?)),* })*) => {$(
        impl<S: ser::$builder, W: PathWriter> ser::$builder for Adapter<S, W> {
            type Ok = S::Ok;
            type Error = S::Error;

            $(
                fn $method<T: Serialize + ?Sized>(&mut self, $($key: Name,)? value: &T) -> Result<(), S::Error> {
                    self.0.$method($($key,)? &Seen(value, self.1))
                }
            )*

            fn end(self) -> Result<S::Ok, S::Error> {
                self.0.end()
            }
        }
    )*};
}

builders! {
    SerializeSeq { serialize_element() }
    SerializeTuple { serialize_element() }
    SerializeTupleStruct { serialize_field() }
    SerializeTupleVariant { serialize_field() }
    SerializeMap { serialize_key(), serialize_value() }
    SerializeStruct { serialize_field(key) }
    SerializeStructVariant { serialize_field(key) }
}
