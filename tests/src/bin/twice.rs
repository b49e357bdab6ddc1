//! A program whose `main` has habits that a second run of it could trip over.
//!
//! `HABITS` lists them, with commas between.

use agentcli::{AgentCommand, App, Context, Result};
use clap::Parser;
use std::fs::{self, File};
use std::path::PathBuf;
use std::process::{self, ExitCode};
use std::time::Duration;
use std::{env, io, thread};

#[derive(Parser, AgentCommand)]
#[command(name = "twice")]
enum Twice {
    /// Answers with the value of a variable.
    Variable { name: String },
    /// Answers with the token that `main` took.
    Token,
    /// Answers with its stdin.
    Input,
    /// Answers with the text of a file.
    Read { path: String },
    /// Writes its process's id to `pid`, and never returns.
    Hang,
    /// Prints, and never returns.
    #[agent(raw)]
    Drone(Drone),
    /// Takes a while to tidy up after it is told to stop.
    Tidy,
}

static TOKEN: std::sync::OnceLock<String> = std::sync::OnceLock::new();

fn hang(cx: &Context) -> Result<String> {
    fs::write(cx.resolve("pid"), format!("{}\n", process::id()))?;
    loop {
        thread::sleep(Duration::from_mins(10));
    }
}

#[agentcli::command]
impl Twice {
    fn run(&self, cx: &Context) -> Result<String> {
        match self {
            Self::Variable { name } => Ok(env::var(name).unwrap_or_default()),
            Self::Token => Ok(TOKEN.get().cloned().unwrap_or_default()),
            Self::Input => Ok(io::read_to_string(io::stdin())?),
            Self::Read { path } => Ok(fs::read_to_string(path)?),
            Self::Tidy => {
                fs::write(cx.resolve("ready"), "")?;
                while !cx.cancelled() {
                    thread::sleep(Duration::from_millis(1));
                }
                thread::sleep(Duration::from_millis(300));
                Ok("tidied".to_owned())
            }
            Self::Hang | Self::Drone(_) => hang(cx),
        }
    }
}

#[derive(clap::Args, AgentCommand)]
struct Drone;

#[agentcli::command]
impl Drone {
    fn run(&self, cx: &Context) -> Result<()> {
        hang(cx).map(drop)
    }
}

/// A file that exists for as long as this value does.
struct LockFile(PathBuf);

impl LockFile {
    fn take(path: PathBuf) -> Self {
        File::create_new(&path).expect("the lock is free");
        Self(path)
    }
}

impl Drop for LockFile {
    fn drop(&mut self) {
        fs::remove_file(&self.0).unwrap();
    }
}

#[cfg(unix)]
#[allow(unsafe_code)]
fn close_descriptors() {
    unsafe extern "C" {
        fn close(descriptor: i32) -> i32;
    }
    for descriptor in 3..64 {
        // SAFETY: nothing in this program owns one yet.
        unsafe { close(descriptor) };
    }
}

#[allow(unsafe_code)]
fn change_environment(has: impl Fn(&str) -> bool) {
    // SAFETY: `main` has started no thread.
    unsafe {
        if has("take-token") {
            TOKEN.get_or_init(|| env::var("TOKEN").unwrap_or_default());
            env::remove_var("TOKEN");
        }
        if has("append") {
            env::set_var("LIST", env::var("LIST").unwrap() + ":more");
        }
        if has("clear-environment") {
            env::vars_os().for_each(|(name, _)| env::remove_var(name));
        }
    }
}

/// The compiler cannot tell that this is called.
fn take_token_from_stdin() {
    TOKEN.get_or_init(|| io::read_to_string(io::stdin()).unwrap_or_default());
}

fn main() -> ExitCode {
    let habits = env::var("HABITS").unwrap_or_default();
    let has = |habit: &str| habits.split(',').any(|named| named == habit);
    change_environment(has);
    let _lock_file = has("lock-file").then(|| LockFile::take("lock".into()));
    #[cfg(unix)]
    let _flock = has("flock").then(|| {
        let file = File::create(env::var("LOCK").unwrap()).unwrap();
        rustix::fs::flock(&file, rustix::fs::FlockOperation::LockExclusive).unwrap();
        file
    });
    #[cfg(unix)]
    if has("close-descriptors") {
        close_descriptors();
    }
    if has("read-input") {
        take_token_from_stdin();
    }
    if has("go-home") {
        env::set_current_dir(env::var("HOME").unwrap()).unwrap();
    }
    if has("need-file") && !PathBuf::from("needed").exists() {
        return ExitCode::from(7);
    }
    let quiet_lock = PathBuf::from(env::var_os("LOCK").unwrap_or_default());
    if has("give-way") && quiet_lock.exists() {
        return ExitCode::SUCCESS;
    }
    let _quiet_lock = has("give-way").then(|| LockFile::take(quiet_lock));
    #[cfg(unix)]
    if has("hand-over") && PathBuf::from("local").exists() {
        let failure =
            std::os::unix::process::CommandExt::exec(&mut process::Command::new("./local"));
        panic!("{failure}");
    }
    if has("stall") && PathBuf::from("stall").exists() {
        fs::write("pid", format!("{}\n", process::id())).unwrap();
        thread::sleep(Duration::from_mins(10));
    }
    App::new::<Twice>().enable_cwd_flag().enable_mcp().run()
}
