use agentcli::{AgentCommand, Context, Items, Result};

#[derive(clap::Parser, AgentCommand)]
struct Tool;

#[agentcli::command]
impl Tool {
    fn run(&self, _: &Context, _: &mut Items<u8>) -> Result<()> {
        todo!()
    }

    fn render(&self, _: &String) -> String {
        todo!()
    }
}

fn main() {}
