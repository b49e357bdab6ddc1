//! Reading a config file as text, in the encodings that editors and PowerShell write.

use super::error::{ConfigError, line_at_offset};
use std::fs::File;
use std::io::{self, Read};
use std::path::Path;

const MAX_BYTES: usize = 16 << 20;
const SAVE_AS_UTF8: &str = "Save the file as UTF-8";

/// The text of the file, without a byte order mark, and with `\n` for each CRLF.
pub(super) fn read_text(path: &Path) -> Result<String, ConfigError> {
    if path.is_dir() {
        return Err(ConfigError::new(
            "it is a directory, not a file",
            "Move the directory out of the way, or name a file",
        ));
    }
    let bytes = read_at_most(path, MAX_BYTES + 1).map_err(|cause| cannot_read(&cause))?;
    if bytes.len() > MAX_BYTES {
        return Err(ConfigError::new(
            "it is larger than 16 MiB",
            "Check that this is really the config file",
        ));
    }
    decode(&bytes)
}

fn read_at_most(path: &Path, limit: usize) -> io::Result<Vec<u8>> {
    let mut bytes = Vec::new();
    File::open(path)?.take(limit as u64).read_to_end(&mut bytes)?;
    Ok(bytes)
}

fn cannot_read(cause: &io::Error) -> ConfigError {
    if cause.kind() == io::ErrorKind::NotFound {
        return ConfigError::new(
            "the file does not exist",
            "Check the path, and the target if it is a link",
        );
    }
    ConfigError::new(format!("it cannot be read: {cause}"), "Check the file's permissions")
}

fn decode(bytes: &[u8]) -> Result<String, ConfigError> {
    // A byte order mark overrides UTF-8, so this reads UTF-16 too.
    let (text, encoding, is_malformed) = encoding_rs::UTF_8.decode(bytes);
    if is_malformed {
        let first_fault = text.find(char::REPLACEMENT_CHARACTER);
        let line = first_fault.and_then(|offset| line_at_offset(&text, offset));
        let message = format!("it is not {} text", encoding.name());
        return Err(ConfigError::new(message, SAVE_AS_UTF8).on_line(line));
    }
    // UTF-16 without a byte order mark can pass for UTF-8 that is full of NULs.
    if text.contains('\0') {
        let message = "it is neither UTF-8 nor UTF-16 with a byte order mark";
        return Err(ConfigError::new(message, SAVE_AS_UTF8));
    }
    Ok(text.trim_start_matches('\u{feff}').replace("\r\n", "\n"))
}
