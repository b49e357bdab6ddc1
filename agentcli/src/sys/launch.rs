//! What this process was launched with, noted before `main` can change any of it.

use super::platform;
use super::worker::{self, Birth};
use std::env;
use std::ffi::{OsStr, OsString};
use std::path::PathBuf;
use std::sync::LazyLock;

pub(crate) struct Launch {
    /// `None` if it has been removed.
    pub(crate) directory: Option<PathBuf>,
    pub(crate) variables: Vec<(OsString, OsString)>,
    /// How far stdin had been read, if it is a file.
    pub(crate) input_position: Option<u64>,
    /// Set if this process is a worker.
    pub(crate) birth: Option<Birth>,
}

static LAUNCH: LazyLock<Launch> = LazyLock::new(|| {
    let birth = env::var(worker::VARIABLE).ok().and_then(|text| Birth::parse(&text));
    if let Some(birth) = &birth {
        // Whatever this process starts or turns into is no worker.
        // SAFETY: `main` has not begun, so it has started no thread.
        unsafe { env::remove_var(worker::VARIABLE) };
        birth.take_effect();
    }
    Launch {
        directory: env::current_dir().ok(),
        variables: env::vars_os().collect(),
        input_position: platform::input_position(),
        birth,
    }
});

/// The system's loader calls each function in this section before `main`.
#[used]
#[cfg_attr(windows, unsafe(link_section = ".CRT$XCU"))]
#[cfg_attr(target_vendor = "apple", unsafe(link_section = "__DATA,__mod_init_func"))]
#[cfg_attr(all(unix, not(target_vendor = "apple")), unsafe(link_section = ".init_array"))]
static BEFORE_MAIN: extern "C" fn() = note_launch;

extern "C" fn note_launch() {
    LazyLock::force(&LAUNCH);
}

pub(crate) fn launch() -> &'static Launch {
    &LAUNCH
}

/// The value that a variable had before `main`.
pub(crate) fn launch_variable(name: &str) -> Option<&'static OsStr> {
    value_in(&launch().variables, name.as_ref())
}

/// Looks a name up as the system would: Windows ignores its case.
pub(crate) fn value_in<'a>(
    variables: &'a [(OsString, OsString)],
    wanted: &OsStr,
) -> Option<&'a OsStr> {
    let is_wanted =
        |name: &OsStr| name == wanted || (cfg!(windows) && name.eq_ignore_ascii_case(wanted));
    variables.iter().find(|(name, _)| is_wanted(name)).map(|(_, value)| value.as_os_str())
}
