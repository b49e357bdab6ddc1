//! Making the paths inside a value absolute.

mod adopted;
mod field_fault;
mod impls;
mod location;
mod resolver;
mod rooter;

pub use super::path_rules::{Anchor, Expect, Rules};
pub(crate) use adopted::AsTyped;
pub(crate) use field_fault::Problem;
pub use rooter::Rooter;
pub(crate) use rooter::{Admit, Input, PathSource, Variable};

use crate::command::RouteFacts;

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

    #[doc(hidden)]
    const __CONTENT: Content = Content::PATH;

    /// Whether a variant at or beneath this type is declared destructive.
    #[doc(hidden)]
    const __DESTRUCTIVE: bool = false;

    /// Whether it has a `--dry-run` of the author's, directly or in a flattened group.
    #[doc(hidden)]
    const __OWN_DRY_RUN: bool = false;

    #[doc(hidden)]
    fn __describe(_facts: &mut RouteFacts, _ahead: &[String]) -> bool {
        false
    }
}

/// What a type holds, for the derive's compile-time checks.
#[derive(Clone, Copy)]
#[doc(hidden)]
pub struct Content {
    pub paths: bool,
    /// Its own fields are marked, so descending into it needs no further mark.
    pub derived: bool,
}

impl Content {
    pub const PATH: Self = Self { paths: true, derived: false };
    pub const DERIVED: Self = Self { paths: false, derived: true };
    pub const PLAIN: Self = Self { paths: false, derived: false };

    #[must_use]
    pub const fn and(self, other: Self) -> Self {
        Self { paths: self.paths || other.paths, derived: self.derived || other.derived }
    }
}

/// The type of an `#[agent(cwd)]` field.
#[doc(hidden)]
pub trait HoldsBase: Sized {
    /// `None` when the type holds only UTF-8, and `base` is not.
    fn from_base(base: &std::path::Path) -> Option<Self>;
}
