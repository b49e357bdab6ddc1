use agentcli::{AgentCommand, Context, Result};

#[derive(clap::Args, AgentCommand)]
struct Build {}

#[agentcli::command]
impl Build {
    fn run(&self, _cx: &Context) -> Result<()> {
        unsafe { libc::chdir(c"/tmp".as_ptr()) };
        unsafe { libc::fchdir(0) };
        Ok(())
    }
}

fn main() {}
