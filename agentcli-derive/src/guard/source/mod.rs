//! Reads source text as tokens that know their position.
//!
//! The compiler's lexer cannot serve here, for three reasons: text that a macro parses gets no line
//! numbers, a half-typed file would fail the build from inside the macro, and the tokens are only
//! valid until the expansion ends. A full parse with syn would also cost seconds, since macros run
//! unoptimised.
//!
//! An offset is always a number of bytes from the start of a [`Source`].

mod attributes;
mod cfg;
mod cursor;
mod excerpt;
mod impl_text;
mod lexer;
mod location;
mod roots;
mod stamps;

pub(crate) use self::attributes::{Attributes, Mark};
pub(crate) use self::cfg::TestCode;
pub(crate) use self::cursor::{Cursor, WrittenPath, split_commas, split_type_commas};
pub(crate) use self::excerpt::{Excerpt, Source};
pub(crate) use self::impl_text::ImplText;
pub(crate) use self::lexer::{Token, TokenKind};
pub(crate) use self::location::SourceLocation;
pub(crate) use self::roots::{CrateRoots, Dependency, FoundBy, Library};
pub(crate) use self::stamps::FileStamps;
