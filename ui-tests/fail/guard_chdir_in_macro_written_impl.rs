use std::env::set_current_dir as cd;

macro_rules! command {
    ($name:ident, $body:block) => {
        #[derive(clap::Args, agentcli::AgentCommand)]
        struct $name {}

        #[agentcli::command]
        impl $name {
            fn run(&self, _cx: &agentcli::Context) -> agentcli::Result<()> $body
        }
    };
}

command!(Build, { Ok(cd("/tmp")?) });

fn main() {}
