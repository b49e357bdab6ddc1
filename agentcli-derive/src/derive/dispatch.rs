//! Generates `AgentCommand`: the way from a value to the command that runs.

use super::ast::{Case, Input, Target};
use super::types::probe;
use proc_macro2::TokenStream;
use quote::quote;
use syn::Generics;

pub(super) fn expand(input: &Input<'_>, generics: &Generics) -> TokenStream {
    let ident = &input.node.ident;
    let (impl_generics, type_generics, where_clause) = generics.split_for_impl();
    let own = probe(quote!(Self));
    let previews = input.cases.iter().map(|case| previews(&input.target(case)));
    let below = input.cases.iter().filter_map(|case| match input.target(case) {
        Target::Below { field, .. } => Some(probe(field.command_ty())),
        Target::Own | Target::Nobody => None,
    });
    let arms = input.cases.iter().map(|case| arm(case, &input.target(case)));
    let raw = input.agent.raw.is_present().then(|| {
        let (impl_generics, _, where_clause) = input.node.generics.split_for_impl();
        quote!(impl #impl_generics ::agentcli::__private::Raw for #ident #type_generics #where_clause {})
    });
    quote! {
        #[automatically_derived]
        #[allow(deprecated)]
        impl #impl_generics ::agentcli::AgentCommand for #ident #type_generics #where_clause {
            const __PREVIEWS: bool = true #(&& #previews)*;
            const __ANY_PREVIEW: bool = (#own::HAS_BODY && #own::HAS_PREVIEW) #(|| #below::ANY_PREVIEW)*;

            fn __steps<'__a>(&'__a self, __steps: &mut ::agentcli::__private::Steps<'__a>) {
                __steps.push(::agentcli::__private::Step { value: self, hooks: #own::hooks(self) });
                match *self { #(#arms)* }
            }
        }
        #raw
    }
}

/// Whether every `run` that `target` can lead to has a `preview`.
pub(super) fn previews(target: &Target<'_, '_>) -> TokenStream {
    let own = probe(quote!(Self));
    match *target {
        Target::Nobody => quote!(true),
        Target::Own => quote!(#own::HAS_PREVIEW),
        Target::Below { field, optional, if_command } => {
            let below = probe(field.command_ty());
            let own_runs = quote!((#optional || (#if_command && !#below::IS_COMMAND)));
            quote!((#below::PREVIEWS && (!#own_runs || #own::HAS_PREVIEW)))
        }
    }
}

fn arm(case: &Case<'_>, target: &Target<'_, '_>) -> TokenStream {
    let Target::Below { field, optional, .. } = *target else {
        let pattern = case.pattern([], &quote!());
        return quote!(#pattern => {});
    };
    let (pattern, binding, below) =
        (case.pattern([field], &quote!(ref)), &field.binding, probe(field.command_ty()));
    if optional {
        quote!(#pattern => if let ::core::option::Option::Some(__below) = #binding { #below::steps(__below, __steps) },)
    } else {
        quote!(#pattern => #below::steps(#binding, __steps),)
    }
}
