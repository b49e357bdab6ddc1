//! The benchmark's tool on agcli.

use agcli::{AgentCli, Command, CommandOutput};
use serde_json::json;

#[tokio::main(flavor = "current_thread")]
async fn main() {
    let list = Command::new("list", "List made-up files").usage("bench list <count> [--cwd=<dir>]");
    let list = list.handler(|request| async move {
        let count: usize = request.arg_parse(0, "count")?;
        let cwd = request.flag("cwd").map_or_else(std::env::current_dir, std::fs::canonicalize);
        let dir = cwd.unwrap().join("src");
        let files: Vec<_> =
            (0..count).map(|number| dir.join(format!("file-{number}.rs"))).collect();
        Ok(CommandOutput::new(json!({ "files": files })))
    });
    AgentCli::new("bench", "Benchmark").command(list).run_env().await.finish()
}
