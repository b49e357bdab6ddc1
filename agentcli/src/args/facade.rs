//! The methods by which the rest of the crate uses a [`CommandLine`].
//!
//! Each method only hands the line to the function that does the job. The documentation is on
//! that function.

use super::adopted::{self, FailedExit};
use super::flags::AgentFlag;
use super::line::CommandLine;
use super::parse::{self, ParseError, ParsedLine};
use super::{base, secrets, suggest};
use crate::error::Error;
use crate::output::{PreviewToken, Secrets};
use crate::paths::BaseArgument;
use std::ffi::OsString;
use std::path::Path;

impl CommandLine<'_> {
    // The base.

    pub(crate) fn base_arguments(&self) -> Vec<BaseArgument> {
        base::arguments(self)
    }

    pub(crate) fn base_variables(&self) -> Vec<OsString> {
        base::variables(self)
    }

    pub(crate) fn names_base(&self) -> bool {
        base::is_named(self)
    }

    pub(crate) fn check_cwd_applies(&self) -> Result<(), Error> {
        base::check_cwd_applies(self)
    }

    pub(crate) fn words_for_worker(&self, base: Option<&Path>) -> Vec<OsString> {
        base::words_with_base(self, base)
    }

    // Secrets.

    pub(crate) fn register_secrets(&self, secrets: &Secrets) {
        secrets::register(self, secrets);
    }

    pub(crate) fn load_secrets(
        &self,
        base: Option<&Path>,
        secrets: &Secrets,
    ) -> Result<Vec<String>, Error> {
        secrets::load(self, base, secrets)
    }

    // Parsing.

    pub(crate) fn parse(
        &mut self,
        base: Option<&Path>,
        secret_values: &[String],
    ) -> Result<ParsedLine, ParseError> {
        parse::parse(self, base, secret_values)
    }

    pub(crate) fn asks_for_help(&self) -> bool {
        parse::asks_for_help(self)
    }

    pub(crate) fn described_route(&self, base: Option<&Path>) -> Result<&[String], ParseError> {
        parse::described_route(self, base)
    }

    // Suggested lines.

    pub(crate) fn suggest_confirmed(
        &self,
        base: &Path,
        token: Option<PreviewToken>,
    ) -> Option<String> {
        suggest::confirmed(self, base, token)
    }

    pub(crate) fn suggest_for_person(&self, base: &Path) -> Option<String> {
        suggest::for_person(self, base)
    }

    pub(crate) fn check_command_comes_first(&self, base: Option<&Path>) -> Result<(), Error> {
        suggest::check_command_comes_first(self, base)
    }

    // Adopted tools.

    pub(crate) fn words_for_tool(&self) -> Result<Vec<OsString>, Error> {
        adopted::words_for_tool(self)
    }

    pub(crate) fn add_json_flags(&self, words: Vec<OsString>) -> Vec<OsString> {
        adopted::add_json_flags(self, words)
    }

    pub(crate) fn words_for_builtin(&self, flag: AgentFlag) -> Option<Vec<OsString>> {
        adopted::words_for_builtin(self, flag)
    }

    pub(crate) fn requested_help(&self) -> Option<clap::Error> {
        adopted::requested_help(self)
    }

    pub(crate) fn usage_error(
        &self,
        words: &[OsString],
        exit: &FailedExit<'_>,
        base: Option<&Path>,
    ) -> Option<Error> {
        adopted::usage_error(self, words, exit, base)
    }
}
