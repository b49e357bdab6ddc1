//! `#[agentcli::command]`: finds the hooks in an `impl`, and hands them to the runtime.
//!
//! `parse` reads the `impl`, `hook` picks out the hooks, `signature` checks how each is written,
//! and `generate` writes the trait impls that call them.

mod generate;
mod hook;
mod parse;
mod signature;

use proc_macro2::TokenStream;
use quote::quote;
use syn::{Error, ItemImpl};

use self::hook::{HookKind, Hooks};
use self::parse::ParsedImpl;
use crate::guard;

pub(crate) fn expand(args: TokenStream, tokens: &TokenStream) -> TokenStream {
    let generated = match parse::parse_impl(tokens) {
        ParsedImpl::Complete(item) => {
            let diagnostics = guard::check(args, &item);
            let impls = expand_hooks(&item);
            quote!(#diagnostics #impls)
        }
        ParsedImpl::HeaderOnly { header, error } => generate::fallback(&header, &error),
        ParsedImpl::NotAnImpl(error) => error.into_compile_error(),
    };
    quote! {
        // The hooks' signatures are ours, so the author should not be told to simplify them.
        #[allow(clippy::unnecessary_wraps, clippy::unused_self, clippy::trivially_copy_pass_by_ref)]
        #tokens
        #generated
    }
}

fn expand_hooks(item: &ItemImpl) -> TokenStream {
    let hooks = match find_valid_hooks(item) {
        Ok(hooks) => hooks,
        Err(error) => return generate::fallback(item, &error),
    };
    let unused_result = match hooks.of_kind(HookKind::Run).next() {
        Some(run) => guard::unused_result(&item.self_ty, run.node.sig.ident.span()),
        None => None,
    };
    let impls = generate::hook_impls(item, &hooks);
    quote!(#unused_result #impls)
}

fn find_valid_hooks(item: &ItemImpl) -> syn::Result<Hooks<'_>> {
    if let Some((trait_path, _)) = &item.trait_ {
        let message = "hooks are plain methods: put them in an `impl` without a trait";
        return Err(Error::new_spanned(trait_path, message));
    }
    let hooks = Hooks::find(item);
    signature::check_all(&hooks)?;
    Ok(hooks)
}
