//! Follows `mod` declarations and `include!` into their files, for every platform.

use std::path::{Path, PathBuf};

use crate::guard::index::{
    Definition, Id, Scope,
    items::Item,
    outline::{Outliner, Place},
};
use crate::guard::source::{Attributes, Cursor, Token};

/// Conditional paths on nested inline modules multiply; no real crate comes near this many.
const MAX_DIRECTORIES: usize = 32;

/// Where the files of a module's `mod name;` declarations are.
pub(crate) struct Directories {
    /// The start of a `#[path]`.
    explicit: PathBuf,
    /// The home of `name.rs` and `name/mod.rs`.
    implicit: PathBuf,
}

impl Directories {
    fn both(directory: PathBuf) -> Self {
        let explicit = directory.clone();
        let implicit = directory;
        Self { explicit, implicit }
    }

    /// For a crate's root, a `mod.rs`, and a file named by `#[path]`.
    pub(crate) fn beside(file: &Path) -> Self {
        Self::both(file.parent().unwrap_or(file).to_owned())
    }

    /// A path that is written for Windows is followed on any system.
    fn join(&self, written: &str) -> PathBuf {
        self.explicit.join(written.replace('\\', "/"))
    }
}

impl Outliner<'_> {
    pub(super) fn module(&mut self, item: &Item, place: Place) {
        match item.tokens {
            [name, body] => self.inline_module(item, name, body, place),
            [name, ..] => self.module_files(item, name, place),
            [] => {}
        }
    }

    pub(super) fn include(&mut self, written: &str, place: Place) {
        if let Some(including) = &place.code.source.file {
            let file = Directories::beside(including).join(written);
            if let Some(code) = self.package.files.read(&file) {
                self.file(&code, place.scope, Directories::beside(&file));
            }
        }
    }

    fn add_module(&mut self, item: &Item, name: &Token, place: Place) -> Id<Scope> {
        let scope = self.package.add_scope(Some(place.scope), Some(name.text));
        self.define(place.scope, name.text, item.public, Definition::Module(scope));
        scope
    }

    fn inline_module(&mut self, item: &Item, name: &Token, body: &Token, place: Place) {
        let tokens = body.inner();
        let inner = Attributes::take_inner(&mut Cursor::new(&tokens), self.package.tests);
        let paths = item.attributes.paths.clone().followed_by(inner.paths);
        let directories = place.directories.iter().flat_map(|outer| {
            paths.each().map(|path| {
                let usual = || outer.implicit.join(stem(name));
                Directories::both(path.map_or_else(usual, |path| outer.join(path)))
            })
        });
        let directories: Vec<_> = directories.take(MAX_DIRECTORIES).collect();
        let scope = self.add_module(item, name, place);
        self.package.extents.push((place.code.covering(item.tokens), scope));
        self.items(&tokens, Place { scope, directories: &directories, ..place });
    }

    /// Each file is a module of its own, so that one platform's names do not hide another's.
    fn module_files(&mut self, item: &Item, name: &Token, place: Place) {
        let mut is_found = false;
        for outer in place.directories {
            for path in item.attributes.paths.each() {
                let mut files = files(outer, path, stem(name)).into_iter();
                let found = files
                    .find_map(|(file, inside)| Some((self.package.files.read(&file)?, inside)));
                if let Some((code, directories)) = found {
                    let scope = self.add_module(item, name, place);
                    self.file(&code, scope, directories);
                    is_found = true;
                }
            }
        }
        if !is_found {
            self.add_module(item, name, place);
        }
    }
}

fn stem<'s>(name: &Token<'s>) -> &'s str {
    name.text.trim_start_matches("r#")
}

/// The files that may hold a module, in the compiler's order, each with its own directories.
fn files(outer: &Directories, path: Option<&str>, stem: &str) -> Vec<(PathBuf, Directories)> {
    let own_directory = |file: PathBuf| {
        let directories = Directories::beside(&file);
        (file, directories)
    };
    if let Some(path) = path {
        return vec![own_directory(outer.join(path))];
    }
    let home = outer.implicit.join(stem);
    let flat = Directories { explicit: outer.implicit.clone(), implicit: home.clone() };
    vec![(home.with_extension("rs"), flat), own_directory(home.join("mod.rs"))]
}
