//! The list benchmark's tool on agentcli.

use agentcli::{AgentCommand, App, Context, Items, Result};
use clap::{Args, Parser};
use serde::Serialize;
use std::hint::black_box;
use std::process::ExitCode;
use std::thread::sleep;
use std::time::{Duration, Instant, SystemTime};

#[derive(Parser, AgentCommand)]
#[command(name = "bench", version)]
enum Tool {
    /// List made-up hits.
    List(List),
    /// List the time, with a pause after each item.
    Clock(Clock),
    /// Report progress over and over, and answer with the nanoseconds that a report took.
    Progress(Progress),
}

#[derive(Args, AgentCommand)]
#[agent(safe)]
struct List {
    count: u64,
}

#[derive(Serialize)]
struct Hit {
    line: u64,
    text: &'static str,
}

#[agentcli::command]
impl List {
    fn run(&self, _: &Context, hits: &mut Items<Hit>) -> Result<()> {
        for line in 0..self.count {
            hits.push(Hit { line, text: "a line that matched" })?;
        }
        Ok(())
    }
}

#[derive(Args, AgentCommand)]
#[agent(safe)]
struct Clock {
    count: u64,
}

#[agentcli::command]
impl Clock {
    fn run(&self, _: &Context, times: &mut Items<f64>) -> Result<()> {
        for tick in 0..self.count {
            times.push(SystemTime::UNIX_EPOCH.elapsed().unwrap().as_secs_f64())?;
            // Uneven, so that items do not keep step with a timer.
            sleep(Duration::from_millis(200 + 7 * tick));
        }
        Ok(())
    }
}

#[derive(Args, AgentCommand)]
#[agent(safe)]
struct Progress {
    count: u64,
}

#[agentcli::command]
impl Progress {
    fn run(&self, cx: &Context) -> Result<f64> {
        let started = Instant::now();
        for done in 0..self.count {
            black_box(cx).progress(done, Some(self.count), format_args!("step {done}"));
        }
        Ok(started.elapsed().as_nanos() as f64 / self.count as f64)
    }
}

fn main() -> ExitCode {
    App::new::<Tool>().enable_cwd_flag().run()
}
