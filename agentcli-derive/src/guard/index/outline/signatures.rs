//! Records the items that have a signature: functions, constants, types, traits and impls.

use crate::guard::index::{
    Definition, Function, Impl, Type, TypeKind,
    items::Item,
    outline::{Outliner, Place},
};
use crate::guard::source::{Cursor, Kind, Mark, Token, split_types};

impl Outliner<'_> {
    pub(super) fn function(&mut self, item: &Item, place: Place) {
        let mut cursor = Cursor::new(item.tokens);
        let Some(name) = cursor.advance() else { return };
        let generics = cursor.generics();
        let parameters = cursor.eat_kind(Kind::Parens);
        cursor.eat("->");
        let returns = cursor.type_until(ends_header);
        let inside = self.with_generics(generics, &mut cursor, place);
        let function = Function {
            name: name.text.to_owned(),
            owner: place.owner,
            is_exported: item.is_exported,
            scope: inside.scope,
            parameters: parameters.map(|group| place.code.covering(&[*group])),
            returns: place.code.covering(returns),
            body: place.code.covering(cursor.rest),
        };
        self.add_function(function, name.text, item.public, place);
    }

    pub(super) fn constant(&mut self, item: &Item, place: Place) {
        let mut cursor = Cursor::new(item.tokens);
        let Some(name) = cursor.until(|token| token.is(":")).last() else {
            return;
        };
        cursor.advance();
        let returns = cursor.type_until(|token| token.is("="));
        cursor.advance();
        let function = Function {
            name: name.text.to_owned(),
            owner: place.owner,
            is_exported: item.is_exported,
            scope: place.scope,
            parameters: None,
            returns: place.code.covering(returns),
            body: place.code.covering(cursor.rest),
        };
        self.add_function(function, name.text, item.public, place);
    }

    fn add_function(&mut self, function: Function, name: &str, public: bool, place: Place) {
        let id = self.package.functions.add(function);
        if let Some(owner) = place.owner {
            self.package.impls[owner].functions.push(id);
            let namesakes = self.package.members.entry(name.to_owned());
            namesakes.or_default().push(id);
        } else {
            self.define(place.scope, name, public, Definition::Function(id));
        }
    }

    pub(super) fn alias(&mut self, item: &Item, place: Place) {
        let mut cursor = Cursor::new(item.tokens);
        if let [name, ..] = cursor.type_until(|token| token.is("="))
            && place.owner.is_none()
        {
            let alias = Definition::Alias(place.snippet(cursor.rest));
            self.define(place.scope, name.text, item.public, alias);
        }
    }

    pub(super) fn data_type(&mut self, item: &Item, kind: TypeKind, place: Place) {
        let mut cursor = Cursor::new(item.tokens);
        let Some(name) = cursor.advance() else { return };
        let generics = cursor.generics();
        let tuple = cursor.eat_kind(Kind::Parens).map(std::slice::from_ref);
        let inside = self.with_generics(generics, &mut cursor, place);
        let mut marks = item.attributes.marks.clone();
        // The macro may add a `raw` of its own.
        marks.extend(place.in_macro_input.then_some(Mark::SometimesRaw));
        let id = self.package.types.add(Type {
            kind,
            contents: inside.snippet(tuple.unwrap_or(cursor.rest)),
            marks,
            impls: Vec::new(),
            implementors: Vec::new(),
        });
        self.define(place.scope, name.text, item.public, Definition::Type(id));
    }

    /// A trait is a type with one impl, which holds its default methods.
    pub(super) fn trait_block(&mut self, item: &Item, place: Place) {
        let [name, ..] = item.tokens else { return };
        let name_alone = Item {
            attributes: crate::guard::source::Attributes::default(),
            tokens: &item.tokens[..1],
            ..*item
        };
        self.data_type(&name_alone, TypeKind::Trait, place);
        let mut cursor = Cursor::new(&item.tokens[1..]);
        let generics = cursor.generics();
        cursor.type_until(ends_header);
        let inside = self.with_generics(generics, &mut cursor, place);
        self.add_impl(item, &[*name], &[], inside);
    }

    pub(super) fn impl_block(&mut self, item: &Item, place: Place) {
        let mut cursor = Cursor::new(item.tokens);
        let generics = cursor.generics();
        let first = cursor.type_until(|token| token.is("for") || ends_header(token));
        let (trait_path, self_type) = if cursor.eat("for") {
            (first, cursor.type_until(ends_header))
        } else {
            (&[][..], first)
        };
        let inside = self.with_generics(generics, &mut cursor, place);
        self.add_impl(item, self_type, trait_path, inside);
    }

    fn add_impl(&mut self, item: &Item, self_type: &[Token], trait_path: &[Token], place: Place) {
        let mut name = Cursor::new(self_type);
        name.until(Token::is_name);
        let trait_path = Cursor::new(trait_path).path().segments;
        let owner = self.package.impls.add(Impl {
            is_command: item.attributes.command,
            is_plain: trait_path.is_empty()
                && !place.in_macro_input
                && !item.attributes.command
                && !item.attributes.marks.contains(&Mark::Unknown),
            self_type: place.snippet(self_type),
            self_name: name.path().name().to_owned(),
            trait_path: trait_path.into_iter().map(str::to_owned).collect(),
            functions: Vec::new(),
            types: Vec::new(),
            local_trait: None,
        });
        if item.attributes.command {
            self.package.commands.push(place.snippet(self_type));
        }
        let mut inside = place;
        inside.owner = Some(owner);
        inside.scope = self.package.add_scope(Some(place.scope), None);
        let alias = Definition::Alias(place.snippet(self_type));
        self.define(inside.scope, "Self", false, alias);
        if let Some(body) = item.tokens.last() {
            self.items(&body.inner(), inside);
        }
    }

    /// Takes the `where` clause, if one comes next, and opens a scope for the parameters.
    fn with_generics<'a>(
        &mut self,
        generics: &[Token],
        cursor: &mut Cursor,
        mut place: Place<'a>,
    ) -> Place<'a> {
        cursor.eat("where");
        let clause = cursor.type_until(|token| token.kind == Kind::Braces);
        if generics.is_empty() {
            return place;
        }
        place.scope = self.package.add_scope(Some(place.scope), None);
        let mut declared = Vec::new();
        for parameter in split_types(generics) {
            if let [name, bounds @ ..] = parameter.rest
                && name.is_name()
            {
                declared.push(name.text);
                let parameter = Definition::Parameter(place.snippet(bounds));
                self.define(place.scope, name.text, false, parameter);
            }
        }
        for predicate in split_types(clause) {
            if let [name, colon, bounds @ ..] = predicate.rest
                && colon.is(":")
                && declared.contains(&name.text)
            {
                let parameter = Definition::Parameter(place.snippet(bounds));
                self.define(place.scope, name.text, false, parameter);
            }
        }
        place
    }
}

fn ends_header(token: &Token) -> bool {
    matches!(token.kind, Kind::Braces) || token.is("where")
}
