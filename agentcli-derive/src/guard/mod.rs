//! The compile-time guard: a command must not change directory, and should not read the launch
//! directory.
//!
//! `input` prints the impl as text, and `cache` finds its place in the outline of its `package`.
//! The `verdict` adds the path `dependencies` that may matter. `search` then walks the `graph` of
//! what the impl reaches, reading each `body` on the way for a `hazard`, and `report` words the result.
//!
//! The same graph answers two questions about a `subject` type. What is `ignored` at run time: a
//! hook, or a result on all its `routes`? And does the `main` that runs it read `stdin`?

mod body;
mod cargo;
mod checks;
mod graph;
mod hazard;
mod index;
mod source;
#[cfg(test)]
mod tests;

use proc_macro2::TokenStream;

use checks::hazards::Verdict;
use checks::hazards::options::Options;
pub(crate) use checks::ignored::{leaves_preview_to_agentcli, stray_hooks, unused_result};
use checks::report;
pub(crate) use checks::report::warning;
pub(crate) use checks::stdin::stdin_in_main;
pub(crate) use hazard::may_change_directory;
use source::impl_text::{Input, Location};

/// Code nested deeper than this is not read, so that no input can overflow the stack.
const MAX_NESTING: usize = 128;

/// The errors and warnings for a command's impl, as items to put after it.
pub(crate) fn check(args: TokenStream, item: &syn::ItemImpl) -> TokenStream {
    let options = match Options::parse(args) {
        Ok(options) => options,
        // What they would have allowed is unknown, so any further report might be wrong.
        Err(error) => return error.into_compile_error(),
    };
    let input = Input::new(item);
    let Verdict { violations, unknown_helpers } =
        Verdict::of(&input.code, Location::of(&item.self_ty).as_ref(), &options);
    let errors = unknown_helpers.into_iter().map(syn::Error::into_compile_error);
    let diagnostics = violations.iter().map(|violation| {
        report::diagnostic(violation, input.span_at(violation.at), options.strict)
    });
    errors.chain(diagnostics).collect()
}
