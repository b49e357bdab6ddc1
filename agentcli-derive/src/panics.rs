//! Turns a panic in a macro into a compile error that says how to report it.

use std::panic::{self, AssertUnwindSafe};

use proc_macro2::{Span, TokenStream};

/// Runs `expand` on `input`. The error is code too, to stand in for the expansion.
pub(crate) fn catch(
    macro_name: &str,
    input: TokenStream,
    expand: impl FnOnce(TokenStream) -> TokenStream,
) -> Result<TokenStream, TokenStream> {
    // Nothing half changed outlives a panic: a crate's graph leaves the cache while it is in use.
    let outcome = panic::catch_unwind(AssertUnwindSafe(|| {
        #[cfg(feature = "__provoke_panic")]
        assert!(!input.to_string().contains("ProvokePanic"), "provoked by a test");
        expand(input)
    }));
    outcome.map_err(|payload| {
        let text = payload.downcast_ref::<String>().map(String::as_str);
        let cause = text.or_else(|| payload.downcast_ref().copied()).unwrap_or("no message");
        let message = format!(
            "`{macro_name}` panicked, which is a bug in agentcli {}: {cause}\n\
             help: report it to agentcli's maintainers, with this message, the output of `rustc -V` \
             and the smallest crate that shows it\n\
             note: the macro also reads the package's other files, and any errors after this one may follow from it",
            env!("CARGO_PKG_VERSION")
        );
        syn::Error::new(Span::call_site(), message).into_compile_error()
    })
}
