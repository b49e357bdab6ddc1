fn main() {
    use std::env::set_current_dir as cd;

    #[derive(clap::Args, agentcli::AgentCommand)]
    struct Build {}

    #[agentcli::command]
    impl Build {
        fn run(&self, _cx: &agentcli::Context) -> agentcli::Result<()> {
            Ok(cd("/tmp")?)
        }
    }
}
