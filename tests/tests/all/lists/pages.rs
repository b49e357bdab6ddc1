use super::{lists, numbers, saved};
use agentcli::{AgentCommand, App, Context, Items, Result};
use agentcli_tests::{Answer, Run, Sandbox, call, eventually};
use serde_json::json;
use std::process::Stdio;

fn page(answer: &Answer) -> Vec<u64> {
    numbers(answer.json["data"].as_array().unwrap())
}

fn cursor(answer: &Answer) -> Option<&str> {
    answer.meta()["pagination"]["next_cursor"].as_str()
}

#[test]
fn an_endless_list_gives_a_page_and_a_cursor() {
    let w = Sandbox::new(&["p/"]);
    let first = lists(&w, "count --cwd p").answer();
    assert_eq!(first.data()[1], json!({"n": 1, "path": w.at("p/f1"), "text": "x"}));
    let token = cursor(&first).unwrap();
    let expected = json!({"total": null, "returned": 100, "truncated": true, "has_more": true, "next_cursor": token});
    assert_eq!(first.meta()["pagination"], expected);
    assert!(first.stderr.contains("stray output"));

    let next =
        lists(&w, &format!("--limit 2 count --cursor {token} --sizes 1 --cwd {}", w.at("p")))
            .answer();
    assert_eq!(page(&next), [100, 101]);
}

#[test]
fn a_list_that_ends_has_a_total_and_no_cursor() {
    let w = Sandbox::new(&[]);
    for (line, count) in [("count 0", 0), ("count 100", 100), ("count 250 --limit 0", 250)] {
        let answer = lists(&w, line).answer();
        let expected = json!({"total": count, "returned": count, "truncated": false, "has_more": false, "next_cursor": null});
        assert_eq!(
            (&answer.meta()["pagination"], page(&answer)),
            (&expected, (0..count).collect::<Vec<_>>())
        );
    }
}

#[test]
fn a_cursor_is_refused_for_other_arguments_or_another_base() {
    let w = Sandbox::new(&["p/"]);
    let first = lists(&w, "count 500").answer();
    let token = cursor(&first).unwrap();
    for line in [
        format!("count 501 --cursor {token}"),
        format!("count 500 --cwd p --cursor {token}"),
        format!("count 500 --cursor {token}0"),
        "count --cursor é".into(),
    ] {
        lists(&w, &line).answer().refused("cursor was not made for", "start again");
    }
    lists(&w, &format!("change 500 --then mark --cursor {token}"))
        .answer()
        .refused("no cursor", "full_output");
    assert!(!w.path("ended").exists());
}

#[derive(clap::Parser, AgentCommand)]
#[agent(safe)]
struct Sized {
    sizes: Vec<usize>,
}

#[agentcli::command]
impl Sized {
    fn run(&self, _: &Context, items: &mut Items<serde_json::Value>) -> Result<()> {
        for (n, size) in self.sizes.iter().enumerate() {
            items.push(json!({"n": n, "text": "é\u{2028}".repeat(size / 8)}))?;
        }
        Ok(())
    }
}

#[test]
fn following_cursors_yields_every_item_once() {
    let (w, mut rng) = (Sandbox::new(&[]), fastrand::Rng::with_seed(0x11575));
    let (mut cut_by_cap, mut too_large) = (0, 0);
    for _ in 0..150 {
        let sizes: Vec<_> = (0..rng.usize(..40))
            .map(|_| if rng.u8(..20) == 0 { 3000 } else { rng.usize(..300) }.to_string())
            .collect();
        let (mut seen, mut token) = (Vec::new(), Some(String::new()));
        while let Some(next) = token {
            let (limit, cap) = (rng.usize(..12), if rng.bool() { 0 } else { rng.usize(900..3000) });
            let answer = call::<Sized>(
                &w,
                &format!("{} --limit {limit} --max-output {cap} --cursor={next}", sizes.join(" ")),
            );
            let (items, meta) = (numbers(answer.data().as_array().unwrap()), answer.meta());
            assert!(cap == 0 || answer.json.to_string().len() < cap, "{answer:?}");
            assert!(limit == 0 || items.len() <= limit);
            assert_eq!(meta["pagination"]["returned"], items.len());
            assert_eq!(meta["pagination"]["has_more"], cursor(&answer).is_some());
            cut_by_cap += usize::from(cursor(&answer).is_some() && items.len() != limit);
            if let Some(file) = meta["full_output"].as_str() {
                assert_eq!(items, [0; 0]);
                seen.extend(saved(meta));
                std::fs::remove_file(file).unwrap();
                too_large += 1;
            }
            seen.extend(items);
            token = cursor(&answer).map(str::to_owned);
        }
        assert_eq!(seen, (0..sizes.len() as u64).collect::<Vec<_>>());
    }
    assert!(cut_by_cap > 50 && too_large > 10, "{cut_by_cap} and {too_large}");
}

#[test]
fn a_unit_test_gets_the_items_and_a_call_cannot_stream() {
    let mut items = Items::new();
    Sized { sizes: vec![0; 200] }.run(&Context::new("/"), &mut items).unwrap();
    assert_eq!(numbers(&items.into_vec()), (0..200).collect::<Vec<_>>());
    Answer::of_call(&App::new::<Sized>().call(["--stream"])).refused("in-process", "--limit 0");
}

