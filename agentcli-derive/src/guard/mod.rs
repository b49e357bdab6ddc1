//! The guard finds mistakes that neither a macro's input nor the type checker can show, by reading
//! the package's source at compile time. Above all, a command must not change directory, however
//! many helpers lie between the command and the call.
//!
//! Each stage uses only the stages before it.
//!
//! 1. `source` turns text into tokens.
//! 2. `index` records the items that a package declares, and resolves paths to them. It leaves
//!    function bodies unread.
//! 3. `cargo` works out which crates to index: the one being compiled, its package's library, and
//!    the path dependencies that may matter.
//! 4. `body` scans one function body, for what it refers to and for each `hazard` in it.
//! 5. `graph` links the bodies into a call graph, and scans each body when it is first reached.
//! 6. `checks` asks the graph the macros' questions, and words the errors and warnings.
//!
//! `hazard` lists what a command must not do, and any stage may use it.
//!
//! Two constraints shape all of this code:
//!
//! - It runs at every compile of an author's tool, and cargo does not optimise macros. So it reads
//!   as little as it can, and its innermost loops avoid iterator adapters.
//! - Editors run it on half-typed code. So it accepts any text without panicking or hanging, and
//!   leaves syntax errors and missing files for the compiler to report.

mod body;
mod cargo;
mod checks;
mod graph;
mod hazard;
mod index;
mod source;
#[cfg(test)]
mod tests;
mod warning;

pub(crate) use self::checks::hazards::check;
pub(crate) use self::checks::stdin::stdin_in_main;
pub(crate) use self::checks::stray_hooks::stray_hooks;
pub(crate) use self::checks::unused_preview::leaves_preview_to_agentcli;
pub(crate) use self::checks::unused_result::unused_result;
pub(crate) use self::hazard::may_change_directory;
pub(crate) use self::warning::warning;

/// Code nested deeper than this is not read, so that no input can overflow the stack.
const MAX_NESTING: usize = 128;
