//! How a call ended, and the envelope that says so.

use crate::args::Usage;
use crate::call::{Call, Stop};
use crate::command::Reply;
use crate::error::Error;
use crate::output::Envelope;

pub(crate) enum Outcome {
    Ran(Reply),
    Previewed(Reply),
    Unconfirmed(Reply, Error),
    Validated,
    Help(clap::Error),
    Version {
        version: clap::Error,
        as_json: bool,
    },
    Refused(Usage),
    Failed(Error),
    /// With what the command returned after being told to stop, if it did.
    Stopped(Stop, Option<Box<Outcome>>),
}

impl Outcome {
    /// What a command returned is only a partial result, if it was told to stop first.
    pub(crate) fn unless_stopped(self, call: &Call) -> Self {
        match call.stop() {
            Some(stop) => Self::Stopped(stop, Some(Box::new(self))),
            None => self,
        }
    }

    pub(crate) fn seal(self, call: &Call) -> Envelope {
        let mut envelope = match self {
            Self::Ran(reply) => Envelope::success(call, reply),
            Self::Previewed(reply) => {
                let mut envelope = Envelope::success(call, reply);
                envelope.meta.dry_run = true;
                envelope
            }
            Self::Unconfirmed(preview, error) => Envelope::failure(call, &error, Some(preview)),
            Self::Validated => {
                let mut envelope = Envelope::success(call, Reply::valid());
                envelope.meta.validate_only = true;
                envelope
            }
            Self::Help(_) => {
                let mut envelope = Envelope::success(call, Reply::default());
                envelope.meta.help = true;
                envelope
            }
            Self::Version { version, .. } => {
                Envelope::success(call, Reply::version(&version.to_string()))
            }
            Self::Refused(usage) => {
                Envelope::failure(call, &usage.into_error(call.settings.asker), None)
            }
            Self::Failed(error) => Envelope::failure(call, &error, None),
            Self::Stopped(stop, late) => {
                let mut error = stop.error();
                let result = match late.map(|late| *late) {
                    Some(Self::Ran(reply) | Self::Previewed(reply)) => reply,
                    Some(Self::Failed(late)) => {
                        let reply = Reply::of_error(&late, call);
                        // It may say what was left half done.
                        let cause = (late.code() != error.code()).then(|| late.summary());
                        error = error.with_cause(cause);
                        reply
                    }
                    _ => Reply::default(),
                };
                Envelope::failure(call, &error, Some(result.partial()))
            }
        };
        if let Some(cap) = call.settings.max_output.filter(|_| !call.raw.is_set()) {
            envelope.cap(cap, call.settings.format);
        }
        envelope
    }
}
