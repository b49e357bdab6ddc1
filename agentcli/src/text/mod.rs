//! Text utilities that know nothing about calls: escaping, quoting, searching, hashing and JSON.

mod case;
mod digest;
mod excerpt;
mod finder;
pub(crate) mod json;
mod percent;
mod shell;
mod tail;
mod terminal;
mod utf8;
mod wording;

pub(crate) use case::to_upper_snake;
pub(crate) use digest::{Digest, fingerprint};
pub(crate) use excerpt::excerpt;
pub(crate) use finder::PhraseFinder;
pub(crate) use percent::percent_decode;
pub(crate) use shell::{is_quotable, needs_no_quotes, push_shell_word, quote_program};
pub(crate) use tail::Tail;
pub(crate) use terminal::{is_unprintable, printable, printable_with_tabs};
pub(crate) use utf8::is_utf8_continuation;
pub(crate) use wording::Wording;
