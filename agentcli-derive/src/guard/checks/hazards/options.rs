//! The arguments of `#[agentcli::command(..)]`: `strict`, `workspace` and `allow(..)`.

use proc_macro2::TokenStream;
use syn::ext::IdentExt;
use syn::meta::ParseNestedMeta;
use syn::parse::Parser;
use syn::punctuated::Punctuated;
use syn::{Error, Path, Token};

use crate::guard::body::Reachable;
use crate::guard::hazard::{self, Hazard};
use crate::guard::index::{Function, Id, MacroDef, PackageIndex};

#[derive(Default)]
pub(crate) struct GuardOptions {
    /// Every hazard is an error, and is also reported in the package's helpers.
    pub(crate) strict: bool,
    /// `strict` covers the path dependencies too.
    pub(crate) workspace: bool,
    allowed_hazards: Vec<Hazard>,
    allowed_helpers: Vec<AllowedHelper>,
}

/// A name in `allow(..)` for a function, a macro, or a type with all its functions.
struct AllowedHelper {
    written: Path,
    /// The segments of the path, without `crate`, `self`, `super` and `Self`.
    segments: Vec<String>,
}

impl GuardOptions {
    pub(crate) fn parse(args: TokenStream) -> syn::Result<Self> {
        let mut options = Self::default();
        syn::meta::parser(|meta| options.parse_option(&meta)).parse2(args)?;
        Ok(options)
    }

    fn parse_option(&mut self, meta: &ParseNestedMeta) -> syn::Result<()> {
        if meta.path.is_ident("strict") {
            refuse_value(meta, "strict")?;
            self.strict = true;
        } else if meta.path.is_ident("workspace") {
            refuse_value(meta, "workspace")?;
            self.workspace = true;
        } else if meta.path.is_ident("allow") {
            for path in parse_allow_list(meta)? {
                self.allow(path);
            }
        } else {
            return Err(meta.error(
                "unknown option: `#[agentcli::command]` takes `strict`, `workspace` and `allow(..)`",
            ));
        }
        Ok(())
    }

    fn allow(&mut self, written: Path) {
        let mut segments: Vec<_> =
            written.segments.iter().map(|segment| segment.ident.unraw().to_string()).collect();
        if let Some(hazard) = allowable_hazard(&segments.join("::")) {
            self.allowed_hazards.push(hazard);
            return;
        }
        segments.retain(|segment| !matches!(segment.as_str(), "crate" | "self" | "super" | "Self"));
        self.allowed_helpers.push(AllowedHelper { written, segments });
    }

    pub(super) fn allows_hazard(&self, hazard: Hazard) -> bool {
        self.allowed_hazards.contains(&hazard)
    }

    pub(super) fn allows_helper(&self, package: &PackageIndex, reachable: &Reachable) -> bool {
        self.allowed_helpers.iter().any(|helper| match *reachable {
            Reachable::Function(function) => helper.matches_function(package, function),
            Reachable::MacroRule(rule) => helper.matches_macro(package, rule.definition),
            _ => false,
        })
    }

    /// An error for each allowed helper that matches nothing in the package.
    pub(super) fn unknown_helpers(&self, package: &PackageIndex) -> Vec<Error> {
        self.allowed_helpers
            .iter()
            .filter(|helper| !helper.exists_in(package))
            .map(AllowedHelper::unknown_error)
            .collect()
    }
}

impl AllowedHelper {
    fn exists_in(&self, package: &PackageIndex) -> bool {
        package.functions.ids().any(|id| self.matches_function(package, id))
            || package.macros.ids().any(|id| self.matches_macro(package, id))
    }

    fn matches_function(&self, package: &PackageIndex, id: Id<Function>) -> bool {
        let function = &package.functions[id];
        let name = function.name.trim_start_matches("r#");
        match package.owner_name(id) {
            None => {
                self.ends_with(name) && self.abbreviates(&package.full_path(function.scope, name))
            }
            Some(owner) if self.ends_with(name) => {
                let mut path = package.full_path(function.scope, owner);
                path.push(name);
                self.abbreviates(&path)
            }
            Some(owner) => {
                self.ends_with(owner) && self.abbreviates(&package.full_path(function.scope, owner))
            }
        }
    }

    fn matches_macro(&self, package: &PackageIndex, id: Id<MacroDef>) -> bool {
        let definition = &package.macros[id];
        let name = definition.name.trim_start_matches("r#");
        self.ends_with(name) && self.abbreviates(&package.full_path(definition.scope, name))
    }

    fn ends_with(&self, name: &str) -> bool {
        self.segments.last().is_some_and(|last| last == name)
    }

    /// Whether the helper's segments occur in `full_path`, in order. Any module may be left out,
    /// since a re-export leaves modules out too.
    fn abbreviates(&self, full_path: &[&str]) -> bool {
        let mut remaining = full_path.iter();
        self.segments.iter().all(|segment| remaining.any(|name| name == segment))
    }

    fn unknown_error(&self) -> Error {
        let path = self.segments.join("::");
        if hazard::may_change_directory(&path) {
            let message = "changing directory cannot be allowed: use `cx.resolve(path)` or `cx.command(program)`";
            return Error::new_spanned(&self.written, message);
        }
        let message = format!(
            "`{path}` is neither a helper in this package or its path dependencies, nor a warning: the warnings are {}",
            allowable_names()
        );
        Error::new_spanned(&self.written, message)
    }
}

/// The hazard that a path in `allow(..)` stands for, unless it names none or one that is never
/// allowed.
fn allowable_hazard(path: &str) -> Option<Hazard> {
    if let Some(hazard) = Hazard::from_allow_name(path) {
        return Some(hazard);
    }
    // A hazard can also be named by its function or type, as in `env::current_dir`.
    let spellings = [
        path.to_owned(),
        format!("std::{path}"),
        format!("{path}::new"),
        format!("std::{path}::new"),
    ];
    match spellings.iter().find_map(|function| Hazard::from_function(function))? {
        Hazard::ChangeDirectory => None,
        hazard => Some(hazard),
    }
}

/// Parses the `(..)` after `allow`.
fn parse_allow_list(meta: &ParseNestedMeta) -> syn::Result<Punctuated<Path, Token![,]>> {
    let usage =
        format!("`allow` takes helpers, or any of {}: write `allow(exit)`", allowable_names());
    if !meta.input.peek(syn::token::Paren) {
        return Err(meta.error(usage));
    }
    let list;
    syn::parenthesized!(list in meta.input);
    let paths = Punctuated::parse_terminated_with(&list, Path::parse_mod_style)
        .map_err(|error| Error::new(error.span(), &usage))?;
    if paths.is_empty() {
        return Err(meta.error(usage));
    }
    Ok(paths)
}

fn refuse_value(meta: &ParseNestedMeta, name: &str) -> syn::Result<()> {
    if meta.input.is_empty() || meta.input.peek(Token![,]) {
        return Ok(());
    }
    Err(meta.error(format!("`{name}` takes no value: write it alone, or leave it out")))
}

/// The names that `allow(..)` takes for hazards, as a list for a message.
fn allowable_names() -> String {
    Hazard::ALLOWABLE.map(|(name, _)| format!("`{name}`")).join(", ")
}
