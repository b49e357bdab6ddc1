//! Generates the `Rooted` impl, which makes the paths in a value absolute.

use proc_macro2::TokenStream;
use quote::quote;
use syn::{Generics, Type};

use super::ast::{BindingMode, Case, Field, FieldRole, Input, Selector};
use super::describe;
use super::types::{self, probe};

pub(super) fn expand(input: &Input<'_>, generics: &Generics) -> TokenStream {
    let ident = &input.node.ident;
    let (impl_generics, type_generics, where_clause) = generics.split_for_impl();

    let nested = nested_type_probes(input);
    let has_paths =
        input.fields().any(|field| matches!(field.role, FieldRole::Rooted(_) | FieldRole::Base));
    let is_destructive = input.options.is_destructive()
        || input.cases.iter().any(|case| case.options.is_destructive());
    // A flag in a variant belongs to that subcommand, and not to this type.
    let dry_run_conditions: Vec<_> = if input.is_enum() {
        Vec::new()
    } else {
        input.fields().filter_map(has_own_dry_run).collect()
    };
    let root_arms = input.cases.iter().map(root_arm);
    let describe_body = describe::body(input);

    quote! {
        #[automatically_derived]
        #[allow(deprecated)]
        impl #impl_generics ::agentcli::Rooted for #ident #type_generics #where_clause {
            const __CONTENT: ::agentcli::__private::PathContent = ::agentcli::__private::PathContent {
                has_paths: #has_paths #(|| #nested::CONTENT.has_paths)*,
                is_derived: true
            };
            const __DESTRUCTIVE: bool = #is_destructive #(|| #nested::DESTRUCTIVE)*;
            const __OWN_DRY_RUN: bool = #(#dry_run_conditions ||)* false;

            fn root(&mut self, __rooter: &mut ::agentcli::Rooter<'_>) {
                match *self { #(#root_arms)* }
            }

            fn __describe(__facts: &mut ::agentcli::__private::RouteFacts, __ahead: &[::std::string::String]) -> bool {
                #describe_body
            }
        }
    }
}

/// A constant expression for whether `field` is, or holds, a `--dry-run` flag of the author's.
/// Returns `None` if the syntax already shows that it does not.
pub(super) fn has_own_dry_run(field: &Field<'_>) -> Option<TokenStream> {
    if matches!(field.role, FieldRole::Flattened) {
        let group = probe(field.ty());
        return Some(quote!(#group::OWN_DRY_RUN));
    }
    if field.long_flags.iter().any(|flag| flag.name == "dry-run") {
        return Some(quote!(true));
    }
    None
}

/// A probe for the type of each nested field. A field that contains the type itself is left out,
/// because a constant cannot be defined in terms of itself.
fn nested_type_probes(input: &Input<'_>) -> Vec<TokenStream> {
    input
        .fields()
        .filter(|field| field.is_nested() && !is_recursive(field, input))
        .map(|field| probe(field.ty()))
        .collect()
}

fn is_recursive(field: &Field<'_>, input: &Input<'_>) -> bool {
    types::with_inner_types(field.ty()).into_iter().any(|ty| match ty {
        Type::Path(ty) => ty.path.is_ident("Self") || ty.path.is_ident(&input.node.ident),
        _ => false,
    })
}

/// The match arm of `root` for one case.
fn root_arm(case: &Case<'_>) -> TokenStream {
    let mut fields = Vec::new();
    let mut statements = Vec::new();
    for field in &case.fields {
        if let Some(statement) = root_field(field) {
            fields.push(field);
            statements.push(statement);
        }
    }

    let pattern = case.pattern(&fields, BindingMode::RefMut);
    let is_subcommand = matches!(case.selector, Selector::Named(_));
    if is_subcommand && !statements.is_empty() {
        quote!(#pattern => ::agentcli::__private::variant(__rooter, |__rooter| { #(#statements)* }),)
    } else {
        quote!(#pattern => { #(#statements)* })
    }
}

/// The statement that roots `field`, if it needs one.
fn root_field(field: &Field<'_>) -> Option<TokenStream> {
    let Field { binding, clap_id, .. } = field;
    let field_probe = probe(field.ty());
    match &field.role {
        FieldRole::Rooted(options) => {
            let rules = describe::path_rules(options);
            Some(quote!(#field_probe::root(#binding, __rooter, #clap_id, #rules);))
        }
        FieldRole::Base => Some(quote!(#field_probe::set_base(#binding, __rooter, #clap_id);)),
        _ if field.is_nested() => Some(quote!(#field_probe::descend(#binding, __rooter);)),
        _ => None,
    }
}
