//! `#[derive(AgentCommand)]` and `#[derive(Rooted)]`. The third derive is in `error`.
//!
//! 1. Parse: `ast` reads the type, with `attr` for our attributes and `clap_attr` for others'.
//! 2. Validate: `valid` refuses what the syntax shows to be wrong, and `type_checks` generates
//!    assertions for what only the compiler can see.
//! 3. Expand: `rooted` and `describe` generate the `Rooted` impl, and `dispatch` generates the
//!    `AgentCommand` impl.

mod ast;
mod attr;
mod clap_attr;
mod describe;
mod dispatch;
pub(crate) mod error;
mod rooted;
mod type_checks;
mod types;
mod valid;

use proc_macro2::TokenStream;
use quote::quote;
use syn::DeriveInput;

pub(crate) use self::ast::Derive;
use self::ast::Input;
use self::type_checks::TypeChecks;

pub(crate) fn expand(node: &DeriveInput, derive: Derive) -> TokenStream {
    match try_expand(node, derive) {
        Ok(expansion) => expansion,
        Err(errors) => fallback(node, derive, &errors.write_errors()),
    }
}

fn try_expand(node: &DeriveInput, derive: Derive) -> darling::Result<TokenStream> {
    let input = Input::parse(node, derive)?;
    valid::check(&input)?;

    let TypeChecks { generics, assertions } = type_checks::generate(&input);
    let rooted_impl = rooted::expand(&input, &generics);
    let command_impl = match derive {
        Derive::AgentCommand => Some(dispatch::expand(&input, &generics)),
        Derive::Rooted => None,
    };
    let capture_registration = capture_registration(&input);
    Ok(quote! {
        const _: () = {
            use ::agentcli::__private::ProbeFallback as _;
            #rooted_impl
            #command_impl
            #capture_registration
            #(#assertions)*
        };
    })
}

/// Links the code that captures a command's output, if the type or one of its variants is `raw`.
fn capture_registration(input: &Input<'_>) -> Option<TokenStream> {
    let has_raw_variant = input.cases.iter().any(|case| case.options.raw.is_present());
    if !input.options.raw.is_present() && !has_raw_variant {
        return None;
    }
    Some(quote! {
        ::agentcli::__private::inventory::submit! {
            ::agentcli::__private::CaptureRegistration::FOR_RAW_COMMAND
        }
    })
}

/// Reports `errors` beside empty impls, so that one mistake does not also fail every use of the
/// type.
fn fallback(node: &DeriveInput, derive: Derive, errors: &TokenStream) -> TokenStream {
    let ident = &node.ident;
    let (_, type_generics, _) = node.generics.split_for_impl();
    let generics = derive.impl_generics(node);
    let (impl_generics, _, where_clause) = generics.split_for_impl();

    let mut expansion = quote! {
        #errors
        impl #impl_generics ::agentcli::Rooted for #ident #type_generics #where_clause {
            const __CONTENT: ::agentcli::__private::PathContent = ::agentcli::__private::PathContent::DERIVED;
            fn root(&mut self, _: &mut ::agentcli::Rooter<'_>) {}
        }
    };
    if derive == Derive::AgentCommand {
        expansion.extend(quote! {
            impl #impl_generics ::agentcli::AgentCommand for #ident #type_generics #where_clause {
                const __PREVIEWS: bool = true;
                fn __steps<'__a>(&'__a self, _: &mut ::agentcli::__private::RouteSteps<'__a>) {}
            }
            impl #impl_generics ::agentcli::__private::Raw for #ident #type_generics #where_clause {}
        });
    }
    expansion
}
