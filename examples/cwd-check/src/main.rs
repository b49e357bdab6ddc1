//! Scores any command-line tool on how safely it can be launched from another directory.

use agentcli::check::{Check, Fault, Finding, Report};
use agentcli::{AgentCommand, App, Context, Error, Exit, Result};
use clap::Parser;
use clap::builder::PossibleValuesParser;
use std::ffi::OsString;
use std::process::ExitCode;
use std::time::Duration;

const EXAMPLES: &str = "\
Examples:
  cwd-check --cwd /project -- tool lint src
  cwd-check --cwd /project --flag=-C -- git status --short
  cwd-check --cwd /project --deny WRITES_LAUNCH_DIR,RESULT_DIFFERS -- tool --envelope list
  cwd-check --cwd /project --min-score 3 -- python3 scripts/report.py {flag} --json";

/// Score a command from 0 to 3 on how safely it can be launched from another directory.
/// This EXECUTES the command, five times or more.
///
/// It runs inside a temporary copy of the project that --cwd names, and then from other directories
/// with its own directory flag pointing at that copy. The copy is no sandbox: whatever else the
/// command does, such as sending mail or pushing, really happens each time.
#[derive(Parser, AgentCommand)]
#[command(name = "cwd-check", version, after_help = EXAMPLES)]
struct CwdCheck {
    /// The program's directory flag. End it with = to join it to its value, as in --flag=--dir=
    #[arg(long, default_value = "--cwd", allow_hyphen_values = true, value_parser = flag_name)]
    flag: String,

    /// Fail if the score is lower. A 3 needs strace
    #[arg(long, value_name = "SCORE", value_parser = clap::value_parser!(u8).range(0..=3))]
    min_score: Option<u8>,

    /// Fail on these findings, and when one of them could not be looked for
    #[arg(long, value_name = "CODE,..", value_delimiter = ',', ignore_case = true)]
    #[arg(value_parser = PossibleValuesParser::new(Fault::ALL.iter().map(|fault| fault.code())))]
    deny: Vec<String>,

    /// The limit for each run; 0 for none
    #[arg(long, value_name = "DURATION", default_value = "30s", value_parser = duration)]
    run_timeout: Duration,

    /// The exit code of a normal run, such as 1 for a linter that has findings
    #[arg(long, value_name = "CODE", default_value_t = 0)]
    expect_exit: i32,

    /// Run on the project itself instead of a copy. What the program changes stays changed
    #[arg(long)]
    in_place: bool,

    /// Do not use strace, and so leave chdir and reads of the launch directory unchecked
    #[arg(long)]
    no_trace: bool,

    /// The program to execute and its arguments, as typed inside the project. The flag is tried
    /// after the arguments and before them, unless {flag} marks its place
    #[arg(required = true, trailing_var_arg = true, value_names = ["PROGRAM", "ARGS"], num_args = 1..)]
    command: Vec<OsString>,
}

#[agentcli::command]
impl CwdCheck {
    fn run(&self, cx: &Context) -> Result<Report> {
        let report = Check::new(cx.cwd(), &self.command[0])
            .args(&self.command[1..])
            .flag(&self.flag)
            .timeout(self.run_timeout)
            .expect_exit(self.expect_exit)
            .in_place(self.in_place)
            .trace(!self.no_trace)
            .within(cx)
            .run()
            .map_err(with_own_flags)?;
        let too_low = self.min_score.filter(|least| report.score() < *least);
        match too_low.map(|least| score_too_low(&report, least)).or_else(|| self.denied(&report)) {
            Some(error) => Err(error.with_data(report).into()),
            None => Ok(report),
        }
    }

    fn denied(&self, report: &Report) -> Option<Error> {
        let is_denied =
            |fault: &Fault| self.deny.iter().any(|code| code.eq_ignore_ascii_case(fault.code()));
        let found = report.findings().iter().map(Finding::fault).filter(is_denied);
        let codes: Vec<_> = found.map(Fault::code).collect();
        if !codes.is_empty() {
            let message = format!("the check found {}, which --deny names", codes.join(", "));
            let error = Error::new(Exit::GeneralError, "FINDING_DENIED", message);
            return Some(
                error.with_suggestion("Apply the fix of each").with_context("codes", codes),
            );
        }
        let (fault, open) = Fault::ALL.iter().copied().filter(is_denied).find_map(|fault| {
            Some((fault, report.not_checked().iter().find(|open| open.aspect() == fault.aspect())?))
        })?;
        let message = format!("--deny names {}, but this was not checked: {open}", fault.code());
        let error = Error::new(Exit::GeneralError, "NOT_CHECKED", message);
        Some(error.with_suggestion("Fix what prevented the check, or take the code out of --deny"))
    }

    fn render(&self, report: &Report) -> String {
        report.to_string()
    }
}

/// The library's advice names its methods, which a caller of this program knows as flags.
fn with_own_flags(error: Error) -> Error {
    const FLAGS: [(&str, &str); 3] = [
        ("`Check::timeout`", "--run-timeout"),
        ("set `Check::expect_exit` to", "pass --expect-exit"),
        ("`Check::in_place`", "--in-place"),
    ];
    let Some(advice) = error.suggestion().map(str::to_owned) else { return error };
    let advice = FLAGS.iter().fold(advice, |advice, (method, flag)| advice.replace(method, flag));
    error.with_suggestion(advice)
}

fn score_too_low(report: &Report, least: u8) -> Error {
    let suggestion = match (report.findings(), report.not_checked()) {
        ([], [open, ..]) => format!("No fault was found, but this was not checked: {open}"),
        _ => String::from("Apply the fix of each finding"),
    };
    let message = format!("the score is {}, and --min-score asks for {least}", report.score());
    Error::new(Exit::GeneralError, "SCORE_TOO_LOW", message).with_suggestion(suggestion)
}

fn flag_name(text: &str) -> Result<String, &'static str> {
    if text.trim_matches(['-', '=']).is_empty() || text.contains(char::is_whitespace) {
        return Err("expected one flag, such as --cwd, -C or --dir=");
    }
    Ok(text.to_owned())
}

/// Takes a bare number as seconds, as --timeout does.
fn duration(text: &str) -> Result<Duration, &'static str> {
    humantime::parse_duration(text)
        .or_else(|_| humantime::parse_duration(&format!("{text}s")))
        .or(Err("expected a duration such as 500ms, 30s or 5m"))
}

fn main() -> ExitCode {
    App::new::<CwdCheck>().enable_cwd_flag().run()
}
