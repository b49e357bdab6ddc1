//! Reads the fields and variants of a type. They are lexed on each request, and not at loading.

use super::PackageIndex;
use super::definitions::{Scope, TypeDef, TypeKind};
use super::items::Visibility;
use super::table::Id;
use super::types::TypeSet;
use crate::guard::source::{Attributes, Mark, Token, TokenKind, split_commas, split_type_commas};

/// One variant of an enum, or the whole of a struct.
#[derive(Clone)]
pub(crate) struct IndexedVariant {
    /// The marks on the variant. A struct's marks are in [`TypeDef::marks`].
    pub(crate) marks: Vec<Mark>,
    pub(crate) fields: Vec<IndexedField>,
}

#[derive(Clone)]
pub(crate) struct IndexedField {
    pub(crate) marks: Vec<Mark>,
    pub(crate) types: TypeSet,
}

impl PackageIndex {
    /// The variants of an enum. A struct has exactly one.
    pub(crate) fn variants(&self, id: Id<TypeDef>) -> Vec<IndexedVariant> {
        let TypeDef { kind, contents, .. } = &self.types[id];
        if *kind != TypeKind::Enum {
            let fields = self.read_fields(contents.code.tokens().first(), contents.scope);
            return vec![IndexedVariant { marks: Vec::new(), fields }];
        }

        let mut variants = Vec::new();
        for mut variant in split_commas(&contents.code.inner_tokens()) {
            let marks = Attributes::take_outer(&mut variant, self.test_code).marks;
            let _name = variant.advance();
            let fields = self.read_fields(variant.peek(), contents.scope);
            variants.push(IndexedVariant { marks, fields });
        }
        variants
    }

    /// Reads the fields in a bracketed `group`. A unit struct or variant has no group.
    fn read_fields(&self, group: Option<&Token>, scope: Id<Scope>) -> Vec<IndexedField> {
        let mut fields = Vec::new();
        let Some(group) = group else { return fields };
        for mut field in split_type_commas(&group.inner()) {
            let marks = Attributes::take_outer(&mut field, self.test_code).marks;
            Visibility::take(&mut field);
            let written_type = match field.remaining {
                [_name, colon, written_type @ ..] if colon.is(":") => written_type,
                unnamed => unnamed,
            };
            fields.push(IndexedField { marks, types: self.types_in(written_type, scope) });
        }
        fields
    }

    /// The package's types in all fields of all variants.
    pub(crate) fn all_field_types(&self, id: Id<TypeDef>) -> Vec<Id<TypeDef>> {
        let mut types = TypeSet::default();
        for field in self.variants(id).iter().flat_map(|variant| &variant.fields) {
            types.merge(&field.types);
        }
        types.local
    }

    /// The types of one field, if it exists. For a tuple, `name` is the field's position. For a
    /// struct, `variant` is ignored.
    pub(crate) fn field_types(
        &self,
        id: Id<TypeDef>,
        variant: Option<&str>,
        name: &str,
    ) -> Option<TypeSet> {
        let group = self.fields_group(id, variant)?;
        for (position, mut field) in split_type_commas(&group.inner()).enumerate() {
            Attributes::take_outer(&mut field, self.test_code);
            Visibility::take(&mut field);
            let is_wanted = match group.kind {
                TokenKind::Braces => field.eat(name) && field.eat(":"),
                _ => name.parse() == Ok(position),
            };
            if is_wanted {
                return Some(self.types_in(field.remaining, self.types[id].contents.scope));
            }
        }
        None
    }

    pub(super) fn has_variant(&self, id: Id<TypeDef>, name: &str) -> bool {
        self.types[id].kind == TypeKind::Enum && self.fields_group(id, Some(name)).is_some()
    }

    /// The group that holds the fields of a struct or of one variant. A unit variant gives its
    /// name instead, which is a token with nothing inside.
    fn fields_group(&self, id: Id<TypeDef>, variant_name: Option<&str>) -> Option<Token<'_>> {
        let TypeDef { kind, contents, .. } = &self.types[id];
        let group = *contents.code.tokens().first()?;
        if *kind != TypeKind::Enum {
            return Some(group);
        }

        let variant_name = variant_name?;
        for mut variant in split_commas(&group.inner()) {
            Attributes::take_outer(&mut variant, self.test_code);
            match variant.remaining {
                [name, fields, ..] if name.is(variant_name) => return Some(*fields),
                [name] if name.is(variant_name) => return Some(*name),
                _ => {}
            }
        }
        None
    }
}
