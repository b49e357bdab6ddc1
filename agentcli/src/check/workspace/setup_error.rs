//! The error for any failure to prepare the temporary directories.

use crate::error::{Error, Exit};
use std::io;

#[expect(clippy::needless_pass_by_value, reason = "it is given to `map_err`")]
pub(super) fn setup_failed(cause: io::Error) -> Error {
    let message = format!("cannot prepare the temporary directories: {cause}");
    Error::new(Exit::GeneralError, "SETUP_FAILED", message)
        .with_suggestion("Point TMPDIR at a writable directory with room for the project")
}
