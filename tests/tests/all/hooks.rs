//! The order of hooks, their errors, and calling them in-process.

use agentcli::{AgentCommand, App, Context, Error, Exit, Result};
use agentcli_tests::{Answer, Sandbox, call};
use anyhow::Context as _;
use clap::{Args, Parser, Subcommand, ValueEnum};
use serde_json::json;
use std::path::PathBuf;
use std::time::Duration;
use std::{fs, io, thread};

#[derive(Parser, AgentCommand)]
struct Outer {
    #[arg(long, global = true)]
    label: Option<String>,
    #[command(subcommand)]
    command: Middle,
}

#[derive(Subcommand, AgentCommand)]
enum Middle {
    Inner(Inner),
    Fail(Fail),
    Anyhow(WithAnyhow),
    Boxed(WithBox),
    Read(Read),
    Wait(Wait),
    Sleep(Sleep),
}

#[derive(Args, AgentCommand)]
struct Inner {
    #[arg(long)]
    invalid: bool,
}

#[agentcli::command]
impl Outer {
    fn validate(&self, cx: &Context) -> Result<()> {
        cx.warn("outer validate", "");
        Ok(())
    }

    fn before(&self, cx: &Context) -> Result<()> {
        cx.warn("OUTER_BEFORE", "");
        Ok(())
    }
}

#[agentcli::command]
impl Inner {
    fn validate(&self, cx: &Context) -> Result<()> {
        cx.warn("INNER_VALIDATE", "");
        if self.invalid { Err(not_found().into()) } else { Ok(()) }
    }

    fn before(&self, cx: &Context) -> Result<()> {
        cx.warn("INNER_BEFORE", "");
        Ok(())
    }

    fn run(&self, cx: &Context) -> Result<(Option<String>, bool, bool)> {
        Ok((
            cx.cli::<Outer>().and_then(|outer| outer.label.clone()),
            cx.cli::<Middle>().is_some(),
            cx.cli::<Fail>().is_some(),
        ))
    }
}

#[test]
fn all_validation_comes_first_then_set_up_outermost_first() {
    let w = Sandbox::new(&[]);
    let answer = call::<Outer>(&w, "inner --label x");
    assert_eq!(
        answer.warning_codes(),
        ["OUTER_VALIDATE", "INNER_VALIDATE", "OUTER_BEFORE", "INNER_BEFORE"]
    );
    assert_eq!(answer.data(), &json!(["x", true, false]));

    let invalid = call::<Outer>(&w, "inner --invalid");
    assert_eq!(invalid.warning_codes(), ["OUTER_VALIDATE", "INNER_VALIDATE"]);
    invalid.error(5, "NO_SUCH_SESSION");
}

fn not_found() -> Error {
    Error::new(Exit::NotFound, "NO_SUCH_SESSION", "no such session").with_suggestion("List them")
}

#[derive(Clone, Copy, ValueEnum)]
enum Way {
    Direct,
    UnderContext,
    AsContext,
    InsideIo,
    Plain,
    Io,
    Argument,
    Reserved,
    Busy,
    Panic,
}

fn fail(way: Way) -> Result<()> {
    Err(match way {
        Way::Direct => not_found().into(),
        Way::UnderContext => anyhow::Error::new(not_found()).context("while loading").into(),
        Way::AsContext => {
            Err::<(), _>(io::Error::other("disk")).context(not_found()).unwrap_err().into()
        }
        Way::InsideIo => io::Error::other(not_found()).into(),
        Way::Plain => "just words".into(),
        Way::Io => io::Error::from(io::ErrorKind::NotFound).into(),
        Way::Argument => Error::new(Exit::ArgError, "ARG_ERROR", "too late").into(),
        Way::Reserved => Error::new(Exit::Custom(0), "4 oh-4", "odd").into(),
        Way::Busy => Error::new(Exit::RateLimited, "SLOW_DOWN", "busy").into(),
        Way::Panic => panic!("oops"),
    })
}

#[derive(Args, AgentCommand)]
struct Fail {
    way: Way,
}

#[agentcli::command]
impl Fail {
    fn run(&self, _: &Context) -> Result<()> {
        fail(self.way)
    }
}

#[derive(Args, AgentCommand)]
struct WithAnyhow {
    way: Way,
}

#[agentcli::command]
impl WithAnyhow {
    fn run(&self, _: &Context) -> anyhow::Result<()> {
        Ok(fail(self.way)?)
    }
}

#[derive(Args, AgentCommand)]
struct WithBox {
    way: Way,
}

#[agentcli::command]
impl WithBox {
    fn run(&self, _: &Context) -> Result<(), Box<dyn std::error::Error>> {
        Ok(fail(self.way)?)
    }
}

