//! A client that writes the protocol by hand, so that it can also write it wrongly.

use agentcli_tests::{Answer, Sandbox, TMPDIR, assert_valid_envelope};
use serde_json::{Map, Value, json};
use std::io::{BufRead, BufReader, Write};
use std::path::PathBuf;
use std::process::{Child, Command, ExitStatus, Stdio};
use std::sync::mpsc::{self, Receiver, RecvTimeoutError};
use std::time::{Duration, Instant};
use std::{fs, thread};

/// Only a failing test waits this long.
const PATIENCE: Duration = Duration::from_secs(90);

pub(crate) const SERVED: &str = env!("CARGO_BIN_EXE_served");

pub(crate) fn served(w: &Sandbox, args: &[&str]) -> Command {
    let mut command = w.command(SERVED);
    command.args(args).env(TMPDIR, w.root());
    command
}

/// The program of `offered.rs` that `variant` names; the derived one for `""`.
pub(crate) fn offered(w: &Sandbox, variant: &str, args: &[&str]) -> Command {
    let mut command = w.command(env!("CARGO_BIN_EXE_offered"));
    command
        .args(args)
        .env(TMPDIR, w.root())
        .envs((!variant.is_empty()).then_some(("OFFERED", variant)));
    command
}

/// The listed tools, by name.
pub(crate) fn tools(client: &mut Client) -> Map<String, Value> {
    let listed = client.ask("tools/list", &json!({}));
    let tools = listed["result"]["tools"].as_array().unwrap().iter();
    tools.map(|tool| (tool["name"].as_str().unwrap().to_owned(), tool.clone())).collect()
}

#[track_caller]
pub(crate) fn eventually(mut holds: impl FnMut() -> bool) {
    let started = Instant::now();
    while !holds() {
        assert!(started.elapsed() < PATIENCE, "it never came true");
        thread::sleep(Duration::from_millis(10));
    }
}

pub(crate) struct Client {
    pub(crate) process: Child,
    lines: Receiver<String>,
    stderr: tempfile::NamedTempFile,
    last_id: u64,
    /// Where the agent works, unless the server was given a directory for its calls.
    directory: Option<PathBuf>,
}

impl Client {
    pub(crate) fn start(w: &Sandbox, args: &[&str]) -> Self {
        Self::greet(&mut served(w, args))
    }

    pub(crate) fn greet(command: &mut Command) -> Self {
        Self::greet_as("test", command)
    }

    pub(crate) fn greet_as(name: &str, command: &mut Command) -> Self {
        let mut client = Self::spawn(command);
        let me = json!({"name": name, "version": "0"});
        let hello = json!({"protocolVersion": "2025-06-18", "capabilities": {}, "clientInfo": me});
        assert_eq!(client.ask("initialize", &hello)["result"]["protocolVersion"], "2025-06-18");
        client.notify("notifications/initialized", &json!({}));
        client
    }

    pub(crate) fn spawn(command: &mut Command) -> Self {
        let stderr = tempfile::NamedTempFile::new().unwrap();
        command.stdin(Stdio::piped()).stdout(Stdio::piped()).stderr(stderr.reopen().unwrap());
        let mut process = command.spawn().unwrap();
        let stdout = BufReader::new(process.stdout.take().unwrap());
        let (sender, lines) = mpsc::channel();
        thread::spawn(move || stdout.lines().try_for_each(|line| sender.send(line.unwrap())));
        let has_default =
            command.get_args().any(|word| word.to_string_lossy().starts_with("--cwd"));
        let directory = command.get_current_dir().filter(|_| !has_default).map(Into::into);
        Self { process, lines, stderr, last_id: 0, directory }
    }

    pub(crate) fn write(&mut self, line: impl AsRef<[u8]>) {
        self.process.stdin.as_ref().unwrap().write_all(&[line.as_ref(), b"\n"].concat()).unwrap();
    }

    #[track_caller]
    pub(crate) fn read_line(&self) -> String {
        let line = self.lines.recv_timeout(PATIENCE);
        line.unwrap_or_else(|cause| panic!("{cause}; stderr: {}", self.stderr()))
    }

    /// The next line, which must be a JSON-RPC message.
    #[track_caller]
    pub(crate) fn read(&self) -> Value {
        let line = self.read_line();
        let message: Value = serde_json::from_str(&line).expect(&line);
        assert_eq!(message["jsonrpc"], "2.0", "{line}");
        message
    }

    pub(crate) fn notify(&mut self, method: &str, params: &Value) {
        self.write(json!({"jsonrpc": "2.0", "method": method, "params": params}).to_string());
    }

    fn send(&mut self, method: &str, params: &Value) -> u64 {
        self.last_id += 1;
        let id = self.last_id;
        self.write(
            json!({"jsonrpc": "2.0", "id": id, "method": method, "params": params}).to_string(),
        );
        id
    }

    #[track_caller]
    pub(crate) fn ask(&mut self, method: &str, params: &Value) -> Value {
        let id = self.send(method, params);
        let response = self.read();
        assert_eq!(response["id"], id, "{response}");
        response
    }

    /// From now on, sends each call's `cwd` only as the test gives it.
    pub(crate) fn forgetful(mut self) -> Self {
        self.directory = None;
        self
    }

    /// Unless the client is [forgetful](Self::forgetful), the call gets an absolute `cwd`.
    pub(crate) fn begin(&mut self, tool: &str, arguments: &Value) -> u64 {
        let mut arguments = arguments.clone();
        if let Some(directory) = self.directory.as_ref().filter(|_| arguments.is_object()) {
            match &arguments["cwd"] {
                Value::Null => arguments["cwd"] = json!(directory),
                Value::String(cwd) => arguments["cwd"] = json!(directory.join(cwd)),
                _ => {}
            }
        }
        self.send("tools/call", &json!({"name": tool, "arguments": arguments}))
    }

    /// The next answer to any call, with that call's id.
    #[track_caller]
    pub(crate) fn answer(&self) -> (u64, Answer) {
        let response = self.read();
        let (result, json) = (&response["result"], response["result"]["structuredContent"].clone());
        assert!(result.is_object(), "{response}");
        assert_valid_envelope(&json);
        assert_eq!(result["isError"], json["ok"] == false);
        let text = result["content"][0]["text"].as_str().unwrap();
        assert_eq!(serde_json::from_str::<Value>(text).unwrap(), json);
        (response["id"].as_u64().unwrap(), Answer { json, stderr: self.stderr() })
    }

    #[track_caller]
    #[expect(clippy::needless_pass_by_value, reason = "callers write `json!` in place")]
    pub(crate) fn call(&mut self, tool: &str, arguments: Value) -> Answer {
        let id = self.begin(tool, &arguments);
        let (answered, answer) = self.answer();
        assert_eq!(answered, id, "{answer:?}");
        answer
    }

    pub(crate) fn close_stdin(&mut self) {
        self.process.stdin.take();
    }

    /// Expects the server to end without writing anything more.
    #[track_caller]
    pub(crate) fn end(&mut self) -> ExitStatus {
        assert_eq!(self.lines.recv_timeout(PATIENCE), Err(RecvTimeoutError::Disconnected));
        self.process.wait().unwrap()
    }

    pub(crate) fn stderr(&self) -> String {
        fs::read_to_string(self.stderr.path()).unwrap()
    }
}

impl Drop for Client {
    fn drop(&mut self) {
        // Closing stdin, unlike a kill, lets the server stop its children.
        self.close_stdin();
        let _ = self.process.wait();
    }
}
