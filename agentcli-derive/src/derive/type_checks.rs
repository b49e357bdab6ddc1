//! Mistakes that only the type checker can see.
//!
//! Each becomes a constant assertion, which is reported once, on the author's token and in our
//! words. A constant cannot name a type parameter, so there a bound on the impl stands in.

use super::ast::{Case, Field, Input, Role, Target};
use super::attr::Agent;
use super::types::{self, probe};
use super::{Derive, dispatch, rooted};
use crate::guard;
use proc_macro2::{Span, TokenStream};
use quote::{ToTokens, quote};
use syn::spanned::Spanned;
use syn::{Generics, Type, parse_quote};

pub(super) struct Checks {
    pub(super) generics: Generics,
    pub(super) assertions: Vec<TokenStream>,
}

struct Checker<'i, 'a> {
    input: &'i Input<'a>,
    checks: Checks,
}

impl Checks {
    pub(super) fn of(input: &Input<'_>) -> Self {
        let generics = types::with_command_bounds(input.node, input.derive);
        let mut checker = Checker { input, checks: Self { generics, assertions: Vec::new() } };
        checker.options(&input.agent);
        for case in &input.cases {
            checker.options(&case.agent);
            checker.case(case);
        }
        if input.derive == Derive::AgentCommand {
            checker.body();
            checker.list();
            checker.own_dry_run();
            checker.checks.assertions.push(guard::stray_hooks(&input.node.ident));
            checker.checks.assertions.push(guard::stdin_in_main(&input.node.ident));
            checker.preview(&input.agent, &quote!(<Self as ::agentcli::AgentCommand>::__PREVIEWS));
        }
        checker.checks
    }
}

impl Checker<'_, '_> {
    fn is_generic(&self, tokens: impl ToTokens) -> bool {
        types::is_generic(tokens.into_token_stream(), &self.input.node.generics)
    }

    fn assert(&mut self, condition: &TokenStream, span: Span, message: &str) {
        if self.is_generic(condition) {
            return;
        }
        let condition = types::without_self(condition.clone(), &self.input.node.ident);
        self.checks.assertions.push(types::assertion(&condition, span, message));
    }

