//! The compile-time guard.

pub(crate) fn check(
    _args: proc_macro2::TokenStream,
    _item: &syn::ItemImpl,
) -> proc_macro2::TokenStream {
    proc_macro2::TokenStream::new()
}
