//! An error type, reduced to its codes and what goes with each.

use darling::error::Accumulator;
use darling::util::{Override, SpannedValue};
use darling::{Error, FromMeta, Result};
use heck::ToShoutySnakeCase;
use quote::ToTokens;
use syn::ext::IdentExt;
use syn::{Attribute, Data, DeriveInput, Fields, Ident, LitStr, Member, Meta, Type};

use super::exit::Exit;
use crate::derive::attr::{self, error_at, error_at_span};

/// One variant of an error enum, or the whole of an error struct.
pub(super) struct ErrorCase<'a> {
    /// `None` for a struct.
    pub(super) variant: Option<&'a Ident>,
    pub(super) fields: &'a Fields,
    pub(super) code: LitStr,
    pub(super) exit: Exit,
    pub(super) description: String,
    pub(super) suggestion: Option<LitStr>,
    pub(super) context_fields: Vec<ContextField<'a>>,
}

/// An `#[agent(context)]` field, whose value goes into `error.context`.
pub(super) struct ContextField<'a> {
    pub(super) key: LitStr,
    pub(super) member: Member,
    pub(super) ty: &'a Type,
}

/// The options of `#[agent(..)]` on an error type, a variant or a field.
///
/// Every option parses in all three places, so that a misplaced option can be refused with advice.
#[derive(Default, FromMeta)]
struct ErrorOptions {
    exit: Option<SpannedValue<Exit>>,
    #[darling(default, with = parse_text)]
    code: Option<LitStr>,
    #[darling(default, with = parse_text)]
    suggestion: Option<LitStr>,
    context: Option<SpannedValue<Override<String>>>,
}

pub(super) fn parse(node: &DeriveInput) -> Result<Vec<ErrorCase<'_>>> {
    let mut errors = Error::accumulator();
    let mut cases = Vec::new();
    match &node.data {
        Data::Struct(data) => {
            cases.push(ErrorCase::parse(&node.ident, &node.attrs, &data.fields, &mut errors));
        }
        Data::Enum(data) => {
            let options = ErrorOptions::parse(&node.attrs, &mut errors);
            options.refuse_field_options(&mut errors);
            options.refuse_case_options("each variant that it is meant for", &mut errors);
            for variant in &data.variants {
                let case =
                    ErrorCase::parse(&variant.ident, &variant.attrs, &variant.fields, &mut errors);
                cases.push(ErrorCase { variant: Some(&variant.ident), ..case });
            }
        }
        Data::Union(data) => {
            let message = "a union has no codes: use a struct or an enum";
            errors.push(error_at(data.union_token, message));
        }
    }
    errors.finish_with(cases)
}

impl<'a> ErrorCase<'a> {
    fn parse(
        name: &Ident,
        attrs: &[Attribute],
        fields: &'a Fields,
        errors: &mut Accumulator,
    ) -> Self {
        let options = ErrorOptions::parse(attrs, errors);
        options.refuse_field_options(errors);

        let mut context_fields = Vec::new();
        for (node, member) in fields.iter().zip(fields.members()) {
            if let Some(field) = ContextField::parse(node, member, errors) {
                context_fields.push(field);
            }
        }
        Self {
            variant: None,
            fields,
            code: options.code.unwrap_or_else(|| default_code(name)),
            exit: options.exit.map_or(Exit::GENERAL_ERROR, |exit| *exit),
            description: first_doc_paragraph(attrs),
            suggestion: options.suggestion,
            context_fields,
        }
    }
}

impl<'a> ContextField<'a> {
    /// Returns `None` for a field without a valid `#[agent(context)]`.
    fn parse(node: &'a syn::Field, member: Member, errors: &mut Accumulator) -> Option<Self> {
        let options = ErrorOptions::parse(&node.attrs, errors);
        options.refuse_case_options("the variant or struct", errors);

        let context = options.context?;
        let key = match (&*context, &node.ident) {
            (Override::Explicit(key), _) if !key.is_empty() => key.clone(),
            (Override::Inherit, Some(name)) => name.unraw().to_string(),
            _ => {
                let message =
                    r#"this field needs a key in `error.context`: write `context = "name"`"#;
                errors.push(error_at_span(context.span(), message));
                return None;
            }
        };
        Some(Self { key: LitStr::new(&key, context.span()), member, ty: &node.ty })
    }
}

impl ErrorOptions {
    fn parse(attrs: &[Attribute], errors: &mut Accumulator) -> Self {
        // After an error the defaults stand in, so that parsing can go on to find other errors.
        errors.handle(attr::parse_options(attrs, "agent")).unwrap_or_default()
    }

    /// Refuses the option that belongs on a field.
    fn refuse_field_options(&self, errors: &mut Accumulator) {
        if let Some(context) = &self.context {
            let message =
                "`context` marks a field: put `#[agent(context)]` on each that the caller needs";
            errors.push(error_at_span(context.span(), message));
        }
    }

    /// Refuses the options that belong on a variant or a struct.
    fn refuse_case_options(&self, right_place: &str, errors: &mut Accumulator) {
        let message = format!("this option describes one error: move it to {right_place}");
        let spans = [
            self.exit.as_ref().map(SpannedValue::span),
            self.code.as_ref().map(LitStr::span),
            self.suggestion.as_ref().map(LitStr::span),
        ];
        for span in spans.into_iter().flatten() {
            errors.push(error_at_span(span, &message));
        }
    }
}

fn parse_text(meta: &Meta) -> Result<Option<LitStr>> {
    if let Ok(text) = LitStr::from_meta(meta) {
        return Ok(Some(text));
    }
    let name = meta.path().to_token_stream();
    Err(error_at(meta, format!(r#"`{name}` is text in quotes: write `{name} = ".."`"#)))
}

/// `NO_SUCH_TASK` for the name `NoSuchTask`.
fn default_code(name: &Ident) -> LitStr {
    LitStr::new(&name.unraw().to_string().to_shouty_snake_case(), name.span())
}

/// The first paragraph of the doc comment, on one line.
fn first_doc_paragraph(attrs: &[Attribute]) -> String {
    let docs: Vec<_> = attrs
        .iter()
        .filter(|attr| attr.path().is_ident("doc"))
        .filter_map(|attr| String::from_meta(&attr.meta).ok())
        .collect();
    let text = docs.join("\n");
    let lines: Vec<_> =
        text.trim().lines().map(str::trim).take_while(|line| !line.is_empty()).collect();
    lines.join(" ")
}