    fn bound(&mut self, ty: impl ToTokens, bound: &TokenStream) {
        if self.is_generic(&ty) {
            self.checks.generics.make_where_clause().predicates.push(parse_quote!(#ty: #bound));
        }
    }

    fn options(&mut self, agent: &Agent) {
        for ty in &agent.errors {
            let message = format!(
                "`{}` does not declare its codes: give it `#[derive(AgentError)]`, beside its `std::error::Error`",
                types::display(ty)
            );
            let is = probe(ty);
            self.bound(ty, &quote!(::agentcli::__private::Coded + 'static));
            self.assert(&quote!(#is::IS_CODED), ty.span(), &message);
        }
        if let Some(text) = &agent.timeout {
            let message = r#"this is not a duration: write one such as "500ms", "30s" or "1h30m""#;
            self.assert(
                &quote!(::agentcli::__private::parse_duration(#text).is_some()),
                text.span(),
                message,
            );
        }
    }

    fn case(&mut self, case: &Case<'_>) {
        let target = self.input.target(case);
        for field in &case.fields {
            match target {
                Target::Below { field: below, if_command: false, .. }
                    if below.member == field.member =>
                {
                    self.dispatched(field)
                }
                _ => self.field(field, &target),
            }
        }
        if self.input.derive == Derive::AgentCommand {
            self.preview(&case.agent, &dispatch::previews(&target));
        }
    }

    fn dispatched(&mut self, field: &Field<'_>) {
        let ty = field.command_ty();
        let (inner, own) = (types::display_innermost(ty), &self.input.node.ident);
        let message = format!(
            "`{inner}` is not a command: add `#[derive(AgentCommand)]` to it. \
             Or derive `Rooted` for it, put `#[agent(leaf)]` on `{own}`, and handle it in `{own}`'s `run`"
        );
        let is = probe(ty);
        self.bound(ty, &quote!(::agentcli::AgentCommand));
        self.assert(&quote!(#is::IS_COMMAND), ty.span(), &message);
    }

    fn field(&mut self, field: &Field<'_>, target: &Target<'_, '_>) {
        let ty = field.ty();
        let (is, name) = (probe(ty), types::display(ty));
        let rooted = quote!(::agentcli::Rooted);
        match field.role {
            Role::Rooted(_) => {
                let message = format!(
                    "`#[rooted]` needs a path, and `{name}` is not one: use `PathBuf`, remove `#[rooted]`, \
                     or implement `Rooted` for your own type"
                );
                self.bound(ty, &rooted);
                self.assert(
                    &quote!(#is::CONTENT.paths || #is::CONTENT.derived),
                    ty.span(),
                    &message,
                );
            }
            Role::Base => {
                let message = format!(
                    "`{name}` cannot hold the base: make this field a `PathBuf` or an `Option<PathBuf>`"
                );
                self.bound(ty, &quote!(::agentcli::__private::HoldsBase));
                self.assert(&quote!(#is::HOLDS_BASE), ty.span(), &message);
            }
            Role::Flattened | Role::Subcommand { .. } => {
                self.bound(ty, &rooted);
                self.assert(&quote!(#is::IS_ROOTED), ty.span(), &not_rooted(ty));
            }
            Role::Payload => {
                self.bound(ty, &rooted);
                self.assert(&quote!(#is::IS_ROOTED || !#is::IS_CLAP), ty.span(), &not_rooted(ty));
                self.marked(field, &quote!(#is::CONTENT.derived));
            }
            Role::SerdeFlattened => {
                self.bound(ty, &rooted);
                self.marked(field, &quote!(#is::CONTENT.derived));
            }
            Role::Unmarked => self.marked(field, &quote!(false)),
            Role::LeftAlone => {
                let message = "`#[unrooted]` would hide this type's destructive commands from confirmation: remove it";
                self.assert(&quote!(!#is::DESTRUCTIVE), ty.span(), message);
            }
        }
        if field.is_descended() && !matches!(target, Target::Nobody) {
            let (own, is_command) = (probe(quote!(Self)), probe(field.command_ty()));
            let dispatches = matches!(target, Target::Below { field: below, .. } if below.member == field.member);
            let message = format!(
                "a variant of `{}` is destructive, and `{}` runs it: add `fn preview(&self, cx: &Context) -> Result<T>` beside that `run`",
                types::display_innermost(ty),
                self.input.node.ident,
            );
            let condition = quote!(!#is::DESTRUCTIVE || #own::HAS_PREVIEW || (#dispatches && #is_command::IS_COMMAND));
            self.assert(&condition, ty.span(), &message);
        }
    }

    /// A field with a path anywhere in its type needs a mark, unless `excused`.
    fn marked(&mut self, field: &Field<'_>, excused: &TokenStream) {
        let parts: Vec<_> = types::parts(field.ty())
            .into_iter()
            .filter(|part| !self.is_generic(part))
            .map(probe)
            .collect();
        let name =
            field.node.ident.as_ref().map_or("this field".to_owned(), |ident| format!("`{ident}`"));
        let message = format!(
            "{name} holds a path, which would be read from wherever the program was launched: \
             mark it `#[rooted]` to make it absolute, or `#[unrooted]` to keep it as typed"
        );
        self.assert(
            &quote!(#excused || (true #(&& !#parts::CONTENT.paths)*)),
            field.span(),
            &message,
        );
    }

    /// A type that runs anything itself must have its `run` under the attribute.
    fn body(&mut self) {
        let ident = &self.input.node.ident;
        let own = probe(quote!(Self));
        let mut reasons = self.input.cases.iter().filter_map(|case| {
            let needed = match self.input.target(case) {
                Target::Own | Target::Below { optional: true, .. } => None,
                Target::Below { field, if_command: true, .. } => Some(probe(field.command_ty())),
                _ => return None,
            };
            Some((case, needed))
        });
        let certain = reasons.clone().find(|(_, unless_command)| unless_command.is_none());
        let dispatches = if certain.is_some() {
            self.bound(quote!(Self), &quote!(::agentcli::__private::DeclaredHooks));
            quote!(false)
        } else {
            let probes = reasons.clone().filter_map(|(_, unless_command)| unless_command);
            quote!((true #(&& #probes::IS_COMMAND)*))
        };
        let Some((case, _)) = certain.or_else(|| reasons.next()) else { return self.idle_raw() };
        let why = match (case.variant, self.input.target(case)) {
            (Some(variant), _) if !self.input.agent.leaf.is_present() => {
                format!(" for its variant `{variant}`")
            }
            (None, Target::Below { .. }) => " for when no subcommand is given".to_owned(),
            _ => String::new(),
        };
        let run = "`fn run(&self, cx: &Context) -> Result<T>`";
        let message = format!(
            "`{ident}` needs a checked body{why}: write `#[agentcli::command]` above an `impl {ident}` that holds {run}"
        );
        self.assert(&quote!(#dispatches || #own::HAS_BODY), ident.span(), &message);
        let message =
            format!("`{ident}` needs a `run`{why}: add {run} to its `#[agentcli::command]` impl");
        self.assert(
            &quote!(#dispatches || !#own::HAS_BODY || #own::HAS_RUN),
            ident.span(),
            &message,
        );
    }

    fn list(&mut self) {
        let (own, Agent { raw, limit, .. }) = (probe(quote!(Self)), &self.input.agent);
        if raw.is_present() {
            let message = "a list is written by agentcli, so it cannot be `raw`: remove `raw`, and add a `render` for the text of one item";
            self.assert(&quote!(!#own::IS_LIST), raw.span(), message);
        }
        let runs_all =
            self.input.cases.iter().all(|case| matches!(self.input.target(case), Target::Own));
        if let Some(limit) = limit.as_ref().filter(|_| runs_all) {
            let message = "`limit` is the size of a page, and this command returns no list: \
                write `fn run(&self, cx: &Context, items: &mut Items<T>) -> Result<()>`, or remove `limit`";
            self.assert(&quote!(#own::IS_LIST || !#own::HAS_RUN), limit.span(), message);
        }
    }

    /// The author's own `--dry-run` must not keep that flag from reaching a `preview`.
    fn own_dry_run(&mut self) {
        let input = self.input;
        if input.is_enum() || !input.node.generics.params.is_empty() {
            return;
        }
        let command = probe(&input.node.ident);
        let message = "this `--dry-run` is your own flag, so `preview` never runs for it: \
            remove the flag and let `preview` answer `--dry-run`, or remove `preview`";
        for field in input.fields() {
            let Some(is_taken) = rooted::own_dry_run(field) else { continue };
            if !guard::leaves_preview_to_agentcli(&input.node.ident) {
                return;
            }
            self.assert(&quote!(!(#is_taken && #command::ANY_PREVIEW)), field.span(), message);
        }
    }

    /// Warns of a `raw` that covers nothing.
    fn idle_raw(&mut self) {
        let raw = self.input.agent.raw;
        if raw.is_present() {
            let message = "`raw` covers a type's own `run`, and this type only dispatches: put `raw` on its variants or commands";
            self.checks.assertions.push(guard::warning("ignored_raw", message, raw.span()));
        }
    }

    fn preview(&mut self, agent: &Agent, has_previews: &TokenStream) {
        let destructive = agent.destructive_key();
        if destructive.is_present() {
            let message = "a destructive command must be able to show what it would do: \
                add `fn preview(&self, cx: &Context) -> Result<T>` beside each `run` that this covers";
            self.assert(has_previews, destructive.span(), message);
        }
    }
}

fn not_rooted(ty: &Type) -> String {
    format!(
        "`{}` does not say which of its fields are paths: add `#[derive(Rooted)]` to it, \
         or mark this field `#[unrooted]` if the type is not yours",
        types::display_innermost(ty)
    )
}
