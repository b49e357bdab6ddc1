//! What clap's and serde's attributes say. They are read leniently: their own derives report misuse.

use heck::{ToKebabCase, ToLowerCamelCase, ToShoutySnakeCase, ToSnakeCase, ToUpperCamelCase};
use proc_macro2::{Span, TokenStream, TokenTree};
use quote::ToTokens;
use syn::ext::IdentExt;
use syn::parse::{Parse, ParseStream};
use syn::punctuated::Punctuated;
use syn::{Attribute, Expr, Ident, LitStr, Token, token};

/// The entries of some attributes: `key`, `key = value` or `key(value)`.
pub(super) struct Entries(Vec<Entry>);

struct Entry {
    key: Ident,
    value: Option<TokenStream>,
}

impl Parse for Entry {
    fn parse(input: ParseStream<'_>) -> syn::Result<Self> {
        let key = input.call(Ident::parse_any)?;
        let value = if input.parse::<Option<Token![=]>>()?.is_some() {
            Some(input.parse::<Expr>()?.into_token_stream())
        } else if input.peek(token::Paren) {
            Some(input.parse::<proc_macro2::Group>()?.stream())
        } else {
            None
        };
        Ok(Self { key, value })
    }
}

impl Entries {
    pub(super) fn clap(attrs: &[Attribute]) -> Self {
        Self::of(attrs, &["arg", "command", "clap", "structopt"])
    }

    pub(super) fn serde(attrs: &[Attribute]) -> Self {
        Self::of(attrs, &["serde"])
    }

    fn of(attrs: &[Attribute], names: &[&str]) -> Self {
        let wanted =
            attrs.iter().filter(|attr| names.iter().any(|name| attr.path().is_ident(name)));
        let lists = wanted.filter_map(|attr| {
            attr.parse_args_with(Punctuated::<Entry, Token![,]>::parse_terminated).ok()
        });
        Self(lists.flatten().collect())
    }

    /// Whether the bare word `key` is there. `subcommand(..)` would be a builder method instead.
    pub(super) fn has_word(&self, key: &str) -> bool {
        self.0.iter().any(|entry| entry.key == key && entry.value.is_none())
    }

    pub(super) fn has(&self, key: &str) -> bool {
        self.0.iter().any(|entry| entry.key == key)
    }

    /// The expression that renames an argument or a subcommand.
    pub(super) fn name(&self) -> Option<TokenStream> {
        self.0.iter().rfind(|entry| entry.key == "id" || entry.key == "name")?.value.clone()
    }

    /// The long flags of the field `ident`, as far as they are written as literals.
    pub(super) fn longs(&self, ident: &Ident, casing: Casing) -> Vec<(String, Span)> {
        const NAMING: [&str; 5] = ["long", "alias", "aliases", "visible_alias", "visible_aliases"];
        let mut longs = Vec::new();
        for entry in self.0.iter().filter(|entry| NAMING.iter().any(|key| entry.key == key)) {
            match (entry.value.clone(), self.name()) {
                (Some(value), _) | (None, Some(value)) => collect_strings(value, &mut longs),
                (None, None) => longs.push((self.casing(casing).apply(ident), ident.span())),
            }
        }
        longs
    }

    /// The main long flag of the field `ident`, or what it would be.
    pub(super) fn long(&self, ident: &Ident, casing: Casing) -> String {
        let long = self.0.iter().rfind(|entry| entry.key == "long");
        let mut strings = Vec::new();
        collect_strings(
            long.and_then(|long| long.value.clone().or(self.name())).unwrap_or_default(),
            &mut strings,
        );
        strings.pop().map_or_else(|| self.casing(casing).apply(ident), |(long, _)| long)
    }

    /// The `rename_all` in force here.
    pub(super) fn casing(&self, inherited: Casing) -> Casing {
        let value = self
            .0
            .iter()
            .rfind(|entry| entry.key == "rename_all")
            .and_then(|entry| entry.value.clone());
        let Some(name) = value.and_then(|value| syn::parse2::<LitStr>(value).ok()) else {
            return inherited;
        };
        Casing(match name.value().to_upper_camel_case().to_lowercase().trim_end_matches("case") {
            "camel" => str::to_lower_camel_case,
            "pascal" => str::to_upper_camel_case,
            "screamingsnake" => str::to_shouty_snake_case,
            "snake" => str::to_snake_case,
            "lower" => |name| name.to_snake_case().replace('_', ""),
            "upper" => |name| name.to_shouty_snake_case().replace('_', ""),
            "verbatim" => str::to_owned,
            _ => str::to_kebab_case,
        })
    }
}

/// How clap turns a Rust name into a command-line one.
#[derive(Clone, Copy)]
pub(super) struct Casing(fn(&str) -> String);

impl Casing {
    pub(super) const DEFAULT: Self = Self(str::to_kebab_case);

    pub(super) fn apply(self, ident: &Ident) -> String {
        (self.0)(&ident.unraw().to_string())
    }
}

fn collect_strings(tokens: TokenStream, strings: &mut Vec<(String, Span)>) {
    for token in tokens {
        match token {
            TokenTree::Group(group) => collect_strings(group.stream(), strings),
            token => strings.extend(
                syn::parse2::<LitStr>(token.into()).map(|text| (text.value(), text.span())),
            ),
        }
    }
}
