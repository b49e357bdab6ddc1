//! Finds where items begin and end in a run of tokens.

use crate::guard::source::{Attributes, Cursor, Kind, Tests, Token};

pub(crate) struct Item<'t, 's> {
    pub(super) attributes: Attributes,
    pub(super) public: bool,
    /// It is `pub`, with no restriction.
    pub(super) is_exported: bool,
    pub(super) kind: ItemKind,
    /// What follows the keyword, without a final `;`. A macro call is whole.
    pub(super) tokens: &'t [Token<'s>],
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum ItemKind {
    Alias,
    Constant,
    Enum,
    Extern,
    Function,
    Impl,
    MacroCall,
    MacroRules,
    Module,
    Struct,
    Trait,
    Use,
}

/// Separates the items of a block from its statements.
pub(crate) fn partition<'t, 's>(
    tokens: &'t [Token<'s>],
    tests: Tests,
) -> (Vec<Item<'t, 's>>, Vec<Token<'s>>) {
    let (mut items, mut statements) = (Vec::new(), Vec::new());
    let mut cursor = Cursor::new(tokens);
    Attributes::take_inner(&mut cursor, tests);
    while cursor.peek().is_some() {
        let mut ahead = cursor;
        if let Some(item) = Item::take(&mut ahead, tests).filter(Item::declares_in_block) {
            items.push(item);
            cursor = ahead;
        } else {
            statements.extend_from_slice(cursor.until(ends_item));
            statements.extend(cursor.advance());
        }
    }
    (items, statements)
}

fn ends_item(token: &Token) -> bool {
    matches!(token.kind, Kind::Braces) || token.is(";")
}

impl<'t, 's> Item<'t, 's> {
    /// Takes the item that comes next. If none does, attributes and qualifiers may be gone.
    pub(super) fn take(cursor: &mut Cursor<'t, 's>, tests: Tests) -> Option<Self> {
        let attributes = Attributes::take(cursor, tests);
        let is_exported =
            matches!(cursor.rest, [word, next, ..] if word.is("pub") && next.kind != Kind::Parens);
        let public = take_visibility(cursor);
        let kind = take_keyword(cursor)?;
        let start = cursor.rest;
        let len = match kind {
            ItemKind::Alias | ItemKind::Constant | ItemKind::Use => {
                cursor.until(|token| token.is(";")).len()
            }
            ItemKind::MacroCall | ItemKind::MacroRules => {
                cursor.until(Token::is_group).len() + usize::from(cursor.advance().is_some())
            }
            _ => {
                let header = cursor.type_until(ends_item).len();
                header + usize::from(cursor.eat_kind(Kind::Braces).is_some())
            }
        };
        cursor.eat(";");
        Some(Self { attributes, public, is_exported, kind, tokens: &start[..len] })
    }

    /// In a block, a macro call is a statement unless it is known to declare statics.
    fn declares_in_block(&self) -> bool {
        self.kind != ItemKind::MacroCall
            || matches!(Cursor::new(self.tokens).path().name(), "thread_local" | "lazy_static")
    }
}

/// Takes `pub` or `pub(..)`, if it comes next.
pub(super) fn take_visibility(cursor: &mut Cursor) -> bool {
    let public = cursor.eat("pub");
    if public
        && let Some(group) = cursor.peek()
        && let Some(first) = group.inner().first()
        && matches!(first.text, "crate" | "super" | "self" | "in")
    {
        cursor.advance();
    }
    public
}

fn take_keyword(cursor: &mut Cursor) -> Option<ItemKind> {
    loop {
        let [word, next, rest @ ..] = cursor.rest else {
            return None;
        };
        let before_word = matches!(next.kind, Kind::Word);
        let kind = match word.text {
            "fn" if before_word => ItemKind::Function,
            "use" => ItemKind::Use,
            "impl" => ItemKind::Impl,
            "struct" => ItemKind::Struct,
            "enum" => ItemKind::Enum,
            "mod" => ItemKind::Module,
            "trait" => ItemKind::Trait,
            "type" => ItemKind::Alias,
            "union" if next.is_name() => ItemKind::Struct,
            "static" if before_word => ItemKind::Constant,
            "const" if next.is_name() => ItemKind::Constant,
            "macro_rules" if next.is("!") => ItemKind::MacroRules,
            "extern" if next.kind == Kind::String && Cursor::new(rest).sees("fn") => {
                cursor.rest = rest;
                continue;
            }
            "extern" if !next.is("fn") => ItemKind::Extern,
            "const" | "async" | "unsafe" | "safe" | "extern" if before_word => {
                cursor.advance();
                continue;
            }
            _ => return sees_macro_call(*cursor).then_some(ItemKind::MacroCall),
        };
        cursor.advance();
        return Some(kind);
    }
}

fn sees_macro_call(mut cursor: Cursor) -> bool {
    if !cursor.sees_path() {
        return false;
    }
    cursor.until(|token| !matches!(token.kind, Kind::Word) && !token.is("::"));
    cursor.eat("!") && cursor.peek().is_some_and(Token::is_group)
}
