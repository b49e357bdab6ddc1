//! Asking a person at the terminal whether a destructive command may go ahead.

use crate::call::Call;
use crate::command::Reply;
use crate::error::Error;
use crate::text::printable;
use crate::{output, sys};
use std::{io, mem};

#[derive(Clone, Copy)]
pub(super) enum Question<'a> {
    YesOrNo,
    /// The person has to type this word, which nobody does by habit.
    Word(&'a str),
}

#[derive(Clone, Copy)]
pub(super) enum Round {
    First,
    /// The person has agreed to a preview that no longer holds.
    Again,
}

impl Question<'_> {
    /// Shows `preview`, and fails unless the person agrees to it.
    pub(super) fn ask(self, call: &Call, preview: &Reply, round: Round) -> Result<(), Error> {
        let mut answer = String::new();
        let asked = call.wait_for_person(|| {
            show(call, preview, round)?;
            // What was typed before the question cannot be an answer to it.
            sys::discard_typed_input();
            // The question goes to stdout, since only that is known to be a terminal.
            call.write_to_caller(self.text(round).as_bytes())?;
            io::stdin().read_line(&mut answer)
        });
        if !answer.ends_with('\n') {
            let _ = call.write_to_caller(b"\n");
        }
        if asked.is_ok() && self.is_agreed_by(answer.trim_ascii()) {
            return Ok(());
        }
        Err(match self {
            Self::YesOrNo => Error::declined(),
            Self::Word(word) => Error::attestation_mismatch(word),
        })
    }

    fn text(self, round: Round) -> String {
        let now = match round {
            Round::First => "",
            Round::Again => " now",
        };
        match self {
            Self::YesOrNo => format!("This cannot be undone. Go ahead{now}? [y/N] "),
            Self::Word(word) => {
                format!("This cannot be undone. Type `{}` to go ahead{now}: ", printable(word))
            }
        }
    }

    fn is_agreed_by(self, answer: &str) -> bool {
        match self {
            Self::YesOrNo => ["y", "yes"].iter().any(|yes| answer.eq_ignore_ascii_case(yes)),
            Self::Word(word) => !answer.is_empty() && answer == word,
        }
    }
}

/// Shows the preview, and the warnings that have come with it.
fn show(call: &Call, preview: &Reply, round: Round) -> io::Result<()> {
    if let Round::Again = round {
        call.write_to_caller(b"\nWhat this would do has changed meanwhile. Now it is:\n")?;
    }
    let text = output::data_as_text(preview.text.as_deref(), preview.json.as_deref());
    call.write_to_caller(text.as_bytes())?;
    for mut warning in mem::take(&mut call.notes().warnings) {
        warning.redact(&call.secrets);
        output::print_warning(&warning.message);
    }
    Ok(())
}
