//! The code that calls a hook, and hands what it returns to the runtime.

use super::{Hook, Kind};
use proc_macro2::{Span, TokenStream};
use quote::{quote, quote_spanned};
use syn::spanned::Spanned;
use syn::{Attribute, ReturnType};

impl Hook<'_> {
    /// An attribute macro sees its input before `cfg` is applied, so the conditions are carried over.
    fn conditions(&self) -> impl Iterator<Item = &Attribute> {
        self.node.attrs.iter().filter(|attr| attr.path().is_ident("cfg"))
    }

    /// Where a type that does not fit is reported.
    fn output_span(&self) -> Span {
        let span = match &self.node.sig.output {
            ReturnType::Type(_, ty) => ty.span(),
            ReturnType::Default => self.node.sig.ident.span(),
        };
        span.resolved_at(Span::call_site())
    }

    fn call(&self) -> TokenStream {
        let ident = &self.node.sig.ident;
        let wait = self.node.sig.asyncness.map(|_| quote!(.await));
        let items = self.is_list().then(|| quote_spanned!(self.output_span()=> , &mut __items));
        quote_spanned!(self.output_span()=> Self::#ident(__this, __cx #items) #wait)
    }

    /// An expression, never run, that tells `__output` what this `run` answers with.
    fn infer_output(&self) -> TokenStream {
        let call = self.call();
        if self.is_list() {
            quote!(async move { let mut __items = __output.items(); let _ = #call; })
        } else {
            quote!(async move { __output.is_that_of(&#call) })
        }
    }

    /// Calls this `render` on `value`.
    fn render(&self, value: &TokenStream) -> TokenStream {
        let (ident, span) = (&self.node.sig.ident, self.output_span());
        let context = self.has_third_argument().then(|| quote_spanned!(span=> , __cx));
        quote_spanned!(span=> ::std::string::ToString::to_string(&Self::#ident(__this, #value #context)))
    }

    /// Opens `__items`, with the `render` that shows each.
    fn open_list(all: &[Self]) -> TokenStream {
        let private = quote!(::agentcli::__private);
        let renders = Self::of_kind(all, Kind::Render).map(|hook| {
            let (conditions, render) = (hook.conditions(), hook.render(&quote_spanned!(hook.output_span()=> __item)));
            quote! {
                #(#conditions)*
                let __items = __items.__rendered_by(|__cx, __item| #private::render_with(__cx, |__this: &Self| #render));
            }
        });
        // The item's type is settled first, so that `render` may take what it dereferences to.
        let types = Self::of_kind(all, Kind::Run).map(|run| {
            let (conditions, infer) = (run.conditions(), run.infer_output());
            quote!(#(#conditions)* ::core::mem::drop(#infer);)
        });
        quote! {
            let __output = &#private::Output(::core::marker::PhantomData);
            #(#types)*
            let __items = __output.open(__cx)?;
            #(#renders)*
            let mut __items = __items;
        }
    }

    /// Lays `__value` out with a `render` that takes the context, if it has the type of `run`'s.
    fn render_preview(all: &[Self]) -> TokenStream {
        let private = quote!(::agentcli::__private);
        let renders = Self::of_kind(all, Kind::Render).filter(|hook| hook.has_third_argument());
        let pairs =
            renders.flat_map(|hook| Self::of_kind(all, Kind::Run).map(move |run| (hook, run)));
        let layouts = pairs.map(|(hook, run)| {
            let (conditions, infer) =
                (hook.conditions().chain(run.conditions()), run.infer_output());
            let mut text = hook.render(&quote!(__result));
            if run.is_list() {
                text = quote!(#private::lines(__result.iter().map(|__result| #text)));
            }
            quote! {
                #(#conditions)*
                let __reply = {
                    use #private::{Alike as _, Unlike as _};
                    let __output = &#private::Output(::core::marker::PhantomData);
                    ::core::mem::drop(#infer);
                    match (&&#private::Previewed(&__value, __output)).as_result() {
                        ::core::option::Option::Some(__result) => __reply.rendered(__cx, || #text),
                        ::core::option::Option::None => __reply,
                    }
                };
            }
        });
        layouts.collect()
    }

    fn of_kind(all: &[Self], kind: Kind) -> impl Iterator<Item = &Self> {
        all.iter().filter(move |hook| hook.kind == kind)
    }

    /// The method of `Hooks` that calls this one.
    pub(super) fn method(&self, all: &[Self]) -> Option<TokenStream> {
        let private = quote!(::agentcli::__private);
        let reply = quote!(#private::Reply);
        let span = self.output_span();
        let answer = quote_spanned!(span=> answer_in_json);
        let (output, finish) = match self.kind {
            Kind::Render => return None,
            Kind::Validate | Kind::Before => {
                (quote!(()), quote_spanned!(span=> let (): () = __value; let __reply = ();))
            }
            Kind::Preview => {
                let layout = Self::render_preview(all);
                (reply, quote_spanned!(span=> let __reply = #answer(&__value, __cx)?; #layout))
            }
            Kind::Run if self.is_list() => {
                let finish =
                    quote_spanned!(span=> let (): () = __value; let __reply = #reply::default(););
                (reply, finish)
            }
            Kind::Run => {
                let renders = Self::of_kind(all, Kind::Render).map(|hook| {
                    let (conditions, render) = (
                        hook.conditions(),
                        hook.render(&quote_spanned!(hook.output_span()=> &__value)),
                    );
                    quote!(#(#conditions)* let __reply = __reply.rendered(__cx, || #render);)
                });
                let returned =
                    quote!(&&&#private::Returned::<Self, _>(&__value, ::core::marker::PhantomData));
                let finish = quote_spanned! {span=>
                    use #private::{AsData as _, AsDiscarded as _, AsExitCode as _};
                    let (__data, __exit) = (#returned).split();
                    let __reply = #answer(__data, __cx)?.with_exit(__exit, __cx)?;
                    #(#renders)*
                };
                (reply, finish)
            }
        };
        let (call, list) = (self.call(), self.is_list().then(|| Self::open_list(all)));
        let mut body = quote_spanned! {span=>
            #list
            let __result: ::core::result::Result<_, _> = #call;
            let __value = __result.map_err(#private::reporter(__cx))?;
            #finish
            ::core::result::Result::Ok(__reply)
        };
        if self.node.sig.asyncness.is_some() {
            body = quote!(#private::block_on(__cx, move || async move { #body }));
        }
        let conditions = self.conditions();
        let ident = syn::Ident::new(&self.node.sig.ident.to_string(), Span::call_site());
        Some(quote! {
            #(#conditions)*
            fn #ident(&self, __cx: &::agentcli::Context) -> ::core::result::Result<#output, ::agentcli::Error> {
                let __this = self;
                #body
            }
        })
    }

    /// What `DeclaredHooks` says about this hook.
    pub(super) fn facts(&self) -> Option<TokenStream> {
        let conditions: Vec<_> = self.conditions().collect();
        let schema = cfg!(feature = "schemars").then(|| {
            let infer = self.infer_output();
            quote! {
                #(#conditions)*
                fn output_schema() -> ::core::option::Option<::agentcli::__private::serde_json::Value> {
                    use ::agentcli::__private::{WithSchema as _, WithoutSchema as _};
                    let __output = &::agentcli::__private::Output(::core::marker::PhantomData);
                    let _ = |__this: &'static Self, __cx: &'static ::agentcli::Context| #infer;
                    (&__output).schema()
                }
            }
        });
        match self.kind {
            Kind::Run => {
                let is_list = self.is_list();
                Some(
                    quote!(#(#conditions)* const RUN: bool = true; #(#conditions)* const LIST: bool = #is_list; #schema),
                )
            }
            Kind::Preview => Some(quote!(#(#conditions)* const PREVIEW: bool = true;)),
            _ => None,
        }
    }
}
