//! Parses our own attributes: `#[agent(..)]`, `#[rooted(..)]` and `#[unrooted]`.

use std::fmt::Display;

use darling::ast::NestedMeta;
use darling::util::{Flag, SpannedValue};
use darling::{Error, FromMeta, Result};
use proc_macro2::Span;
use quote::ToTokens;
use syn::parse::ParseStream;
use syn::{Attribute, Expr, LitInt, LitStr, Meta, MetaNameValue, Token, Type};

mod keyword {
    syn::custom_keyword!(errors);
}

/// The options of `#[agent(..)]` on a type, a variant or a field.
///
/// Every option parses in all three places. `valid` then refuses a misplaced option with advice,
/// which helps more than darling's "unknown field".
#[derive(Default, FromMeta)]
pub(super) struct AgentOptions {
    pub(super) safe: Flag,
    pub(super) mutating: Flag,
    pub(super) destructive: Flag,
    pub(super) requires_person: Flag,
    pub(super) project_root: Option<SpannedValue<RootMarkers>>,
    #[darling(default, with = parse_timeout)]
    pub(super) timeout: Option<LitStr>,
    pub(super) leaf: Flag,
    pub(super) raw: Flag,
    pub(super) cwd: Flag,
    pub(super) secret: Flag,
    pub(super) require_cwd: Flag,
    #[darling(default, with = parse_limit)]
    pub(super) limit: Option<LitInt>,
    pub(super) identity: Option<SpannedValue<IdentityKeys>>,
    #[darling(multiple, with = parse_error_type)]
    pub(super) errors: Vec<Type>,
}

/// The names in `project_root = [..]`.
pub(super) struct RootMarkers(pub(super) Vec<LitStr>);

/// The names in `identity = [..]`.
pub(super) struct IdentityKeys(pub(super) Vec<LitStr>);

/// The options of `#[rooted(..)]`.
#[derive(Default, FromMeta)]
pub(super) struct RootedOptions {
    pub(super) exists: Flag,
    pub(super) file: Flag,
    pub(super) dir: Flag,
    pub(super) stdin: Flag,
    pub(super) stdout: Flag,
    pub(super) confined: Flag,
    pub(super) any_checkout: Flag,
    pub(super) base: Option<Anchor>,
}

/// The directory that a relative path starts from, as in `base = "cwd"`.
#[derive(Clone, Copy)]
pub(super) enum Anchor {
    Cwd,
    ProjectRoot,
}

impl AgentOptions {
    pub(super) fn is_destructive(&self) -> bool {
        self.destructive_span().is_some()
    }

    /// The span of the option that makes the command destructive, if any does.
    pub(super) fn destructive_span(&self) -> Option<Span> {
        if self.destructive.is_present() {
            return Some(self.destructive.span());
        }
        if self.requires_person.is_present() {
            return Some(self.requires_person.span());
        }
        None
    }
}

pub(super) fn find<'a>(attrs: &'a [Attribute], name: &str) -> Option<&'a Attribute> {
    attrs.iter().find(|attr| attr.path().is_ident(name))
}

pub(super) fn error_at(tokens: impl ToTokens, message: impl Display) -> Error {
    syn::Error::new_spanned(tokens, message).into()
}

pub(super) fn error_at_span(span: Span, message: impl Display) -> Error {
    syn::Error::new(span, message).into()
}

/// Parses all the attributes called `name` as one list of options.
pub(super) fn parse_options<T: FromMeta>(attrs: &[Attribute], name: &str) -> Result<T> {
    let parse_list = |input: ParseStream<'_>| input.parse_terminated(parse_option, Token![,]);
    let mut options = Vec::new();
    for attr in attrs.iter().filter(|attr| attr.path().is_ident(name)) {
        match &attr.meta {
            Meta::Path(_) => {}
            Meta::List(list) => options.extend(list.parse_args_with(parse_list)?),
            Meta::NameValue(_) => {
                let message = format!("options go in brackets: write `#[{name}(..)]`");
                return Err(error_at(attr.path(), message));
            }
        }
    }

    for option in &options {
        if let NestedMeta::Lit(literal) = option {
            let message =
                format!("an option of `#[{name}(..)]` starts with its name, without quotes");
            return Err(error_at(literal, message));
        }
    }
    T::from_list(&options)
}

