//! The wrapper with which an author keeps a path from being made absolute.

use serde::{Serialize, Serializer};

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
///
/// # Paths without it
///
/// Every other `Path` in a result is made absolute from the base, except an empty one and `-`.
/// `#[rooted]` on a result's field has no effect.
///
/// In a few places serde turns a path into a string first: inside `json!`, `#[serde(transparent)]`,
/// `serialize_with`, an untagged newtype variant, a `Cell` or a `RefCell`. There, pass the path through
/// [`Context::resolve`](crate::Context::resolve) yourself.
///
/// If one of the first 32 relative paths exists only under the project root, the answer has
/// `PATH_IN_PROJECT_ROOT`. That is an error from a `safe` command. From any other it is a warning,
/// since that command may have removed the file. A path that is already absolute is never doubted.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct Verbatim<T>(pub T);

/// The name of the newtype, by which the adapter knows a [`Verbatim`].
pub(super) const VERBATIM: &str = "agentcli::Verbatim";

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
