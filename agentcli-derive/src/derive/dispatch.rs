//! Generates the `AgentCommand` impl, which leads from a parsed value to the command that runs.

use proc_macro2::TokenStream;
use quote::quote;
use syn::Generics;

use super::ast::{BindingMode, Case, Handler, Input, Subcommand};
use super::types::{probe, probe_self};

pub(super) fn expand(input: &Input<'_>, generics: &Generics) -> TokenStream {
    let ident = &input.node.ident;
    let (impl_generics, type_generics, where_clause) = generics.split_for_impl();
    let self_probe = probe_self();

    let mut preview_conditions = Vec::new();
    let mut subcommand_probes = Vec::new();
    let mut arms = Vec::new();
    for case in &input.cases {
        let handler = input.handler(case);
        preview_conditions.push(every_run_has_preview(handler));
        if let Handler::Subcommand(subcommand) = handler {
            subcommand_probes.push(probe(subcommand.field.command_ty()));
        }
        arms.push(steps_arm(case, handler));
    }
    let raw_impl = input.options.raw.is_present().then(|| raw_impl(input));

    quote! {
        #[automatically_derived]
        #[allow(deprecated)]
        impl #impl_generics ::agentcli::AgentCommand for #ident #type_generics #where_clause {
            const __PREVIEWS: bool = true #(&& #preview_conditions)*;
            const __ANY_PREVIEW: bool =
                (#self_probe::HAS_BODY && #self_probe::HAS_PREVIEW) #(|| #subcommand_probes::ANY_PREVIEW)*;

            fn __steps<'__a>(&'__a self, __steps: &mut ::agentcli::__private::RouteSteps<'__a>) {
                __steps.push(::agentcli::__private::RouteStep { value: self, hooks: #self_probe::hooks(self) });
                match *self { #(#arms)* }
            }
        }
        #raw_impl
    }
}

/// A constant expression for whether every `run` that `handler` can lead to has a `preview`.
pub(super) fn every_run_has_preview(handler: Handler<'_, '_>) -> TokenStream {
    let self_probe = probe_self();
    match handler {
        Handler::Nobody => quote!(true),
        Handler::OwnRun => quote!(#self_probe::HAS_PREVIEW),
        Handler::Subcommand(Subcommand { field, is_optional, may_be_plain_data }) => {
            let subcommand = probe(field.command_ty());
            let uses_own_run =
                quote!((#is_optional || (#may_be_plain_data && !#subcommand::IS_COMMAND)));
            quote!((#subcommand::PREVIEWS && (!#uses_own_run || #self_probe::HAS_PREVIEW)))
        }
    }
}

/// The match arm of `__steps` that goes on into the subcommand of `case`, if it has one.
fn steps_arm(case: &Case<'_>, handler: Handler<'_, '_>) -> TokenStream {
    let Handler::Subcommand(Subcommand { field, is_optional, .. }) = handler else {
        let pattern = case.pattern(&[], BindingMode::Ref);
        return quote!(#pattern => {});
    };
    let pattern = case.pattern(&[field], BindingMode::Ref);
    let binding = &field.binding;
    let subcommand = probe(field.command_ty());
    if is_optional {
        quote! {
            #pattern => if let ::core::option::Option::Some(__below) = #binding {
                #subcommand::steps(__below, __steps)
            },
        }
    } else {
        quote!(#pattern => #subcommand::steps(#binding, __steps),)
    }
}

/// The marker that lets the `run` of a `raw` command return a value that is not `Serialize`.
fn raw_impl(input: &Input<'_>) -> TokenStream {
    let ident = &input.node.ident;
    let (impl_generics, type_generics, where_clause) = input.node.generics.split_for_impl();
    quote!(impl #impl_generics ::agentcli::__private::Raw for #ident #type_generics #where_clause {})
}
