//! Generates the trait impls through which the runtime calls the hooks.
//!
//! The runtime's `Hooks` trait gets a method for each hook but `render`, which is called from
//! inside `run` and `preview`. Its `DeclaredHooks` trait gets constants that say which hooks exist.
//!
//! The pieces of a generated method share these variables:
//!
//! | Variable | Holds |
//! |---|---|
//! | `__this`, `__cx` | The command and its `Context` |
//! | `__items` | The list that a list's `run` pushes to |
//! | `__output` | No data, only the type of `run`'s value |
//! | `__value` | What the hook returned on success |
//! | `__reply` | What the method hands to the runtime |

use proc_macro2::{Ident, Span, TokenStream};
use quote::{quote, quote_spanned};
use syn::spanned::Spanned;
use syn::{Error, ItemImpl, ReturnType, parse_quote};

use super::hook::{Hook, HookKind, Hooks};

pub(super) fn hook_impls(item: &ItemImpl, hooks: &Hooks<'_>) -> TokenStream {
    let methods = hooks.iter().filter_map(|hook| trait_method(hook, hooks)).collect();
    let declarations = hooks.iter().filter_map(declaration).collect();
    trait_impls(item, &methods, &declarations)
}

/// Reports `error` beside impls that declare `run` and `preview`, so that the derive does not also
/// report those hooks as missing.
pub(super) fn fallback(item: &ItemImpl, error: &Error) -> TokenStream {
    let error = error.to_compile_error();
    let declarations = quote! {
        const RUN: bool = true;
        const PREVIEW: bool = true;
    };
    let impls = trait_impls(item, &TokenStream::new(), &declarations);
    quote!(#error #impls)
}

fn trait_impls(item: &ItemImpl, methods: &TokenStream, declarations: &TokenStream) -> TokenStream {
    let private = quote!(::agentcli::__private);
    let ty = &item.self_ty;
    let mut generics = item.generics.clone();
    if !generics.params.is_empty() {
        let bound = parse_quote!(Self: ::core::marker::Sync + 'static);
        generics.make_where_clause().predicates.push(bound);
    }
    let (impl_generics, _, where_clause) = generics.split_for_impl();

    quote! {
        const _: () = {
            // When a result is not `Serialize`, the compiler's error names the function with that
            // bound. This wrapper gives the function a name that makes sense to the author.
            fn answer_in_json<T: #private::serde::Serialize>(
                __value: &T,
                __cx: &::agentcli::Context,
            ) -> ::core::result::Result<#private::Reply, ::agentcli::Error> {
                #private::Reply::data(__value, __cx)
            }
            #[automatically_derived]
            impl #impl_generics #private::Hooks for #ty #where_clause { #methods }
            #[automatically_derived]
            impl #impl_generics #private::DeclaredHooks for #ty #where_clause { #declarations }
        };
    }
}

