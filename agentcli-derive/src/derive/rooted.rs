//! Generates `Rooted`: how to root a value, and how to describe a route without one.

use super::ast::{Case, Field, Input, Role, Selector, Target};
use super::attr::{Agent, Anchor, Rules};
use super::types::probe;
use proc_macro2::TokenStream;
use quote::quote;
use syn::Generics;

pub(super) fn expand(input: &Input<'_>, generics: &Generics) -> TokenStream {
    let ident = &input.node.ident;
    let (impl_generics, type_generics, where_clause) = generics.split_for_impl();
    // A type that contains itself cannot ask itself.
    let inner = input.fields().filter(|field| field.is_descended() && !is_recursive(field, input));
    let inner: Vec<_> = inner.map(|field| probe(field.ty())).collect();
    let marked = input.fields().any(|field| matches!(field.role, Role::Rooted(_) | Role::Base));
    let paths = quote!(#marked #(|| #inner::CONTENT.paths)*);
    let declared = input
        .cases
        .iter()
        .map(|case| &case.agent)
        .chain([&input.agent])
        .any(|agent| agent.destructive_key().is_present());
    let dry_runs = input.fields().filter(|_| !input.is_enum()).filter_map(own_dry_run);
    let roots = input.cases.iter().map(root);
    let describe = describe(input);
    quote! {
        #[automatically_derived]
        #[allow(deprecated)]
        impl #impl_generics ::agentcli::Rooted for #ident #type_generics #where_clause {
            const __CONTENT: ::agentcli::__private::Content =
                ::agentcli::__private::Content { paths: #paths, derived: true };
            const __DESTRUCTIVE: bool = #declared #(|| #inner::DESTRUCTIVE)*;
            const __OWN_DRY_RUN: bool = #(#dry_runs ||)* false;

            fn root(&mut self, __rooter: &mut ::agentcli::Rooter<'_>) {
                match *self { #(#roots)* }
            }

            fn __describe(__facts: &mut ::agentcli::__private::RouteFacts, __ahead: &[::std::string::String]) -> bool {
                #describe
            }
        }
    }
}

/// Whether `field` is a `--dry-run` of the author's or holds one, if it can.
pub(super) fn own_dry_run(field: &Field<'_>) -> Option<TokenStream> {
    let group = probe(field.ty());
    match field.role {
        Role::Flattened => Some(quote!(#group::OWN_DRY_RUN)),
        _ => field.longs.iter().any(|(long, _)| long == "dry-run").then(|| quote!(true)),
    }
}

fn is_recursive(field: &Field<'_>, input: &Input<'_>) -> bool {
    let is_own = |part: &&syn::Type| match part {
        syn::Type::Path(ty) => ty.path.is_ident("Self") || ty.path.is_ident(&input.node.ident),
        _ => false,
    };
    super::types::parts(field.ty()).iter().any(is_own)
}

fn root(case: &Case<'_>) -> TokenStream {
    let (fields, calls): (Vec<_>, Vec<_>) =
        case.fields.iter().filter_map(|field| Some((field, root_field(field)?))).unzip();
    let pattern = case.pattern(fields, &quote!(ref mut));
    match case.selector {
        Selector::Named(_) if !calls.is_empty() => {
            quote!(#pattern => ::agentcli::__private::variant(__rooter, |__rooter| { #(#calls)* }),)
        }
        _ => quote!(#pattern => { #(#calls)* }),
    }
}

fn root_field(field: &Field<'_>) -> Option<TokenStream> {
    let Field { binding, id, .. } = field;
    let ty = probe(field.ty());
    match &field.role {
        Role::Rooted(options) => {
            let rules = rules(options);
            Some(quote!(#ty::root(#binding, __rooter, #id, #rules);))
        }
        Role::Base => Some(quote!(#ty::set_base(#binding, __rooter, #id);)),
        _ => field.is_descended().then(|| quote!(#ty::descend(#binding, __rooter);)),
    }
}

fn rules(rules: &Rules) -> TokenStream {
    let private = quote!(::agentcli::__private);
    let expects =
        [(rules.dir, quote!(Dir)), (rules.file, quote!(File)), (rules.exists, quote!(Exists))];
    let expect = expects.into_iter().find(|(flag, _)| flag.is_present());
    let expect = optional(expect.map(|(_, name)| quote!(#private::Expect::#name)));
    let anchor = optional(rules.base.map(|anchor| match anchor {
        Anchor::Cwd => quote!(#private::Anchor::Cwd),
        Anchor::ProjectRoot => quote!(#private::Anchor::ProjectRoot),
    }));
    let [stdin, stdout, confined, any_checkout] =
        [rules.stdin, rules.stdout, rules.confined, rules.any_checkout]
            .map(|flag| flag.is_present());
    quote! {
        #private::Rules {
            expect: #expect, stdin: #stdin, stdout: #stdout, confined: #confined, any_checkout: #any_checkout, anchor: #anchor
        }
    }
}

fn describe(input: &Input<'_>) -> TokenStream {
    let own = declare(&input.agent, false);
    if !input.is_enum() {
        let case = input.cases.iter().map(|case| describe_case(input, case));
        return quote!(#(#case)* #own true);
    }
    let named = input.cases.iter().filter_map(|case| {
        let Selector::Named(name) = &case.selector else { return None };
        let describe = describe_case(input, case);
        Some(quote!(if __name == #name { let __ahead = __rest; #describe } else))
    });
    let flattened =
        input.cases.iter().filter(|case| matches!(case.selector, Selector::Flattened)).map(
            |case| {
                let inner = case.fields.iter().map(|field| probe(field.ty()));
                let ending = end_case(input, case);
                quote!(if #(#inner::describe(__facts, __ahead))* { #ending } else)
            },
        );
    let otherwise = input.cases.iter().find(|case| matches!(case.selector, Selector::Otherwise));
    let otherwise = otherwise.map_or_else(|| quote!(return false;), |case| end_case(input, case));
    // With no subcommand ahead nothing runs, but `raw` still decides how help is shown.
    let bare = input.agent.raw.is_present().then(|| runs(input, &quote!(false)));
    quote! {
        if let [__name, __rest @ ..] = __ahead {
            let __name = __name.as_str();
            #(#named)* #(#flattened)* { #otherwise }
        } else {
            #bare
        }
        #own
        true
    }
}

fn describe_case(input: &Input<'_>, case: &Case<'_>) -> TokenStream {
    let fields = case.fields.iter().map(|field| {
        let (ty, id) = (probe(field.ty()), &field.id);
        if let Some(from_file) = &field.from_file {
            return quote!(__facts.secret(__ahead, #id, #from_file););
        }
        match &field.role {
            Role::Rooted(rules) => {
                let role = if rules.stdin.is_present() { quote!(Input) } else { quote!(Rooted) };
                let output = rules.stdout.is_present().then(|| {
                    let rules = self::rules(rules);
                    quote!(__facts.output(__ahead, #id, #rules);)
                });
                quote!(__facts.field(__ahead, #id, ::agentcli::__private::Role::#role); #output)
            }
            Role::Base => quote!(__facts.field(__ahead, #id, ::agentcli::__private::Role::Base);),
            Role::Subcommand { optional: true } => {
                quote!(if !__ahead.is_empty() { #ty::describe(__facts, __ahead); })
            }
            Role::Flattened | Role::Subcommand { .. } | Role::Payload => {
                quote!(#ty::describe(__facts, __ahead);)
            }
            Role::SerdeFlattened | Role::LeftAlone | Role::Unmarked => TokenStream::new(),
        }
    });
    let ending = end_case(input, case);
    quote!(#(#fields)* #ending)
}

/// What a case adds once everything beneath it is described.
fn end_case(input: &Input<'_>, case: &Case<'_>) -> TokenStream {
    let runs = match input.target(case) {
        Target::Own => runs(input, &quote!(true)),
        Target::Below { field, if_command: true, .. } => {
            let below = probe(field.command_ty());
            runs(input, &quote!(!#below::IS_COMMAND))
        }
        Target::Below { optional: true, .. } => runs(input, &quote!(false)),
        Target::Below { .. } | Target::Nobody => TokenStream::new(),
    };
    let declare = declare(&case.agent, case.agent.raw.is_present());
    quote!(#runs #declare)
}

fn runs(input: &Input<'_>, leaf: &TokenStream) -> TokenStream {
    let (own, raw) = (probe(quote!(Self)), input.agent.raw.is_present());
    quote!(__facts.runs(#own::runner(#raw), #leaf);)
}

fn declare(agent: &Agent, raw: bool) -> TokenStream {
    let private = quote!(::agentcli::__private);
    let dangers = [
        (agent.safe, quote!(Safe)),
        (agent.mutating, quote!(Mutating)),
        (agent.destructive_key(), quote!(Destructive)),
    ];
    let danger = dangers.into_iter().find(|(flag, _)| flag.is_present());
    let require_cwd = agent.require_cwd.is_present();
    let requires_person = agent.requires_person.is_present();
    let has_value = agent.project_root.is_some()
        || agent.timeout.is_some()
        || agent.limit.is_some()
        || agent.identity.is_some();
    let errors = agent.errors.iter().map(probe);
    let errors = quote! {
        #(#errors::declare_errors(&mut __facts.errors); #errors::declare_as_context(&mut __facts.errors);)*
    };
    if danger.is_none() && !has_value && !raw && !require_cwd {
        return errors;
    }
    let danger = optional(danger.map(|(_, name)| quote!(#private::Danger::#name)));
    let markers = agent.project_root.iter().flat_map(|markers| &markers.0);
    let identity = agent.identity.iter().flat_map(|keys| &keys.0);
    let timeout = agent
        .timeout
        .as_ref()
        .map_or_else(|| optional(None), |text| quote!(const { #private::parse_duration(#text) }));
    let limit = optional(agent.limit.as_ref().map(|limit| quote!(#limit as usize)));
    quote! {
        #errors
        __facts.declare(&#private::Declared {
            danger: #danger, markers: &[#(#markers),*], timeout: #timeout, limit: #limit,
            identity: &[#(#identity),*], require_cwd: #require_cwd,
            requires_person: #requires_person, raw: #raw
        });
    }
}

fn optional(value: Option<TokenStream>) -> TokenStream {
    value.map_or_else(
        || quote!(::core::option::Option::None),
        |value| quote!(::core::option::Option::Some(#value)),
    )
}
