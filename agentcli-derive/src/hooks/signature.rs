//! Whether a hook is written as it must be, and what to write if not.

use super::{Hook, Kind};
use quote::ToTokens;
use syn::{Error, FnArg, ReceiverKind, ReturnType, Signature, Type};

impl Hook<'_> {
    pub(super) fn check(&self, all: &[Self]) -> syn::Result<()> {
        let Signature { ident, inputs, output, asyncness, generics, .. } = &self.node.sig;
        match inputs.first() {
            Some(FnArg::Receiver(own))
                if matches!(own.kind, ReceiverKind::Reference(_, _, None)) => {}
            Some(first) => return self.wrong(first, "takes `&self`"),
            None => return self.wrong(ident, "takes `&self`"),
        }
        self.check_arguments(all)?;
        match output {
            ReturnType::Default => return self.wrong(ident, "returns a value"),
            ReturnType::Type(_, ty) if self.is_list() && holds_value(ty) => {
                return self.wrong(ty, "of a list pushes its results, and returns none");
            }
            ReturnType::Type(_, ty) if self.returns_items() => {
                return Err(Error::new_spanned(
                    ty,
                    "the `run` hook is given its list, and does not return it: \
                     write `fn run(&self, cx: &Context, items: &mut Items<T>) -> Result<()>`\n\
                     note: in a hook, `Items` means `agentcli::Items`, so rename a type of your own that has this name",
                ));
            }
            ReturnType::Type(..) => {}
        }
        if let Some(param) = generics.type_params().next() {
            return self.wrong(param, "cannot be generic");
        }
        match asyncness {
            Some(token) if self.kind == Kind::Render => self.wrong(token, "cannot be `async`"),
            Some(token) if !cfg!(feature = "tokio") => Err(Error::new_spanned(
                token,
                r#"an `async` hook needs a runtime: add `features = ["tokio"]` to agentcli in Cargo.toml"#,
            )),
            _ if self.kind == Kind::Render && !all.iter().any(|hook| hook.kind == Kind::Run) => {
                Err(Error::new_spanned(
                    ident,
                    "`render` shows the result of `run`: move it to the `impl` that has one",
                ))
            }
            _ => Ok(()),
        }
    }

    pub(super) fn is_list(&self) -> bool {
        self.kind == Kind::Run && self.has_third_argument()
    }

    fn returns_items(&self) -> bool {
        let ReturnType::Type(_, ty) = &self.node.sig.output else { return false };
        self.kind == Kind::Run && first_argument(ty).is_some_and(|value| is_named(value, "Items"))
    }

    fn check_arguments(&self, all: &[Self]) -> syn::Result<()> {
        // A `run` that returns `Items` has its own error, and one mistake gets one error.
        let is_reported = all.iter().any(Self::returns_items);
        let inputs = &self.node.sig.inputs;
        let is_items = |ty: &&Type| is_named(ty, "Items");
        match (self.kind, &self.argument_types()[..]) {
            (Kind::Run, [first, ..]) if is_items(first) => {
                self.wrong(first, "takes the context before its list")
            }
            (Kind::Run, [_, list]) if !matches!(list, Type::Reference(list) if list.mutability.is_some()) => {
                self.wrong(list, "takes its list by `&mut`")
            }
            (Kind::Run, [_, list])
                if ["Vec", "Context"].iter().any(|name| is_named(list, name)) =>
            {
                self.wrong(list, "takes `Items` as its last argument")
            }
            (Kind::Render, [first, _]) if is_named(first, "Context") => {
                self.wrong(first, "takes the context last")
            }
            (Kind::Render, [first, ..]) if is_items(first) && !is_reported => {
                self.wrong(first, "of a list takes one item")
            }
            (Kind::Preview, [_, list]) if is_items(list) => {
                self.wrong(list, "returns its items in a `Vec`")
            }
            (_, [_]) | (Kind::Run | Kind::Render, [_, _]) => Ok(()),
            (Kind::Run | Kind::Render, [_, _, ..]) => {
                self.wrong(inputs, "takes at most two arguments after `&self`")
            }
            _ => self.wrong(inputs, "takes one argument after `&self`"),
        }
    }

    fn argument_types(&self) -> Vec<&Type> {
        let inputs = self.node.sig.inputs.iter();
        inputs
            .filter_map(
                |input| if let FnArg::Typed(typed) = input { Some(&*typed.ty) } else { None },
            )
            .collect()
    }

    fn wrong(&self, tokens: &dyn ToTokens, what: &str) -> syn::Result<()> {
        let Signature { ident, inputs, output, .. } = &self.node.sig;
        let names_items = format!("{} {}", inputs.to_token_stream(), output.to_token_stream())
            .contains("Items <");
        let shape = match self.kind {
            Kind::Validate | Kind::Before => "(&self, cx: &Context) -> Result<()>",
            Kind::Run if names_items || inputs.len() > 2 => {
                "(&self, cx: &Context, items: &mut Items<T>) -> Result<()>"
            }
            Kind::Preview if names_items => "(&self, cx: &Context) -> Result<Vec<T>>",
            Kind::Preview | Kind::Run => "(&self, cx: &Context) -> Result<T>",
            Kind::Render if inputs.len() > 2 => "(&self, result: &T, cx: &Context) -> String",
            Kind::Render => "(&self, result: &T) -> String",
        };
        Err(Error::new_spanned(
            tokens,
            format!("the `{ident}` hook {what}: write `fn {ident}{shape}`"),
        ))
    }
}

/// Whether `ty`, or what it refers to, is written as `name`.
fn is_named(ty: &Type, name: &str) -> bool {
    match ty {
        Type::Reference(reference) => is_named(&reference.elem, name),
        Type::Path(ty) => ty.path.segments.last().is_some_and(|last| last.ident == name),
        _ => false,
    }
}

/// The `T` of what is written as `Result<T, ..>`.
fn first_argument(result: &Type) -> Option<&Type> {
    let Type::Path(ty) = result else { return None };
    let last = ty.path.segments.last().filter(|last| last.ident == "Result")?;
    let syn::PathArguments::AngleBracketed(brackets) = &last.arguments else { return None };
    if let syn::GenericArgument::Type(value) = brackets.args.first()? { Some(value) } else { None }
}

fn holds_value(result: &Type) -> bool {
    first_argument(result)
        .is_some_and(|value| !matches!(value, Type::Tuple(unit) if unit.elems.is_empty()))
}
