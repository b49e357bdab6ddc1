//! `#[agentcli::command]`: finds the hooks in an `impl`, and hands them to the runtime.

mod generate;
mod parse;
mod signature;

use crate::guard;
use proc_macro2::TokenStream;
use quote::quote;
use syn::{Error, ImplItem, ImplItemFn, ItemImpl};

#[derive(Clone, Copy, PartialEq, Eq)]
enum Kind {
    Validate,
    Before,
    Preview,
    Run,
    Render,
}

struct Hook<'a> {
    kind: Kind,
    node: &'a ImplItemFn,
}

pub(crate) fn expand(args: TokenStream, tokens: &TokenStream) -> TokenStream {
    let generated = match parse::lenient_impl(tokens) {
        Ok(item) => {
            let guard = guard::check(args, &item);
            let wiring = hooks(&item)
                .map_or_else(|error| fallback(&item, &error), |hooks| wire(&item, &hooks));
            quote!(#guard #wiring)
        }
        Err((error, Some(header))) => fallback(&header, &error),
        Err((error, None)) => error.into_compile_error(),
    };
    quote! {
        // The hooks' signatures are ours, so the author should not be told to simplify them.
        #[allow(clippy::unnecessary_wraps, clippy::unused_self, clippy::trivially_copy_pass_by_ref)]
        #tokens
        #generated
    }
}

/// Claims every hook beside the error, so that the derive does not report them missing too.
fn fallback(item: &ItemImpl, error: &Error) -> TokenStream {
    let impls = impls(
        item,
        &TokenStream::new(),
        &quote!(
            const RUN: bool = true;
            const PREVIEW: bool = true;
        ),
    );
    let error = error.to_compile_error();
    quote!(#error #impls)
}

fn hooks(item: &ItemImpl) -> syn::Result<Vec<Hook<'_>>> {
    if let Some((path, _)) = &item.trait_ {
        return Err(Error::new_spanned(
            path,
            "hooks are plain methods: put them in an `impl` without a trait",
        ));
    }
    let hooks: Vec<_> = item.items.iter().filter_map(Hook::of).collect();
    let mut errors = hooks.iter().filter_map(|hook| hook.check(&hooks).err());
    let Some(mut first) = errors.next() else { return Ok(hooks) };
    first.extend(errors);
    Err(first)
}

impl<'a> Hook<'a> {
    fn of(item: &'a ImplItem) -> Option<Self> {
        let ImplItem::Fn(node) = item else { return None };
        let kind = match node.sig.ident.to_string().as_str() {
            "validate" => Kind::Validate,
            "before" => Kind::Before,
            "preview" => Kind::Preview,
            "run" => Kind::Run,
            "render" => Kind::Render,
            _ => return None,
        };
        Some(Self { kind, node })
    }

    /// Whether it has the longer form: a `run` that fills a list, or a `render` with the context.
    fn has_third_argument(&self) -> bool {
        self.node.sig.inputs.len() == 3
    }
}

fn wire(item: &ItemImpl, hooks: &[Hook<'_>]) -> TokenStream {
    let methods = hooks.iter().filter_map(|hook| hook.method(hooks)).collect();
    let impls = impls(item, &methods, &hooks.iter().filter_map(Hook::facts).collect());
    let run = hooks.iter().find(|hook| hook.kind == Kind::Run);
    let unused = run.and_then(|run| guard::unused_result(&item.self_ty, run.node.sig.ident.span()));
    quote!(#unused #impls)
}

fn impls(item: &ItemImpl, methods: &TokenStream, facts: &TokenStream) -> TokenStream {
    let ty = &item.self_ty;
    let mut generics = item.generics.clone();
    if !generics.params.is_empty() {
        generics
            .make_where_clause()
            .predicates
            .push(syn::parse_quote!(Self: ::core::marker::Sync + 'static));
    }
    let (impl_generics, _, where_clause) = generics.split_for_impl();
    let private = quote!(::agentcli::__private);
    quote! {
        const _: () = {
            // The compiler names the function whose bound a result fails, so that is this one.
            fn answer_in_json<T: #private::serde::Serialize>(
                __value: &T,
                __cx: &::agentcli::Context,
            ) -> ::core::result::Result<#private::Reply, ::agentcli::Error> {
                #private::Reply::data(__value, __cx)
            }
            #[automatically_derived]
            impl #impl_generics #private::Hooks for #ty #where_clause { #methods }
            #[automatically_derived]
            impl #impl_generics #private::DeclaredHooks for #ty #where_clause { #facts }
        };
    }
}
