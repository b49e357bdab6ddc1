use agentcli::{AgentCommand, Context, Error, Exit};
use agentcli_tests::{Sandbox, call};
use std::error::Error as _;
use std::time::Duration;

#[derive(clap::Parser, AgentCommand)]
struct Busy {
    #[arg(long)]
    as_context: bool,
}

fn busy() -> Error {
    Error::new(Exit::Conflict, "LOCKED", "it is locked")
        .with_source(anyhow::anyhow!("held by 7").context("cannot lock"))
        .with_retry_after(Duration::from_micros(1_500_001))
}

#[agentcli::command]
impl Busy {
    fn run(&self, _: &Context) -> anyhow::Result<()> {
        Err(if self.as_context { anyhow::anyhow!("first").context(busy()) } else { busy().into() })
    }
}

#[test]
fn an_error_carries_its_source_and_when_to_try_again() {
    let w = Sandbox::new(&[]);
    for (line, cause) in
        [("", "cannot lock: held by 7"), ("--as-context", "first: cannot lock: held by 7")]
    {
        let answer = call::<Busy>(&w, line);
        let error = answer.error(6, "LOCKED");
        assert_eq!(
            (&error["cause"], &error["retry_after_ms"], &error["retryable"]),
            (&cause.into(), &1501.into(), &true.into())
        );
    }
    assert_eq!(busy().source().unwrap().to_string(), "cannot lock");
}

#[test]
fn a_person_is_told_when_to_try_again() {
    let output = super::people(&Sandbox::new(&[]), "remote push --output text").output().unwrap();
    assert!(output.stderr.ends_with(b"note: try again in 2 s\n"), "{output:?}");
}
