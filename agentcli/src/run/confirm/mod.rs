//! What stands between the hooks `before` and `run`: the preview, and the confirmation of it.

pub(super) mod advice;
mod question;
mod stdin;

use super::Outcome;
use crate::args::CommandLine;
use crate::call::{Danger, Goal, Mode, Settings};
use crate::command::rooted::InputKind;
use crate::command::{Context, Hooks, Reply};
use crate::error::Error;
use crate::output::PreviewToken;
use question::{Question, Round};
use std::sync::atomic::Ordering::Relaxed;

pub(super) struct Confirmation<'a> {
    pub(super) line: &'a CommandLine<'a>,
    pub(super) hooks: &'a dyn Hooks,
    pub(super) cx: &'a Context,
    /// A digest of the command, its arguments and its base.
    pub(super) call_digest: u64,
    pub(super) input: InputKind,
}

pub(super) enum Decision {
    Run,
    /// The command does not run, and this is the answer.
    Answer(Outcome),
}

/// Checking a token makes the preview again, so the call's `input` has to be there twice.
pub(super) fn check_token_can_be_used(input: InputKind, settings: &Settings) -> Result<(), Error> {
    if settings.goal == Goal::RunIfUnchanged && !stdin::can_be_read_twice(input, settings.mode) {
        return Err(Error::input_read_once());
    }
    Ok(())
}

impl Confirmation<'_> {
    pub(super) fn decide(&self) -> Result<Decision, Error> {
        self.check_not_stopped()?;
        let decision = match self.cx.call.settings.goal {
            Goal::Run => Decision::Run,
            Goal::Validate => Decision::Answer(Outcome::Validated),
            Goal::Preview => Decision::Answer(Outcome::Previewed(self.preview()?)),
            Goal::RunIfUnchanged => self.check_token()?,
            // If the input comes on stdin or from a pipe, it could not be read again after a yes.
            Goal::Ask if self.input == InputKind::Files => self.ask()?,
            Goal::Ask | Goal::Refuse => self.refuse()?,
        };
        if let Decision::Run = decision {
            self.check_not_stopped()?;
        }
        Ok(decision)
    }

    /// Once the caller has given up, nothing more should be changed.
    fn check_not_stopped(&self) -> Result<(), Error> {
        match self.cx.call.stop_reason() {
            Some(reason) => Err(reason.error()),
            None => Ok(()),
        }
    }

    fn preview(&self) -> Result<Reply, Error> {
        let call = &self.cx.call;
        call.is_previewing.store(true, Relaxed);
        let previewed = self.hooks.preview(self.cx);
        call.is_previewing.store(false, Relaxed);
        let mut preview = previewed?;
        if call.settings.danger == Danger::Destructive {
            let identity = self.line.facts.identity;
            preview.token =
                Some(PreviewToken::new(self.call_digest, preview.json.as_deref(), identity));
        }
        Ok(preview)
    }

    fn refuse(&self) -> Result<Decision, Error> {
        let preview = self.preview()?;
        let refusal = if self.line.facts.requires_person {
            advice::person_required(self.line, self.cx, self.input)
        } else {
            advice::confirmation_required(self.line, self.cx, self.input, preview.token)
        };
        Ok(Decision::Answer(Outcome::FailedWith(preview, refusal)))
    }

    /// Makes the preview again, and lets the command run only if that has the caller's token.
    fn check_token(&self) -> Result<Decision, Error> {
        let call = &self.cx.call;
        let earlier_warnings = call.notes().warnings.len();
        let preview_afresh = || {
            call.notes().warnings.truncate(earlier_warnings);
            self.preview()
        };
        // A preview may put a question of its own to a person, who answers on stdin.
        let is_persons_stdin =
            call.settings.audience.can_be_asked && self.input == InputKind::Files;
        let preview = if is_persons_stdin || call.settings.mode == Mode::Library {
            self.preview()?
        } else {
            stdin::preview_keeping_stdin(self.input, &preview_afresh)?
        };
        if preview.token.map(|token| token.to_string()) != call.settings.preview_token {
            let changed = advice::preview_changed(self.line, self.cx, self.input, preview.token);
            return Ok(Decision::Answer(Outcome::FailedWith(preview, changed)));
        }
        // The caller had the preview's warnings with the token.
        call.notes().warnings.truncate(earlier_warnings);
        Ok(Decision::Run)
    }

    /// Asks the person, and asks again if the preview has changed by the time that they agree.
    fn ask(&self) -> Result<Decision, Error> {
        let call = &self.cx.call;
        let question = if self.line.facts.requires_person {
            Question::Word(self.line.innermost().get_name())
        } else {
            Question::YesOrNo
        };
        let mut preview = self.preview()?;
        for round in [Round::First, Round::Again] {
            self.check_not_stopped()?;
            question.ask(call, &preview, round)?;
            self.check_not_stopped()?;
            let agreed = preview.token;
            // A preview can be large, so two are never held at once.
            drop(preview);
            preview = self.preview()?;
            if preview.token == agreed {
                call.notes().warnings.clear();
                return Ok(Decision::Run);
            }
        }
        Err(Error::preview_keeps_changing())
    }
}
