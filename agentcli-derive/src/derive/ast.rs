//! The derive's input, reduced to what rooting and dispatch need.

use super::attr::{self, Agent, Rules, error};
use super::clap_attr::{Casing, Entries};
use super::{Derive, types};
use darling::error::Accumulator;
use darling::{Error, Result};
use proc_macro2::{Span, TokenStream};
use quote::{ToTokens, format_ident, quote};
use syn::ext::IdentExt;
use syn::spanned::Spanned;
use syn::{Attribute, Data, DeriveInput, Fields, Ident, Member, Meta, Type};

pub(super) struct Input<'a> {
    pub(super) node: &'a DeriveInput,
    pub(super) derive: Derive,
    pub(super) agent: Agent,
    /// The variants of an enum; a struct is one case.
    pub(super) cases: Vec<Case<'a>>,
}

pub(super) struct Case<'a> {
    /// `None` for a struct.
    pub(super) variant: Option<&'a Ident>,
    pub(super) selector: Selector,
    /// A variant's own options.
    pub(super) agent: Agent,
    pub(super) fields: Vec<Field<'a>>,
}

/// When the command line leads to a case.
pub(super) enum Selector {
    /// A struct.
    Always,
    /// A subcommand of this name.
    Named(TokenStream),
    /// One of the subcommands of the enum inside.
    Flattened,
    /// Any subcommand that no other variant has.
    Otherwise,
    Never,
}

pub(super) struct Field<'a> {
    pub(super) node: &'a syn::Field,
    pub(super) member: Member,
    /// What a pattern binds it to.
    pub(super) binding: Ident,
    /// clap's id for it.
    pub(super) id: TokenStream,
    pub(super) longs: Vec<(String, Span)>,
    /// For a secret, the flag that reads it from a file.
    pub(super) from_file: Option<String>,
    pub(super) agent: Agent,
    pub(super) role: Role,
}

pub(super) enum Role {
    Rooted(Rules),
    /// `#[agent(cwd)]`.
    Base,
    /// `#[unrooted]`, or not filled in by the user.
    LeftAlone,
    /// A group of clap's arguments.
    Flattened,
    /// serde's flatten, which often collects leftovers in a map.
    SerdeFlattened,
    Subcommand {
        optional: bool,
    },
    /// The only field of a newtype variant: a subcommand, or data in a config.
    Payload,
    Unmarked,
}

impl<'a> Input<'a> {
    pub(super) fn parse(node: &'a DeriveInput, derive: Derive) -> Result<Self> {
        let mut errors = Error::accumulator();
        let agent = container_options(&node.attrs, &mut errors);
        let casing = Entries::clap(&node.attrs).casing(Casing::DEFAULT);
        let cases = match &node.data {
            Data::Struct(data) => {
                let fields = fields(&data.fields, casing, false, &mut errors);
                vec![Case {
                    variant: None,
                    selector: Selector::Always,
                    agent: Agent::default(),
                    fields,
                }]
            }
            Data::Enum(data) => data
                .variants
                .iter()
                .map(|variant| Case::parse(variant, casing, &mut errors))
                .collect(),
            Data::Union(data) => {
                errors.push(error(
                    data.union_token,
                    "a union has no fields to root: use a struct or an enum",
                ));
                Vec::new()
            }
        };
        errors.finish_with(Self { node, derive, agent, cases })
    }

    pub(super) fn is_enum(&self) -> bool {
        matches!(self.node.data, Data::Enum(_))
    }

    pub(super) fn fields(&self) -> impl Iterator<Item = &Field<'a>> {
        self.cases.iter().flat_map(|case| &case.fields)
    }

    /// Who runs when the command line leads to `case`.
    pub(super) fn target<'c>(&self, case: &'c Case<'a>) -> Target<'c, 'a> {
        if self.derive == Derive::Rooted || matches!(case.selector, Selector::Never) {
            return Target::Nobody;
        }
        let below = case
            .fields
            .iter()
            .find(|field| matches!(field.role, Role::Subcommand { .. } | Role::Payload));
        match below {
            Some(field) if !self.agent.leaf.is_present() && !case.agent.leaf.is_present() => {
                Target::Below {
                    field,
                    optional: matches!(field.role, Role::Subcommand { optional: true }),
                    if_command: case.variant.is_some() && !matches!(field.role, Role::Payload),
                }
            }
            _ => Target::Own,
        }
    }
}

pub(super) enum Target<'c, 'a> {
    Nobody,
    /// The type's own `run`.
    Own,
    /// The command in `field`. The type's own `run` stands in when an `optional` one is absent, or
    /// when `if_command` (an inline variant's subcommand) and the field's type is not a command.
    Below {
        field: &'c Field<'a>,
        optional: bool,
        if_command: bool,
    },
}

impl<'a> Case<'a> {
    fn parse(variant: &'a syn::Variant, casing: Casing, errors: &mut Accumulator) -> Self {
        let clap = Entries::clap(&variant.attrs);
        let casing = clap.casing(casing);
        let is_newtype =
            matches!(&variant.fields, Fields::Unnamed(fields) if fields.unnamed.len() == 1);
        let mut fields = fields(&variant.fields, casing, is_newtype, errors);
        let selector = if clap.has("skip") {
            Selector::Never
        } else if clap.has_word("external_subcommand") {
            Selector::Otherwise
        } else if !clap.has_word("flatten") {
            Selector::Named(
                clap.name().unwrap_or_else(|| casing.apply(&variant.ident).into_token_stream()),
            )
        } else if matches!(fields[..], [Field { role: Role::Payload, .. }]) {
            Selector::Flattened
        } else {
            Selector::Otherwise
        };
        if matches!(selector, Selector::Never | Selector::Otherwise) {
            fields.clear();
        }
        Self {
            variant: Some(&variant.ident),
            selector,
            agent: container_options(&variant.attrs, errors),
            fields,
        }
    }

