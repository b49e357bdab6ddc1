//! Macros that lead to a helper by way of `$crate`, or of a name that the caller gives.

use std::fs;

use super::{check_in, write_main};

const HELPERS: &str = "
    pub fn enter() { std::env::set_current_dir(p); }
    pub fn stay() {}
    pub fn idle() {}
    pub mod dirty { pub fn go() { crate::enter(); } }
    pub mod clean { pub fn go() {} }
    pub struct Room;
    impl Room {
        pub fn go() { enter(); }
        pub fn visit(&self) { enter(); }
        pub fn stay(&self) { enter(); }
    }
    #[macro_export] macro_rules! leave { () => { $crate::enter() }; }
    #[macro_export] macro_rules! remain { () => { $crate::stay() }; }
    #[macro_export] macro_rules! call { ($name:ident) => { $crate::$name() }; }";

/// Whether a command that calls `m!(input)` is refused, first with the macro in the package's
/// library and then with it in the command's own crate.
fn refusals(rule: &str, input: &str) -> [bool; 2] {
    let items = format!("{HELPERS} #[macro_export] macro_rules! m {{ {rule} }}");

    let package = tempfile::tempdir().unwrap();
    fs::write(package.path().join("lib.rs"), &items).unwrap();
    // `$crate` must not lead to these.
    let namesakes = "fn enter() {} fn stay() { std::env::set_current_dir(p); }";
    write_main(
        package.path(),
        namesakes,
        &format!("use library::{{clean, dirty}}; library::m!({input});"),
    );

    let one_crate = tempfile::tempdir().unwrap();
    write_main(one_crate.path(), &items, &format!("m!({input});"));

    [package, one_crate].map(|directory| !check_in(directory.path(), "").is_empty())
}

const REFUSED: bool = true;
const ACCEPTED: bool = false;

/// Asserts the same verdict for each pair of a rule and an input.
#[track_caller]
fn assert_calls(is_refused: bool, calls: &[(&str, &str)]) {
    let verdicts = calls.iter().map(|(rule, input)| (rule, input, refusals(rule, input)));
    let wrong: Vec<_> = verdicts.filter(|(.., found)| *found != [is_refused; 2]).collect();
    assert!(wrong.is_empty(), "{wrong:#?}");
}

#[test]
fn dollar_crate_is_the_crate_of_the_macro() {
    let rules = [
        "() => { $crate::enter() }",
        "() => { $crate::dirty::go() }",
        "() => { $crate::Room::go() }",
        "() => { <$crate::Room>::go() }",
        "() => { $crate::Room.visit() }",
        "() => { $crate::leave!() }",
        "() => { $crate::call!(enter) }",
        "() => { Some(()).map($crate::enter) }",
        "() => { println!(\"{:?}\", $crate::enter()) }",
        "() => {{ use $crate::enter; enter() }}",
        "() => {{ use $crate::{dirty::go as away, stay}; away() }}",
        "() => {{ use $crate::dirty::*; go() }}",
        "() => {{ use $crate as home; home::enter() }}",
        "() => {{ let room: $crate::Room = make(); room.visit() }}",
        "() => {{ fn inner() { $crate::enter() } inner() }}",
        "() => {{ macro_rules! inner { () => { $crate::enter() } } inner!() }}",
    ];
    assert_calls(REFUSED, &rules.map(|rule| (rule, "")));
}

#[test]
fn dollar_crate_leads_to_nothing_else_of_that_name() {
    let rules = [
        "() => { $crate::stay() }",
        "() => { $crate::remain!() }",
        "() => {{ let _ = $crate::Room; $crate::stay() }}",
        "() => {{ macro_rules! inner { () => { $crate::stay() } } inner!() }}",
    ];
    assert_calls(ACCEPTED, &rules.map(|rule| (rule, "")));
}

/// Rules that put a path together, each with a harmful input and a harmless one.
const SPLICED: [(&str, &str, &str); 11] = [
    ("($f:ident) => { $crate::$f() }", "enter", "idle"),
    ("($f:ident()) => { $crate::$f() }", "enter()", "idle()"),
    ("($a:expr => $f:ident) => { $crate::$f($a) }", "1 => enter", "x.enter => idle"),
    ("($($f:ident)*) => { $($crate::$f();)* }", "idle enter", "idle idle"),
    ("($f:ident) => { $crate::call!($f) }", "enter", "idle"),
    ("($($all:tt)*) => { $crate::call!($($all)*) }", "enter", "idle"),
    ("($module:ident) => { $crate::$module::go() }", "dirty", "clean"),
    ("($module:ident, $f:ident) => { $crate::$module::$f() }", "dirty, go", "clean, go"),
    ("($module:ident) => { $module::go() }", "dirty", "clean"),
    (
        "($f:ident) => { $crate::m!(dirty, $f) }; ($a:ident, $f:ident) => { $crate::$a::$f() }",
        "go",
        "idle",
    ),
    ("($inner:ident) => { $crate::$inner!() }", "leave", "remain"),
];

#[test]
fn a_name_from_the_caller_completes_a_path() {
    assert_calls(REFUSED, &SPLICED.map(|(rule, harmful, _)| (rule, harmful)));
    assert_calls(ACCEPTED, &SPLICED.map(|(rule, _, harmless)| (rule, harmless)));
}

#[test]
fn a_macro_may_be_given_its_own_name() {
    let rule = "($again:ident $f:ident) => {{ $crate::$again!(m $f); m!(m idle); $crate::$f() }}";
    assert_calls(REFUSED, &[(rule, "m enter")]);
    assert_calls(ACCEPTED, &[(rule, "m idle")]);
}
