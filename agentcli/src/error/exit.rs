//! The exit codes that a command can choose.

/// Why a call failed, as the exit code given to [`Error::new`](crate::Error::new).
///
/// Every variant from [`Precondition`](Self::Precondition) on, except `Timeout` and `Custom`,
/// promises the caller that nothing was changed, so the framework never picks one for you.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum Exit {
    /// 1: anything else. The command may have done part of its work.
    GeneralError,
    /// 2: bad input. It promises that `run` never started, so from `run` it becomes exit 1.
    ArgError,
    /// 3: some of the work was done, and some failed.
    PartialFailure,
    /// 4: something that must hold first does not.
    Precondition,
    /// 5: the thing named does not exist.
    NotFound,
    /// 6: the thing already exists, or has changed meanwhile.
    Conflict,
    /// 7: the caller is known, but not allowed.
    PermissionDenied,
    /// 8: credentials are missing or have expired.
    AuthRequired,
    /// 9: payment is needed first.
    PaymentRequired,
    /// 10: time ran out.
    Timeout,
    /// 11: too many calls; the same call may succeed later.
    RateLimited,
    /// 12: a service is down; the same call may succeed later.
    Unavailable,
    /// 13: the command has moved.
    Redirected,
    /// Your own code, from 79 to 125. The others are reserved, and become exit 1.
    Custom(u8),
}

impl Exit {
    pub(crate) const fn is_custom(self) -> bool {
        matches!(self, Self::Custom(_))
    }

    /// Whether `code` is that of `ArgError`, or of a later variant other than `PartialFailure`,
    /// `Timeout` and `Custom`.
    pub(super) const fn promises_no_change(code: u8) -> bool {
        matches!(code, 2 | 4..=9 | 11..=13)
    }

    pub(crate) const fn code(self) -> u8 {
        match self {
            Self::ArgError => 2,
            Self::PartialFailure => 3,
            Self::Precondition => 4,
            Self::NotFound => 5,
            Self::Conflict => 6,
            Self::PermissionDenied => 7,
            Self::AuthRequired => 8,
            Self::PaymentRequired => 9,
            Self::Timeout => 10,
            Self::RateLimited => 11,
            Self::Unavailable => 12,
            Self::Redirected => 13,
            Self::Custom(code @ 79..=125) => code,
            Self::GeneralError | Self::Custom(_) => 1,
        }
    }
}