#[test]
fn the_first_error_in_the_chain_sets_the_exit_whatever_carries_it() {
    let w = Sandbox::new(&[]);
    for command in ["fail", "anyhow", "boxed"] {
        for (way, exit_code, code, message) in [
            ("direct", 5, "NO_SUCH_SESSION", "no such session"),
            ("under-context", 5, "NO_SUCH_SESSION", "while loading"),
            ("inside-io", 5, "NO_SUCH_SESSION", "no such session"),
            ("plain", 1, "GENERAL_ERROR", "just words"),
            ("io", 1, "GENERAL_ERROR", "entity not found"),
            ("argument", 1, "ARG_ERROR", "too late"),
            ("reserved", 1, "CODE_4_OH_4", "odd"),
            ("busy", 11, "SLOW_DOWN", "busy"),
            ("panic", 1, "PANIC", "the command panicked: oops"),
        ] {
            let answer = call::<Outer>(&w, &format!("{command} {way}"));
            let error = answer.error(exit_code, code);
            assert_eq!(
                (answer.message(), &error["phase"], &error["retryable"]),
                (message, &json!("execution"), &json!(exit_code == 11))
            );
        }
    }
    for command in ["fail as-context", "anyhow as-context"] {
        assert_eq!(call::<Outer>(&w, command).error(5, "NO_SUCH_SESSION")["cause"], "disk");
    }
}

#[derive(Args, AgentCommand)]
struct Read {
    #[rooted]
    path: PathBuf,
}

#[agentcli::command]
impl Read {
    fn run(&self, cx: &Context) -> Result<(String, String)> {
        let by_child = cx.command("cat").arg("name").output()?.stdout;
        Ok((fs::read_to_string(&self.path)?, String::from_utf8(by_child)?))
    }
}

#[test]
fn many_threads_each_see_only_their_own_base() {
    let (app, launch) = (App::new::<Outer>(), std::env::current_dir().unwrap());
    let start = std::sync::Barrier::new(32);
    thread::scope(|scope| {
        for id in 0..32 {
            let (app, start) = (&app, &start);
            scope.spawn(move || {
                let (w, name) = (Sandbox::new(&[]), format!("thread {id}"));
                w.write("name", &name);
                start.wait();
                for _ in 0..5 {
                    let answer = Answer::of_call(&app.call(["read", "name", "--cwd", &w.at("")]));
                    assert_eq!(
                        (answer.data(), answer.warning_codes().len()),
                        (&json!([name, name]), 2)
                    );
                }
            });
        }
    });
    assert_eq!(std::env::current_dir().unwrap(), launch);
}

#[test]
fn a_hook_is_a_plain_method() {
    let w = Sandbox::new(&["name"]);
    let cx = Context::new(w.root());
    assert_eq!(
        Read { path: cx.resolve("./name") }.run(&cx).unwrap(),
        ("name\n".into(), "name\n".into())
    );
}

#[derive(Args, AgentCommand)]
struct Sleep {
    seconds: String,
}

#[agentcli::command]
impl Sleep {
    fn run(&self, cx: &Context) -> Result<(bool, bool)> {
        Ok((cx.command("sleep").arg(&self.seconds).status()?.success(), cx.cancelled()))
    }
}

#[test]
fn a_timeout_in_process_stops_that_calls_children_alone() {
    let w = Sandbox::new(&[]);
    thread::scope(|scope| {
        scope.spawn(|| assert_eq!(call::<Outer>(&w, "sleep 2").data(), &json!([true, false])));
        let answer = call::<Outer>(&w, "sleep 600 --timeout 1s");
        answer.error(10, "TIMEOUT");
        assert_eq!(answer.json["data"], json!({"partial": true, "result": [false, true]}));
    });
}

#[derive(Args, AgentCommand)]
struct Wait {
    #[arg(skip)]
    started: std::sync::Mutex<Option<tokio::task::JoinHandle<u8>>>,
}

#[agentcli::command]
impl Wait {
    async fn before(&self, _: &Context) -> Result<()> {
        tokio::task::yield_now().await;
        let task = tokio::spawn(async {
            tokio::time::sleep(Duration::from_millis(5)).await;
            7
        });
        *self.started.lock().unwrap() = Some(task);
        Ok(())
    }

    async fn run(&self, _: &Context) -> anyhow::Result<u8> {
        let not_send = std::rc::Rc::new(1);
        let task = self.started.lock().unwrap().take().unwrap();
        Ok(task.await? + *not_send)
    }
}

#[test]
fn async_hooks_share_one_runtime() {
    assert_eq!(call::<Outer>(&Sandbox::new(&[]), "wait").data()["value"], 8);
}

#[tokio::test]
async fn an_async_command_can_be_called_from_an_async_test() {
    assert_eq!(call::<Outer>(&Sandbox::new(&[]), "wait").data()["value"], 8);
}
