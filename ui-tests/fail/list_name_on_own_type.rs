use agentcli::{AgentCommand, Context, Result};

#[derive(serde::Serialize)]
struct Items<T>(Vec<T>);

#[derive(clap::Parser, AgentCommand)]
struct Count;

#[agentcli::command]
impl Count {
    fn run(&self, _: &Context) -> Result<Items<u8>> {
        Ok(Items(Vec::new()))
    }

    fn render(&self, items: &Items<u8>) -> String {
        items.0.len().to_string()
    }
}

fn main() {}
