//! From a file to text, in the encodings that editors and PowerShell write.

use super::{Invalid, line_after};
use std::fs::File;
use std::io::{self, Read};
use std::path::Path;

const MAX_BYTES: usize = 16 << 20;
const RESAVE: &str = "Save the file as UTF-8";

pub(super) fn text(path: &Path) -> Result<String, Invalid> {
    if path.is_dir() {
        return Err(Invalid::new(
            "it is a directory, not a file",
            "Move the directory out of the way, or name a file",
        ));
    }
    let mut bytes = Vec::new();
    let read =
        File::open(path).and_then(|file| file.take(MAX_BYTES as u64 + 1).read_to_end(&mut bytes));
    match read {
        Ok(0..=MAX_BYTES) => decode(&bytes),
        Ok(_) => Err(Invalid::new(
            "it is larger than 16 MiB",
            "Check that this is really the config file",
        )),
        Err(error) if error.kind() == io::ErrorKind::NotFound => Err(Invalid::new(
            "the file does not exist",
            "Check the path, and the target if it is a link",
        )),
        Err(error) => {
            Err(Invalid::new(format!("it cannot be read: {error}"), "Check the file's permissions"))
        }
    }
}

fn decode(bytes: &[u8]) -> Result<String, Invalid> {
    let (text, encoding, is_damaged) = encoding_rs::UTF_8.decode(bytes);
    if is_damaged {
        let line = text.find('\u{fffd}').map(|at| line_after(&text.as_bytes()[..at]));
        return Err(Invalid::new(format!("it is not {} text", encoding.name()), RESAVE).at(line));
    }
    if text.contains('\0') {
        return Err(Invalid::new("it is neither UTF-8 nor UTF-16 with a byte order mark", RESAVE));
    }
    Ok(text.trim_start_matches('\u{feff}').replace("\r\n", "\n"))
}
