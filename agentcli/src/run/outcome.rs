//! How a call ended, and the envelope that says so.

use super::{envelope, list};
use crate::args::Unparsed;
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
    HandedOver(Box<Envelope>),
    Validated,
    Unparsed(Unparsed),
    Failed(Error),
    /// With what the command returned after being told to stop, if it did.
    Stopped(StopReason, Option<Box<Outcome>>),
}

impl Outcome {
    /// Of a command that called `process::exit`.
    pub(crate) fn of_exit(status: Option<i32>) -> Self {
        Self::Failed(if status == Some(0) {
            Error::exited_early()
        } else {
            Error::exited_with_failure(status)
        })
    }

    /// What a command returned is only a partial result, if it was told to stop first.
    pub(crate) fn unless_stopped(self, call: &Call) -> Self {
        match call.stop_reason() {
            Some(stop) => Self::Stopped(stop, Some(Box::new(self))),
            None => self,
        }
    }

    /// Whether it is known to have little data.
    pub(crate) fn is_short(&self) -> bool {
        let data = match self {
            Self::Ran(reply) => reply.json.as_ref(),
            Self::HandedOver(envelope) => envelope.data.as_ref(),
            _ => None,
        };
        data.is_some_and(|data| data.get().len() <= LONGEST_SHORT_ANSWER)
    }

    pub(crate) fn seal(self, call: &Call) -> Envelope {
        let mut envelope = self.uncapped(call);
        if !call.command_owns_stdout() {
            envelope.fit(&call.settings.budget, call.settings.format);
        }
        envelope
    }

    pub(crate) fn uncapped(self, call: &Call) -> Envelope {
        call.progress.finish();
        let (mut meta, is_stopped) = (Meta::default(), matches!(self, Self::Stopped(..)));
        let (reply, error) = match self {
            Self::Ran(reply) => (reply, None),
            Self::Previewed(reply) => {
                meta.dry_run = true;
                (reply, None)
            }
            Self::FailedWith(reply, error) => (reply, Some(error)),
            Self::HandedOver(envelope) => return envelope::from_worker(*envelope, call, None),
            Self::Validated => {
                meta.validate_only = true;
                (Reply::valid(), None)
            }
            Self::Unparsed(Unparsed::Help(_)) => {
                meta.help = true;
                (Reply::default(), None)
            }
            Self::Unparsed(Unparsed::Version(text)) => (Reply::version(&text.to_string()), None),
            Self::Unparsed(Unparsed::Refused(usage)) => {
                (Reply::default(), Some(usage.into_error(call.settings.mode.wording())))
            }
            Self::Failed(error) | Self::Unparsed(Unparsed::Failed(error)) => {
                let error = call.blame_protection_if_likely(error);
                (Reply::of_error(&error, call), Some(error))
            }
            Self::Stopped(stop, late) => {
                let stopped = call.stop_error(stop);
                let (result, cause) = match late.map(|late| *late) {
                    Some(
                        Self::Ran(reply) | Self::Previewed(reply) | Self::FailedWith(reply, _),
                    ) => (reply, None),
                    Some(Self::HandedOver(envelope)) => {
                        return envelope::from_worker(*envelope, call, Some(&stopped));
                    }
                    // Its error may say what was left half done.
                    Some(Self::Failed(late)) => (Reply::of_error(&late, call), Some(late)),
                    _ => (Reply::default(), None),
                };
                let cause = cause.filter(|late| late.typed_code() != stopped.typed_code());
                (result.partial(), Some(stopped.with_cause(cause.as_ref().map(Error::summary))))
            }
        };
        match call.list.get() {
            Some(listing) => list::close(listing, call, error, is_stopped),
            None => envelope::build(call, reply, error.as_ref(), meta),
        }
    }
}
