//! Asks the compiler where in the source a macro's input is.

use std::path::PathBuf;

use proc_macro2::TokenTree;
use quote::ToTokens;

/// A position in a file. The line and the column count from 1.
pub(crate) struct SourceLocation {
    /// The canonical path.
    pub(crate) file: PathBuf,
    pub(crate) line: usize,
    pub(crate) column: usize,
}

impl SourceLocation {
    /// Where the name of a command's type is written. Returns `None` if it is not in a local file.
    ///
    /// The name is a better guide than the `impl` keyword. When a `macro_rules!` writes the impl,
    /// the name comes from the macro's caller, and that is where the impl's paths resolve.
    pub(crate) fn of_type_name(name: &impl ToTokens) -> Option<Self> {
        if !proc_macro::is_available() {
            return None;
        }
        let span = match name.to_token_stream().into_iter().next()? {
            // A `$name:ty` arrives in an invisible group, whose own span is in the macro.
            TokenTree::Group(group) => group.stream().into_iter().next()?.span(),
            token => token.span(),
        };
        // This `unwrap` converts to the compiler's own span type, which is available here.
        let span = span.unwrap();
        let file = span.local_file()?.canonicalize().ok()?;
        Some(Self { file, line: span.line(), column: span.column() })
    }
}
