use agentcli::{AgentCommand, Context, Result};

#[derive(clap::Parser, AgentCommand)]
#[agent(secret)]
struct OnType;

#[agentcli::command]
impl OnType {
    fn run(&self, _: &Context) -> Result<()> {
        todo!()
    }
}

#[derive(clap::Parser, AgentCommand)]
struct OnPath {
    #[agent(secret)]
    #[rooted]
    key: std::path::PathBuf,
}

#[agentcli::command]
impl OnPath {
    fn run(&self, _: &Context) -> Result<()> {
        todo!()
    }
}

#[derive(clap::Parser, AgentCommand)]
struct OnGroup {
    #[agent(secret)]
    #[command(flatten)]
    group: OnType,
}

#[agentcli::command]
impl OnGroup {
    fn run(&self, _: &Context) -> Result<()> {
        todo!()
    }
}

fn main() {}
