//! The arguments on a route that the author has marked for the framework.
//!
//! Each is known by clap's `id` for it, and by its `depth`: the number of subcommands between the
//! root and the command that declares it.

use crate::command::path_rules::PathRules;

/// An argument that holds a path.
pub(crate) struct PathField {
    pub(crate) depth: usize,
    pub(crate) id: &'static str,
    pub(crate) role: PathRole,
}

/// What the path in an argument is for.
#[derive(Clone, Copy, PartialEq, Eq)]
#[doc(hidden)]
pub enum PathRole {
    /// `#[rooted]`: any file or directory.
    Plain,
    /// `#[rooted(stdin)]`: a file to read, or `-` for stdin.
    FileOrStdin,
    /// `#[agent(cwd)]`: the base.
    Base,
}

/// A `#[rooted(stdout)]` argument, which may name a file to write.
pub(crate) struct OutputField {
    pub(crate) depth: usize,
    pub(crate) id: &'static str,
    pub(crate) rules: PathRules,
}

/// An `#[agent(secret)]` argument.
#[derive(Clone, Copy)]
pub(crate) struct SecretField {
    pub(crate) depth: usize,
    pub(crate) id: &'static str,
    /// The long flag that reads the secret from a file.
    pub(crate) from_file: &'static str,
    /// Turns that file into text. This is a function pointer, so that a program without secrets
    /// links no decoder.
    pub(crate) decode: fn(&[u8]) -> Option<String>,
}

/// Decodes a file in UTF-8, or in the encoding that its byte order mark names. `None` if the file
/// is not valid in that encoding.
pub(super) fn decode_secret_file(bytes: &[u8]) -> Option<String> {
    let (text, _, is_damaged) = encoding_rs::UTF_8.decode(bytes);
    if is_damaged { None } else { Some(text.into_owned()) }
}
