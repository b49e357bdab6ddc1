//! Generates checks for the mistakes that only the type checker can see.
//!
//! Each check is a constant assertion, which the compiler reports once, on the author's token and
//! in our words. A constant cannot name a generic parameter, so a check that involves one becomes a
//! bound on the impl instead.

use proc_macro2::{Span, TokenStream};
use quote::{ToTokens, quote};
use syn::spanned::Spanned;
use syn::{Generics, Type, parse_quote};

use super::ast::{Case, Derive, Field, FieldRole, Handler, Input, Subcommand};
use super::attr::AgentOptions;
use super::types::{self, probe, probe_self};
use super::{dispatch, rooted};
use crate::guard;

pub(super) struct TypeChecks {
    /// The generics for the generated impls, with the bounds that stand in for assertions.
    pub(super) generics: Generics,
    /// Items that fail to compile, or warn, if the author has made a mistake.
    pub(super) assertions: Vec<TokenStream>,
}

pub(super) fn generate(input: &Input<'_>) -> TypeChecks {
    let generics = input.derive.impl_generics(input.node);
    let mut builder = TypeCheckBuilder { input, generics, assertions: Vec::new() };
    builder.check_options(&input.options);
    for case in &input.cases {
        builder.check_case(case);
    }
    if input.derive == Derive::AgentCommand {
        builder.check_command();
    }
    TypeChecks { generics: builder.generics, assertions: builder.assertions }
}

struct TypeCheckBuilder<'i, 'a> {
    input: &'i Input<'a>,
    generics: Generics,
    assertions: Vec<TokenStream>,
}

/// Whether a type needs a `run` of its own.
enum OwnRunNeed<'i, 'a> {
    /// Every case dispatches to a subcommand.
    Never,
    /// This case, the first of its kind, is handled by the type itself.
    Always(&'i Case<'a>),
    /// The type needs a `run` unless each of these types turns out to be a command.
    UnlessCommands { first_case: &'i Case<'a>, subcommand_types: Vec<&'a Type> },
}

impl TypeCheckBuilder<'_, '_> {
    fn uses_generics(&self, tokens: impl ToTokens) -> bool {
        types::uses_generics(tokens.into_token_stream(), &self.input.node.generics)
    }

    /// Adds an assertion, unless `condition` names a generic parameter.
    fn assert(&mut self, condition: &TokenStream, span: Span, message: &str) {
        if self.uses_generics(condition) {
            return;
        }
        let condition = types::replace_self(condition.clone(), &self.input.node.ident);
        self.assertions.push(types::assertion(&condition, span, message));
    }

