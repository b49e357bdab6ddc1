//! The digest that ties a cursor or a preview token to the call that it came from.

use crate::args::line::CommandLine;
use crate::args::tree;
use crate::text::Digest;
use clap::ArgMatches;
use std::path::Path;

/// clap's id for the words of an external subcommand.
const EXTERNAL_WORDS: &str = "";

/// A digest of the command, its base, and the values that clap gave its arguments.
pub(super) fn digest_call(
    line: &CommandLine<'_>,
    matches: &ArgMatches,
    base: Option<&Path>,
) -> u64 {
    let mut digest = Digest::default();
    digest.add_bytes(line.command.get_name().as_bytes());
    digest.add_bytes(base.unwrap_or(Path::new("")).as_os_str().as_encoded_bytes());
    digest.add_number(line.scan.route.len() as u64);
    for name in &line.scan.route {
        digest.add_bytes(name.as_bytes());
    }

    let mut levels = line.levels();
    for (depth, level_matches) in tree::matched_levels(matches).enumerate() {
        let Some(level) = levels.next() else {
            add_values(&mut digest, level_matches, EXTERNAL_WORDS);
            continue;
        };
        for arg in level.get_arguments() {
            // The base has been added, however it was spelt. A secret is left out, since a guess
            // at the secret could be tested against the digest.
            if !line.facts.is_base_argument(arg) && line.facts.find_secret(depth, arg).is_none() {
                add_values(&mut digest, level_matches, arg.get_id().as_str());
            }
        }
    }
    digest.finish()
}

fn add_values(digest: &mut Digest, matches: &ArgMatches, id: &str) {
    let Ok(Some(values)) = matches.try_get_raw(id) else { return };
    digest.add_bytes(id.as_bytes());
    digest.add_number(values.len() as u64);
    for value in values {
        digest.add_bytes(value.as_encoded_bytes());
    }
}
