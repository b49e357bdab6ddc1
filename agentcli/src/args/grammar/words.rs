//! The words that clap gets in place of the caller's line.

use crate::args::line::CommandLine;
use crate::args::scan::SecretFile;
use crate::args::tree;
use clap::error::ErrorKind;
use clap::{ArgMatches, Command};
use std::borrow::Cow;
use std::ffi::{OsStr, OsString};
use std::path::Path;

/// A line without the framework's flags, and with each `--NAME-from-file` replaced by its secret.
#[derive(Clone)]
pub(in crate::args) struct ClapWords<'a> {
    words: Vec<Cow<'a, OsStr>>,
    /// A flag of the framework's had to stay, because it separates a list of values from a later
    /// word. Only a tree that has the framework's flags can parse these words.
    pub(in crate::args) has_framework_flag: bool,
}

/// A word that clap gets although nobody typed it.
pub(in crate::args) struct AddedWord {
    /// The index in `argv` of the word that this word goes before.
    index: usize,
    word: OsString,
}

impl<'a> ClapWords<'a> {
    /// `secret_values` are the contents of the line's secret files, in their order.
    pub(in crate::args) fn new(
        line: &CommandLine<'a>,
        secret_values: &[String],
        mut added: Option<AddedWord>,
    ) -> Self {
        let scan = &line.scan;
        // The flags at the end of the line separate nothing, so they can all go.
        let mut end = line.argv.len();
        while end > 0 && scan.flag_at(end - 1).is_some() {
            end -= 1;
        }

        let mut words = Vec::with_capacity(end);
        let mut has_framework_flag = false;
        for (index, word) in line.argv[..end].iter().enumerate() {
            if let Some(added) = added.take_if(|added| added.index == index) {
                words.push(added.word.into());
            }

            let mut secret_files = scan.secret_files.iter().zip(secret_values);
            if let Some((file, value)) = secret_files.find(|(file, _)| file.words.contains(&index))
            {
                if index == file.words.start {
                    words.push(secret_word(file, value).into());
                }
                continue;
            }

            match scan.flag_at(index) {
                None => words.push(word.into()),
                Some(used) if used.ends_values => {
                    words.push(word.into());
                    has_framework_flag = true;
                }
                Some(_) => {}
            }
        }
        if let Some(added) = added {
            words.push(added.word.into());
        }
        Self { words, has_framework_flag }
    }

    pub(in crate::args) fn followed_by(&self, word: &'static str) -> Self {
        let mut longer = self.clone();
        longer.words.push(OsStr::new(word).into());
        longer
    }

    /// The name in each word of the form `--name` or `--name=value`.
    pub(in crate::args) fn long_names(&self) -> impl Iterator<Item = &str> {
        self.words.iter().filter_map(|word| word.to_str()?.strip_prefix("--")?.split('=').next())
    }

    pub(in crate::args) fn parse(&self, root: &mut Command) -> Result<ArgMatches, clap::Error> {
        let words: Vec<&OsStr> = self.words.iter().map(AsRef::as_ref).collect();
        root.try_get_matches_from_mut(&words)
    }

    /// Parses the words, and fails unless clap arrives at the scanned `route`. The command's danger
    /// and its paths were looked up by that route, so no other command may run.
    pub(in crate::args) fn parse_on_route(
        &self,
        root: &mut Command,
        route: &[String],
    ) -> Result<ArgMatches, clap::Error> {
        let matches = self.parse(root)?;
        let parsed_route = tree::matched_levels(&matches).filter_map(ArgMatches::subcommand_name);
        if !parsed_route.eq(route) {
            let message = "it is unclear which subcommand is meant: \
                           write its name in full, before any values\n";
            return Err(clap::Error::raw(ErrorKind::InvalidSubcommand, message));
        }
        Ok(matches)
    }
}

/// The one word that gives the secret argument of `file` its `value`.
fn secret_word(file: &SecretFile<'_>, value: &str) -> OsString {
    if file.is_positional {
        return value.into();
    }
    format!("{}={value}", file.label).into()
}

/// The author's `#[agent(cwd)]` flag with `base` as its value, if the caller typed `--cwd` in its
/// place. A group or a `requires` is satisfied only by an argument that clap has read.
pub(in crate::args) fn authors_base_flag(
    line: &CommandLine<'_>,
    base: Option<&Path>,
) -> Option<AddedWord> {
    let base = base?;
    if line.options.cwd_dirs.is_empty() {
        return None;
    }
    let field = line.facts.base_fields().next()?;
    let arg = line.arg(field.depth, field.id)?;
    if arg.is_positional() || line.scan.has_value_for(field.depth, field.id) {
        return None;
    }

    let mut word = OsString::from(tree::label(arg) + "=");
    word.push(base);
    Some(AddedWord { index: *line.scan.level_starts.get(field.depth)?, word })
}
