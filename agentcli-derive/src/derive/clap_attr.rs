//! Reads clap's and serde's attributes.
//!
//! Parsing is lenient, because those crates' own derives report misuse.

use heck::{ToKebabCase, ToLowerCamelCase, ToShoutySnakeCase, ToSnakeCase, ToUpperCamelCase};
use proc_macro2::{Group, Span, TokenStream, TokenTree};
use quote::ToTokens;
use syn::ext::IdentExt;
use syn::parse::{Parse, ParseStream};
use syn::punctuated::Punctuated;
use syn::{Attribute, Expr, Ident, LitStr, Token, token};

/// The options in another crate's attributes on one item, in the order written.
pub(super) struct ForeignOptions(Vec<ForeignOption>);

/// `key`, `key = value` or `key(value)`.
struct ForeignOption {
    key: Ident,
    value: Option<TokenStream>,
}

pub(super) struct LongFlag {
    /// The name without its leading `--`.
    pub(super) name: String,
    pub(super) span: Span,
}

/// How clap turns a Rust name into a name on the command line.
#[derive(Clone, Copy)]
pub(super) struct Casing(fn(&str) -> String);

impl Parse for ForeignOption {
    fn parse(input: ParseStream<'_>) -> syn::Result<Self> {
        let key = input.call(Ident::parse_any)?;
        let value = if input.parse::<Option<Token![=]>>()?.is_some() {
            Some(input.parse::<Expr>()?.into_token_stream())
        } else if input.peek(token::Paren) {
            Some(input.parse::<Group>()?.stream())
        } else {
            None
        };
        Ok(Self { key, value })
    }
}

impl ForeignOptions {
    pub(super) fn clap(attrs: &[Attribute]) -> Self {
        Self::parse(attrs, &["arg", "command", "clap", "structopt"])
    }

    pub(super) fn serde(attrs: &[Attribute]) -> Self {
        Self::parse(attrs, &["serde"])
    }

    fn parse(attrs: &[Attribute], attribute_names: &[&str]) -> Self {
        let parse_list = Punctuated::<ForeignOption, Token![,]>::parse_terminated;
        let mut options = Vec::new();
        for attr in attrs {
            if !attribute_names.iter().any(|name| attr.path().is_ident(name)) {
                continue;
            }
            if let Ok(list) = attr.parse_args_with(parse_list) {
                options.extend(list);
            }
        }
        Self(options)
    }

    pub(super) fn has_key(&self, key: &str) -> bool {
        self.0.iter().any(|option| option.key == key)
    }

    /// Whether `key` is there without a value. For clap the difference matters: `subcommand` marks
    /// a field, while `subcommand(..)` calls a builder method.
    pub(super) fn has_bare_key(&self, key: &str) -> bool {
        self.0.iter().any(|option| option.key == key && option.value.is_none())
    }

    /// The expression that renames an argument or a subcommand.
    pub(super) fn explicit_name(&self) -> Option<TokenStream> {
        self.last_of(&["id", "name"])?.value.clone()
    }

    /// The long flags of the field `ident`, aliases included. A name that is not written as a
    /// literal is left out.
    pub(super) fn long_flags(&self, ident: &Ident, casing: Casing) -> Vec<LongFlag> {
        const KEYS: [&str; 5] = ["long", "alias", "aliases", "visible_alias", "visible_aliases"];

        let mut flags = Vec::new();
        for option in self.0.iter().filter(|option| option.has_key_among(&KEYS)) {
            if let Some(names) = self.value_or_explicit_name(option) {
                for literal in string_literals(names) {
                    flags.push(LongFlag { name: literal.value(), span: literal.span() });
                }
            } else {
                flags.push(LongFlag { name: self.casing(casing).apply(ident), span: ident.span() });
            }
        }
        flags
    }

    /// The long flag of the field `ident`. A field without one gets the name that `long` would
    /// give.
    pub(super) fn main_long_flag(&self, ident: &Ident, casing: Casing) -> String {
        if let Some(long) = self.last_of(&["long"])
            && let Some(name) = self.value_or_explicit_name(long)
            && let Some(literal) = string_literals(name).last()
        {
            return literal.value();
        }
        self.casing(casing).apply(ident)
    }

    /// The casing that `rename_all` selects here, or else the `inherited` casing.
    pub(super) fn casing(&self, inherited: Casing) -> Casing {
        if let Some(option) = self.last_of(&["rename_all"])
            && let Some(value) = &option.value
            && let Ok(name) = syn::parse2::<LitStr>(value.clone())
        {
            return Casing::from_name(&name.value());
        }
        inherited
    }

    /// Of several options that set the same thing, clap uses the last.
    fn last_of(&self, keys: &[&str]) -> Option<&ForeignOption> {
        self.0.iter().rfind(|option| option.has_key_among(keys))
    }

    /// A bare `long` takes its name from `id = ..`, if the argument has one.
    fn value_or_explicit_name(&self, option: &ForeignOption) -> Option<TokenStream> {
        option.value.clone().or_else(|| self.explicit_name())
    }
}

impl ForeignOption {
    fn has_key_among(&self, keys: &[&str]) -> bool {
        keys.iter().any(|key| self.key == key)
    }
}

impl Casing {
    pub(super) const DEFAULT: Self = Self(str::to_kebab_case);

    /// Accepts the same spellings as clap, such as `snake`, `snake_case` and `SnakeCase`.
    fn from_name(name: &str) -> Self {
        let normalized = name.to_upper_camel_case().to_lowercase();
        match normalized.trim_end_matches("case") {
            "camel" => Self(str::to_lower_camel_case),
            "pascal" => Self(str::to_upper_camel_case),
            "screamingsnake" => Self(str::to_shouty_snake_case),
            "snake" => Self(str::to_snake_case),
            "lower" => Self(|name| name.to_snake_case().replace('_', "")),
            "upper" => Self(|name| name.to_shouty_snake_case().replace('_', "")),
            "verbatim" => Self(str::to_owned),
            _ => Self::DEFAULT,
        }
    }

    pub(super) fn apply(self, ident: &Ident) -> String {
        (self.0)(&ident.unraw().to_string())
    }
}

/// The string literals anywhere in `tokens`.
fn string_literals(tokens: TokenStream) -> Vec<LitStr> {
    let mut literals = Vec::new();
    for token in tokens {
        if let TokenTree::Group(group) = token {
            literals.extend(string_literals(group.stream()));
        } else if let Ok(literal) = syn::parse2(token.into()) {
            literals.push(literal);
        }
    }
    literals
}
