//! Validation against the CLI Agent Spec's own schemas, which are not part of this repository.
//!
//! It is done when `CLI_AGENT_SPEC` names the `schemas` directory of a checkout. Otherwise each
//! schema is reported as skipped, once.

use crate::skip::report;
use jsonschema::{Retrieve, Uri, Validator};
use serde_json::Value;
use std::error::Error;
use std::path::PathBuf;
use std::sync::LazyLock;
use std::{env, fs};

pub(crate) static ENVELOPE: Schema = Schema(LazyLock::new(|| load("response-envelope.json")));
pub static MANIFEST: Schema = Schema(LazyLock::new(|| load("manifest-response.json")));

pub struct Schema(LazyLock<Option<Validator>>);

impl Schema {
    #[track_caller]
    pub fn assert_valid(&self, value: &Value) {
        if let Some(Err(fault)) = self.0.as_ref().map(|schema| schema.validate(value)) {
            panic!("the spec refuses {}: {fault}\n{value}", fault.instance_path());
        }
    }
}

struct Directory(PathBuf);

impl Directory {
    fn read(&self, name: &str) -> Result<Value, Box<dyn Error + Send + Sync>> {
        Ok(serde_json::from_slice(&fs::read(self.0.join(name))?)?)
    }
}

impl Retrieve for Directory {
    fn retrieve(&self, uri: &Uri<String>) -> Result<Value, Box<dyn Error + Send + Sync>> {
        self.read(uri.as_str().rsplit('/').next().unwrap_or_default())
    }
}

fn load(name: &str) -> Option<Validator> {
    let Some(directory) = env::var_os("CLI_AGENT_SPEC").map(|dir| Directory(dir.into())) else {
        report(&format!("CLI_AGENT_SPEC is not set, so nothing is held to the spec's {name}"));
        return None;
    };
    let schema = directory.read(name).unwrap();
    Some(jsonschema::options().with_retriever(directory).build(&schema).unwrap())
}
