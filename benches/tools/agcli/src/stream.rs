//! The list benchmark's tool on agcli.

use agcli::{AgentCli, Command, CommandOutput, StreamEvent};
use serde_json::json;

#[tokio::main(flavor = "current_thread")]
async fn main() {
    let list = Command::new("list", "List made-up hits").usage("bench list <count> [--stream]");
    let list = list.stream_handler(|request, out| async move {
        let count: u64 = request.arg_parse(0, "count")?;
        for line in 0..count {
            let data = json!({ "line": line, "text": "a line that matched" });
            out.emit(&StreamEvent::Event { name: "hit".into(), data }).unwrap();
        }
        Ok(CommandOutput::new(json!({})))
    });
    AgentCli::new("bench", "Benchmark").command(list).run_env().await.finish()
}
