use agentcli::{AgentCommand, Context, Items, Result};

#[derive(clap::Parser, AgentCommand)]
#[agent(raw)]
struct Raw;

#[agentcli::command]
impl Raw {
    fn run(&self, _: &Context, _: &mut Items<u8>) -> Result<()> {
        todo!()
    }
}

#[derive(clap::Parser, AgentCommand)]
#[agent(limit = 5)]
struct NoList;

#[agentcli::command]
impl NoList {
    fn run(&self, _: &Context) -> Result<()> {
        todo!()
    }
}

#[derive(clap::Parser, AgentCommand)]
#[agent(limit = "many")]
struct NoNumber;

#[agentcli::command]
impl NoNumber {
    fn run(&self, _: &Context, _: &mut Items<u8>) -> Result<()> {
        todo!()
    }
}

fn main() {}
