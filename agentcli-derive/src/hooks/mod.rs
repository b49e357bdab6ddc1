//! `#[agentcli::command]`: finds the hooks in an `impl`, and hands them to the runtime.

mod parse;

use crate::guard;
use proc_macro2::{Span, TokenStream};
use quote::{ToTokens, quote, quote_spanned};
use syn::spanned::Spanned;
use syn::{
    Attribute, Error, FnArg, ImplItem, ImplItemFn, ItemImpl, ReceiverKind, ReturnType, Signature,
};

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

    fn check(&self, all: &[Self]) -> syn::Result<()> {
        let Signature { ident, inputs, output, asyncness, generics, .. } = &self.node.sig;
        let shape = match self.kind {
            Kind::Validate | Kind::Before => "(&self, cx: &Context) -> Result<()>",
            Kind::Preview | Kind::Run => "(&self, cx: &Context) -> Result<T>",
            Kind::Render => "(&self, result: &T) -> String",
        };
        let wrong = |tokens: &dyn ToTokens, what: &str| {
            Err(Error::new_spanned(
                tokens,
                format!("the `{ident}` hook {what}: write `fn {ident}{shape}`"),
            ))
        };
        match inputs.first() {
            Some(FnArg::Receiver(own))
                if matches!(own.kind, ReceiverKind::Reference(_, _, None)) => {}
            Some(first) => return wrong(first, "takes `&self`"),
            None => return wrong(ident, "takes `&self`"),
        }
        if inputs.len() != 2 {
            return wrong(inputs, "takes one argument after `&self`");
        }
        if let ReturnType::Default = output {
            return wrong(ident, "returns a value");
        }
        if let Some(param) = generics.type_params().next() {
            return wrong(param, "cannot be generic");
        }
        match asyncness {
            Some(token) if self.kind == Kind::Render => wrong(token, "cannot be `async`"),
            Some(token) if !cfg!(feature = "tokio") => Err(Error::new_spanned(
                token,
                r#"an `async` hook needs a runtime: add `features = ["tokio"]` to agentcli in Cargo.toml"#,
            )),
            _ if self.kind == Kind::Render && !all.iter().any(|hook| hook.kind == Kind::Run) => {
                Err(Error::new_spanned(
                    ident,
                    "`render` shows the result of `run`: move it to the `impl` that has one",
                ))
            }
            _ => Ok(()),
        }
    }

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
        quote_spanned!(self.output_span()=> Self::#ident(__this, __cx) #wait)
    }

    /// The method of `Hooks` that calls this one.
    fn method(&self, all: &[Self]) -> Option<TokenStream> {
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
                (reply.clone(), quote_spanned!(span=> let __reply = #answer(&__value, __cx)?;))
            }
            Kind::Run => {
                let renders = all.iter().filter(|hook| hook.kind == Kind::Render).map(|hook| {
                    let (conditions, ident) = (hook.conditions(), &hook.node.sig.ident);
                    let render = quote_spanned!(hook.output_span()=> __reply.rendered(__cx, || Self::#ident(__this, &__value)));
                    quote!(#(#conditions)* let __reply = #render;)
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
        let call = self.call();
        let mut body = quote_spanned! {span=>
            let __result: ::core::result::Result<_, _> = #call;
            let __value = __result.map_err(#private::report)?;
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
    fn facts(&self) -> Option<TokenStream> {
        let conditions: Vec<_> = self.conditions().collect();
        let schema = cfg!(feature = "schemars").then(|| {
            let call = self.call();
            quote! {
                #(#conditions)*
                fn output_schema() -> ::core::option::Option<::agentcli::__private::serde_json::Value> {
                    use ::agentcli::__private::{WithSchema as _, WithoutSchema as _};
                    let __output = &::agentcli::__private::Output(::core::marker::PhantomData);
                    let _ = |__this: &'static Self, __cx: &'static ::agentcli::Context| async move { __output.is_that_of(&#call) };
                    (&__output).schema()
                }
            }
        });
        match self.kind {
            Kind::Run => Some(quote!(#(#conditions)* const RUN: bool = true; #schema)),
            Kind::Preview => Some(quote!(#(#conditions)* const PREVIEW: bool = true;)),
            _ => None,
        }
    }
}

fn wire(item: &ItemImpl, hooks: &[Hook<'_>]) -> TokenStream {
    let methods = hooks.iter().filter_map(|hook| hook.method(hooks)).collect();
    let impls = impls(item, &methods, &hooks.iter().filter_map(Hook::facts).collect());
    let run = hooks.iter().find(|hook| hook.kind == Kind::Run);
    let warning =
        run.and_then(|run| guard::unused_result(&item.self_ty, run.node.sig.ident.span()));
    quote!(#warning #impls)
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