    /// A pattern for this case that binds `fields`, each with `mode`.
    pub(super) fn pattern<'f>(
        &self,
        fields: impl IntoIterator<Item = &'f Field<'f>>,
        mode: &TokenStream,
    ) -> TokenStream {
        let variant = self.variant.into_iter();
        let bound =
            fields.into_iter().map(|Field { member, binding, .. }| quote!(#member: #mode #binding));
        quote!(Self #(::#variant)* { #(#bound,)* .. })
    }
}

fn container_options(attrs: &[Attribute], errors: &mut Accumulator) -> Agent {
    for name in ["rooted", "unrooted"] {
        if let Some(mark) = attr::find(attrs, name) {
            errors.push(error(
                mark.path(),
                format!("`#[{name}]` marks a field: move it to each field that holds a path"),
            ));
        }
    }
    errors.handle(attr::options(attrs, "agent")).unwrap_or_default()
}

fn fields<'a>(
    fields: &'a Fields,
    casing: Casing,
    is_newtype: bool,
    errors: &mut Accumulator,
) -> Vec<Field<'a>> {
    let parsed = fields.iter().zip(fields.members()).enumerate();
    parsed
        .filter_map(|(index, (node, member))| {
            errors.handle(Field::parse(node, member, index, casing, is_newtype))
        })
        .collect()
}

impl<'a> Field<'a> {
    fn parse(
        node: &'a syn::Field,
        member: Member,
        index: usize,
        casing: Casing,
        is_payload: bool,
    ) -> Result<Self> {
        let (clap, serde) = (Entries::clap(&node.attrs), Entries::serde(&node.attrs));
        let agent: Agent = attr::options(&node.attrs, "agent")?;
        let unmarked = if clap.has_word("subcommand") {
            Role::Subcommand { optional: types::inside_option(&node.ty).is_some() }
        } else if clap.has_word("flatten") {
            Role::Flattened
        } else if serde.has_word("flatten") {
            Role::SerdeFlattened
        } else if clap.has("skip") || serde.has_word("skip") || serde.has_word("skip_deserializing")
        {
            Role::LeftAlone
        } else if is_payload {
            Role::Payload
        } else {
            Role::Unmarked
        };
        let name = match &member {
            Member::Named(ident) => ident.unraw().to_string(),
            Member::Unnamed(position) => position.index.to_string(),
        };
        Ok(Self {
            node,
            member,
            binding: format_ident!("__field{index}", span = Span::mixed_site()),
            id: clap.name().unwrap_or_else(|| name.into_token_stream()),
            longs: node.ident.as_ref().map(|ident| clap.longs(ident, casing)).unwrap_or_default(),
            from_file: node
                .ident
                .as_ref()
                .filter(|_| agent.secret.is_present())
                .map(|ident| clap.long(ident, casing) + "-from-file"),
            role: marked_role(&node.attrs, &agent, unmarked)?,
            agent,
        })
    }

    pub(super) fn ty(&self) -> &'a Type {
        &self.node.ty
    }

    /// The type of the command in a subcommand field.
    pub(super) fn command_ty(&self) -> &'a Type {
        match self.role {
            Role::Subcommand { .. } => types::inside_option(self.ty()).unwrap_or(self.ty()),
            _ => self.ty(),
        }
    }

    /// Whether rooting goes into it without a mark.
    pub(super) fn is_descended(&self) -> bool {
        matches!(
            self.role,
            Role::Flattened | Role::SerdeFlattened | Role::Subcommand { .. } | Role::Payload
        )
    }

    pub(super) fn span(&self) -> Span {
        self.node.ident.as_ref().map_or_else(|| self.ty().span(), Ident::span)
    }
}

/// The role that the field's marks give it, in place of the `unmarked` one.
fn marked_role(attrs: &[Attribute], agent: &Agent, unmarked: Role) -> Result<Role> {
    let is_base = agent.cwd.is_present();
    let is_group = matches!(unmarked, Role::Flattened | Role::Subcommand { .. });
    let rules: Rules = attr::options(attrs, "rooted")?;
    match (attr::find(attrs, "rooted"), attr::find(attrs, "unrooted")) {
        (Some(_), Some(mark)) => {
            Err(error(mark.path(), "a field is either `#[rooted]` or `#[unrooted]`: remove one"))
        }
        (_, Some(mark)) if !matches!(mark.meta, Meta::Path(_)) => Err(error(
            mark.path(),
            "`#[unrooted]` takes no options: write it bare, or use `#[rooted(..)]`",
        )),
        (_, Some(mark)) if is_base => Err(error(
            mark.path(),
            "an `#[agent(cwd)]` field holds the base, which is absolute: remove `#[unrooted]`",
        )),
        (_, Some(_)) => Ok(Role::LeftAlone),
        (Some(mark), _) if is_group && !matches!(mark.meta, Meta::Path(_)) => Err(error(
            mark.path(),
            "these options apply to a path: move them to the fields inside this group",
        )),
        _ if is_base && is_group => {
            let advice = "`#[agent(cwd)]` marks one flag: move it to that field inside this group";
            Err(syn::Error::new(agent.cwd.span(), advice).into())
        }
        _ if is_base => Ok(Role::Base),
        (Some(_), _) if !is_group => Ok(Role::Rooted(rules)),
        _ => Ok(unmarked),
    }
}
