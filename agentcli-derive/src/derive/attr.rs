//! Our own attributes: `#[agent(..)]`, `#[rooted(..)]` and `#[unrooted]`.

use darling::ast::NestedMeta;
use darling::util::{Flag, SpannedValue};
use darling::{Error, FromMeta, Result};
use quote::ToTokens;
use syn::parse::ParseStream;
use syn::{Attribute, Expr, LitInt, LitStr, Meta, MetaNameValue, Token, Type};

syn::custom_keyword!(errors);

/// Every key is read wherever it stands, so that a misplaced one gets advice, not "unknown".
#[derive(Default, FromMeta)]
pub(super) struct Agent {
    pub(super) safe: Flag,
    pub(super) mutating: Flag,
    pub(super) destructive: Flag,
    pub(super) requires_person: Flag,
    pub(super) project_root: Option<SpannedValue<Markers>>,
    #[darling(default, with = timeout_text)]
    pub(super) timeout: Option<LitStr>,
    pub(super) leaf: Flag,
    pub(super) raw: Flag,
    pub(super) cwd: Flag,
    pub(super) secret: Flag,
    pub(super) require_cwd: Flag,
    #[darling(default, with = item_count)]
    pub(super) limit: Option<LitInt>,
    pub(super) identity: Option<SpannedValue<Keys>>,
    #[darling(multiple, with = error_type)]
    pub(super) errors: Vec<Type>,
}

impl Agent {
    /// The key that makes the command destructive. It is absent if none does.
    pub(super) fn destructive_key(&self) -> Flag {
        if self.destructive.is_present() { self.destructive } else { self.requires_person }
    }
}

pub(super) struct Markers(pub(super) Vec<LitStr>);

pub(super) struct Keys(pub(super) Vec<LitStr>);

#[derive(Default, FromMeta)]
pub(super) struct Rules {
    pub(super) exists: Flag,
    pub(super) file: Flag,
    pub(super) dir: Flag,
    pub(super) stdin: Flag,
    pub(super) stdout: Flag,
    pub(super) confined: Flag,
    pub(super) any_checkout: Flag,
    pub(super) base: Option<Anchor>,
}

#[derive(Clone, Copy)]
pub(super) enum Anchor {
    Cwd,
    ProjectRoot,
}

/// Reads all the attributes called `name` as one list of options.
pub(super) fn options<T: FromMeta>(attrs: &[Attribute], name: &str) -> Result<T> {
    let mut items = Vec::new();
    for attr in attrs.iter().filter(|attr| attr.path().is_ident(name)) {
        match &attr.meta {
            Meta::Path(_) => {}
            Meta::List(list) => {
                items.extend(list.parse_args_with(|all: ParseStream<'_>| {
                    all.parse_terminated(option, Token![,])
                })?)
            }
            Meta::NameValue(_) => {
                return Err(error(
                    attr.path(),
                    format!("options go in brackets: write `#[{name}(..)]`"),
                ));
            }
        }
    }
    if let Some(NestedMeta::Lit(literal)) =
        items.iter().find(|item| matches!(item, NestedMeta::Lit(_)))
    {
        return Err(error(
            literal,
            format!("an option of `#[{name}(..)]` starts with its name, without quotes"),
        ));
    }
    T::from_list(&items)
}

/// A type such as `Wrapped<String>` is no expression, so darling alone could not read it.
fn option(input: ParseStream<'_>) -> syn::Result<NestedMeta> {
    if !(input.peek(errors) && input.peek2(Token![=]))
        || input.peek3(syn::Lit)
        || input.peek3(syn::token::Bracket)
    {
        return input.parse();
    }
    let (path, eq_token) = (input.parse()?, input.parse()?);
    let value = Expr::Verbatim(input.parse::<Type>()?.into_token_stream());
    Ok(NestedMeta::Meta(MetaNameValue { path, eq_token, value }.into()))
}

pub(super) fn find<'a>(attrs: &'a [Attribute], name: &str) -> Option<&'a Attribute> {
    attrs.iter().find(|attr| attr.path().is_ident(name))
}

pub(super) fn error(tokens: impl ToTokens, message: impl std::fmt::Display) -> Error {
    syn::Error::new_spanned(tokens, message).into()
}

fn timeout_text(meta: &Meta) -> Result<Option<LitStr>> {
    LitStr::from_meta(meta)
        .map(Some)
        .map_err(|_| error(meta, r#"write the timeout as text, such as `timeout = "30s"`"#))
}

fn item_count(meta: &Meta) -> Result<Option<LitInt>> {
    let count = LitInt::from_meta(meta).ok().filter(|count| count.base10_parse::<u32>().is_ok());
    let advice = "write the limit as a whole number, such as `limit = 20`, or 0 for all";
    count.map(Some).ok_or_else(|| error(meta, advice))
}

fn error_type(meta: &Meta) -> Result<Type> {
    let path = meta.require_name_value().and_then(|pair| syn::parse2(pair.value.to_token_stream()));
    let advice =
        "name one type, without quotes: `errors = MyError`. For another, write `errors` again";
    path.map(Type::Path).map_err(|_| error(meta, advice))
}

/// A list of texts, or one alone. `None` if there is none, or one is empty.
fn names(meta: &Meta) -> Option<Vec<LitStr>> {
    let names = match meta {
        Meta::NameValue(pair) if matches!(pair.value, Expr::Lit(_)) => {
            vec![LitStr::from_meta(meta).ok()?]
        }
        _ => Vec::from_meta(meta).ok()?,
    };
    Some(names).filter(|all| !all.is_empty() && all.iter().all(|name| !name.value().is_empty()))
}

impl FromMeta for Markers {
    fn from_meta(meta: &Meta) -> Result<Self> {
        let is_relative = |marker: &LitStr| !marker.value().starts_with('/');
        let markers = names(meta).filter(|all| all.iter().all(is_relative));
        let advice = r#"name the files or directories that mark the root: `project_root = [".git", "Cargo.toml"]`"#;
        markers.map(Self).ok_or_else(|| error(meta, advice))
    }
}

impl FromMeta for Keys {
    fn from_meta(meta: &Meta) -> Result<Self> {
        let advice = r#"name the keys that tell the items apart: `identity = ["path", "line"]`"#;
        names(meta).map(Self).ok_or_else(|| error(meta, advice))
    }
}

impl FromMeta for Anchor {
    fn from_meta(meta: &Meta) -> Result<Self> {
        match String::from_meta(meta).as_deref() {
            Ok("cwd") => Ok(Self::Cwd),
            Ok("project_root") => Ok(Self::ProjectRoot),
            _ => {
                Err(error(meta, r#"unknown base: write `base = "cwd"` or `base = "project_root"`"#))
            }
        }
    }
}