/// The method of the runtime's `Hooks` that calls `hook`. There is none for `render`.
fn trait_method(hook: &Hook<'_>, hooks: &Hooks<'_>) -> Option<TokenStream> {
    let private = quote!(::agentcli::__private);
    let span = return_type_span(hook);
    let make_reply = match hook.kind {
        HookKind::Render => return None,
        HookKind::Validate | HookKind::Before => {
            quote_spanned!(span=> let (): () = __value; let __reply = ();)
        }
        HookKind::Preview => preview_reply(hook, hooks),
        HookKind::Run if hook.is_list_run() => {
            let reply = quote!(#private::Reply);
            quote_spanned!(span=> let (): () = __value; let __reply = #reply::default();)
        }
        HookKind::Run => run_reply(hook, hooks),
    };
    let reply_type = match hook.kind {
        HookKind::Preview | HookKind::Run => quote!(#private::Reply),
        _ => quote!(()),
    };

    let open_list = hook.is_list_run().then(|| open_list(hooks));
    let call = call_hook(hook);
    let mut body = quote_spanned! {span=>
        #open_list
        let __result: ::core::result::Result<_, _> = #call;
        let __value = __result.map_err(#private::to_error(__cx))?;
        #make_reply
        ::core::result::Result::Ok(__reply)
    };
    if hook.node.sig.asyncness.is_some() {
        body = quote!(#private::block_on(__cx, move || async move { #body }));
    }

    let cfg = cfg_attributes(hook);
    let name = Ident::new(&hook.node.sig.ident.to_string(), Span::call_site());
    Some(quote! {
        #cfg
        fn #name(&self, __cx: &::agentcli::Context) -> ::core::result::Result<#reply_type, ::agentcli::Error> {
            let __this = self;
            #body
        }
    })
}

/// Statements that make `__reply` from the value of a `run` that is not a list's.
fn run_reply(run: &Hook<'_>, hooks: &Hooks<'_>) -> TokenStream {
    let private = quote!(::agentcli::__private);
    // Method lookup removes one `&` at a time, and so picks the first `split` that fits the value.
    let returned = quote!(&&&#private::Returned::<Self, _>(&__value, ::core::marker::PhantomData));
    let mut reply = quote_spanned! {return_type_span(run)=>
        use #private::{AsData as _, AsDiscarded as _, AsExitCode as _};
        let (__data, __exit) = (#returned).split();
        let __reply = answer_in_json(__data, __cx)?.with_exit(__exit, __cx)?;
    };

    for render in hooks.of_kind(HookKind::Render) {
        let cfg = cfg_attributes(render);
        let text = call_render(render, &quote_spanned!(return_type_span(render)=> &__value));
        reply.extend(quote!(#cfg let __reply = __reply.rendered(__cx, || #text);));
    }
    reply
}

/// Statements that make `__reply` from the value of a `preview`.
fn preview_reply(preview: &Hook<'_>, hooks: &Hooks<'_>) -> TokenStream {
    let mut reply = quote_spanned! {return_type_span(preview)=>
        let __reply = answer_in_json(&__value, __cx)?;
    };
    // Without the context, a `render` could not tell a preview from work that was done.
    for render in hooks.iter().filter(|hook| hook.is_render_with_context()) {
        for run in hooks.of_kind(HookKind::Run) {
            reply.extend(render_preview(render, run));
        }
    }
    reply
}

/// A statement that calls `render` on the preview, if the preview has the type of `run`'s value.
fn render_preview(render: &Hook<'_>, run: &Hook<'_>) -> TokenStream {
    let private = quote!(::agentcli::__private);
    let render_cfg = cfg_attributes(render);
    let run_cfg = cfg_attributes(run);
    let infer_output = infer_output(run);
    let mut text = call_render(render, &quote!(__result));
    if run.is_list_run() {
        text = quote!(#private::lines(__result.iter().map(|__result| #text)));
    }

    quote! {
        #render_cfg
        #run_cfg
        let __reply = {
            use #private::{OtherThanResult as _, SameAsResult as _};
            let __output = &#private::ResultType(::core::marker::PhantomData);
            ::core::mem::drop(#infer_output);
            match (&&#private::Previewed(&__value, __output)).as_result() {
                ::core::option::Option::Some(__result) => __reply.rendered(__cx, || #text),
                ::core::option::Option::None => __reply,
            }
        };
    }
}

/// Statements that create `__items`, with the `render` that shows each item.
fn open_list(hooks: &Hooks<'_>) -> TokenStream {
    let private = quote!(::agentcli::__private);
    // The item type is inferred from `run` first, so that `render` may take a type that an item
    // only dereferences to.
    let infer_item_type = hooks.of_kind(HookKind::Run).map(|run| {
        let cfg = cfg_attributes(run);
        let infer_output = infer_output(run);
        quote!(#cfg ::core::mem::drop(#infer_output);)
    });
    let attach_render = hooks.of_kind(HookKind::Render).map(|render| {
        let cfg = cfg_attributes(render);
        let text = call_render(render, &quote_spanned!(return_type_span(render)=> __item));
        quote! {
            #cfg
            let __items = __items.__rendered_by(|__cx, __item| #private::render_with(__cx, |__this: &Self| #text));
        }
    });

    quote! {
        let __output = &#private::ResultType(::core::marker::PhantomData);
        #(#infer_item_type)*
        let __items = __output.open(__cx)?;
        #(#attach_render)*
        let mut __items = __items;
    }
}

/// The items of the runtime's `DeclaredHooks` that describe `hook`.
fn declaration(hook: &Hook<'_>) -> Option<TokenStream> {
    let cfg = cfg_attributes(hook);
    match hook.kind {
        HookKind::Run => {
            let is_list = hook.is_list_run();
            let output_schema = cfg!(feature = "schemars").then(|| output_schema(hook));
            Some(quote! {
                #cfg const RUN: bool = true;
                #cfg const LIST: bool = #is_list;
                #output_schema
            })
        }
        HookKind::Preview => Some(quote!(#cfg const PREVIEW: bool = true;)),
        HookKind::Validate | HookKind::Before | HookKind::Render => None,
    }
}

/// The function that returns the JSON schema of `run`'s value, if its type has one.
fn output_schema(run: &Hook<'_>) -> TokenStream {
    let private = quote!(::agentcli::__private);
    let cfg = cfg_attributes(run);
    let infer_output = infer_output(run);
    quote! {
        #cfg
        fn output_schema() -> ::core::option::Option<#private::serde_json::Value> {
            use #private::{WithSchema as _, WithoutSchema as _};
            let __output = &#private::ResultType(::core::marker::PhantomData);
            let _ = |__this: &'static Self, __cx: &'static ::agentcli::Context| #infer_output;
            (&__output).schema()
        }
    }
}

/// A future that is never polled. Type checking it gives `__output` the type of `run`'s value.
fn infer_output(run: &Hook<'_>) -> TokenStream {
    let call = call_hook(run);
    if run.is_list_run() {
        quote!(async move { let mut __items = __output.items(); let _ = #call; })
    } else {
        quote!(async move { __output.is_that_of(&#call) })
    }
}

/// An expression that calls any hook but `render`.
fn call_hook(hook: &Hook<'_>) -> TokenStream {
    let name = &hook.node.sig.ident;
    let span = return_type_span(hook);
    let items = hook.is_list_run().then(|| quote_spanned!(span=> , &mut __items));
    let dot_await = hook.node.sig.asyncness.is_some().then(|| quote!(.await));
    quote_spanned!(span=> Self::#name(__this, __cx #items) #dot_await)
}

/// An expression that calls `render` on `value`, and gives a `String`.
fn call_render(render: &Hook<'_>, value: &TokenStream) -> TokenStream {
    let name = &render.node.sig.ident;
    let span = return_type_span(render);
    let context = render.is_render_with_context().then(|| quote_spanned!(span=> , __cx));
    quote_spanned!(span=> ::std::string::ToString::to_string(&Self::#name(__this, #value #context)))
}

/// The hook's `cfg` attributes. An attribute macro sees its input before `cfg` is applied, so all
/// code that names the hook has to repeat them.
fn cfg_attributes(hook: &Hook<'_>) -> TokenStream {
    let attributes = hook.node.attrs.iter().filter(|attr| attr.path().is_ident("cfg"));
    quote!(#(#attributes)*)
}

/// The span for generated code whose type errors should point at the hook's return type.
fn return_type_span(hook: &Hook<'_>) -> Span {
    let span = match &hook.node.sig.output {
        ReturnType::Type(_, ty) => ty.span(),
        ReturnType::Default => hook.node.sig.ident.span(),
    };
    span.resolved_at(Span::call_site())
}
