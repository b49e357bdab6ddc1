//! Rooting: making the paths inside a value absolute, and refusing the bad ones.
//!
//! The derived [`Rooted::root`] passes each marked field to a [`Rooter`], and `impls` leads from the
//! field down to each path. `resolver` then holds the checks on one path, in order. What they
//! refuse is collected as a `field_fault`, so that one error can report every bad path.
//!
//! An adopted program's paths cannot be changed, so `adopted` only checks them.

mod adopted;
mod env_value;
mod field_fault;
mod impls;
mod input_kind;
mod location;
mod resolver;
mod rooter;
mod source;

pub use super::path_rules::{Anchor, ExpectedEntry, PathRules};
pub(crate) use adopted::AdoptedPathChecker;
pub(crate) use env_value::EnvValue;
pub(crate) use field_fault::FieldFault;
pub(crate) use input_kind::InputKind;
pub use rooter::Rooter;
pub(crate) use source::{PathPolicy, PathSource};

use super::route::RouteFacts;
use std::path::Path;

/// A value whose paths can be made absolute.
///
/// It is implemented for `PathBuf`, `Box<Path>`, `Arc<Path>` and the usual containers of them.
/// [Derive it](macro@crate::Rooted) for a struct or an enum. For a path newtype, delegate:
///
/// ```
/// use agentcli::{Rooted, Rooter};
///
/// struct Manifest(std::path::PathBuf);
///
/// impl Rooted for Manifest {
///     fn root(&mut self, rooter: &mut Rooter<'_>) {
///         self.0.root(rooter);
///     }
/// }
/// ```
#[diagnostic::on_unimplemented(
    message = "`{Self}` does not say which of its fields are paths",
    label = "needs `#[derive(Rooted)]`"
)]
pub trait Rooted {
    /// Calls `root` on each path inside. The rooter applies the options of the field that holds
    /// this value, and collects what is wrong.
    fn root(&mut self, rooter: &mut Rooter<'_>);

    /// What this type holds. A type that implements `Rooted` by hand is taken to be a path.
    #[doc(hidden)]
    const __CONTENT: PathContent = PathContent::PATH;

    /// Whether a variant at or beneath this type is declared destructive.
    #[doc(hidden)]
    const __DESTRUCTIVE: bool = false;

    /// Whether this type has a `--dry-run` of the author's, directly or in a flattened group.
    #[doc(hidden)]
    const __OWN_DRY_RUN: bool = false;

    /// Adds this type's part of a route to the facts. See `DescribeRoute`.
    #[doc(hidden)]
    fn __describe(_facts: &mut RouteFacts, _names_ahead: &[String]) -> bool {
        false
    }
}

/// What a type holds. The derive checks with it, at compile time, that no path is left unmarked and
/// that no `#[rooted]` is on a field without a path.
#[derive(Clone, Copy)]
#[doc(hidden)]
pub struct PathContent {
    /// The type is a path, or has a path that rooting will reach.
    pub has_paths: bool,
    /// The type derives `Rooted`, so its fields carry their own marks.
    pub is_derived: bool,
}

impl PathContent {
    pub const PATH: Self = Self { has_paths: true, is_derived: false };
    pub const DERIVED: Self = Self { has_paths: false, is_derived: true };
    pub const PLAIN: Self = Self { has_paths: false, is_derived: false };

    /// The content of a tuple that holds both.
    #[must_use]
    pub const fn and(self, other: Self) -> Self {
        Self {
            has_paths: self.has_paths || other.has_paths,
            is_derived: self.is_derived || other.is_derived,
        }
    }
}

/// A type that an `#[agent(cwd)]` field can have.
#[doc(hidden)]
pub trait HoldsBase: Sized {
    /// `None` if the type holds only UTF-8, and `base` is not UTF-8.
    fn from_base(base: &Path) -> Option<Self>;
}
