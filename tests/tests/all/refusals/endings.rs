//! A call that ran, but has no right result to give.

use super::{launch, mistaken};
use agentcli_tests::{Run, Sandbox};
use serde_json::json;

#[test]
fn identity_lets_a_list_with_an_age_have_pages() {
    let w = Sandbox::new(&[]);
    w.write("lines", "a\nb\nc\n");
    let second_page = |key: &str, lines: &str| {
        let ages =
            |more: &[&str]| mistaken(&w, &[&["ages", "--limit=1", "--key", key], more].concat());
        w.write("lines", "a\nb\nc\n");
        let first = ages(&[]);
        w.write("lines", lines);
        ages(&["--cursor", first.meta()["pagination"]["next_cursor"].as_str().unwrap()])
    };
    assert_eq!(second_page("path", "a\nb\nc\n").data()[0]["files"][0]["path"], json!("b"));
    second_page("path", "b\nc\n").error(6, "LIST_CHANGED");
    // Items that lack the key must not all count as the same.
    second_page("name", "b\nc\n").error(6, "LIST_CHANGED");
}

#[cfg(target_os = "linux")]
#[test]
fn a_timeout_that_nothing_would_keep_is_refused() {
    let w = Sandbox::new(&[]);
    let library = w.library(
        r#"#define _GNU_SOURCE
        #include <dlfcn.h>
        #include <errno.h>
        #include <stdlib.h>
        int pthread_create(void *thread, void *options, void *work, void *argument) {
            static int started;
            int (*real)(void *, void *, void *, void *) = dlsym(RTLD_NEXT, "pthread_create");
            return started++ < atoi(getenv("THREADS")) ? real(thread, options, work, argument) : EAGAIN;
        }"#,
    );
    let with_threads = |threads: &str, program: &str, line: &[&str]| {
        launch(&w, program, line).env("LD_PRELOAD", &library).env("THREADS", threads).answer()
    };
    for threads in ["0", "1"] {
        with_threads(threads, super::MISTAKEN, &["each", "--timeout=1h"]).error(1, "NOT_WATCHED");
        with_threads(threads, super::ADOPTED, &["--json", "--timeout=1h", "sh", "touch ran"])
            .error(1, "NOT_WATCHED");
        assert!(!w.path("ran").exists());
    }
    assert_eq!(with_threads("0", super::MISTAKEN, &["each"]).warning_codes(), ["NOT_WATCHED"]);
}
