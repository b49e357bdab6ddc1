//! Generates `Rooted::__describe`, which tells the runtime about a command without a parsed value.
//!
//! The generated function gets `__ahead`, the names of the subcommands that are still to be
//! followed. It follows them, and records each field and `#[agent(..)]` option on the way in
//! `__facts`. It returns `false` if the type has no subcommand of the next name.

use proc_macro2::TokenStream;
use quote::quote;

use super::ast::{Case, Field, FieldRole, Handler, Input, Selector, Subcommand};
use super::attr::{AgentOptions, Anchor, RootedOptions};
use super::types::{probe, probe_self};

/// What an `#[agent(..)]` attribute stands on.
#[derive(Clone, Copy, PartialEq, Eq)]
enum DeclaredOn {
    Type,
    Variant,
}

/// The body of `__describe`.
pub(super) fn body(input: &Input<'_>) -> TokenStream {
    let cases = if input.is_enum() {
        describe_selected_variant(input)
    } else {
        input.cases.iter().map(|case| describe_case(input, case)).collect()
    };
    let options = declare_options(&input.options, DeclaredOn::Type);
    quote!(#cases #options true)
}

/// An `if .. else if ..` chain that describes the variant which the next name selects.
fn describe_selected_variant(input: &Input<'_>) -> TokenStream {
    let mut named_branches = Vec::new();
    let mut flattened_branches = Vec::new();
    for case in &input.cases {
        match &case.selector {
            Selector::Named(name) => {
                let describe = describe_case(input, case);
                named_branches.push(quote!(if __name == #name { let __ahead = __rest; #describe }));
            }
            Selector::Flattened => {
                // A flattened variant has exactly one field, which holds the inner enum.
                let inner = case.fields.iter().map(|field| probe(field.ty()));
                let finish = finish_case(input, case);
                flattened_branches
                    .push(quote!(if #(#inner::describe(__facts, __ahead))* { #finish }));
            }
            Selector::Always | Selector::CatchAll | Selector::Never => {}
        }
    }

    let catch_all = input.cases.iter().find(|case| matches!(case.selector, Selector::CatchAll));
    let last_branch =
        if let Some(case) = catch_all { finish_case(input, case) } else { quote!(return false;) };
    // Without a subcommand nothing runs, but `raw` still decides how help is shown.
    let without_subcommand =
        input.options.raw.is_present().then(|| declare_own_run(input, &quote!(false)));

    quote! {
        if let [__name, __rest @ ..] = __ahead {
            let __name = __name.as_str();
            #(#named_branches else)* #(#flattened_branches else)* { #last_branch }
        } else {
            #without_subcommand
        }
    }
}

fn describe_case(input: &Input<'_>, case: &Case<'_>) -> TokenStream {
    let fields = case.fields.iter().map(describe_field);
    let finish = finish_case(input, case);
    quote!(#(#fields)* #finish)
}

fn describe_field(field: &Field<'_>) -> TokenStream {
    let id = &field.clap_id;
    if let Some(flag) = &field.secret_file_flag {
        return quote!(__facts.add_secret_field(__ahead, #id, #flag););
    }

    let field_probe = probe(field.ty());
    match &field.role {
        FieldRole::Rooted(options) => describe_path_field(id, options),
        FieldRole::Base => {
            quote!(__facts.add_path_field(__ahead, #id, ::agentcli::__private::PathRole::Base);)
        }
        FieldRole::Subcommand { is_optional: true } => {
            quote!(if !__ahead.is_empty() { #field_probe::describe(__facts, __ahead); })
        }
        FieldRole::Flattened | FieldRole::Subcommand { .. } | FieldRole::Newtype => {
            quote!(#field_probe::describe(__facts, __ahead);)
        }
        FieldRole::SerdeFlattened | FieldRole::LeftAlone | FieldRole::Unmarked => {
            TokenStream::new()
        }
    }
}

fn describe_path_field(id: &TokenStream, options: &RootedOptions) -> TokenStream {
    let role = if options.stdin.is_present() { quote!(FileOrStdin) } else { quote!(Plain) };
    let mut statements =
        quote!(__facts.add_path_field(__ahead, #id, ::agentcli::__private::PathRole::#role););
    if options.stdout.is_present() {
        let rules = path_rules(options);
        statements.extend(quote!(__facts.add_output_field(__ahead, #id, #rules);));
    }
    statements
}

/// The statements that follow the description of a case's fields and subcommands.
fn finish_case(input: &Input<'_>, case: &Case<'_>) -> TokenStream {
    let own_run = match input.handler(case) {
        Handler::OwnRun => declare_own_run(input, &quote!(true)),
        Handler::Subcommand(Subcommand { field, may_be_plain_data: true, .. }) => {
            let subcommand = probe(field.command_ty());
            declare_own_run(input, &quote!(!#subcommand::IS_COMMAND))
        }
        Handler::Subcommand(Subcommand { is_optional: true, .. }) => {
            declare_own_run(input, &quote!(false))
        }
        Handler::Subcommand(_) | Handler::Nobody => TokenStream::new(),
    };
    let options = declare_options(&case.options, DeclaredOn::Variant);
    quote!(#own_run #options)
}

/// A statement that offers the type's own `run`. Unless the expression `is_leaf` is true, a
/// subcommand's `run` takes precedence.
fn declare_own_run(input: &Input<'_>, is_leaf: &TokenStream) -> TokenStream {
    let self_probe = probe_self();
    let raw = input.options.raw.is_present();
    quote!(__facts.offer_run(#self_probe::run_facts(#raw), #is_leaf);)
}

/// Statements that record the options of an `#[agent(..)]`.
fn declare_options(options: &AgentOptions, declared_on: DeclaredOn) -> TokenStream {
    let private = quote!(::agentcli::__private);
    let error_probes = options.errors.iter().map(probe);
    let declare_errors = quote! {
        #(
            #error_probes::declare_errors(&mut __facts.errors);
            #error_probes::declare_as_context(&mut __facts.errors);
        )*
    };

    // A type's `raw` covers only its own `run`, so `declare_own_run` records it.
    let raw = declared_on == DeclaredOn::Variant && options.raw.is_present();
    if !raw && !has_inherited_option(options) {
        return declare_errors;
    }

    let danger = option_expr(danger(options));
    let markers = options.project_root.iter().flat_map(|markers| &markers.0);
    let timeout = match &options.timeout {
        Some(text) => quote!(const { #private::parse_duration(#text) }),
        None => option_expr(None),
    };
    let limit = option_expr(options.limit.as_ref().map(|limit| quote!(#limit as usize)));
    let identity = options.identity.iter().flat_map(|keys| &keys.0);
    let require_cwd = options.require_cwd.is_present();
    let requires_person = options.requires_person.is_present();
    quote! {
        #declare_errors
        __facts.declare(&#private::AgentAttribute {
            danger: #danger,
            markers: &[#(#markers),*],
            timeout: #timeout,
            limit: #limit,
            identity: &[#(#identity),*],
            require_cwd: #require_cwd,
            requires_person: #requires_person,
            raw: #raw
        });
    }
}

/// Whether any option is set that the runtime's `AgentAttribute` passes on to subcommands, `raw` aside.
fn has_inherited_option(options: &AgentOptions) -> bool {
    danger(options).is_some()
        || options.project_root.is_some()
        || options.timeout.is_some()
        || options.limit.is_some()
        || options.identity.is_some()
        || options.require_cwd.is_present()
}

/// An expression for the runtime's `Danger`, if one is declared.
fn danger(options: &AgentOptions) -> Option<TokenStream> {
    let variant = if options.safe.is_present() {
        quote!(Safe)
    } else if options.mutating.is_present() {
        quote!(Mutating)
    } else if options.is_destructive() {
        quote!(Destructive)
    } else {
        return None;
    };
    Some(quote!(::agentcli::__private::Danger::#variant))
}

/// An expression for the runtime's `PathRules`, which hold the options of a `#[rooted(..)]`.
pub(super) fn path_rules(options: &RootedOptions) -> TokenStream {
    let private = quote!(::agentcli::__private);
    let expect = option_expr(expected_file_type(options));
    let anchor = option_expr(options.base.map(|anchor| match anchor {
        Anchor::Cwd => quote!(#private::Anchor::Cwd),
        Anchor::ProjectRoot => quote!(#private::Anchor::ProjectRoot),
    }));
    let stdin = options.stdin.is_present();
    let stdout = options.stdout.is_present();
    let confined = options.confined.is_present();
    let any_checkout = options.any_checkout.is_present();
    quote! {
        #private::PathRules {
            expect: #expect,
            stdin: #stdin,
            stdout: #stdout,
            confined: #confined,
            any_checkout: #any_checkout,
            anchor: #anchor
        }
    }
}

/// An expression for the runtime's `ExpectedEntry`, if the path must exist.
fn expected_file_type(options: &RootedOptions) -> Option<TokenStream> {
    let variant = if options.dir.is_present() {
        quote!(Dir)
    } else if options.file.is_present() {
        quote!(File)
    } else if options.exists.is_present() {
        quote!(Exists)
    } else {
        return None;
    };
    Some(quote!(::agentcli::__private::ExpectedEntry::#variant))
}

/// The expression `Some(value)` or `None`.
fn option_expr(value: Option<TokenStream>) -> TokenStream {
    if let Some(value) = value {
        quote!(::core::option::Option::Some(#value))
    } else {
        quote!(::core::option::Option::None)
    }
}
