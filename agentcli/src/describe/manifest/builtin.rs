//! The built-in `manifest` command, and the answer to `--schema`.

use super::command::ManifestCommand;
use super::document::Manifest;
use crate::args::{Builtin, Program};
use crate::call::{Danger, Mode};
use crate::command::{Context, Hooks, ParsedCommand, Reply, Rooter, RouteStep};
use crate::describe::catalog;
use crate::error::{Code, Error, Exit};
use crate::text::json;
use clap::Arg;
use std::ffi::OsString;

pub(crate) const BUILTIN: Builtin = Builtin {
    name: "manifest",
    about: "Describe every command, with its arguments and exit codes",
    danger: Danger::Safe,
    is_raw: false,
    mode: Mode::Direct,
    options: &[etag_option],
    subcommands: &[],
    parse: |line| {
        let cached_etag = line.values(etag_option()).pop();
        Ok(Box::new(ManifestCall { program: line.program.clone(), cached_etag }))
    },
};

fn etag_option() -> Arg {
    Arg::new("agentcli.etag")
        .long("etag")
        .value_name("ETAG")
        .help("Answer without data if this is still the manifest's etag")
}

/// A parsed call of `manifest`.
struct ManifestCall {
    program: Program,
    /// The etag of a manifest that the caller already has.
    cached_etag: Option<OsString>,
}

impl ParsedCommand for ManifestCall {
    fn root_paths(&mut self, _: &mut Rooter<'_>) {}

    fn steps(&self) -> Vec<RouteStep<'_>> {
        vec![RouteStep { value: self, hooks: Some(self) }]
    }
}

impl Hooks for ManifestCall {
    fn run(&self, cx: &Context) -> Result<Reply, Error> {
        let root = catalog::build_tree(&self.program)?;
        let entries = catalog::entries(&self.program, &root);
        let manifest = Manifest::new(&self.program, &entries);

        if self.cached_etag.as_ref().is_some_and(|etag| etag == manifest.etag()) {
            cx.call.notes().not_modified = true;
            return Ok(Reply::default());
        }
        Ok(Reply::from_json(json::serialize(&manifest)))
    }
}

/// Answers `--schema` for the command at `route`. The root answers with the whole manifest.
pub(crate) fn describe(program: &Program, route: &[String]) -> Result<Reply, Error> {
    let root = catalog::build_tree(program)?;
    let entries = catalog::entries(program, &root);
    if route.is_empty() {
        return Ok(Reply::from_json(json::serialize(&Manifest::new(program, &entries))));
    }

    for (entry, descendants) in catalog::with_descendants(&entries) {
        if entry.route == route {
            let command = ManifestCommand::standalone(program, entry, descendants);
            return Ok(Reply::from_json(json::serialize(&command)));
        }
    }

    let message = format!("`{}` is hidden or external, so it has no schema", route.join(" "));
    Err(Error::coded(Exit::NotFound, Code::NoSchema, &message)
        .with_suggestion("Use --help for it, or --schema alone for the commands that have one"))
}
