//! Raises a compiler warning from a macro.

use proc_macro2::{Ident, Span, TokenStream};
use quote::{quote, quote_spanned};

/// An item that makes the compiler warn with `message` at `span`.
///
/// Deprecation is the only warning that a macro can raise on stable Rust. The deprecated item is a
/// macro, because the compiler shows a macro's name without a path. The warning's heading then
/// reads "use of deprecated macro `name`".
pub(crate) fn warning(name: &str, message: &str, span: Span) -> TokenStream {
    let name = Ident::new(name, span);
    let call = quote_spanned!(span=> #name!(););
    quote! {
        const _: () = {
            #[deprecated(note = #message)]
            macro_rules! #name { () => {} }
            #call
        };
    }
}
