//! Which helpers a command reaches.

use super::{assert_accepted, assert_each, assert_refused, check};

/// Two types whose methods have the same names, of which only `Dirty`'s change directory.
const TWINS: &str = "
    struct Clean; struct Dirty;
    impl Clean { fn new() -> Self { Self } fn enter(&self) {} fn with(self) -> Self { self } }
    impl Dirty {
        fn new() -> Self { Self }
        fn enter(&self) { libc::chdir(p); }
        fn with(self) -> Self { self }
        fn clean(&self) -> io::Result<Clean> { Ok(Clean) }
    }
    type Alias = Dirty;
    struct Cmd { clean: Clean, #[arg(skip)] pub(crate) dirty: Option<Box<Dirty>>, pair: Pair }
    struct Pair(Clean, pub Dirty);
    enum Either { Left(Clean), Right { inner: Dirty } }
    struct Wrapper(Dirty);
    impl Deref for Wrapper { type Target = Dirty; fn deref(&self) -> &Dirty { &self.0 } }
    fn all() -> Result<Vec<Dirty>> { todo!() }
    fn either() -> Either { todo!() }";

#[test]
fn the_type_of_a_tuple_field_is_not_taken_for_its_visibility() {
    let items = format!("{TWINS} struct Nested(pub (crate::Dirty, u8), pub [crate::Dirty; 2]);");
    assert_refused(&items, &["Nested::default().0.0.enter();", "Nested::default().1[0].enter();"]);
}

#[test]
fn a_method_is_found_by_its_receiver() {
    let bodies = [
        "Dirty.enter();",
        "Alias::new().with().enter();",
        "<Dirty>::enter(&x);",
        "self.dirty.as_ref().unwrap().enter();",
        "self.pair.1.enter();",
        "let Self { dirty: Some(d), .. } = self else { return }; d.enter();",
        "for d in &all()? { d.enter(); }",
        "all()?.iter().for_each(|d| d.enter());",
        "all()?.iter().for_each(Dirty::enter);",
        "match either() { Either::Right { inner } => inner.enter(), _ => {} }",
        "use Either::*; if let Right { inner: x } = either() { x.enter() }",
        "let mut v = Vec::new(); v.push(Dirty); v[0].enter();",
        "let d: Dirty = serde_json::from_str(s)?; d.enter();",
        "cx.config::<Dirty>(name)?.unwrap().enter();",
        "Wrapper(Dirty).enter();",
    ];
    assert_refused(TWINS, &bodies);
}

#[test]
fn a_namesake_on_another_type_is_not_blamed() {
    let bodies = [
        "Clean::new().with().enter();",
        "let d = Dirty::new(); let c = Clean; c.enter();",
        "Dirty.clean()?.enter();",
        "self.clean.enter(); self.pair.0.enter();",
        "all()?.iter().map(|d| d.clean()).for_each(|c| c.unwrap().enter());",
        "match either() { Either::Left(x) => x.enter(), Either::Right { .. } => {} }",
        "tokio::runtime::Runtime::new()?.enter();",
        "unknown().enter(one_argument);",
    ];
    assert_accepted(TWINS, &bodies);
    let without_fields = TWINS.replace("struct Cmd", "struct Other");
    assert_accepted(&without_fields, &["info_span!(name).enter();"]);
}

#[test]
fn a_parameter_that_stands_for_a_path_is_none_of_the_packages_types() {
    let items = format!(
        "{TWINS} fn path<P: AsRef<Path>>(p: P) {{ p.as_ref().enter(); }}
        fn any<P: Send>(p: P) {{ p.enter(); }}"
    );
    assert_accepted(&items, &["path(p);"]);
    assert_refused(&items, &["any(p);"]);
}

#[test]
fn a_trait_call_leads_to_the_implementors_that_the_command_makes() {
    let items = "
        trait Step { fn go(&self); fn twice(&self) { self.go(); } fn stray(&self) { libc::chdir(p); } fn once() {} }
        struct Clean; struct Dirty;
        impl Step for Clean { fn go(&self) {} fn stray(&self) {} }
        impl Step for Dirty { fn go(&self) { libc::chdir(p); } fn once() { libc::chdir(p); } }
        fn dynamic(step: &dyn Step) { step.go(); }
        fn generic<S>(step: S) where S: Step + Send { step.go(); }
        fn by_type<S: Step>() { S::once(); }
        fn stray(step: impl Step) { step.stray(); }";
    let bodies = [
        "T.twice();",
        "T.stray();",
        "dynamic(&T);",
        "generic(T);",
        "by_type::<T>();",
        "stray(T);",
        "Step::go(&T);",
        "<T as Step>::go(&x);",
        "let steps: Vec<Box<dyn Step>> = vec![Box::new(Clean), Box::new(T)]; steps[1].go();",
    ];
    assert_refused(&format!("{items} use Dirty as T;"), &bodies);
    assert_accepted(&format!("{items} use Clean as T;"), &bodies);
}

#[test]
fn code_that_runs_without_being_named_is_reached() {
    let items = "
        struct Restore(PathBuf);
        impl Restore { fn new() -> Self { Self(p) } fn describe() {} }
        impl Drop for Restore { fn drop(&mut self) { libc::chdir(p); } }
        struct Dir;
        impl FromStr for Dir { fn from_str(s: &str) -> Result<Self> { libc::chdir(p); } }
        impl Default for Dir { fn default() -> Self { libc::chdir(p); } }
        trait Enter { fn enter(&self); }
        impl<P: AsRef<Path>> Enter for P { fn enter(&self) { libc::chdir(p); } }
        static LAZY: LazyLock<i32> = LazyLock::new(|| libc::chdir(p));
        lazy_static! { pub static ref OLD: i32 = libc::chdir(p); }
        cfg_if! { if #[cfg(unix)] { fn native() { libc::chdir(p); } } else { fn native() {} } }";
    let bodies = [
        "let _guard = Restore::new();",
        "let _guard = Restore(p);",
        "s.parse::<Dir>();",
        "let d: Dir = Default::default();",
        "cx.cwd().enter();",
        "*LAZY;",
        "*OLD;",
        "native();",
    ];
    assert_refused(items, &bodies);
    assert_accepted(items, &["Restore::describe();", "let d = Dir;"]);
}

#[test]
fn another_command_answers_for_itself() {
    let items = "struct Other; #[agentcli::command] impl Other { fn run(&self, cx: &Context) { libc::chdir(p); } }";
    assert_accepted(items, &["Other.run(cx);"]);
}

#[test]
fn the_chain_is_the_shortest_and_survives_recursion() {
    let items = "fn a() { a(); b(); c(); }\nfn b() { a(); c(); }\n\nfn c() {\nlibc::chdir(p); }";
    let [violation] = &check("", items, "a(); a();")[..] else {
        panic!("expected one violation");
    };
    let links: Vec<_> = violation
        .chain
        .iter()
        .map(|link| (&*link.helper, link.source.line_at(link.offset)))
        .collect();
    assert_eq!(links, [("a", 1), ("c", 5)]);
}

#[test]
fn allow_cuts_off_only_the_helper_that_it_names() {
    let items = "mod m { pub struct G; impl G { pub fn go() { libc::chdir(p); } } }
        mod n { pub fn go() { libc::chdir(p); } }";
    for name in ["go", "G", "G::go", "crate::m::G::go"] {
        assert_each(&format!("allow({name})"), items, &[], &["m::G::go();"]);
    }
    let refused = [super::Hazard::ChangeDirectory];
    let bodies = ["n::go();", "fn go() { libc::chdir(p); } go();"];
    assert_each("allow(m::go)", items, &refused, &bodies);
    assert_each("allow(go)", items, &refused, &bodies[1..]);
}
