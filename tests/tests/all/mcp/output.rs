//! `outputSchema`: whatever the official SDK's client receives fits it, in either dialect.

use super::client::{offered, served};
use agentcli_tests::{Answer, Sandbox, TMPDIR, assert_valid_envelope};
use rmcp::model::{CallToolRequestParams, CallToolResponse, object};
use rmcp::service::{RoleClient, RunningService, ServiceExt};
use rmcp::transport::TokioChildProcess;
use serde_json::{Value, json};

struct Sdk(RunningService<RoleClient, ()>);

impl Sdk {
    async fn start(mut server: std::process::Command) -> Self {
        server.arg("--cwd=.");
        let transport = TokioChildProcess::new(tokio::process::Command::from(server)).unwrap();
        Self(().serve(transport).await.unwrap())
    }

    async fn schema(&self, tool: &str) -> Option<Value> {
        let mut tools = self.0.list_all_tools().await.unwrap().into_iter();
        let schema = tools.find(|listed| listed.name == tool).unwrap().output_schema?;
        Some(Value::Object((*schema).clone()))
    }

    /// Expects the answer to fit the tool's schema.
    async fn call(&self, tool: &'static str, arguments: Value) -> Answer {
        let request = CallToolRequestParams::new(tool).with_arguments(object(arguments));
        let CallToolResponse::Complete(result) = self.0.call_tool_once(request).await.unwrap()
        else {
            panic!("the call did not complete");
        };
        let (json, schema) = (result.structured_content.unwrap(), self.schema(tool).await.unwrap());
        assert_valid_envelope(&json);
        for dialect in [jsonschema::draft7::new, jsonschema::draft202012::new] {
            dialect(&schema)
                .unwrap()
                .validate(&json)
                .unwrap_or_else(|fault| panic!("{fault}: {json}"));
        }
        Answer { json, stderr: String::new() }
    }
}

#[tokio::test]
async fn it_constrains_a_whole_result() {
    let w = Sandbox::new(&["f"]);
    let [odd, plain] =
        [Sdk::start(offered(&w, "", &["mcp"])).await, Sdk::start(served(&w, &["mcp"])).await];
    let preview = odd.call("erase", json!({"path": "f"})).await;
    let token = &preview.meta()["preview_token"];
    let confirmed = json!({"path": "f", "confirm_destructive": true, "preview_token": token});
    for (sdk, tool, arguments, pointer) in [
        (&odd, "shapes", json!({}), "/data/format/2/Exact/size"),
        (&odd, "deep", json!({"levels": 3}), "/data/0/0"),
        (&odd, "erase", confirmed, "/data/value"),
        (&plain, "look", json!({}), "/data/files"),
        (&plain, "remote", json!({"name": "x"}), "/data"),
    ] {
        let mut answer = sdk.call(tool, arguments).await;
        assert!(answer.json["ok"] == true && answer.warning_codes().is_empty(), "{answer:?}");
        *answer.json.pointer_mut(pointer).unwrap() = json!({"something": "else"});
        assert!(!jsonschema::is_valid(&sdk.schema(tool).await.unwrap(), &answer.json), "{tool}");
    }
    let adopted = Sdk::start(offered(&w, "adopted", &["--mcp"])).await;
    assert_eq!(adopted.schema("paint").await, None);
}

#[tokio::test]
async fn every_other_kind_of_answer_fits_it_too() {
    let w = Sandbox::new(&["f"]);
    let sdk = Sdk::start(offered(&w, "", &["mcp"])).await;
    sdk.call("erase", json!({"path": "f"})).await.error(2, "CONFIRMATION_REQUIRED");
    sdk.call("erase", json!({"path": "gone"})).await.error(2, "ARG_ERROR");
    for (tool, arguments, mark) in [
        ("erase", json!({"path": "f", "dry_run": true}), "dry_run"),
        ("erase", json!({"path": "f", "validate_only": true}), "validate_only"),
        ("shapes", json!({"count": 9000, "max_output": 600}), "truncated"),
    ] {
        let answer = sdk.call(tool, arguments).await;
        assert!(
            answer.meta()[mark] == true && !answer.warning_codes().contains(&"RESULT_OFF_SCHEMA")
        );
    }
}

#[tokio::test]
async fn a_64_bit_number_fits_it_as_a_string_and_is_listed_as_no_default() {
    let w = Sandbox::new(&[]);
    let mut server = w.command(env!("CARGO_BIN_EXE_faults"));
    server.arg("mcp");
    let sdk = Sdk::start(server).await;
    let answer = sdk.call("count", json!({})).await;
    assert_eq!(answer.data()["most"], u64::MAX.to_string());
    assert_eq!(answer.warning_codes(), [""; 0]);

    let tools = sdk.0.list_all_tools().await.unwrap();
    let count = tools.iter().find(|tool| tool.name == "count").unwrap();
    assert_eq!(count.input_schema["properties"]["most"].get("default"), None);
}

#[tokio::test]
async fn a_page_is_constrained_unless_fields_narrow_it() {
    let w = Sandbox::new(&[]);
    let mut server = w.command(env!("CARGO_BIN_EXE_lists"));
    server.arg("mcp").env(TMPDIR, w.root());
    let sdk = Sdk::start(server).await;
    let narrowed = sdk.call("count", json!({"up_to": 500, "fields": ["n"]})).await;
    assert!(narrowed.data()[0] == json!({"n": 0}) && narrowed.warning_codes().is_empty());
    sdk.call("change", json!({"up_to": 500})).await.data();
    let mut page = sdk.call("count", json!({"up_to": 500})).await;
    page.json["data"] = narrowed.data().clone();
    assert!(!jsonschema::is_valid(&sdk.schema("count").await.unwrap(), &page.json));
}

#[tokio::test]
async fn a_result_that_cannot_fit_arrives_with_a_warning() {
    let w = Sandbox::new(&[]);
    let sdk = Sdk::start(offered(&w, "", &["mcp"])).await;
    let wrong = sdk.call("wrong", json!({})).await;
    assert_eq!(
        (wrong.data(), wrong.warning_codes()),
        (&json!([{"size": "3"}]), vec!["RESULT_OFF_SCHEMA"])
    );
    let deep = sdk.call("deep", json!({"levels": 200})).await;
    assert_eq!((deep.data(), deep.warning_codes()), (&Value::Null, vec!["RESULT_OFF_SCHEMA"]));
}
