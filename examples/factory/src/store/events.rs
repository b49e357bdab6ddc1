//! `events.jsonl`: one line for each step of a run, written as it happens.

use super::Status;
use super::errors::too_new;
use agentcli::Context;
use anyhow::Result;
use bstr::ByteSlice;
use fs_err::{self as fs, File};
use jiff::Timestamp;
use serde::{Deserialize, Serialize};
use serde_json::Value;
use std::io::Write;
use std::path::Path;

const VERSION: u32 = 1;

#[derive(Serialize)]
#[serde(tag = "event", rename_all = "snake_case")]
pub(crate) enum Event<'a> {
    RunStarted { summary: &'a str, engineer: Option<&'a str> },
    BranchCreated { branch: &'a str },
    AgentStarted { agent: &'a str },
    AgentExited { exit_code: Option<i32> },
    ChangesRecorded { files: usize },
    Committed { commit: &'a str },
    RunFinished { status: Status, error: Option<&'a str> },
}

#[derive(Serialize)]
struct Line<'a> {
    version: u32,
    time: Timestamp,
    run: &'a str,
    #[serde(flatten)]
    event: &'a Event<'a>,
}

/// All that every version of a line has in common.
#[derive(Deserialize)]
struct Versioned {
    version: u32,
}

impl Event<'_> {
    pub(super) fn append(&self, run: &str, mut log: &File) -> Result<()> {
        let line = Line { version: VERSION, time: Timestamp::now(), run, event: self };
        // In one write, so that a reader meets only whole lines.
        Ok(log.write_all((serde_json::to_string(&line)? + "\n").as_bytes())?)
    }
}

/// A damaged line, such as a power cut leaves, costs only itself.
pub(crate) fn read_events(cx: &Context, path: &Path) -> Result<Vec<Value>> {
    let mut events = Vec::new();
    for (line, number) in fs::read(path)?.lines().zip(1_usize..) {
        match serde_json::from_slice(line) {
            Ok(Versioned { version: ..=VERSION }) => events.push(serde_json::from_slice(line)?),
            Ok(Versioned { version }) => return Err(too_new(path, version, VERSION).into()),
            Err(_) => {
                cx.warn("EVENT_DAMAGED", format!("skipped line {number} of {}", path.display()))
            }
        }
    }
    Ok(events)
}
