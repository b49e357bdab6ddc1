//! Pointing whatever names the real project at its copy, and finding what still leads back.
//!
//! The text may be an argument, a variable's value or one of git's files. `scan` finds the paths in
//! it: `syntax` tells where a path and each of its names are, and `walk` follows those names on
//! disk. `rewriter` then replaces the part of the path that leads into the project.

mod resolve;
mod rewriter;
mod scan;
mod syntax;
mod walk;

pub(super) use resolve::{join_relative, resolve_symlinks};
pub(super) use rewriter::{
    ExternalGitDirs, ProjectPathRewriter, RouteToOriginal, leads_to_project_error,
};
