//! cmd.exe, which runs every batch file. Started in a UNC directory, it moves to the Windows
//! directory and carries on there.

use super::{canonicalize, simplified};
use std::ffi::CStr;
use std::path::{Component, Path, PathBuf, Prefix};
use std::process::Command;
use std::{io, ptr};
use windows_sys::Win32::Foundation::ERROR_SUCCESS;
use windows_sys::Win32::System::Registry::{
    HKEY, HKEY_CURRENT_USER, HKEY_LOCAL_MACHINE, RRF_RT_REG_DWORD, RegGetValueA,
};

/// If cmd.exe is to run `command`, spells its directory with a drive letter, or else refuses it.
pub(crate) fn keep_cmd_in_directory(command: &mut Command) -> io::Result<()> {
    let program = Path::new(command.get_program());
    let Some(dir) = command.get_current_dir() else { return Ok(()) };
    if !is_run_by_cmd(program) || !is_unc(simplified(dir)) || is_unc_allowed() {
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
    let name = program.file_name().unwrap_or_default().to_string_lossy().to_ascii_lowercase();
    // Windows ignores these at the end of a name.
    let name = name.trim_end_matches(['.', ' ']);
    matches!(name, "cmd" | "cmd.exe") || matches!(name.rsplit_once('.'), Some((_, "bat" | "cmd")))
}

/// To cmd.exe, that is whatever starts with `\\`.
fn is_unc(dir: &Path) -> bool {
    match dir.components().next() {
        Some(Component::Prefix(prefix)) => !matches!(prefix.kind(), Prefix::Disk(_)),
        _ => false,
    }
}

/// A base is physical, so it is a UNC path even if the caller named it by such a drive.
fn on_mapped_drive(dir: &Path) -> Option<PathBuf> {
    for letter in 'A'..='Z' {
        let drive = PathBuf::from(format!(r"{letter}:\"));
        let Ok(share) = canonicalize(&drive) else { continue };
        if let Ok(rest) = dir.strip_prefix(share) {
            return Some(drive.join(rest));
        }
    }
    None
}

/// Whether cmd.exe has been told to stay. The user's setting comes before the machine's.
fn is_unc_allowed() -> bool {
    let setting = unc_setting(HKEY_CURRENT_USER).or_else(|| unc_setting(HKEY_LOCAL_MACHINE));
    setting.is_some_and(|value| value != 0)
}

fn unc_setting(root: HKEY) -> Option<u32> {
    const KEY: &CStr = cr"Software\Microsoft\Command Processor";
    const NAME: &CStr = c"DisableUNCCheck";
    let mut value = 0_u32;
    let mut size = u32::BITS / 8;
    // SAFETY: the names end in a zero, and the pointers are to live locals, `value` of `size` bytes.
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
    (status == ERROR_SUCCESS).then_some(value)
}
