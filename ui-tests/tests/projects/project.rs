//! A cargo project in a temporary directory that depends on this checkout of agentcli.

use std::{
    fs,
    panic::Location,
    path::{Path, PathBuf},
    process::Command,
};

use tempfile::TempDir;

pub(crate) struct Project {
    directory: TempDir,
}

/// What cargo made of a project.
pub(crate) struct Verdict {
    succeeded: bool,
    output: String,
}

pub(crate) fn repository() -> &'static Path {
    Path::new(env!("CARGO_MANIFEST_DIR")).parent().unwrap()
}

/// Where all the projects are built.
pub(crate) fn target() -> PathBuf {
    Path::new(env!("CARGO_TARGET_TMPDIR")).join("projects")
}

/// Whether clippy is missing. If so, this has said that the test is skipped.
pub(crate) fn lacks_clippy() -> bool {
    let probe = Command::new(env!("CARGO")).args(["clippy", "--version"]).output().unwrap();
    if !probe.status.success() {
        crate::skip::skip("clippy is not installed");
    }
    !probe.status.success()
}

/// The manifest of a package called `my-tool`, followed by `extra`.
#[track_caller]
pub(crate) fn manifest(extra: &str) -> String {
    // Cargo tells the packages in a shared target directory apart by name and version alone,
    // so each test gets its line as its version.
    let version = format!("0.0.{}", Location::caller().line());
    let agentcli = repository().join("agentcli");
    format!(
        "[package]\nname = 'my-tool'\nversion = '{version}'\nedition = '2024'\n\n\
         [dependencies]\nagentcli.path = '{}'\n\
         clap = {{ version = '4', features = ['derive'] }}\nlibc = '0.2'\n\n{extra}\n",
        agentcli.display()
    )
}

impl Project {
    /// A package with these files, which may replace its manifest.
    #[track_caller]
    pub(crate) fn new(files: &[(&str, &str)]) -> Self {
        let directory = TempDir::with_prefix("a project ").unwrap();
        let project = Self { directory };
        let lock = fs::read_to_string(repository().join("Cargo.lock")).unwrap();
        project.write("Cargo.lock", &lock);
        project.write("Cargo.toml", &manifest("[workspace]"));
        for (path, text) in files {
            project.write(path, text);
        }
        project
    }

    pub(crate) fn write(&self, path: &str, text: &str) {
        let path = self.directory.path().join(path);
        fs::create_dir_all(path.parent().unwrap()).unwrap();
        fs::write(path, text).unwrap();
    }

    pub(crate) fn check(&self) -> Verdict {
        self.cargo("check", &[])
    }

    /// The manifest that `cargo publish` would upload.
    pub(crate) fn packaged_manifest(&self) -> String {
        let unchecked = ["--no-verify", "--no-metadata", "--exclude-lockfile", "--target-dir=out"];
        self.cargo("package", &unchecked).is_clean();
        let mut tar = Command::new("sh");
        tar.args(["-c", r#"tar -xzOf *.crate "$(basename *.crate .crate)/Cargo.toml""#]);
        let output = tar.current_dir(self.directory.path().join("out/package")).output().unwrap();
        String::from_utf8(output.stdout).unwrap()
    }

    pub(crate) fn cargo(&self, subcommand: &str, args: &[&str]) -> Verdict {
        let output = Command::new(env!("CARGO"))
            .args([subcommand, "--offline", "--quiet", "--color=never"])
            .args(args)
            .current_dir(self.directory.path())
            .env("CARGO_TARGET_DIR", target())
            .env_remove("RUSTFLAGS")
            .output()
            .unwrap();
        Verdict {
            succeeded: output.status.success(),
            output: String::from_utf8_lossy(&output.stderr).replace('\\', "/"),
        }
    }
}

impl Verdict {
    #[track_caller]
    pub(crate) fn is_clean(&self) {
        assert!(self.succeeded && self.output.is_empty(), "{}", self.output);
    }

    /// The build fails with just one error, which says all of `expected`.
    #[track_caller]
    pub(crate) fn has_one_error(&self, expected: &[&str]) {
        assert!(!self.succeeded, "the build succeeded\n{}", self.output);
        assert!(self.output.contains("due to 1 previous error"), "{}", self.output);
        self.says(expected);
    }

    #[track_caller]
    pub(crate) fn has_no_warning(&self) {
        assert!(!self.output.contains("warning"), "{}", self.output);
    }

    /// The build succeeds with `count` warnings, which say all of `expected`.
    #[track_caller]
    pub(crate) fn has_warnings(&self, count: usize, expected: &[&str]) {
        assert!(self.succeeded, "{}", self.output);
        let warnings = self.output.lines().filter(|line| line.starts_with("warning"));
        assert_eq!(warnings.count(), count, "{}", self.output);
        self.says(expected);
    }

    #[track_caller]
    fn says(&self, expected: &[&str]) {
        for text in expected {
            assert!(self.output.contains(text), "no {text:?} in\n{}", self.output);
        }
    }
}