/// Parses one option. darling expects an expression after `=`, and the type in
/// `errors = Wrapped<String>` is not one, so that option is parsed here.
fn parse_option(input: ParseStream<'_>) -> syn::Result<NestedMeta> {
    let is_errors_option = input.peek(keyword::errors) && input.peek2(Token![=]);
    // A literal or a list is a mistake, for which `parse_error_type` has advice.
    let has_wrong_value = input.peek3(syn::Lit) || input.peek3(syn::token::Bracket);
    if !is_errors_option || has_wrong_value {
        return input.parse();
    }

    let path = input.parse()?;
    let eq_token = input.parse()?;
    let ty: Type = input.parse()?;
    let value = Expr::Verbatim(ty.into_token_stream());
    Ok(NestedMeta::Meta(MetaNameValue { path, eq_token, value }.into()))
}

fn parse_timeout(meta: &Meta) -> Result<Option<LitStr>> {
    match LitStr::from_meta(meta) {
        Ok(text) => Ok(Some(text)),
        Err(_) => Err(error_at(meta, r#"write the timeout as text, such as `timeout = "30s"`"#)),
    }
}

fn parse_limit(meta: &Meta) -> Result<Option<LitInt>> {
    if let Ok(limit) = LitInt::from_meta(meta)
        && limit.base10_parse::<u32>().is_ok()
    {
        return Ok(Some(limit));
    }
    Err(error_at(meta, "write the limit as a whole number, such as `limit = 20`, or 0 for all"))
}

fn parse_error_type(meta: &Meta) -> Result<Type> {
    if let Meta::NameValue(option) = meta
        && let Ok(path) = syn::parse2(option.value.to_token_stream())
    {
        return Ok(Type::Path(path));
    }
    let message =
        "name one type, without quotes: `errors = MyError`. For another, write `errors` again";
    Err(error_at(meta, message))
}

/// Parses one string or a list of strings. Returns `None` for anything else, and if the list or
/// any string is empty.
fn parse_names(meta: &Meta) -> Option<Vec<LitStr>> {
    let names = match meta {
        Meta::NameValue(option) if matches!(option.value, Expr::Lit(_)) => {
            vec![LitStr::from_meta(meta).ok()?]
        }
        _ => Vec::from_meta(meta).ok()?,
    };
    if names.is_empty() || names.iter().any(|name| name.value().is_empty()) {
        return None;
    }
    Some(names)
}

impl FromMeta for RootMarkers {
    fn from_meta(meta: &Meta) -> Result<Self> {
        let is_relative = |marker: &LitStr| !marker.value().starts_with('/');
        if let Some(markers) = parse_names(meta)
            && markers.iter().all(is_relative)
        {
            return Ok(Self(markers));
        }
        let message = r#"name the files or directories that mark the root: `project_root = [".git", "Cargo.toml"]`"#;
        Err(error_at(meta, message))
    }
}

impl FromMeta for IdentityKeys {
    fn from_meta(meta: &Meta) -> Result<Self> {
        if let Some(keys) = parse_names(meta) {
            return Ok(Self(keys));
        }
        let message = r#"name the keys that tell the items apart: `identity = ["path", "line"]`"#;
        Err(error_at(meta, message))
    }
}

impl FromMeta for Anchor {
    fn from_meta(meta: &Meta) -> Result<Self> {
        match String::from_meta(meta).as_deref() {
            Ok("cwd") => Ok(Self::Cwd),
            Ok("project_root") => Ok(Self::ProjectRoot),
            _ => {
                let message = r#"unknown base: write `base = "cwd"` or `base = "project_root"`"#;
                Err(error_at(meta, message))
            }
        }
    }
}
