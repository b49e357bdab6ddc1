//! The attribute's arguments: `strict`, `workspace` and `allow(..)`.

use proc_macro2::TokenStream;
use syn::{
    Error, Token, ext::IdentExt, meta::ParseNestedMeta, parse::Parser, punctuated::Punctuated,
};

use crate::guard::{body::Target, hazard::Hazard, index::Package};

#[derive(Default)]
pub(crate) struct Options {
    pub(crate) strict: bool,
    /// `strict` covers the path dependencies too.
    pub(crate) workspace: bool,
    hazards: Vec<Hazard>,
    helpers: Vec<Helper>,
}

/// The end of the path of a function, of a macro, or of a type with all its functions.
struct Helper {
    written: syn::Path,
    segments: Vec<String>,
}

impl Options {
    pub(crate) fn parse(args: TokenStream) -> syn::Result<Self> {
        let mut options = Self::default();
        let parser = syn::meta::parser(|meta| {
            if meta.path.is_ident("strict") {
                options.strict = true;
                stands_alone(&meta, "strict")
            } else if meta.path.is_ident("workspace") {
                options.workspace = true;
                stands_alone(&meta, "workspace")
            } else if meta.path.is_ident("allow") {
                let usage =
                    format!("`allow` takes helpers, or any of {}: write `allow(exit)`", names());
                if !meta.input.peek(syn::token::Paren) {
                    return Err(meta.error(usage));
                }
                let list;
                syn::parenthesized!(list in meta.input);
                let paths = Punctuated::<_, Token![,]>::parse_terminated_with(
                    &list,
                    syn::Path::parse_mod_style,
                );
                let paths = paths.map_err(|error| Error::new(error.span(), &usage))?;
                if paths.is_empty() {
                    return Err(meta.error(usage));
                }
                paths.into_iter().for_each(|path| options.allow(path));
                Ok(())
            } else {
                Err(meta.error(
                    "unknown option: `#[agentcli::command]` takes `strict`, `workspace` and `allow(..)`",
                ))
            }
        });
        parser.parse2(args)?;
        Ok(options)
    }

    fn allow(&mut self, written: syn::Path) {
        let segments = written.segments.iter();
        let mut segments: Vec<_> =
            segments.map(|segment| segment.ident.unraw().to_string()).collect();
        let path = segments.join("::");
        segments.retain(|segment| !matches!(segment.as_str(), "crate" | "self" | "super" | "Self"));
        // A warning also goes by the function that it is about, as in `env::current_dir`.
        let spellings = [
            path.clone(),
            format!("std::{path}"),
            format!("{path}::new"),
            format!("std::{path}::new"),
        ];
        let by_function = spellings.iter().find_map(|path| Hazard::of(path));
        match (Hazard::NAMES.iter().find(|(name, _)| *name == path), by_function) {
            (Some(&(_, hazard)), _) => self.hazards.push(hazard),
            (_, Some(hazard)) if hazard != Hazard::ChangeDirectory => self.hazards.push(hazard),
            _ => self.helpers.push(Helper { written, segments }),
        }
    }

    pub(crate) fn allows(&self, hazard: Hazard) -> bool {
        self.hazards.contains(&hazard)
    }

    pub(crate) fn allows_helper(&self, package: &Package, target: &Target) -> bool {
        !self.helpers.is_empty() && self.helpers.iter().any(|helper| helper.names(package, target))
    }

    /// An error for each allowed name that stands for nothing in the package.
    pub(crate) fn unknown_helpers(&self, package: &Package) -> Vec<Error> {
        let exists = |helper: &Helper| {
            let functions = package.functions.ids().map(Target::Function);
            let macros = package.macros.ids();
            let macros = macros.map(|id| Target::Expansion(id, 0, package.macros[id].scope));
            functions.chain(macros).any(|target| helper.names(package, &target))
        };
        let unknown = self.helpers.iter().filter(|helper| !exists(helper));
        unknown.map(Helper::unknown).collect()
    }
}

impl Helper {
    fn names(&self, package: &Package, target: &Target) -> bool {
        let (scope, owner, name) = match *target {
            Target::Function(id) => {
                let function = &package.functions[id];
                (function.scope, package.owner_name(id), &function.name)
            }
            Target::Expansion(id, ..) => (package.macros[id].scope, None, &package.macros[id].name),
            _ => return false,
        };
        let name = name.trim_start_matches("r#");
        let Some(last) =
            self.segments.last().filter(|last| *last == name || Some(last.as_str()) == owner)
        else {
            return false;
        };
        let mut path = package.path_to(scope, owner.unwrap_or(name));
        if owner.is_some() && last == name {
            path.push(name);
        }
        // Modules may be left out, as a re-export leaves them out.
        let mut path = path.into_iter();
        self.segments.iter().all(|segment| path.any(|step| step == segment))
    }

    fn unknown(&self) -> Error {
        let path = self.segments.join("::");
        let message = if crate::guard::hazard::may_change_directory(&path) {
            "changing directory cannot be allowed: use `cx.resolve(path)` or `cx.command(program)`"
                .to_owned()
        } else {
            format!(
                "`{path}` is neither a helper in this package or its path dependencies, nor a warning: the warnings are {}",
                names()
            )
        };
        Error::new_spanned(&self.written, message)
    }
}

fn stands_alone(meta: &ParseNestedMeta, name: &str) -> syn::Result<()> {
    if meta.input.is_empty() || meta.input.peek(Token![,]) {
        return Ok(());
    }
    Err(meta.error(format!("`{name}` takes no value: write it alone, or leave it out")))
}

fn names() -> String {
    let names = Hazard::NAMES.map(|(name, _)| format!("`{name}`"));
    names.join(", ")
}
