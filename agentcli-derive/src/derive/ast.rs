//! The derive's input, reduced to what rooting and dispatch need.

use darling::error::Accumulator;
use darling::{Error, Result};
use proc_macro2::{Span, TokenStream};
use quote::{ToTokens, format_ident, quote};
use syn::spanned::Spanned;
use syn::{Attribute, Data, DeriveInput, Fields, Generics, Ident, Member, Meta, Type, parse_quote};

use super::attr::{self, AgentOptions, RootedOptions, error_at};
use super::clap_attr::{Casing, ForeignOptions, LongFlag};
use super::types;

#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) enum Derive {
    /// Generates rooting and dispatch.
    AgentCommand,
    /// Generates rooting alone.
    Rooted,
}

pub(super) struct Input<'a> {
    pub(super) node: &'a DeriveInput,
    pub(super) derive: Derive,
    pub(super) options: AgentOptions,
    /// The variants of an enum. A struct has exactly one case.
    pub(super) cases: Vec<Case<'a>>,
}

/// One variant of an enum, or the whole of a struct.
pub(super) struct Case<'a> {
    /// `None` for a struct.
    pub(super) variant: Option<&'a Ident>,
    pub(super) selector: Selector,
    /// The options on the variant. A struct's options are in [`Input::options`].
    pub(super) options: AgentOptions,
    pub(super) fields: Vec<Field<'a>>,
}

/// Which command lines select a case.
pub(super) enum Selector {
    /// The case is a struct.
    Always,
    /// The subcommand whose name this expression gives.
    Named(TokenStream),
    /// Any subcommand of the enum that the variant holds.
    Flattened,
    /// Any subcommand that no other variant has.
    CatchAll,
    /// clap skips the variant.
    Never,
}

pub(super) struct Field<'a> {
    pub(super) node: &'a syn::Field,
    pub(super) member: Member,
    /// The variable that generated patterns bind the field to.
    pub(super) binding: Ident,
    /// An expression for the id of clap's argument.
    pub(super) clap_id: TokenStream,
    pub(super) long_flags: Vec<LongFlag>,
    /// For a secret, the name of the flag that reads it from a file.
    pub(super) secret_file_flag: Option<String>,
    pub(super) options: AgentOptions,
    pub(super) role: FieldRole,
}

pub(super) enum FieldRole {
    /// `#[rooted]`.
    Rooted(RootedOptions),
    /// `#[agent(cwd)]`, which receives the base directory.
    Base,
    /// `#[unrooted]`, or a field that clap or serde skips.
    LeftAlone,
    /// A group of arguments, under clap's `flatten`.
    Flattened,
    /// serde's `flatten`, which often collects leftover keys in a map.
    SerdeFlattened,
    Subcommand {
        is_optional: bool,
    },
    /// The only field of a newtype variant: a subcommand, or data in a config.
    Newtype,
    Unmarked,
}

/// Whose `run` handles a command line that selects a case.
#[derive(Clone, Copy)]
pub(super) enum Handler<'i, 'a> {
    /// The type is not a command, or the case is never selected.
    Nobody,
    OwnRun,
    Subcommand(Subcommand<'i, 'a>),
}

/// The field that a case dispatches to, and when the type's own `run` handles the call instead.
#[derive(Clone, Copy)]
pub(super) struct Subcommand<'i, 'a> {
    pub(super) field: &'i Field<'a>,
    /// The command line may leave the subcommand out.
    pub(super) is_optional: bool,
    /// The field's type need not be a command. This holds for a `subcommand` field in a variant.
    pub(super) may_be_plain_data: bool,
}

/// How a generated pattern binds fields.
#[derive(Clone, Copy)]
pub(super) enum BindingMode {
    Ref,
    RefMut,
}

impl Derive {
    /// The type's generics, with the bounds that every generic command needs.
    pub(super) fn impl_generics(self, node: &DeriveInput) -> Generics {
        let mut generics = node.generics.clone();
        if self == Self::AgentCommand && !generics.params.is_empty() {
            let bound = parse_quote!(Self: ::core::marker::Send + ::core::marker::Sync + 'static);
            generics.make_where_clause().predicates.push(bound);
        }
        generics
    }
}

impl<'a> Input<'a> {
    pub(super) fn parse(node: &'a DeriveInput, derive: Derive) -> Result<Self> {
        let mut errors = Error::accumulator();
        let options = parse_container_options(&node.attrs, &mut errors);
        let casing = ForeignOptions::clap(&node.attrs).casing(Casing::DEFAULT);

        let mut cases = Vec::new();
        match &node.data {
            Data::Struct(data) => cases.push(Case::from_struct(&data.fields, casing, &mut errors)),
            Data::Enum(data) => {
                for variant in &data.variants {
                    cases.push(Case::from_variant(variant, casing, &mut errors));
                }
            }
            Data::Union(data) => {
                let message = "a union has no fields to root: use a struct or an enum";
                errors.push(error_at(data.union_token, message));
            }
        }
        errors.finish_with(Self { node, derive, options, cases })
    }

