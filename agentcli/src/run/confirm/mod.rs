//! What stands between `before` and `run`: the preview, and the confirmation that is for it.

pub(super) mod advice;
mod question;
mod stdin;

use super::Outcome;
use crate::args::CommandLine;
use crate::call::{Danger, Goal, Mode};
use crate::command::rooted::Input;
use crate::command::{Context, Hooks, Reply};
use crate::error::Error;
use crate::output::PreviewToken;
use question::{Question, Round};
use std::sync::atomic::Ordering::Relaxed;

pub(super) struct Gate<'a> {
    pub(super) line: &'a CommandLine<'a>,
    pub(super) hooks: &'a dyn Hooks,
    pub(super) cx: &'a Context,
    /// A digest of the command, its arguments and its base.
    pub(super) query: u64,
    pub(super) input: Input,
}

pub(super) enum Verdict {
    Run,
    Answer(Outcome),
}

impl Gate<'_> {
    pub(super) fn verdict(&self) -> Result<Verdict, Error> {
        self.check_wanted()?;
        let verdict = match self.cx.call.settings.goal {
            Goal::Run => Verdict::Run,
            Goal::Validate => Verdict::Answer(Outcome::Validated),
            Goal::Preview => Verdict::Answer(Outcome::Previewed(self.preview()?)),
            Goal::RunIfUnchanged => self.check_token()?,
            Goal::Ask if self.input == Input::Files => self.ask()?,
            Goal::Ask | Goal::Refuse => self.refuse()?,
        };
        if let Verdict::Run = verdict {
            self.check_wanted()?;
        }
        Ok(verdict)
    }

    /// Once the caller has given up, nothing more should be changed.
    fn check_wanted(&self) -> Result<(), Error> {
        self.cx.call.stop_reason().map_or(Ok(()), |stop| Err(stop.error()))
    }

    fn preview(&self) -> Result<Reply, Error> {
        let call = &self.cx.call;
        call.is_previewing.store(true, Relaxed);
        let previewed = self.hooks.preview(self.cx);
        call.is_previewing.store(false, Relaxed);
        let mut preview = previewed?;
        if call.settings.danger == Danger::Destructive {
            let identity = self.line.facts.identity;
            preview.token = Some(PreviewToken::new(self.query, preview.json.as_deref(), identity));
        }
        Ok(preview)
    }

    fn refuse(&self) -> Result<Verdict, Error> {
        let preview = self.preview()?;
        let refusal = if self.line.facts.requires_person {
            advice::person_required(self.line, self.cx, self.input)
        } else {
            advice::required(self.line, self.cx, self.input, preview.token)
        };
        Ok(Verdict::Answer(Outcome::FailedWith(preview, refusal)))
    }

    fn check_token(&self) -> Result<Verdict, Error> {
        let call = &self.cx.call;
        let earlier_warnings = call.notes().warnings.len();
        let preview_afresh = || {
            call.notes().warnings.truncate(earlier_warnings);
            self.preview()
        };
        // A preview may put a question of its own to a person, who answers on stdin.
        let is_persons_stdin = call.settings.audience.can_be_asked && self.input == Input::Files;
        let preview = if is_persons_stdin || call.settings.mode == Mode::Library {
            self.preview()?
        } else {
            stdin::keeping_stdin(self.input == Input::Stdin, &preview_afresh)?
        };
        if preview.token.map(|token| token.to_string()) != call.settings.preview_token {
            let changed = advice::preview_changed(self.line, self.cx, self.input, preview.token);
            return Ok(Verdict::Answer(Outcome::FailedWith(preview, changed)));
        }
        // The caller had the preview's warnings with the token.
        call.notes().warnings.truncate(earlier_warnings);
        Ok(Verdict::Run)
    }

    /// Asks the person, and asks again if the preview has changed by the time that they agree.
    fn ask(&self) -> Result<Verdict, Error> {
        let call = &self.cx.call;
        let question = if self.line.facts.requires_person {
            Question::Word(self.line.innermost().get_name())
        } else {
            Question::YesOrNo
        };
        let mut preview = self.preview()?;
        for round in [Round::First, Round::Again] {
            self.check_wanted()?;
            question.ask(call, &preview, round)?;
            self.check_wanted()?;
            let agreed = preview.token;
            drop(preview);
            preview = self.preview()?;
            if preview.token == agreed {
                call.notes().warnings.clear();
                return Ok(Verdict::Run);
            }
        }
        Err(Error::preview_keeps_changing())
    }
}
