//! How a call ended, and the envelope that says so.

use super::envelope;
use super::list::{self, ListEnd};
use crate::args::ParseError;
use crate::call::{Call, StopReason};
use crate::command::Reply;
use crate::error::Error;
use crate::output::{Envelope, Meta};
use crate::text::json::LONGEST_SHORT_ANSWER;

pub(crate) enum Outcome {
    Ran(Reply),
    Previewed(Reply),
    /// A failure that has data, such as the preview of a call that was not confirmed.
    FailedWith(Reply, Error),
    /// A worker's answer, not yet capped.
    WorkerAnswer(Box<Envelope>),
    /// `--validate-only` found nothing wrong.
    Validated,
    /// The line asked for help or the version, or clap refused it.
    Unparsed(ParseError),
    Failed(Error),
    /// The call was told to stop. The outcome is what the command returned after that, if it did.
    Stopped(StopReason, Option<Box<Outcome>>),
}

impl Outcome {
    /// The outcome of a command that called `process::exit`.
    pub(crate) fn from_process_exit(status: Option<i32>) -> Self {
        match status {
            Some(0) => Self::Failed(Error::exited_early()),
            _ => Self::Failed(Error::exited_with_failure(status)),
        }
    }

    /// What a command returned is only a partial result, if it was told to stop first.
    pub(crate) fn or_stopped(self, call: &Call) -> Self {
        match call.stop_reason() {
            Some(stop) => Self::Stopped(stop, Some(Box::new(self))),
            None => self,
        }
    }

    /// Whether it is known to have little data.
    pub(crate) fn is_short(&self) -> bool {
        let data = match self {
            Self::Ran(reply) => reply.json.as_ref(),
            Self::WorkerAnswer(envelope) => envelope.data.as_ref(),
            _ => None,
        };
        data.is_some_and(|data| data.get().len() <= LONGEST_SHORT_ANSWER)
    }

    /// The final envelope, within the call's budget.
    pub(crate) fn into_envelope(self, call: &Call) -> Envelope {
        let mut envelope = self.into_uncapped_envelope(call);
        if !call.command_owns_stdout() {
            envelope.fit(&call.settings.budget, call.settings.format);
        }
        envelope
    }

    /// The whole envelope, which has yet to be brought within the budget.
    pub(crate) fn into_uncapped_envelope(self, call: &Call) -> Envelope {
        call.progress.finish();
        let mut meta = Meta::default();
        let (reply, error) = match self {
            Self::WorkerAnswer(envelope) => return envelope::from_worker(*envelope, call, None),
            Self::Stopped(reason, late) => return stopped(call, reason, late.map(|late| *late)),
            Self::Ran(reply) => (reply, None),
            Self::Previewed(reply) => {
                meta.dry_run = true;
                (reply, None)
            }
            Self::FailedWith(reply, error) => (reply, Some(error)),
            Self::Validated => {
                meta.validate_only = true;
                (Reply::validated(), None)
            }
            Self::Unparsed(ParseError::Help(_)) => {
                meta.help = true;
                (Reply::default(), None)
            }
            Self::Unparsed(ParseError::Version(text)) => {
                (Reply::from_version_line(&text.to_string()), None)
            }
            Self::Unparsed(ParseError::Refused(usage)) => {
                (Reply::default(), Some(usage.into_error(call.settings.mode.wording())))
            }
            Self::Failed(error) | Self::Unparsed(ParseError::Failed(error)) => {
                let error = call.blame_protection_if_likely(error);
                (Reply::from_error(&error, call), Some(error))
            }
        };
        match call.list.get() {
            Some(listing) => list::close(listing, call, error, ListEnd::Returned),
            None => envelope::build(call, reply, error.as_ref(), meta),
        }
    }
}

/// The envelope of a call that was told to stop. `late` is what its command returned after that.
fn stopped(call: &Call, reason: StopReason, late: Option<Outcome>) -> Envelope {
    let error = call.stop_error(reason);
    let mut cause = None;
    let reply = match late {
        Some(Outcome::WorkerAnswer(envelope)) => {
            return envelope::from_worker(*envelope, call, Some(&error));
        }
        Some(Outcome::Ran(reply) | Outcome::Previewed(reply) | Outcome::FailedWith(reply, _)) => {
            reply
        }
        Some(Outcome::Failed(late)) => {
            // The command's own error may say what was left half done.
            if late.typed_code() != error.typed_code() {
                cause = Some(late.summary());
            }
            Reply::from_error(&late, call)
        }
        _ => Reply::default(),
    };
    let error = error.with_cause(cause);
    match call.list.get() {
        Some(listing) => list::close(listing, call, Some(error), ListEnd::Stopped),
        None => envelope::build(call, reply.into_partial(), Some(&error), Meta::default()),
    }
}
