//! An error type, reduced to its codes and what goes with each.

use crate::derive::attr::{self, error};
use darling::error::Accumulator;
use darling::util::{Override, SpannedValue};
use darling::{Error, FromMeta, Result};
use heck::ToShoutySnakeCase;
use proc_macro2::TokenStream;
use quote::{ToTokens, quote};
use syn::ext::IdentExt;
use syn::{Attribute, Data, DeriveInput, Fields, Ident, LitStr, Member, Meta, Type};

/// The variants of `agentcli::Exit`, from exit 1 on.
const EXITS: [&str; 13] = [
    "GeneralError",
    "ArgError",
    "PartialFailure",
    "Precondition",
    "NotFound",
    "Conflict",
    "PermissionDenied",
    "AuthRequired",
    "PaymentRequired",
    "Timeout",
    "RateLimited",
    "Unavailable",
    "Redirected",
];

/// A variant, or the struct.
pub(super) struct Case<'a> {
    pub(super) variant: Option<&'a Ident>,
    pub(super) fields: &'a Fields,
    pub(super) code: LitStr,
    pub(super) exit: Exit,
    pub(super) description: String,
    pub(super) suggestion: Option<LitStr>,
    pub(super) context: Vec<Fact<'a>>,
}

/// An `#[agent(context)]` field.
pub(super) struct Fact<'a> {
    pub(super) key: LitStr,
    pub(super) member: Member,
    pub(super) ty: &'a Type,
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) struct Exit(pub(super) u8);

/// Every key is read wherever it stands, so that a misplaced one gets advice, not "unknown".
#[derive(Default, FromMeta)]
struct Options {
    exit: Option<SpannedValue<Exit>>,
    #[darling(default, with = text)]
    code: Option<LitStr>,
    #[darling(default, with = text)]
    suggestion: Option<LitStr>,
    context: Option<SpannedValue<Override<String>>>,
}

pub(super) fn parse(node: &DeriveInput) -> Result<Vec<Case<'_>>> {
    let mut errors = Error::accumulator();
    let cases = match &node.data {
        Data::Struct(data) => {
            vec![Case::parse(&node.ident, &node.attrs, &data.fields, &mut errors)]
        }
        Data::Enum(data) => {
            let options = Options::parse(&node.attrs, &mut errors);
            options.refuse_context(&mut errors);
            options.refuse_others("each variant that it is meant for", &mut errors);
            let cases = data.variants.iter().map(|variant| Case {
                variant: Some(&variant.ident),
                ..Case::parse(&variant.ident, &variant.attrs, &variant.fields, &mut errors)
            });
            cases.collect()
        }
        Data::Union(data) => {
            errors.push(error(data.union_token, "a union has no codes: use a struct or an enum"));
            Vec::new()
        }
    };
    errors.finish_with(cases)
}

impl<'a> Case<'a> {
    fn parse(
        name: &Ident,
        attrs: &[Attribute],
        fields: &'a Fields,
        errors: &mut Accumulator,
    ) -> Self {
        let options = Options::parse(attrs, errors);
        options.refuse_context(errors);
        let from_name = LitStr::new(&name.unraw().to_string().to_shouty_snake_case(), name.span());
        let members = fields.iter().zip(fields.members());
        Self {
            variant: None,
            fields,
            code: options.code.unwrap_or(from_name),
            exit: options.exit.map_or(Exit(1), |exit| *exit),
            description: first_paragraph(attrs),
            suggestion: options.suggestion,
            context: members
                .filter_map(|(node, member)| Fact::parse(node, member, errors))
                .collect(),
        }
    }
}

impl<'a> Fact<'a> {
    fn parse(node: &'a syn::Field, member: Member, errors: &mut Accumulator) -> Option<Self> {
        let options = Options::parse(&node.attrs, errors);
        options.refuse_others("the variant or struct", errors);
        let mark = options.context?;
        let key = match (&*mark, &node.ident) {
            (Override::Explicit(key), _) if !key.is_empty() => key.clone(),
            (Override::Inherit, Some(name)) => name.unraw().to_string(),
            _ => {
                let advice =
                    r#"this field needs a key in `error.context`: write `context = "name"`"#;
                errors.push(syn::Error::new(mark.span(), advice).into());
                return None;
            }
        };
        Some(Self { key: LitStr::new(&key, mark.span()), member, ty: &node.ty })
    }
}

impl Options {
    fn parse(attrs: &[Attribute], errors: &mut Accumulator) -> Self {
        errors.handle(attr::options(attrs, "agent")).unwrap_or_default()
    }

    fn refuse_context(&self, errors: &mut Accumulator) {
        let advice =
            "`context` marks a field: put `#[agent(context)]` on each that the caller needs";
        errors.extend(self.context.iter().map(|mark| syn::Error::new(mark.span(), advice).into()));
    }

    fn refuse_others(&self, place: &str, errors: &mut Accumulator) {
        let advice = format!("this option describes one error: move it to {place}");
        let texts = self.code.iter().chain(&self.suggestion).map(LitStr::span);
        let spans = self.exit.iter().map(SpannedValue::span).chain(texts);
        errors.extend(spans.map(|span| syn::Error::new(span, &advice).into()));
    }
}

fn text(meta: &Meta) -> Result<Option<LitStr>> {
    let name = meta.path().to_token_stream();
    let advice = format!(r#"`{name}` is text in quotes: write `{name} = ".."`"#);
    LitStr::from_meta(meta).map(Some).map_err(|_| error(meta, advice))
}

fn first_paragraph(attrs: &[Attribute]) -> String {
    let docs = attrs.iter().filter(|attr| attr.path().is_ident("doc"));
    let docs: Vec<_> = docs.filter_map(|attr| String::from_meta(&attr.meta).ok()).collect();
    let text = docs.join("\n");
    let lines = text.trim().lines().map(str::trim).take_while(|line| !line.is_empty());
    lines.collect::<Vec<_>>().join(" ")
}

impl FromMeta for Exit {
    fn from_meta(meta: &Meta) -> Result<Self> {
        let value = meta.require_name_value().map(|pair| pair.value.to_token_stream());
        let parsed = |value: TokenStream| {
            let name = syn::parse2::<syn::Path>(value).ok()?.segments.last()?.ident.clone();
            (1..).zip(EXITS).find(|(_, known)| name == known).map(|(exit, _)| Self(exit))
        };
        if let Some(exit) = value.ok().and_then(parsed) {
            return Ok(exit);
        }
        let advice = match u8::from_meta(meta) {
            Ok(own @ 79..=125) => return Ok(Self(own)),
            Ok(exit @ 1..=13) => format!(
                "exit {exit} means the same in every tool, so it goes by its name: write `exit = {}`, \
                 or a number of your own from 79 to 125",
                EXITS[usize::from(exit) - 1]
            ),
            _ => format!(
                "an exit is a number of your own from 79 to 125, or one of these names, without quotes: {}",
                EXITS.join(", ")
            ),
        };
        Err(error(meta, advice))
    }
}

impl ToTokens for Exit {
    fn to_tokens(&self, tokens: &mut TokenStream) {
        let number = self.0;
        let name = EXITS.get(usize::from(number) - 1).map(|name| quote::format_ident!("{name}"));
        let variant = name.map_or_else(|| quote!(Custom(#number)), ToTokens::into_token_stream);
        tokens.extend(quote!(::agentcli::Exit::#variant));
    }
}
