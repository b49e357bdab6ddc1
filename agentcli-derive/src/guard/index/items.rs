//! Finds where items begin and end in a slice of tokens.

use crate::guard::source::{Attributes, Cursor, TestCode, Token, TokenKind};

pub(crate) struct Item<'t, 's> {
    pub(super) attributes: Attributes,
    pub(super) visibility: Visibility,
    pub(super) kind: ItemKind,
    /// What follows the keyword, without a final `;`. A macro call has no keyword, and is whole.
    pub(super) tokens: &'t [Token<'s>],
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum ItemKind {
    Alias,
    /// A const or a static.
    Constant,
    Enum,
    /// `extern crate`, or an `extern` block.
    Extern,
    Function,
    Impl,
    MacroCall,
    MacroRules,
    Module,
    /// A struct or a union.
    Struct,
    Trait,
    Use,
}

#[derive(Clone, Copy)]
pub(super) enum Visibility {
    Private,
    /// `pub(crate)` and the like. Name resolution does not check how far the restriction reaches.
    Restricted,
    Public,
}

pub(crate) struct BlockContents<'t, 's> {
    pub(crate) items: Vec<Item<'t, 's>>,
    /// All the tokens that are not part of an item.
    pub(crate) statements: Vec<Token<'s>>,
}

/// Separates the items of a block from its statements.
pub(crate) fn split_block<'t, 's>(
    tokens: &'t [Token<'s>],
    test_code: TestCode,
) -> BlockContents<'t, 's> {
    let mut items = Vec::new();
    let mut statements = Vec::new();
    let mut cursor = Cursor::new(tokens);
    Attributes::take_inner(&mut cursor, test_code);
    while !cursor.is_at_end() {
        let mut lookahead = cursor;
        if let Some(item) = Item::take(&mut lookahead, test_code)
            && !item.is_statement_in_block()
        {
            items.push(item);
            cursor = lookahead;
        } else {
            // An item can only start after a `;` or a `}`.
            statements.extend_from_slice(cursor.take_until(is_braces_or_semicolon));
            statements.extend(cursor.advance());
        }
    }
    BlockContents { items, statements }
}

fn is_braces_or_semicolon(token: &Token) -> bool {
    matches!(token.kind, TokenKind::Braces) || token.is(";")
}

impl<'t, 's> Item<'t, 's> {
    /// Takes the item that comes next. If none does, attributes and qualifiers may still be taken.
    pub(super) fn take(cursor: &mut Cursor<'t, 's>, test_code: TestCode) -> Option<Self> {
        let attributes = Attributes::take_outer(cursor, test_code);
        let visibility = Visibility::take(cursor);
        let kind = take_keyword(cursor)?;

        let start = *cursor;
        match kind {
            ItemKind::Alias | ItemKind::Constant | ItemKind::Use => {
                cursor.take_until(|token| token.is(";"));
            }
            ItemKind::MacroCall | ItemKind::MacroRules => {
                cursor.take_until(Token::is_group);
                cursor.advance();
            }
            _ => {
                cursor.take_type_until(is_braces_or_semicolon);
                cursor.eat_kind(TokenKind::Braces);
            }
        }
        let tokens = cursor.taken_since(start);
        cursor.eat(";");
        Some(Self { attributes, visibility, kind, tokens })
    }

    /// In a block, a macro call is a statement unless it is known to declare statics.
    fn is_statement_in_block(&self) -> bool {
        if self.kind != ItemKind::MacroCall {
            return false;
        }
        let macro_name = Cursor::new(self.tokens).take_path().name();
        !matches!(macro_name, "thread_local" | "lazy_static")
    }
}

impl Visibility {
    /// Takes `pub` or `pub(..)`, if it comes next.
    pub(super) fn take(cursor: &mut Cursor) -> Self {
        if !cursor.eat("pub") {
            return Self::Private;
        }
        // In a tuple struct, the group after `pub` may be the field's type.
        if cursor.peek().is_some_and(is_restriction) {
            cursor.advance();
            return Self::Restricted;
        }
        Self::Public
    }

    pub(super) fn is_private(self) -> bool {
        matches!(self, Self::Private)
    }
}

/// Whether `group` is `(crate)`, `(super)`, `(self)` or `(in ..)`, and not a type like `(crate::A, u8)`.
fn is_restriction(group: &Token) -> bool {
    if group.kind != TokenKind::Parens {
        return false;
    }
    match &group.inner()[..] {
        [only] => matches!(only.text, "crate" | "super" | "self"),
        [first, ..] => first.text == "in",
        [] => false,
    }
}

/// Takes the qualifiers and the keyword of an item, and returns what kind of item they start.
fn take_keyword(cursor: &mut Cursor) -> Option<ItemKind> {
    loop {
        let [word, next, after_next @ ..] = cursor.remaining else {
            return None;
        };
        let next_is_word = matches!(next.kind, TokenKind::Word);
        let kind = match word.text {
            "fn" if next_is_word => ItemKind::Function,
            "use" => ItemKind::Use,
            "impl" => ItemKind::Impl,
            "struct" => ItemKind::Struct,
            "enum" => ItemKind::Enum,
            "mod" => ItemKind::Module,
            "trait" => ItemKind::Trait,
            "type" => ItemKind::Alias,
            "union" if next.is_name() => ItemKind::Struct,
            "static" if next_is_word => ItemKind::Constant,
            "const" if next.is_name() => ItemKind::Constant,
            "macro_rules" if next.is("!") => ItemKind::MacroRules,
            // The `extern "C"` of a function is only a qualifier.
            "extern" if next.kind == TokenKind::String && Cursor::new(after_next).next_is("fn") => {
                cursor.remaining = after_next;
                continue;
            }
            "extern" if !next.is("fn") => ItemKind::Extern,
            "const" | "async" | "unsafe" | "safe" | "extern" if next_is_word => {
                cursor.advance();
                continue;
            }
            _ if next_is_macro_call(*cursor) => return Some(ItemKind::MacroCall),
            _ => return None,
        };
        cursor.advance();
        return Some(kind);
    }
}

fn next_is_macro_call(mut cursor: Cursor) -> bool {
    if !cursor.next_is_path() {
        return false;
    }
    cursor.take_until(|token| !matches!(token.kind, TokenKind::Word) && !token.is("::"));
    cursor.eat("!") && cursor.peek().is_some_and(Token::is_group)
}
