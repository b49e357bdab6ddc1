//! Turns a panic in a macro into a compile error that says how to report it.

use std::any::Any;
use std::panic::{self, AssertUnwindSafe};

use proc_macro2::{Span, TokenStream};

/// Runs `expand` on `input`, and returns an error if it panics.
pub(crate) fn catch(
    macro_name: &str,
    input: TokenStream,
    expand: impl FnOnce(TokenStream) -> TokenStream,
) -> syn::Result<TokenStream> {
    // Unwinding is safe: the guard takes a call graph out of its cache before changing it, so a
    // panic drops the half-changed graph.
    let outcome = panic::catch_unwind(AssertUnwindSafe(|| {
        #[cfg(feature = "__provoke_panic")]
        assert!(!input.to_string().contains("ProvokePanic"), "provoked by a test");
        expand(input)
    }));
    outcome.map_err(|payload| bug_report(macro_name, panic_message(payload.as_ref())))
}

fn panic_message(payload: &(dyn Any + Send)) -> &str {
    if let Some(message) = payload.downcast_ref::<String>() {
        return message;
    }
    if let Some(message) = payload.downcast_ref::<&str>() {
        return message;
    }
    "no message"
}

fn bug_report(macro_name: &str, cause: &str) -> syn::Error {
    let version = env!("CARGO_PKG_VERSION");
    let message = format!(
        "`{macro_name}` panicked, which is a bug in agentcli {version}: {cause}\n\
         help: report it to agentcli's maintainers, with this message, the output of `rustc -V` \
         and the smallest crate that shows it\n\
         note: the macro also reads the package's other files, and any errors after this one may follow from it"
    );
    syn::Error::new(Span::call_site(), message)
}