    pub(super) fn is_enum(&self) -> bool {
        matches!(self.node.data, Data::Enum(_))
    }

    /// The fields of all cases.
    pub(super) fn fields(&self) -> impl Iterator<Item = &Field<'a>> {
        self.cases.iter().flat_map(|case| &case.fields)
    }

    pub(super) fn handler<'i>(&self, case: &'i Case<'a>) -> Handler<'i, 'a> {
        if self.derive == Derive::Rooted || matches!(case.selector, Selector::Never) {
            return Handler::Nobody;
        }
        if self.options.leaf.is_present() || case.options.leaf.is_present() {
            return Handler::OwnRun;
        }
        for field in &case.fields {
            let subcommand = match field.role {
                FieldRole::Subcommand { is_optional } => {
                    Subcommand { field, is_optional, may_be_plain_data: case.variant.is_some() }
                }
                FieldRole::Newtype => {
                    Subcommand { field, is_optional: false, may_be_plain_data: false }
                }
                _ => continue,
            };
            return Handler::Subcommand(subcommand);
        }
        Handler::OwnRun
    }
}

impl<'i, 'a> Handler<'i, 'a> {
    /// The subcommand, if `field` is the one that holds it.
    pub(super) fn subcommand_in(self, field: &Field<'_>) -> Option<Subcommand<'i, 'a>> {
        match self {
            Self::Subcommand(subcommand) if subcommand.field.member == field.member => {
                Some(subcommand)
            }
            _ => None,
        }
    }
}

impl<'a> Case<'a> {
    fn from_struct(fields: &'a Fields, casing: Casing, errors: &mut Accumulator) -> Self {
        Self {
            variant: None,
            selector: Selector::Always,
            options: AgentOptions::default(),
            fields: parse_fields(fields, casing, errors),
        }
    }

    fn from_variant(variant: &'a syn::Variant, casing: Casing, errors: &mut Accumulator) -> Self {
        let clap = ForeignOptions::clap(&variant.attrs);
        let casing = clap.casing(casing);

        let mut fields = parse_fields(&variant.fields, casing, errors);
        if let [only] = &mut fields[..]
            && is_newtype(variant)
            && matches!(only.role, FieldRole::Unmarked)
        {
            only.role = FieldRole::Newtype;
        }

        let selector = variant_selector(variant, &clap, casing, &fields);
        if matches!(selector, Selector::Never | Selector::CatchAll) {
            fields.clear();
        }
        let options = parse_container_options(&variant.attrs, errors);
        Self { variant: Some(&variant.ident), selector, options, fields }
    }

