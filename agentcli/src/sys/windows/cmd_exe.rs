//! Keeping cmd.exe, which runs every batch file, in the directory that it is started in.
//!
//! When cmd.exe is started in a UNC directory, it moves to the Windows directory and carries on.

use super::files::{canonicalize, strip_verbatim_prefix};
use super::size_as_u32;
use std::ffi::CStr;
use std::path::{Component, Path, PathBuf, Prefix};
use std::process::Command;
use std::{io, ptr};
use windows_sys::Win32::Foundation::ERROR_SUCCESS;
use windows_sys::Win32::System::Registry::{
    HKEY, HKEY_CURRENT_USER, HKEY_LOCAL_MACHINE, RRF_RT_REG_DWORD, RegGetValueA,
};

/// If cmd.exe would run `command` in a UNC directory, names that directory by a mapped drive.
/// Fails if no drive is mapped to it.
pub(crate) fn keep_cmd_in_directory(command: &mut Command) -> io::Result<()> {
    let program = Path::new(command.get_program());
    let Some(dir) = command.get_current_dir() else { return Ok(()) };
    let is_cmd_in_unc_dir = is_run_by_cmd(program) && is_unc(strip_verbatim_prefix(dir));
    if !is_cmd_in_unc_dir || is_unc_check_disabled() {
        return Ok(());
    }

    let Some(mapped) = on_mapped_drive(dir) else {
        let message = format!(
            "cannot run `{}`: cmd.exe does not accept the UNC path {} as its directory, and would \
             work in the Windows directory instead. Map the share to a drive letter with `net use`, \
             or work on a local disk",
            program.display(),
            dir.display()
        );
        return Err(io::Error::new(io::ErrorKind::Unsupported, message));
    };
    command.current_dir(mapped);
    Ok(())
}

fn is_run_by_cmd(program: &Path) -> bool {
    let Some(file_name) = program.file_name() else { return false };
    let lowercase_name = file_name.to_string_lossy().to_ascii_lowercase();
    // Windows ignores dots and spaces at the end of a name.
    let name = lowercase_name.trim_end_matches(['.', ' ']);

    let is_batch_file = matches!(name.rsplit_once('.'), Some((_, "bat" | "cmd")));
    is_batch_file || matches!(name, "cmd" | "cmd.exe")
}

/// Whether cmd.exe takes `dir` for a UNC path, as it does every path that starts with `\\`.
fn is_unc(dir: &Path) -> bool {
    match dir.components().next() {
        Some(Component::Prefix(prefix)) => !matches!(prefix.kind(), Prefix::Disk(_)),
        _ => false,
    }
}

/// The path of `dir` on a drive that is mapped to its share.
///
/// A base is canonicalized, so it is a UNC path even if the caller has named it by a mapped drive.
fn on_mapped_drive(dir: &Path) -> Option<PathBuf> {
    for letter in 'A'..='Z' {
        let drive = PathBuf::from(format!(r"{letter}:\"));
        let Ok(share) = canonicalize(&drive) else { continue };
        if let Ok(within_share) = dir.strip_prefix(share) {
            return Some(drive.join(within_share));
        }
    }
    None
}

/// Whether the registry tells cmd.exe to accept a UNC directory. The user's setting overrides the
/// machine's.
fn is_unc_check_disabled() -> bool {
    let setting = read_disable_unc_check(HKEY_CURRENT_USER)
        .or_else(|| read_disable_unc_check(HKEY_LOCAL_MACHINE));
    setting.is_some_and(|value| value != 0)
}

fn read_disable_unc_check(root: HKEY) -> Option<u32> {
    const KEY: &CStr = cr"Software\Microsoft\Command Processor";
    const NAME: &CStr = c"DisableUNCCheck";
    let mut value = 0_u32;
    let mut size = size_as_u32::<u32>();
    // SAFETY: the names end in a zero. The pointers are to live locals, and `value` has `size`
    // bytes.
    let status = unsafe {
        RegGetValueA(
            root,
            KEY.as_ptr().cast(),
            NAME.as_ptr().cast(),
            RRF_RT_REG_DWORD,
            ptr::null_mut(),
            (&raw mut value).cast(),
            &raw mut size,
        )
    };
    if status == ERROR_SUCCESS { Some(value) } else { None }
}
