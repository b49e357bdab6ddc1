//! The settings that the builder `Check` collects.

use super::directory_flag::DirectoryFlag;
use crate::command::Context;
use std::ffi::OsString;
use std::path::PathBuf;
use std::sync::Arc;
use std::time::Duration;

/// Each field is documented at the method of `Check` that sets it.
#[derive(Clone)]
pub(super) struct CheckOptions {
    pub(super) project: PathBuf,
    pub(super) program: OsString,
    pub(super) args: Vec<OsString>,
    pub(super) env: Vec<(OsString, OsString)>,
    pub(super) flag: DirectoryFlag,
    /// The limit on each run. Zero means no limit.
    pub(super) timeout: Duration,
    pub(super) expected_exit: i32,
    pub(super) in_place: bool,
    pub(super) trace: bool,
    pub(super) should_stop: Arc<dyn Fn() -> bool + Send + Sync>,
    /// The call that receives progress and warnings, set by `Check::within`.
    pub(super) context: Option<Context>,
}
