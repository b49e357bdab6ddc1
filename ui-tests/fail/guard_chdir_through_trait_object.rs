use agentcli::{AgentCommand, Context, Result};

#[derive(clap::Args, AgentCommand)]
struct Build {}

#[agentcli::command]
impl Build {
    fn run(&self, _cx: &Context) -> Result<()> {
        perform(&Enter)?;
        Ok(())
    }
}

fn perform(step: &dyn Step) -> std::io::Result<()> {
    step.perform()
}

trait Step {
    fn perform(&self) -> std::io::Result<()>;
}

struct Enter;

impl Step for Enter {
    fn perform(&self) -> std::io::Result<()> {
        std::env::set_current_dir("/tmp")
    }
}

fn main() {}
