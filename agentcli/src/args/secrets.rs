//! `#[agent(secret)]` arguments: reading them from files, and keeping them out of clap's words.

use super::scan::SecretFile;
use super::{CommandLine, tree};
use crate::error::Error;
use crate::output::Secrets;
use crate::paths::{self, PathFault};
use crate::text::Wording;
use clap::Arg;
use clap::error::{ContextKind, ContextValue, ErrorKind};
use std::error::Error as _;
use std::ffi::{OsStr, OsString};
use std::fs::File;
use std::io::Read;
use std::path::Path;

const MOST_BYTES: usize = 1 << 20;

/// `arg`, without anything in its help or schema that would give its value away.
pub(crate) fn concealed(arg: Arg) -> Arg {
    // clap allows these settings only for an argument that takes a value.
    let takes_value = arg.get_action().takes_values();
    arg.hide_env_values(true).hide_default_value(takes_value).hide_possible_values(takes_value)
}

impl<'a> CommandLine<'a> {
    /// Reads the files that hold secrets, and tells `secrets` every value that the call has for one.
    pub(crate) fn load_secrets(
        &mut self,
        base: Option<&Path>,
        secrets: &Secrets,
    ) -> Result<(), Error> {
        if self.facts.secrets.is_empty() {
            return Ok(());
        }
        self.note_secrets(secrets);
        for file in &mut self.scan.secret_files {
            file.value = file.read(base.unwrap_or(Path::new("")))?;
            secrets.add(file.value.as_ref());
        }
        Ok(())
    }

    /// Tells `secrets` those that need no file.
    pub(crate) fn note_secrets(&self, secrets: &Secrets) {
        self.typed_secrets().for_each(|value| secrets.add(value));
        for arg in self.secret_args() {
            arg.get_env().into_iter().for_each(|name| secrets.add_variable(name));
            arg.get_default_values().iter().for_each(|value| secrets.add(value));
        }
    }

    pub(super) fn typed_secrets(&self) -> impl Iterator<Item = &'a OsStr> {
        let given = self.scan.given.iter().filter(|given| {
            self.facts.secrets.iter().any(|secret| given.is_for(secret.depth, secret.id))
        });
        given.map(|given| given.value)
    }

    /// With each copy of a global one, since the copies in an MCP call differ.
    fn secret_args(&self) -> impl Iterator<Item = &Arg> {
        tree::levels(&self.command, &self.scan.route).enumerate().flat_map(move |(depth, level)| {
            level.get_arguments().filter(move |arg| self.facts.secret_of(depth, arg).is_some())
        })
    }

    /// The error for an MCP call that clap refused for lack of a secret which comes from a variable.
    /// No client could mend that.
    pub(super) fn secret_for_operator(&self, refusal: &clap::Error) -> Option<Error> {
        if self.wording != Wording::Mcp || refusal.kind() != ErrorKind::MissingRequiredArgument {
            return None;
        }
        let missing = refusal.get(ContextKind::InvalidArg)?.to_string();
        let mut secrets = self.secret_args().filter(|arg| missing.contains(&arg.to_string()));
        let variable = secrets.find_map(Arg::get_env)?.display();
        Some(Error::argument(
            format!("this tool needs a secret from the variable {variable}, which is not set"),
            "No argument can supply it. Ask the user to set it in the server's environment",
        ))
    }

    /// `refusal`, or other words for it if it would quote a secret.
    pub(super) fn without_secrets(&self, refusal: clap::Error) -> clap::Error {
        let quoted = |kind| refusal.get(kind).map(ToString::to_string).unwrap_or_default();
        let (culprit, value) = (quoted(ContextKind::InvalidArg), quoted(ContextKind::InvalidValue));
        let message = if let Some(arg) = self.secret_args().find(|arg| arg.to_string() == culprit) {
            if value.is_empty() {
                return self.with_other_ways(refusal, &culprit);
            }
            let reason = refusal.source().map(|reason| format!(": {reason}")).unwrap_or_default();
            // The parser's own reason may quote the value, in any spelling.
            let reason =
                if reason.contains(&value) || reason.contains('\\') { "" } else { &reason };
            format!("invalid value for '{arg}', which is secret and so not shown{reason}\n")
        } else if let Some(arg) = self
            .stray_secret(&culprit)
            .filter(|_| refusal.kind() == ErrorKind::UnknownArgument && !culprit.is_empty())
        {
            let label = tree::label(arg);
            let fix = if arg.is_positional() {
                "put `--` before it".to_owned()
            } else {
                format!("write {label}=VALUE")
            };
            format!(
                "an argument that may be the secret {label} was not expected, and is not shown; if that secret starts with a hyphen, {fix}\n"
            )
        } else if refusal.kind() == ErrorKind::MissingRequiredArgument {
            return self.with_other_ways(refusal, &culprit);
        } else {
            return self.without_stray_value(refusal, &culprit);
        };
        clap::Error::raw(refusal.kind(), message)
    }

    /// Any value that has no place on the line may be a secret that has lost its flag.
    fn without_stray_value(&self, mut refusal: clap::Error, culprit: &str) -> clap::Error {
        let Some(secret) = self.secret_args().next() else { return refusal };
        let is_flag = culprit.starts_with('-')
            && culprit.chars().all(|c| c.is_alphanumeric() || matches!(c, '-' | '_'))
            && !self.argv.iter().skip_while(|word| *word != "--").any(|word| word == culprit);
        let stray = match refusal.kind() {
            ErrorKind::UnknownArgument if !is_flag => ContextKind::InvalidArg,
            ErrorKind::InvalidSubcommand | ErrorKind::ArgumentConflict => {
                ContextKind::InvalidSubcommand
            }
            ErrorKind::TooManyValues => ContextKind::InvalidValue,
            _ => return refusal,
        };
        if refusal.remove(stray).is_some() {
            refusal.insert(stray, ContextValue::String("[redacted]".into()));
            // This replaces clap's own tips, which quote the value too.
            let tip =
                format!("the value may be the secret {}, so it is not shown", tree::label(secret));
            refusal.insert(ContextKind::Suggested, ContextValue::StyledStrs(vec![tip.into()]));
        }
        refusal
    }

    /// Says how to give each secret among the `missing` arguments without writing it on the line.
    fn with_other_ways(&self, mut refusal: clap::Error, missing: &str) -> clap::Error {
        let tips = self.facts.secrets.iter().filter_map(|secret| {
            let arg = self.arg(secret.depth, secret.id).filter(|arg| tree::most_values(arg) > 0)?;
            let mut tip =
                format!("for {}, you can pass --{} <PATH>", tree::label(arg), secret.from_file);
            let variable = arg.get_env().filter(|_| !arg.is_hide_env_set());
            tip.extend(variable.map(|name| format!(", or set the variable {}", name.display())));
            missing.contains(&arg.to_string()).then(|| tip.into())
        });
        let tips: Vec<_> = tips.collect();
        if !tips.is_empty() {
            refusal.insert(ContextKind::Suggested, ContextValue::StyledStrs(tips));
        }
        refusal
    }

    /// The secret that an unexpected word, which starts with `culprit`, may have been meant for.
    fn stray_secret(&self, culprit: &str) -> Option<&Arg> {
        let names = |arg: &Arg, word: &OsStr| {
            let short = arg.get_short().map(|letter| format!("-{letter}"));
            let mut flags = tree::longs(arg).map(|long| format!("--{long}")).chain(short);
            flags.any(|flag| *word == *flag || *word == *(flag + "="))
        };
        let is_stray = |word: &OsString| word.as_encoded_bytes().starts_with(culprit.as_bytes());
        self.secret_args().find(|arg| {
            let follows = |pair: &[OsString]| names(arg, &pair[0]) && is_stray(&pair[1]);
            arg.is_positional() || self.argv.windows(2).any(follows)
        })
    }
}

