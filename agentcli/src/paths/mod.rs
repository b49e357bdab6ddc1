//! The path rules, as plain functions that know nothing of a call or of the author's types.
//!
//! A call uses them in this order:
//!
//! 1. `base` finds the directory that the call works in, and `search` the project root above it.
//! 2. For each path argument, `wrong_syntax` notices a path that was written for a shell or another
//!    system, `absolute` makes the path absolute, `checkout` and `removed_worktree` tell whether it
//!    lies in the wrong checkout, and `look_alike` whether it imitates an existing name.
//!    `command/rooted/resolver.rs` makes those calls.
//! 3. `fault` words whatever was wrong. Start there to refuse a new kind of bad path.
//! 4. `serialize` makes the paths in the result absolute.
//!
//! Beneath them, `lexical` handles paths as text, `symlinks` follows links, and `git` reads git's
//! files. A *physical* path is absolute and holds no symlink, `.` or `..`, as `pwd -P` prints it.

mod absolute;
pub(crate) mod as_os_string;
mod base;
mod checkout;
mod entry;
mod explanation;
mod fault;
mod file_url;
mod git;
mod lexical;
mod look_alike;
mod removed_worktree;
mod search;
pub(crate) mod serialize;
mod symlinks;
mod wrong_syntax;

pub(crate) use absolute::{check_searchable, expand_tilde, make_absolute};
pub(crate) use base::{Base, BaseArgument, is_current_dir};
pub(crate) use checkout::{Checkout, PathInCheckout};
pub(crate) use entry::{entry_exists, has_entry, sorted_names};
pub(crate) use explanation::Explanation;
pub(crate) use fault::{OtherCheckoutPath, PathFault};
pub(crate) use git::GitRoot;
pub(crate) use lexical::{
    ends_in_separator, has_directory_part, is_absolute_or_tilde, is_dash, join_lexically,
    join_unless_empty, normalize_lexically, relative_path,
};
pub(crate) use look_alike::LookAlikeFinder;
pub(crate) use removed_worktree::checkout_around_removed_worktree;
pub(crate) use search::{SearchResult, SkippedMatch, find_project_root, search_up};
pub(crate) use symlinks::{lies_under, resolve_symlinks, respell_under};
pub(crate) use wrong_syntax::WrongSyntax;
