use agentcli::{AgentCommand, Context, Result};

#[derive(clap::Args, AgentCommand)]
struct Build {}

#[agentcli::command]
impl Build {
    fn run(&self, cx: &Context) -> Result<()> {
        let _restore = Restore::enter(cx.cwd())?;
        Ok(())
    }
}

struct Restore(std::path::PathBuf);

impl Restore {
    fn enter(dir: &std::path::Path) -> std::io::Result<Self> {
        let previous = std::env::current_dir()?;
        std::env::set_current_dir(dir)?;
        Ok(Self(previous))
    }
}

impl Drop for Restore {
    fn drop(&mut self) {
        let _ = std::env::set_current_dir(&self.0);
    }
}

fn main() {}
