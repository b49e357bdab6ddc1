//! Which spellings stand for a function that changes directory.

use super::{assert_accepted, assert_refused};

#[test]
fn every_spelling_in_a_body_is_found() {
    assert_refused(
        "",
        &[
            "::std::env::set_current_dir::<&str>(p);",
            "r#std::r#env::r#set_current_dir(p);",
            "go(p); use std::env::set_current_dir as go;",
            "use std::{env::{self as e}}; e::set_current_dir(p);",
            "use std::*; use env::*; set_current_dir(p);",
            "extern crate std as s; s::env::set_current_dir(p);",
            "paths.iter().try_for_each(std::env::set_current_dir);",
            "let f = std::env::set_current_dir::<&str> as fn(&'static str) -> _; f(p); f(q);",
            "Hooks { enter: std::env::set_current_dir, ..base };",
            "unsafe { libc::syscall(libc::SYS_chdir, p) };",
            "nix::unistd::fchdir(fd);",
            "rustix::process::chdir(p);",
            r#"unsafe extern "C" { #[link_name = "chdir"] safe fn go(p: *const u8); } go(p);"#,
            "{ #![allow(unused)] use libc::chdir as go; go(p); }",
            "macro_rules! call { ($f:ident) => { Some(std::env::$f(p)) } } call!(set_current_dir);",
            "fn never_called() { std::env::set_current_dir(p); }",
        ],
    );
}

#[test]
fn a_call_is_found_wherever_an_expression_can_stand() {
    assert_refused(
        "use std::env::set_current_dir as cd;",
        &[
            "if a < b && cd(p).is_ok() {}",
            "if a {} else if let Ok(()) = cd(p) {}",
            "'outer: while x { break 'outer cd(p); }",
            "for i in 0.. { cd(p); }",
            "match x { A | B => {} (a, b) if cd(p).is_ok() => 1, _ => 2 }",
            "match x { 1..=2 => if a { b } else { c } [a] => cd(p) }",
            "let Some(x) = y else { return cd(p) };",
            "let x: Vec<Vec<u8>>= vec![cd(p); 1 << 2];",
            "spawn(async move { cd(p) }).await;",
            "spawn(move |a: Map<K, V>, b| -> io::Result<()> { cd(p) });",
            r#"json!({"moved": cd(p).is_ok()});"#,
            r#"info!(target: "x", moved = ?cd(p), "done");"#,
            "select! { a = one() => { cd(p) } b = two() => {} }",
            "defer! { let _ = cd(p); }",
            "x[cd(p).is_ok() as usize].0.1 += 1;",
            "#[cfg(any(test, unix))] cd(p);",
            "#[cfg(not(test))] { cd(p); }",
            "if cfg!(test) {} else { cd(p); }",
            "{ let cd = 1; } cd(p);",
            "let cd = cd(p);",
            "if let Some(cd) = x {} else { cd(p); }",
        ],
    );
}

#[test]
fn imports_are_followed_across_modules() {
    let items = "extern crate std as standard;
        mod a { pub use std::env::set_current_dir as hop; pub use std::env as e; }
        mod b { pub use super::a::*; pub mod c { pub(crate) use super::super::b::hop as skip; } }
        mod d { pub fn go() { standard::env::set_current_dir(p); } }
        mod prelude { pub use libc::*; }
        use prelude::*;
        const GO: fn(&'static str) -> io::Result<()> = a::hop;";
    let bodies = [
        "b::hop(p);",
        "crate::b::c::skip(p);",
        "self::b::e::set_current_dir(p);",
        "d::go();",
        "chdir(p);",
        "GO(p);",
    ];
    assert_refused(items, &bodies);
}

#[test]
fn a_shadowed_name_is_not_the_function() {
    assert_accepted(
        "use std::env::set_current_dir as cd; use libc::*; fn chdir() {}",
        &[
            "chdir();",
            "let cd = |p| p; cd(p);",
            "fn cd() {} cd();",
            "use other::cd; cd();",
            "items.map(|(a, cd)| cd);",
            "for cd in all { cd(); }",
            "match x { S { cd, .. } => cd, T { a: ref cd } => cd }",
            "if let Some(cd) = x && cd.ok {}",
            "S { cd: 1 }.cd;",
            r#"format!("{cd}", cd = 1);"#,
            "stringify!(cd(p));",
            "shell.set_current_dir(p); Shell::set_current_dir(&shell, p); ftp::chdir(p);",
            "mod env { pub fn set_current_dir() {} } env::set_current_dir();",
        ],
    );
}

#[test]
fn a_glob_supplies_only_what_is_visible_and_not_shadowed() {
    let items = "mod dirty {
            fn private() { libc::chdir(p); }
            pub fn shadowed() { libc::chdir(p); }
        }
        mod clean { pub fn private() {} }
        use {clean::*, dirty::*};
        fn shadowed() {}";
    assert_accepted(items, &["private();", "shadowed();"]);
    assert_refused(items, &["use dirty::*; shadowed();"]);
}

#[test]
fn test_only_code_does_not_count() {
    let items = "#[cfg(all(test, unix))] fn helper() { libc::chdir(p); }
        #[cfg(not(test))] fn helper() {}
        struct Guard;
        #[cfg(test)] impl Drop for Guard { fn drop(&mut self) { libc::chdir(p); } }
        mod tests { #![cfg(test)] impl Drop for super::Guard { fn drop(&mut self) { libc::chdir(p); } } }";
    let bodies = [
        "helper(); let _guard = Guard;",
        "#[cfg(test)] libc::chdir(p);",
        "#[cfg(test)] if a { libc::chdir(p); }",
        "match x { #[cfg(test)] A => libc::chdir(p), _ => 0 }",
        "if cfg!(test) { libc::chdir(p); }",
        "#[test] fn t() { libc::chdir(p); }",
    ];
    assert_accepted(items, &bodies);
}

#[test]
fn a_macro_leads_to_the_rules_that_can_match() {
    let items = "#[macro_use] mod macros {
            macro_rules! within {
                (here) => {};
                (at $p:expr) => { $crate::macros::go($p) };
                (all $($p:expr),*) => { $( within!(at $p); )* };
            }
            macro_rules! hop { ($p:expr) => {{ use std::fmt; hop!($p); env::set_current_dir($p) }} }
            pub(crate) use hop as jump;
            pub fn go(p: &str) { libc::chdir(p); }
        }
        use std::env;";
    let bodies = ["within!(at p);", "within![all p, q];", "macros::jump!(p);"];
    assert_refused(items, &bodies);
    assert_accepted(items, &["within!(here);", "macro_rules! hop { ($p:expr) => {} } hop!(p);"]);
}