#[test]
fn a_command_that_changes_things_runs_to_its_end_and_saves_the_rest() {
    for (flags, most) in [("", 100), ("--limit 3", 3), ("--max-output 1500", 20)] {
        let w = Sandbox::new(&[]);
        let answer = lists(&w, &format!("change 150 --then mark {flags}")).answer();
        let returned = answer.data().as_array().unwrap().len();
        assert!(w.path("ended").exists() && (3..=most).contains(&returned), "{answer:?}");
        let expected = json!({"total": 150, "returned": returned, "truncated": true, "has_more": true, "next_cursor": null});
        assert_eq!(answer.meta()["pagination"], expected);
        assert_eq!(
            (saved(answer.meta()), answer.warning_codes()),
            ((0..150).collect::<Vec<_>>(), vec!["OUTPUT_TRUNCATED"])
        );
    }
}

/// Goes on changing things after it has been told to stop.
#[derive(clap::Parser, AgentCommand)]
struct Heedless;

#[agentcli::command]
impl Heedless {
    fn run(&self, cx: &Context, changed: &mut Items<u8>) -> Result<()> {
        while !cx.cancelled() {
            std::thread::yield_now();
        }
        changed.push(1)?;
        Ok(changed.push(2)?)
    }
}

#[test]
fn a_stop_ends_a_command_that_changes_things_after_the_item_in_hand() {
    let data = agentcli_tests::with_time_to_start(|timeout| {
        let data = App::new::<Heedless>().call(["--timeout", timeout]).json()["data"].take();
        data.is_array().then_some(data)
    });
    assert_eq!(data, json!([1]));
}

#[test]
fn fields_narrow_each_item() {
    let w = Sandbox::new(&[]);
    let answer = lists(&w, "count 1 --fields path,n,nope").answer();
    assert_eq!(*answer.data(), json!([{"n": 0, "path": w.at("f0")}]));
    assert_eq!(answer.warning_codes(), ["UNKNOWN_FIELD"]);
    assert_eq!(answer.json["warnings"][0]["context"]["field"], "nope");
    assert_eq!(lists(&w, "count 0 --fields n").answer().warning_codes(), [""; 0]);
}

#[test]
fn a_failure_keeps_the_items_so_far() {
    let w = Sandbox::new(&[]);
    let failed = lists(&w, "count 2 --then fail").answer();
    assert_eq!(failed.error(3, "BROKE")["context"]["data"], json!(["why"]));
    assert_eq!((page(&failed), cursor(&failed)), (vec![0, 1], None));
    let panicked = lists(&w, "count 2 --then panic").answer();
    panicked.error(1, "PANIC");
    assert_eq!(page(&panicked), [0, 1]);
}

#[test]
#[cfg(unix)] // Signals.
fn a_signal_keeps_the_items_and_says_where_to_go_on() {
    let w = Sandbox::new(&[]);
    let child = lists(&w, "count 2 --then hang")
        .stdout(Stdio::piped())
        .stderr(Stdio::null())
        .spawn()
        .unwrap();
    eventually("it hangs", || w.path("hanging").exists());
    rustix::process::kill_process(
        rustix::process::Pid::from_child(&child),
        rustix::process::Signal::TERM,
    )
    .unwrap();
    let stopped = Answer::of(&child.wait_with_output().unwrap());
    stopped.error(143, "CANCELLED");
    assert_eq!(page(&stopped), [0, 1]);

    w.write("go", "");
    let rest =
        lists(&w, &format!("count 2 --then hang --cursor {}", cursor(&stopped).unwrap())).answer();
    assert_eq!((rest.data(), &rest.meta()["pagination"]["total"]), (&json!([]), &json!(2)));
}

#[test]
fn threads_and_async_hooks_feed_a_list() {
    let w = Sandbox::new(&[]);
    let mut all: Vec<u64> =
        serde_json::from_value(lists(&w, "threads --limit 0").answer().data().clone()).unwrap();
    all.sort_unstable();
    assert_eq!(all, (0..3000).collect::<Vec<_>>());
    assert_eq!(*lists(&w, "awaited --limit 2").answer().data(), json!([[7], [7]]));
}

#[test]
fn the_flags_belong_to_lists_and_yield_to_the_author() {
    let w = Sandbox::new(&["--limit", "--stream"]);
    assert_eq!(*lists(&w, "words a,b,c").answer().data(), json!(["a", "b"]));
    assert_eq!(*lists(&w, "words --limit 1 -a,b").answer().data(), json!(["-a"]));
    assert_eq!(*lists(&w, "own --limit none").answer().data(), json!(["none"]));
    assert_eq!(*lists(&w, "work --limit --stream").answer().data(), json!(["--limit", "--stream"]));
    lists(&w, "manifest --limit 1").answer().refused("unexpected argument '--limit'", "--help");
    lists(&w, "count --limit -").answer().refused("invalid value", "whole number");
    let help = |command| lists(&w, &format!("{command} --help")).answer().stderr;
    assert!(help("count").contains("--cursor") && help("change").contains("--stream"));
    assert!(help("change").contains("still does all") && !help("count").contains("still does all"));
    assert!(!help("change").contains("--cursor") && !help("work").contains("--limit"));
}

#[test]
fn the_manifest_describes_a_page_as_an_array_of_items() {
    let manifest = lists(&Sandbox::new(&[]), "manifest").answer();
    let schema = &manifest.data()["commands"]["count"]["output_schema"];
    assert!(schema["type"] == "array" && schema.to_string().contains(r#""text""#), "{schema}");
}
