//! Records the items that have a signature: functions, constants, types, traits and impls.

use super::{ItemContext, Outliner};
use crate::guard::index::definitions::{Definition, Function, ImplBlock, TypeDef, TypeKind};
use crate::guard::index::items::{Item, Visibility};
use crate::guard::source::{Attributes, Cursor, Mark, Token, TokenKind, split_type_commas};

impl Outliner<'_> {
    pub(super) fn record_function(&mut self, item: &Item, context: ItemContext) {
        let mut cursor = Cursor::new(item.tokens);
        let Some(name) = cursor.advance() else { return };
        let generics = cursor.take_generics();
        let parameters = cursor.eat_kind(TokenKind::Parens);
        cursor.eat("->");
        let return_type = cursor.take_type_until(is_where_or_body);
        let where_clause = take_where_clause(&mut cursor);

        let inside = self.declare_generics(generics, where_clause, context);
        let function = Function {
            name: name.text.to_owned(),
            owner: context.owner,
            is_exported: matches!(item.visibility, Visibility::Public),
            scope: inside.scope,
            parameters: parameters.map(|group| context.code.covering(&[*group])),
            return_type: context.code.covering(return_type),
            body: context.code.covering(cursor.remaining),
        };
        self.add_function(function, name.text, item.visibility, context);
    }

    /// A const or a static is recorded as a function whose body is its initializer.
    pub(super) fn record_constant(&mut self, item: &Item, context: ItemContext) {
        let mut cursor = Cursor::new(item.tokens);
        // A `mut`, or the `ref` of `lazy_static!`, may stand before the name.
        let Some(name) = cursor.take_until(|token| token.is(":")).last() else {
            return;
        };
        cursor.eat(":");
        let written_type = cursor.take_type_until(|token| token.is("="));
        cursor.eat("=");

        let function = Function {
            name: name.text.to_owned(),
            owner: context.owner,
            is_exported: matches!(item.visibility, Visibility::Public),
            scope: context.scope,
            parameters: None,
            return_type: context.code.covering(written_type),
            body: context.code.covering(cursor.remaining),
        };
        self.add_function(function, name.text, item.visibility, context);
    }

    fn add_function(
        &mut self,
        function: Function,
        name: &str,
        visibility: Visibility,
        context: ItemContext,
    ) {
        let id = self.package.functions.add(function);
        if let Some(owner) = context.owner {
            self.package.impls[owner].functions.push(id);
            self.package.members_by_name.entry(name.to_owned()).or_default().push(id);
        } else {
            self.define(context.scope, name, visibility, Definition::Function(id));
        }
    }

    pub(super) fn record_alias(&mut self, item: &Item, context: ItemContext) {
        // Associated types are not followed.
        if context.owner.is_some() {
            return;
        }
        let mut cursor = Cursor::new(item.tokens);
        let [name, ..] = cursor.take_type_until(|token| token.is("=")) else { return };
        cursor.eat("=");
        let alias = Definition::Alias(context.scoped_code(cursor.remaining));
        self.define(context.scope, name.text, item.visibility, alias);
    }

    pub(super) fn record_type(&mut self, item: &Item, kind: TypeKind, context: ItemContext) {
        let mut cursor = Cursor::new(item.tokens);
        let Some(name) = cursor.advance() else { return };
        let generics = cursor.take_generics();
        // A tuple struct has its fields before the `where` clause, and any other type after it.
        let tuple_fields = cursor.eat_kind(TokenKind::Parens);
        let where_clause = take_where_clause(&mut cursor);
        let contents = tuple_fields.map_or(cursor.remaining, std::slice::from_ref);

        let mut marks = item.attributes.marks.clone();
        if context.is_in_macro_input {
            // The macro may add a `raw` of its own.
            marks.push(Mark::SometimesRaw);
        }

        let inside = self.declare_generics(generics, where_clause, context);
        let id = self.package.types.add(TypeDef {
            kind,
            contents: inside.scoped_code(contents),
            marks,
            impls: Vec::new(),
            implementors: Vec::new(),
        });
        self.define(context.scope, name.text, item.visibility, Definition::Type(id));
    }

    /// A trait is recorded as a type without fields, and one impl that holds the trait's methods.
    pub(super) fn record_trait(&mut self, item: &Item, context: ItemContext) {
        let mut cursor = Cursor::new(item.tokens);
        let Some(name) = cursor.advance() else { return };
        let name = std::slice::from_ref(name);
        let generics = cursor.take_generics();
        let _supertraits = cursor.take_type_until(is_where_or_body);
        let where_clause = take_where_clause(&mut cursor);

        let as_type = Item { attributes: Attributes::default(), tokens: name, ..*item };
        self.record_type(&as_type, TypeKind::Trait, context);
        let inside = self.declare_generics(generics, where_clause, context);
        self.add_impl(item, name, &[], inside);
    }

    pub(super) fn record_impl(&mut self, item: &Item, context: ItemContext) {
        let mut cursor = Cursor::new(item.tokens);
        let generics = cursor.take_generics();
        let mut written_trait: &[Token] = &[];
        let mut self_type =
            cursor.take_type_until(|token| token.is("for") || is_where_or_body(token));
        if cursor.eat("for") {
            // What was taken for the type turns out to be a trait.
            written_trait = self_type;
            self_type = cursor.take_type_until(is_where_or_body);
        }
        let where_clause = take_where_clause(&mut cursor);

        let inside = self.declare_generics(generics, where_clause, context);
        self.add_impl(item, self_type, written_trait, inside);
    }

    /// Adds an impl and records the items in its body. An inherent impl has no `written_trait`.
    fn add_impl(
        &mut self,
        item: &Item,
        self_type: &[Token],
        written_trait: &[Token],
        context: ItemContext,
    ) {
        let trait_path = Cursor::new(written_trait).take_path().segments;
        let is_command = item.attributes.has_command;
        let has_macro_attribute = is_command || item.attributes.marks.contains(&Mark::Unknown);
        let macro_may_change_it = has_macro_attribute || context.is_in_macro_input;

        let owner = self.package.impls.add(ImplBlock {
            is_command,
            is_plain: trait_path.is_empty() && !macro_may_change_it,
            self_type: context.scoped_code(self_type),
            self_name: type_name(self_type).to_owned(),
            trait_path: trait_path.into_iter().map(str::to_owned).collect(),
            functions: Vec::new(),
            self_types: Vec::new(),
            local_trait: None,
        });
        if is_command {
            self.package.command_types.push(context.scoped_code(self_type));
        }

        let scope = self.package.add_inner_scope(context.scope);
        let self_alias = Definition::Alias(context.scoped_code(self_type));
        self.define(scope, "Self", Visibility::Private, self_alias);
        if let Some(body) = item.tokens.last() {
            self.record_items(&body.inner(), ItemContext { scope, owner: Some(owner), ..context });
        }
    }

    /// Declares an item's generic parameters in a scope of their own, and returns the context
    /// inside the item. A parameter gets one binding for each list of bounds that it has.
    fn declare_generics<'a>(
        &mut self,
        generics: &[Token],
        where_clause: &[Token],
        outside: ItemContext<'a>,
    ) -> ItemContext<'a> {
        if generics.is_empty() {
            return outside;
        }
        let inside = ItemContext { scope: self.package.add_inner_scope(outside.scope), ..outside };

        let mut declared = Vec::new();
        for parameter in split_type_commas(generics) {
            if let [name, bounds @ ..] = parameter.remaining
                && name.is_name()
            {
                declared.push(name.text);
                self.define_generic_parameter(name.text, bounds, inside);
            }
        }
        for predicate in split_type_commas(where_clause) {
            if let [name, colon, bounds @ ..] = predicate.remaining
                && colon.is(":")
                && declared.contains(&name.text)
            {
                self.define_generic_parameter(name.text, bounds, inside);
            }
        }
        inside
    }

    fn define_generic_parameter(&mut self, name: &str, bounds: &[Token], context: ItemContext) {
        let parameter = Definition::GenericParameter(context.scoped_code(bounds));
        self.define(context.scope, name, Visibility::Private, parameter);
    }
}

fn is_where_or_body(token: &Token) -> bool {
    matches!(token.kind, TokenKind::Braces) || token.is("where")
}

/// Takes everything before the item's body, and returns it without the word `where`.
fn take_where_clause<'t, 's>(cursor: &mut Cursor<'t, 's>) -> &'t [Token<'s>] {
    cursor.eat("where");
    cursor.take_type_until(|token| token.kind == TokenKind::Braces)
}

/// The `Name` in a type such as `&mut module::Name<T>`.
fn type_name<'s>(written: &[Token<'s>]) -> &'s str {
    let mut cursor = Cursor::new(written);
    cursor.take_until(Token::is_name);
    cursor.take_path().name()
}
