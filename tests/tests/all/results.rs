//! Paths in a result are absolute, wherever they lie in it.

use agentcli::{AgentCommand, Context, Error, Exit, Result, Verbatim};
use agentcli_tests::{Sandbox, call};
use clap::Parser;
use serde::Serialize;
use serde_json::value::RawValue;
use serde_json::{Value, json};
use std::borrow::Cow;
use std::collections::{BTreeMap, BTreeSet};
use std::ffi::OsStr;
#[cfg(unix)]
use std::os::unix::ffi::OsStrExt;
use std::path::{Path, PathBuf};
use std::rc::Rc;
use std::sync::Arc;

#[derive(Serialize)]
#[expect(clippy::type_complexity, clippy::vec_box, reason = "awkward types are the point")]
struct Everything<'a> {
    pointers: (
        &'a Path,
        &'a PathBuf,
        Box<Path>,
        Arc<Path>,
        Rc<PathBuf>,
        Cow<'a, Path>,
        camino::Utf8PathBuf,
    ),
    nested: Option<Vec<Box<Option<PathBuf>>>>,
    borrowed: Vec<&'a Path>,
    set: BTreeSet<PathBuf>,
    map: BTreeMap<PathBuf, PathBuf>,
    newtype: Newtype,
    external: [External; 3],
    internal: Internal,
    #[serde(flatten)]
    flat: Flat,
    forms: Vec<PathBuf>,
    untouched: (String, Verbatim<PathBuf>, Verbatim<Vec<Flat>>),
    raw: Box<RawValue>,
}

#[derive(Serialize)]
struct Newtype(PathBuf);

#[derive(Serialize)]
struct Flat {
    inner: PathBuf,
}

#[derive(Serialize)]
enum External {
    One(PathBuf),
    Two(u8, PathBuf),
    Named { path: PathBuf },
}

#[derive(Serialize)]
#[serde(tag = "kind")]
enum Internal {
    Wrapping(Flat),
}

fn everything(p: &PathBuf) -> Everything<'_> {
    let owned = || p.clone();
    Everything {
        pointers: (p, p, owned().into(), owned().into(), owned().into(), p.into(), "p".into()),
        nested: Some(vec![Box::new(Some(owned())), Box::new(None)]),
        borrowed: vec![p],
        set: [owned()].into(),
        map: [("key".into(), owned())].into(),
        newtype: Newtype(owned()),
        external: [
            External::One(owned()),
            External::Two(2, owned()),
            External::Named { path: owned() },
        ],
        internal: Internal::Wrapping(Flat { inner: owned() }),
        flat: Flat { inner: owned() },
        forms: [".", "", "./a/./b", "../up", "dir/", "-", "/already", "q\"\n"]
            .map(PathBuf::from)
            .into(),
        untouched: ("p".into(), Verbatim(owned()), Verbatim(vec![Flat { inner: owned() }])),
        raw: RawValue::from_string("{\n\"a\": 1\r\n}".into()).unwrap(),
    }
}

fn expected(w: &Sandbox) -> Value {
    let p = w.at("p");
    json!({
        "pointers": [p, p, p, p, p, p, p],
        "nested": [p, null],
        "borrowed": [p],
        "set": [p],
        "map": {w.at("key"): p},
        "newtype": p,
        "external": [{"One": p}, {"Two": [2, p]}, {"Named": {"path": p}}],
        "internal": {"kind": "Wrapping", "inner": p},
        "inner": p,
        "forms": [w.at(""), "", w.at("a/b"), w.at("../up"), w.at("dir/"), "-", w.path("/already"), w.at("q\"\n")],
        "untouched": ["p", "p", [{"inner": "p"}]],
        "raw": {"a": 1},
    })
}

#[derive(Parser, AgentCommand)]
struct Report {
    #[arg(skip = PathBuf::from("p"))]
    path: PathBuf,
    #[arg(long)]
    fail: bool,
}

#[agentcli::command]
impl Report {
    fn run(&self, _: &Context) -> Result<Everything<'_>, Error> {
        if self.fail {
            let error = Error::new(Exit::Custom(80), "FINDINGS", "there are findings");
            return Err(error.with_context("first", &self.path).with_data(everything(&self.path)));
        }
        Ok(everything(&self.path))
    }
}

#[test]
fn paths_at_any_depth_are_absolute() {
    let w = Sandbox::new(&[]);
    assert_eq!(call::<Report>(&w, "").data(), &expected(&w));
    assert!(!agentcli::App::new::<Report>().call([""; 0]).to_string().contains(['\n', '\r']));
}

#[test]
fn paths_in_a_failures_data_and_context_are_absolute() {
    let w = Sandbox::new(&[]);
    let answer = call::<Report>(&w, "--fail");
    assert_eq!(answer.error(80, "FINDINGS")["context"], json!({"first": w.at("p")}));
    assert_eq!(answer.json["data"], expected(&w));
}

#[cfg(unix)]
#[derive(Parser, AgentCommand)]
struct Odd;

#[cfg(unix)]
#[agentcli::command]
impl Odd {
    fn run(&self, _: &Context) -> Result<impl Serialize> {
        let odd = Path::new(OsStr::from_bytes(b"/a\xff"));
        Ok((odd, odd, Verbatim(Path::new(OsStr::from_bytes(b"b\xfe")))))
    }
}

#[test]
#[cfg(unix)] // Names that are not Unicode.
fn a_name_that_is_not_utf8_is_lossy_with_its_exact_bytes_in_one_warning() {
    let answer = call::<Odd>(&Sandbox::new(&[]), "");
    assert_eq!(answer.data(), &json!(["/a\u{fffd}", "/a\u{fffd}", "b\u{fffd}"]));
    let bytes: Vec<_> = answer.json["warnings"]
        .as_array()
        .unwrap()
        .iter()
        .map(|warning| &warning["context"]["bytes_hex"])
        .collect();
    assert_eq!(bytes, ["2f61ff", "62fe"]);
}