    fn bound_if_generic(&mut self, ty: impl ToTokens, bound: &TokenStream) {
        if self.uses_generics(&ty) {
            self.generics.make_where_clause().predicates.push(parse_quote!(#ty: #bound));
        }
    }

    fn check_options(&mut self, options: &AgentOptions) {
        for ty in &options.errors {
            let error_probe = probe(ty);
            let message = format!(
                "`{}` does not declare its codes: give it `#[derive(AgentError)]`, beside its `std::error::Error`",
                types::display(ty)
            );
            self.bound_if_generic(ty, &quote!(::agentcli::__private::Coded + 'static));
            self.assert(&quote!(#error_probe::IS_CODED), ty.span(), &message);
        }
        if let Some(text) = &options.timeout {
            let is_duration = quote!(::agentcli::__private::parse_duration(#text).is_some());
            let message = r#"this is not a duration: write one such as "500ms", "30s" or "1h30m""#;
            self.assert(&is_duration, text.span(), message);
        }
    }

    fn check_case(&mut self, case: &Case<'_>) {
        self.check_options(&case.options);

        let handler = self.input.handler(case);
        for field in &case.fields {
            let subcommand = handler.subcommand_in(field);
            if subcommand.is_some_and(|subcommand| !subcommand.may_be_plain_data) {
                self.check_is_command(field);
            } else {
                self.check_field_type(field);
                self.check_nested_preview(field, handler);
            }
        }

        if self.input.derive == Derive::AgentCommand {
            let has_previews = dispatch::every_run_has_preview(handler);
            self.check_destructive_has_preview(&case.options, &has_previews);
        }
    }

    fn check_is_command(&mut self, field: &Field<'_>) {
        let ty = field.command_ty();
        let subcommand_probe = probe(ty);
        let subcommand = types::display_unwrapped(ty);
        let parent = &self.input.node.ident;
        let message = format!(
            "`{subcommand}` is not a command: add `#[derive(AgentCommand)]` to it. \
             Or derive `Rooted` for it, put `#[agent(leaf)]` on `{parent}`, and handle it in `{parent}`'s `run`"
        );
        self.bound_if_generic(ty, &quote!(::agentcli::AgentCommand));
        self.assert(&quote!(#subcommand_probe::IS_COMMAND), ty.span(), &message);
    }

    /// Checks that the field's type fits its role.
    fn check_field_type(&mut self, field: &Field<'_>) {
        let ty = field.ty();
        let type_name = types::display(ty);
        let field_probe = probe(ty);
        let rooted_trait = quote!(::agentcli::Rooted);
        let derives_rooted = quote!(#field_probe::CONTENT.is_derived);

        match field.role {
            FieldRole::Rooted(_) => {
                let holds_paths = quote!(#field_probe::CONTENT.has_paths || #derives_rooted);
                let message = format!(
                    "`#[rooted]` needs a path, and `{type_name}` is not one: use `PathBuf`, remove `#[rooted]`, \
                     or implement `Rooted` for your own type"
                );
                self.bound_if_generic(ty, &rooted_trait);
                self.assert(&holds_paths, ty.span(), &message);
            }
            FieldRole::Base => {
                let message = format!(
                    "`{type_name}` cannot hold the base: make this field a `PathBuf` or an `Option<PathBuf>`"
                );
                self.bound_if_generic(ty, &quote!(::agentcli::__private::HoldsBase));
                self.assert(&quote!(#field_probe::HOLDS_BASE), ty.span(), &message);
            }
            FieldRole::Flattened | FieldRole::Subcommand { .. } => {
                self.bound_if_generic(ty, &rooted_trait);
                self.assert(&quote!(#field_probe::IS_ROOTED), ty.span(), &not_rooted_message(ty));
            }
            FieldRole::Newtype => {
                // Plain data in a config need not implement `Rooted`, but a group of arguments
                // must.
                let is_rooted_if_clap = quote!(#field_probe::IS_ROOTED || !#field_probe::IS_CLAP);
                self.bound_if_generic(ty, &rooted_trait);
                self.assert(&is_rooted_if_clap, ty.span(), &not_rooted_message(ty));
                self.check_no_unmarked_path(field, &derives_rooted);
            }
            FieldRole::SerdeFlattened => {
                self.bound_if_generic(ty, &rooted_trait);
                self.check_no_unmarked_path(field, &derives_rooted);
            }
            FieldRole::Unmarked => self.check_no_unmarked_path(field, &quote!(false)),
            FieldRole::LeftAlone => {
                let message = "`#[unrooted]` would hide this type's destructive commands from confirmation: remove it";
                self.assert(&quote!(!#field_probe::DESTRUCTIVE), ty.span(), message);
            }
        }
    }

    /// A field with a path anywhere in its type needs `#[rooted]` or `#[unrooted]`, unless the
    /// constant `is_exempt` holds.
    fn check_no_unmarked_path(&mut self, field: &Field<'_>, is_exempt: &TokenStream) {
        let probes: Vec<_> = types::with_inner_types(field.ty())
            .into_iter()
            .filter(|ty| !self.uses_generics(ty))
            .map(probe)
            .collect();
        let has_no_path = quote!((true #(&& !#probes::CONTENT.has_paths)*));

        let field_name = match &field.node.ident {
            Some(ident) => format!("`{ident}`"),
            None => "this field".to_owned(),
        };
        let message = format!(
            "{field_name} holds a path, which would be read from wherever the program was launched: \
             mark it `#[rooted]` to make it absolute, or `#[unrooted]` to keep it as typed"
        );
        self.assert(&quote!(#is_exempt || #has_no_path), field.span(), &message);
    }

    /// If the type's own `run` handles a destructive variant in `field`, it needs a `preview`.
    fn check_nested_preview(&mut self, field: &Field<'_>, handler: Handler<'_, '_>) {
        if !field.is_nested() || matches!(handler, Handler::Nobody) {
            return;
        }
        let self_probe = probe_self();
        let field_probe = probe(field.ty());
        let subcommand_probe = probe(field.command_ty());
        let is_subcommand = handler.subcommand_in(field).is_some();
        let runs_itself = quote!((#is_subcommand && #subcommand_probe::IS_COMMAND));
        let condition =
            quote!(!#field_probe::DESTRUCTIVE || #self_probe::HAS_PREVIEW || #runs_itself);

        let message = format!(
            "a variant of `{}` is destructive, and `{}` runs it: add `fn preview(&self, cx: &Context) -> Result<T>` beside that `run`",
            types::display_unwrapped(field.ty()),
            self.input.node.ident,
        );
        self.assert(&condition, field.ty().span(), &message);
    }

    /// Adds the checks that concern a command as a whole.
    fn check_command(&mut self) {
        let input = self.input;
        self.check_own_run();
        self.check_list_options();
        self.check_own_dry_run();
        self.assertions.push(guard::stray_hooks(&input.node.ident));
        self.assertions.push(guard::stdin_in_main(&input.node.ident));

        let has_previews = quote!(<Self as ::agentcli::AgentCommand>::__PREVIEWS);
        self.check_destructive_has_preview(&input.options, &has_previews);
    }

    /// A type that handles any case itself needs a `run` under `#[agentcli::command]`.
    fn check_own_run(&mut self) {
        match own_run_need(self.input) {
            OwnRunNeed::Never => self.warn_of_unused_raw(),
            OwnRunNeed::Always(case) => {
                self.bound_if_generic(quote!(Self), &quote!(::agentcli::__private::DeclaredHooks));
                self.require_own_run(case, &quote!(false));
            }
            OwnRunNeed::UnlessCommands { first_case, subcommand_types } => {
                let probes = subcommand_types.into_iter().map(probe);
                self.require_own_run(first_case, &quote!((true #(&& #probes::IS_COMMAND)*)));
            }
        }
    }

    /// Asserts that the type has a `run` for `case`, unless the constant `only_dispatches` holds.
    fn require_own_run(&mut self, case: &Case<'_>, only_dispatches: &TokenStream) {
        let ident = &self.input.node.ident;
        let self_probe = probe_self();
        let why = own_run_reason(self.input, case);
        let run = "`fn run(&self, cx: &Context) -> Result<T>`";

        let has_attribute = quote!(#only_dispatches || #self_probe::HAS_BODY);
        let message = format!(
            "`{ident}` needs a checked body{why}: write `#[agentcli::command]` above an `impl {ident}` that holds {run}"
        );
        self.assert(&has_attribute, ident.span(), &message);

        // This assertion passes without the attribute, because the one above reports that mistake.
        let has_run = quote!(#only_dispatches || !#self_probe::HAS_BODY || #self_probe::HAS_RUN);
        let message =
            format!("`{ident}` needs a `run`{why}: add {run} to its `#[agentcli::command]` impl");
        self.assert(&has_run, ident.span(), &message);
    }

    fn warn_of_unused_raw(&mut self) {
        let raw = self.input.options.raw;
        if raw.is_present() {
            let message = "`raw` covers a type's own `run`, and this type only dispatches: put `raw` on its variants or commands";
            self.assertions.push(guard::warning("ignored_raw", message, raw.span()));
        }
    }

    /// A list cannot be `raw`, and only a list can have a `limit`.
    fn check_list_options(&mut self) {
        let input = self.input;
        let self_probe = probe_self();
        let raw = input.options.raw;
        if raw.is_present() {
            let message = "a list is written by agentcli, so it cannot be `raw`: remove `raw`, and add a `render` for the text of one item";
            self.assert(&quote!(!#self_probe::IS_LIST), raw.span(), message);
        }

        // On a type that dispatches, `limit` may be meant for a subcommand.
        let never_dispatches =
            input.cases.iter().all(|case| matches!(input.handler(case), Handler::OwnRun));
        if let Some(limit) = &input.options.limit
            && never_dispatches
        {
            let condition = quote!(#self_probe::IS_LIST || !#self_probe::HAS_RUN);
            let message = "`limit` is the size of a page, and this command returns no list: \
                write `fn run(&self, cx: &Context, items: &mut Items<T>) -> Result<()>`, or remove `limit`";
            self.assert(&condition, limit.span(), message);
        }
    }

    /// The author's own `--dry-run` must not keep that flag from reaching a `preview`.
    fn check_own_dry_run(&mut self) {
        let input = self.input;
        if input.is_enum() || !input.node.generics.params.is_empty() {
            return;
        }
        let command_probe = probe(&input.node.ident);
        let message = "this `--dry-run` is your own flag, so `preview` never runs for it: \
            remove the flag and let `preview` answer `--dry-run`, or remove `preview`";
        for field in input.fields() {
            let Some(has_own_flag) = rooted::has_own_dry_run(field) else { continue };
            // The guard is slow, so it is asked only once there is a field to report.
            if !guard::leaves_preview_to_agentcli(&input.node.ident) {
                return;
            }
            let condition = quote!(!(#has_own_flag && #command_probe::ANY_PREVIEW));
            self.assert(&condition, field.span(), message);
        }
    }

    fn check_destructive_has_preview(
        &mut self,
        options: &AgentOptions,
        has_previews: &TokenStream,
    ) {
        if let Some(span) = options.destructive_span() {
            let message = "a destructive command must be able to show what it would do: \
                add `fn preview(&self, cx: &Context) -> Result<T>` beside each `run` that this covers";
            self.assert(has_previews, span, message);
        }
    }
}

fn own_run_need<'i, 'a>(input: &'i Input<'a>) -> OwnRunNeed<'i, 'a> {
    let mut first_case = None;
    let mut subcommand_types = Vec::new();
    for case in &input.cases {
        match input.handler(case) {
            Handler::OwnRun | Handler::Subcommand(Subcommand { is_optional: true, .. }) => {
                return OwnRunNeed::Always(case);
            }
            Handler::Subcommand(Subcommand { field, may_be_plain_data: true, .. }) => {
                first_case.get_or_insert(case);
                subcommand_types.push(field.command_ty());
            }
            Handler::Subcommand(_) | Handler::Nobody => {}
        }
    }
    match first_case {
        Some(first_case) => OwnRunNeed::UnlessCommands { first_case, subcommand_types },
        None => OwnRunNeed::Never,
    }
}

/// The words that say why the type needs a `run`, with a leading space. They are empty if the
/// reason is obvious.
fn own_run_reason(input: &Input<'_>, case: &Case<'_>) -> String {
    match (case.variant, input.handler(case)) {
        (Some(variant), _) if !input.options.leaf.is_present() => {
            format!(" for its variant `{variant}`")
        }
        (None, Handler::Subcommand(_)) => " for when no subcommand is given".to_owned(),
        _ => String::new(),
    }
}

fn not_rooted_message(ty: &Type) -> String {
    format!(
        "`{}` does not say which of its fields are paths: add `#[derive(Rooted)]` to it, \
         or mark this field `#[unrooted]` if the type is not yours",
        types::display_unwrapped(ty)
    )
}
