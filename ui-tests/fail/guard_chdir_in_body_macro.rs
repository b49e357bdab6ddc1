use agentcli::{AgentCommand, Context, Result};

#[derive(clap::Args, AgentCommand)]
struct Build {}

#[agentcli::command]
impl Build {
    fn run(&self, _cx: &Context) -> Result<()> {
        macro_rules! enter {
            ($dir:expr) => {
                std::env::set_current_dir($dir)
            };
        }
        enter!("/tmp")?;
        enter!("/")?;
        Ok(())
    }
}

fn main() {}