impl SecretFile<'_> {
    /// The word that clap gets in place of the flag and its path.
    pub(super) fn word(&self) -> OsString {
        if self.arg.is_positional() {
            return self.value.clone().into();
        }
        format!("{}={}", tree::label(&self.arg), self.value).into()
    }

    fn read(&self, base: &Path) -> Result<String, Error> {
        let (flag, secret) = (format!("--{}", self.field.from_file), tree::label(&self.arg));
        let Some(given) = self.path else {
            let message = format!("{flag} needs a value, but none was given");
            return Err(Error::argument(message, format!("Write {flag} PATH")));
        };
        if self.is_misplaced {
            let message = format!("{flag} stands for {secret}, which cannot come here");
            return Err(Error::argument(message, format!("Put {flag} where {secret} would go")));
        }
        let refuse = |fault: PathFault| Error::bad_path(&fault, &flag);
        let path = paths::locate(base, Path::new(given), &[]).map_err(refuse)?;
        let mut bytes = Vec::new();
        File::open(&path)
            .and_then(|file| file.take(MOST_BYTES as u64 + 1).read_to_end(&mut bytes))
            .map_err(|cause| refuse(PathFault::from_io(&path, cause)))?;
        let text = (self.field.decode)(&bytes).filter(|text| !text.contains('\0'));
        let (is_text, text) = (text.is_some(), text.unwrap_or_default());
        let line = text.strip_suffix('\n').map(|line| line.strip_suffix('\r').unwrap_or(line));
        let (fault, fix) = match line.unwrap_or(&text) {
            _ if bytes.len() > MOST_BYTES => {
                ("is larger than 1 MiB", "Name a file that holds only the secret")
            }
            _ if !is_text => ("is not text", "Save the file as UTF-8"),
            "" => ("is empty", "Write the secret into the file"),
            value if value.starts_with('-') && self.arg.is_positional() => {
                ("starts with a hyphen, so it would be read as a flag", "Pass the value after `--`")
            }
            value => return Ok(value.to_owned()),
        };
        Err(Error::argument(format!("{flag} file {fault}: {}", path.display()), fix))
    }
}
