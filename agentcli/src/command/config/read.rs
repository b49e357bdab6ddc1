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
    let text = match bytes {
        [0xFF, 0xFE, rest @ ..] => utf16(rest, u16::from_le_bytes)?,
        [0xFE, 0xFF, rest @ ..] => utf16(rest, u16::from_be_bytes)?,
        _ => str::from_utf8(bytes).map(str::to_owned).map_err(|error| {
            Invalid::new("it is not UTF-8 text", RESAVE)
                .at(Some(line_after(&bytes[..error.valid_up_to()])))
        })?,
    };
    if text.contains('\0') {
        return Err(Invalid::new("it is neither UTF-8 nor UTF-16 with a byte order mark", RESAVE));
    }
    Ok(text.trim_start_matches('\u{feff}').replace("\r\n", "\n"))
}

fn utf16(bytes: &[u8], unit: fn([u8; 2]) -> u16) -> Result<String, Invalid> {
    let (pairs, odd) = bytes.as_chunks();
    let units: Vec<u16> = pairs.iter().copied().map(unit).collect();
    let text = String::from_utf16(&units).ok().filter(|_| odd.is_empty());
    text.ok_or_else(|| Invalid::new("it starts as UTF-16, but is damaged", RESAVE))
}
