//! Files that change, are circular, or cannot be found.

use std::fs;

use super::{assert_accepted, check_in, write_main};
use crate::guard::checks::hazards::options::GuardOptions;
use crate::guard::checks::hazards::search;
use crate::guard::graph::cache;
use crate::guard::source::ImplText;

#[test]
fn a_changed_or_new_file_is_noticed_by_a_running_process() {
    let temp_dir = tempfile::tempdir().unwrap();
    let directory = temp_dir.path();
    let helper = directory.join("helper.rs");
    write_main(directory, "mod helper;", "helper::go();");
    assert_eq!(check_in(directory, "").len(), 0);
    fs::write(&helper, "pub fn go() { libc::chdir(p); }").unwrap();
    assert_eq!(check_in(directory, "").len(), 1);
    fs::write(&helper, "pub fn go() {}").unwrap();
    assert_eq!(check_in(directory, "").len(), 0);
}

#[test]
fn without_its_source_an_impl_is_still_checked() {
    let item = syn::parse_quote! {
        impl Cmd { fn run(&self) { env::set_current_dir(p); chdir(p); Command::new("tool"); } }
    };
    let (mut graph, scope) = cache::fallback_crate();
    let code = ImplText::new(&item).code;
    let found = search::find_violations(&mut graph, &code, scope, &GuardOptions::default());
    let culprits: Vec<_> = found.iter().map(|violation| &violation.culprit).collect();
    assert_eq!(culprits, ["env::set_current_dir"]);
}

#[test]
fn circular_and_deep_code_ends() {
    let open = "(&{".repeat(2_000);
    let close = "})".repeat(2_000);
    let items = format!(
        r#"use a as b; use b as a; type A = (B, B); type B = Box<A>; struct S<T: Tr<T>>(T);
        mod m {{ pub use super::n::*; }} mod n {{ pub use super::m::*; }}
        #[path = "main.rs"] mod again; include!("main.rs");
        fn deep(x: A) {{ {open} {close} }}"#
    );
    assert_accepted(&items, &["a::f(); A::f(); m::f(); deep(S(1).0.f());"]);
}
