//! A program's answer, checked against the envelope's schema as it is read.

use crate::Sandbox;
use agentcli::{AgentCommand, App, Response};
use jsonschema::Validator;
use serde_json::Value;
use std::process::{Command, Output};
use std::sync::LazyLock;

static SCHEMA: LazyLock<Validator> = LazyLock::new(|| {
    let schema = serde_json::from_str(include_str!("../../agentcli/envelope.schema.json")).unwrap();
    jsonschema::validator_for(&schema).unwrap()
});

#[track_caller]
pub fn assert_valid_envelope(envelope: &Value) {
    if let Err(fault) = SCHEMA.validate(envelope) {
        panic!("not a valid envelope: {fault}\n{envelope}");
    }
    crate::spec::ENVELOPE.assert_valid(envelope);
}

#[derive(Debug)]
pub struct Answer {
    pub json: Value,
    pub stderr: String,
}

pub trait Run {
    /// Runs the command to its end, and expects exactly one valid envelope.
    fn answer(&mut self) -> Answer;
}

impl Run for Command {
    #[track_caller]
    fn answer(&mut self) -> Answer {
        Answer::of(&self.output().unwrap())
    }
}

/// Calls the program `T` in-process, with the sandbox as its base and `line` split at spaces.
#[track_caller]
pub fn call<T: clap::Parser + AgentCommand>(w: &Sandbox, line: &str) -> Answer {
    let base = ["--cwd", w.root().to_str().unwrap()];
    Answer::of_call(
        &App::new::<T>().enable_cwd_flag().call(base.into_iter().chain(line.split_whitespace())),
    )
}

impl Answer {
    #[track_caller]
    pub fn of_call(response: &Response) -> Self {
        let json = response.json();
        assert_valid_envelope(&json);
        assert_eq!(json["meta"]["exit_code"], response.exit_code());
        Self { json, stderr: String::new() }
    }

    #[track_caller]
    pub fn of(output: &Output) -> Self {
        let line = output.stdout.strip_suffix(b"\n").filter(|line| !line.contains(&b'\n'));
        let Some(Ok(json)) = line.map(serde_json::from_slice::<Value>) else {
            panic!("stdout is not one line of JSON: {output:?}");
        };
        assert_valid_envelope(&json);
        assert_eq!(
            json["meta"]["exit_code"].as_i64(),
            output.status.code().map(i64::from),
            "{output:?}"
        );
        Self { json, stderr: String::from_utf8_lossy(&output.stderr).into_owned() }
    }

    /// Expects success, and returns `data`.
    #[track_caller]
    pub fn data(&self) -> &Value {
        assert_eq!(self.json["ok"], true, "{self:#?}");
        &self.json["data"]
    }

    /// Expects this failure, and returns `error`.
    #[track_caller]
    pub fn error(&self, exit_code: u8, code: &str) -> &Value {
        assert_eq!(
            (&self.meta()["exit_code"], &self.json["error"]["code"]),
            (&exit_code.into(), &code.into()),
            "{self:#?}"
        );
        &self.json["error"]
    }

    /// Expects bad input, with these words in the message and in the suggestion.
    #[track_caller]
    pub fn refused(&self, message: &str, suggestion: &str) -> &Self {
        assert!(!message.is_empty() && !suggestion.is_empty(), "say what to look for");
        self.error(2, "ARG_ERROR");
        assert!(self.message().contains(message), "no {message:?} in {self:#?}");
        assert!(self.suggestion().contains(suggestion), "no {suggestion:?} in {self:#?}");
        self
    }

    #[track_caller]
    pub fn message(&self) -> &str {
        self.json["error"]["message"].as_str().unwrap()
    }

    #[track_caller]
    pub fn suggestion(&self) -> &str {
        self.json["error"]["suggestion"].as_str().unwrap()
    }

    pub fn meta(&self) -> &Value {
        &self.json["meta"]
    }

    pub fn warning_codes(&self) -> Vec<&str> {
        self.json["warnings"]
            .as_array()
            .unwrap()
            .iter()
            .map(|warning| warning["code"].as_str().unwrap())
            .collect()
    }

    /// The envelope without its duration, for comparing two calls.
    pub fn timeless(mut self) -> Value {
        self.json["meta"]["duration_ms"].take();
        self.json
    }
}