    /// A pattern that matches this case, and binds each of `fields` to its [`Field::binding`].
    pub(super) fn pattern(&self, fields: &[&Field<'_>], mode: BindingMode) -> TokenStream {
        let mode = match mode {
            BindingMode::Ref => quote!(ref),
            BindingMode::RefMut => quote!(ref mut),
        };
        let variant = self.variant.map(|variant| quote!(::#variant));
        let members = fields.iter().map(|field| &field.member);
        let bindings = fields.iter().map(|field| &field.binding);
        quote!(Self #variant { #(#members: #mode #bindings,)* .. })
    }
}

fn is_newtype(variant: &syn::Variant) -> bool {
    matches!(&variant.fields, Fields::Unnamed(fields) if fields.unnamed.len() == 1)
}

fn variant_selector(
    variant: &syn::Variant,
    clap: &ForeignOptions,
    casing: Casing,
    fields: &[Field<'_>],
) -> Selector {
    if clap.has_key("skip") {
        return Selector::Never;
    }
    if clap.has_bare_key("external_subcommand") {
        return Selector::CatchAll;
    }
    if clap.has_bare_key("flatten") {
        return match fields {
            [Field { role: FieldRole::Newtype, .. }] => Selector::Flattened,
            // The derive cannot ask the enum inside which subcommands it has.
            _ => Selector::CatchAll,
        };
    }
    match clap.explicit_name() {
        Some(name) => Selector::Named(name),
        None => Selector::Named(casing.apply(&variant.ident).into_token_stream()),
    }
}

/// Parses `#[agent(..)]` on a type or a variant.
fn parse_container_options(attrs: &[Attribute], errors: &mut Accumulator) -> AgentOptions {
    for name in ["rooted", "unrooted"] {
        if let Some(misplaced) = attr::find(attrs, name) {
            let message =
                format!("`#[{name}]` marks a field: move it to each field that holds a path");
            errors.push(error_at(misplaced.path(), message));
        }
    }
    // After an error the defaults stand in, so that parsing can go on to find other errors.
    errors.handle(attr::parse_options(attrs, "agent")).unwrap_or_default()
}

fn parse_fields<'a>(nodes: &'a Fields, casing: Casing, errors: &mut Accumulator) -> Vec<Field<'a>> {
    let mut fields = Vec::new();
    for (index, (node, member)) in nodes.iter().zip(nodes.members()).enumerate() {
        match Field::parse(node, member, index, casing) {
            Ok(field) => fields.push(field),
            Err(error) => errors.push(error),
        }
    }
    fields
}

impl<'a> Field<'a> {
    fn parse(node: &'a syn::Field, member: Member, index: usize, casing: Casing) -> Result<Self> {
        let clap = ForeignOptions::clap(&node.attrs);
        let options: AgentOptions = attr::parse_options(&node.attrs, "agent")?;
        let role = field_role(node, &options, &clap)?;
        let binding = format_ident!("__field{index}", span = Span::mixed_site());
        let clap_id = match clap.explicit_name() {
            Some(id) => id,
            None => types::member_name(&member).into_token_stream(),
        };

        let mut long_flags = Vec::new();
        let mut secret_file_flag = None;
        if let Some(ident) = &node.ident {
            long_flags = clap.long_flags(ident, casing);
            if options.secret.is_present() {
                secret_file_flag = Some(clap.main_long_flag(ident, casing) + "-from-file");
            }
        }
        Ok(Self { node, member, binding, clap_id, long_flags, secret_file_flag, options, role })
    }

    pub(super) fn ty(&self) -> &'a Type {
        &self.node.ty
    }

    /// The field's type, without the `Option` around an optional subcommand.
    pub(super) fn command_ty(&self) -> &'a Type {
        match self.role {
            FieldRole::Subcommand { .. } => types::inside_option(self.ty()).unwrap_or(self.ty()),
            _ => self.ty(),
        }
    }

    /// Whether the field has fields of its own, which rooting visits without a `#[rooted]`.
    pub(super) fn is_nested(&self) -> bool {
        matches!(
            self.role,
            FieldRole::Flattened
                | FieldRole::SerdeFlattened
                | FieldRole::Subcommand { .. }
                | FieldRole::Newtype
        )
    }

    /// The span of the field's name, or of its type if it has no name.
    pub(super) fn span(&self) -> Span {
        match &self.node.ident {
            Some(ident) => ident.span(),
            None => self.ty().span(),
        }
    }
}

/// Decides a field's role. Our own attributes win over what clap's and serde's imply.
fn field_role(
    node: &syn::Field,
    options: &AgentOptions,
    clap: &ForeignOptions,
) -> Result<FieldRole> {
    let rooted_options: RootedOptions = attr::parse_options(&node.attrs, "rooted")?;
    let rooted = attr::find(&node.attrs, "rooted");
    let is_base = options.cwd.is_present();

    if let Some(unrooted) = attr::find(&node.attrs, "unrooted") {
        if rooted.is_some() {
            let message = "a field is either `#[rooted]` or `#[unrooted]`: remove one";
            return Err(error_at(unrooted.path(), message));
        }
        if has_options(unrooted) {
            let message = "`#[unrooted]` takes no options: write it bare, or use `#[rooted(..)]`";
            return Err(error_at(unrooted.path(), message));
        }
        if is_base {
            let message =
                "an `#[agent(cwd)]` field holds the base, which is absolute: remove `#[unrooted]`";
            return Err(error_at(unrooted.path(), message));
        }
        return Ok(FieldRole::LeftAlone);
    }

    let implied = implied_role(node, clap);
    if matches!(implied, FieldRole::Flattened | FieldRole::Subcommand { .. }) {
        if let Some(rooted) = rooted
            && has_options(rooted)
        {
            let message =
                "these options apply to a path: move them to the fields inside this group";
            return Err(error_at(rooted.path(), message));
        }
        if is_base {
            let message = "`#[agent(cwd)]` marks one flag: move it to that field inside this group";
            return Err(attr::error_at_span(options.cwd.span(), message));
        }
        return Ok(implied);
    }

    if is_base {
        return Ok(FieldRole::Base);
    }
    if rooted.is_some() {
        return Ok(FieldRole::Rooted(rooted_options));
    }
    Ok(implied)
}

/// The role that clap's and serde's attributes give a field.
fn implied_role(node: &syn::Field, clap: &ForeignOptions) -> FieldRole {
    let serde = ForeignOptions::serde(&node.attrs);
    let serde_skips = serde.has_bare_key("skip") || serde.has_bare_key("skip_deserializing");

    if clap.has_bare_key("subcommand") {
        FieldRole::Subcommand { is_optional: types::inside_option(&node.ty).is_some() }
    } else if clap.has_bare_key("flatten") {
        FieldRole::Flattened
    } else if serde.has_bare_key("flatten") {
        FieldRole::SerdeFlattened
    } else if clap.has_key("skip") || serde_skips {
        FieldRole::LeftAlone
    } else {
        FieldRole::Unmarked
    }
}

fn has_options(attr: &Attribute) -> bool {
    !matches!(attr.meta, Meta::Path(_))
}
