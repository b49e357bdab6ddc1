//! The official SDK's client, in both generations of the protocol.

use super::client::{eventually, served};
use agentcli_tests::{Sandbox, assert_valid_envelope};
use rmcp::model::{CallToolRequestParams, ProtocolVersion};
use rmcp::service::{ClientLifecycleMode, ClientServiceExt};
use rmcp::transport::TokioChildProcess;
use serde_json::json;

/// As many as a server runs at once. Wine cannot carry that many workers beside other tests.
const CALLS: usize = if cfg!(windows) { 8 } else { 64 };

/// No call can end until all have begun, so they are truly in the server together.
async fn calls_in_many_directories_at_once(
    lifecycle: ClientLifecycleMode,
    version: ProtocolVersion,
) {
    let w = Sandbox::new(&[]);
    let server = tokio::process::Command::from(served(&w, &["mcp"]));
    let transport = TokioChildProcess::new(server).unwrap();
    let client = ().serve_with_lifecycle(transport, lifecycle).await.unwrap();
    assert_eq!(client.peer_info().unwrap().protocol_version, version);
    assert!(client.list_all_tools().await.unwrap().iter().any(|tool| tool.name == "wait"));

    let call = |n: usize| {
        w.write(format!("{n}/served.toml"), format!("label = '{n}'\nnotes = 'notes'"));
        let arguments = rmcp::model::object(json!({"cwd": w.at(&n.to_string()), "until": "../go"}));
        let (peer, request) = (client.peer().clone(), CallToolRequestParams::new("wait"));
        tokio::spawn(async move { peer.call_tool_once(request.with_arguments(arguments)).await })
    };
    let calls: Vec<_> = (0..CALLS).map(call).collect();
    let root = w.root().to_owned();
    let all_started = move || (0..CALLS).all(|n| root.join(format!("{n}/started")).exists());
    tokio::task::spawn_blocking(|| eventually(all_started)).await.unwrap();
    w.write("go", "");

    for (n, call) in calls.into_iter().enumerate() {
        let rmcp::model::CallToolResponse::Complete(result) = call.await.unwrap().unwrap() else {
            panic!("the call did not complete");
        };
        let envelope = result.structured_content.unwrap();
        assert_valid_envelope(&envelope);
        let at = |name| w.at(&format!("{n}/{name}"));
        let config = json!({"label": n.to_string(), "notes": at("notes")});
        let own = json!({"files": [at("served.toml"), at("started")], "config": config});
        assert_eq!((&envelope["data"], result.is_error), (&own, Some(false)));
    }
    client.cancel().await.unwrap();
}

#[tokio::test]
async fn each_call_sees_only_its_own_files_under_the_2026_revision() {
    let version = ProtocolVersion::V_2026_07_28;
    let lifecycle = ClientLifecycleMode::Discover { preferred_versions: vec![version.clone()] };
    calls_in_many_directories_at_once(lifecycle, version).await;
}

#[tokio::test]
async fn each_call_sees_only_its_own_files_after_the_older_handshake() {
    let version = ProtocolVersion::V_2025_11_25;
    calls_in_many_directories_at_once(ClientLifecycleMode::Initialize, version).await;
}
