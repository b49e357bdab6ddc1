use agentcli::{AgentCommand, Context, Result};

#[derive(clap::Args, AgentCommand)]
struct Build {}

#[agentcli::command]
impl Build {
    fn run(&self, _cx: &Context) -> Result<()> {
        unsafe { chdir(c"/tmp".as_ptr()) };
        Ok(())
    }
}

unsafe extern "C" {
    fn chdir(path: *const std::ffi::c_char) -> i32;
}

fn main() {}
