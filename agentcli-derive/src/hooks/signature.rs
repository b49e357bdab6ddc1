//! Checks each hook's signature, and words an error that shows the right one.
//!
//! A macro cannot resolve types, so `Context`, `Items` and `Result` are recognised by name.

use quote::ToTokens;
use syn::{Error, FnArg, GenericArgument, PathArguments, ReceiverKind, ReturnType, Type};

use super::hook::{Hook, HookKind, Hooks};

/// Returns the first mistake of each hook, combined into one error.
pub(super) fn check_all(hooks: &Hooks<'_>) -> syn::Result<()> {
    let mut errors = hooks.iter().filter_map(|hook| check(hook, hooks).err());
    let Some(mut combined) = errors.next() else { return Ok(()) };
    combined.extend(errors);
    Err(combined)
}

fn check(hook: &Hook<'_>, hooks: &Hooks<'_>) -> syn::Result<()> {
    check_receiver(hook)?;
    match hook.kind {
        HookKind::Run => check_run_arguments(hook)?,
        HookKind::Render => check_render_arguments(hook, hooks)?,
        HookKind::Preview => check_preview_arguments(hook)?,
        HookKind::Validate | HookKind::Before => {}
    }
    check_argument_count(hook)?;
    check_return_type(hook)?;
    check_not_generic(hook)?;
    check_async(hook)?;
    check_render_has_run(hook, hooks)
}

fn check_receiver(hook: &Hook<'_>) -> syn::Result<()> {
    let signature = &hook.node.sig;
    match signature.inputs.first() {
        Some(FnArg::Receiver(receiver))
            if matches!(receiver.kind, ReceiverKind::Reference(_, _, None)) =>
        {
            Ok(())
        }
        Some(first) => Err(signature_error(hook, first, "takes `&self`")),
        None => Err(signature_error(hook, &signature.ident, "takes `&self`")),
    }
}

fn check_run_arguments(run: &Hook<'_>) -> syn::Result<()> {
    let arguments = argument_types(run);
    if let [first, ..] = arguments[..]
        && is_named(first, "Items")
    {
        return Err(signature_error(run, first, "takes the context before its list"));
    }

    let [_context, list] = arguments[..] else { return Ok(()) };
    if !is_mutable_reference(list) {
        return Err(signature_error(run, list, "takes its list by `&mut`"));
    }
    if is_named(list, "Vec") || is_named(list, "Context") {
        return Err(signature_error(run, list, "takes `Items` as its last argument"));
    }
    Ok(())
}

fn check_render_arguments(render: &Hook<'_>, hooks: &Hooks<'_>) -> syn::Result<()> {
    let arguments = argument_types(render);
    if let [first, _] = arguments[..]
        && is_named(first, "Context")
    {
        return Err(signature_error(render, first, "takes the context last"));
    }

    // A `run` that returns `Items` has its own error, and one mistake gets one error.
    if hooks.iter().any(is_run_returning_items) {
        return Ok(());
    }
    if let [first, ..] = arguments[..]
        && is_named(first, "Items")
    {
        return Err(signature_error(render, first, "of a list takes one item"));
    }
    Ok(())
}

fn check_preview_arguments(preview: &Hook<'_>) -> syn::Result<()> {
    if let [_context, list] = argument_types(preview)[..]
        && is_named(list, "Items")
    {
        return Err(signature_error(preview, list, "returns its items in a `Vec`"));
    }
    Ok(())
}

fn check_argument_count(hook: &Hook<'_>) -> syn::Result<()> {
    let may_take_two = matches!(hook.kind, HookKind::Run | HookKind::Render);
    let rule = match argument_types(hook).len() {
        1 => return Ok(()),
        2 if may_take_two => return Ok(()),
        3.. if may_take_two => "takes at most two arguments after `&self`",
        _ => "takes one argument after `&self`",
    };
    Err(signature_error(hook, &hook.node.sig.inputs, rule))
}

fn check_return_type(hook: &Hook<'_>) -> syn::Result<()> {
    let signature = &hook.node.sig;
    let ReturnType::Type(_, ty) = &signature.output else {
        return Err(signature_error(hook, &signature.ident, "returns a value"));
    };
    let returns_data = ok_type(ty).is_some_and(|ok| !is_unit(ok));
    if hook.is_list_run() && returns_data {
        return Err(signature_error(hook, ty, "of a list pushes its results, and returns none"));
    }
    if is_run_returning_items(hook) {
        let message = "the `run` hook is given its list, and does not return it: \
            write `fn run(&self, cx: &Context, items: &mut Items<T>) -> Result<()>`\n\
            note: in a hook, `Items` means `agentcli::Items`, so rename a type of your own that has this name";
        return Err(Error::new_spanned(ty, message));
    }
    Ok(())
}

fn check_not_generic(hook: &Hook<'_>) -> syn::Result<()> {
    match hook.node.sig.generics.type_params().next() {
        Some(parameter) => Err(signature_error(hook, parameter, "cannot be generic")),
        None => Ok(()),
    }
}

fn check_async(hook: &Hook<'_>) -> syn::Result<()> {
    let Some(keyword) = &hook.node.sig.asyncness else { return Ok(()) };
    if hook.kind == HookKind::Render {
        return Err(signature_error(hook, keyword, "cannot be `async`"));
    }
    if !cfg!(feature = "tokio") {
        let message = r#"an `async` hook needs a runtime: add `features = ["tokio"]` to agentcli in Cargo.toml"#;
        return Err(Error::new_spanned(keyword, message));
    }
    Ok(())
}

fn check_render_has_run(hook: &Hook<'_>, hooks: &Hooks<'_>) -> syn::Result<()> {
    if hook.kind == HookKind::Render && !hooks.has(HookKind::Run) {
        let message = "`render` shows the result of `run`: move it to the `impl` that has one";
        return Err(Error::new_spanned(&hook.node.sig.ident, message));
    }
    Ok(())
}

/// An error at `tokens`. `rule` completes a sentence that starts "the `run` hook".
fn signature_error(hook: &Hook<'_>, tokens: &dyn ToTokens, rule: &str) -> Error {
    let name = &hook.node.sig.ident;
    let signature = suggested_signature(hook);
    Error::new_spanned(tokens, format!("the `{name}` hook {rule}: write `fn {name}{signature}`"))
}

/// The valid signature that is nearest to what the author wrote.
fn suggested_signature(hook: &Hook<'_>) -> &'static str {
    let inputs = &hook.node.sig.inputs;
    let output = &hook.node.sig.output;
    let written = format!("{} {}", inputs.to_token_stream(), output.to_token_stream());
    let mentions_items = written.contains("Items <");
    let has_extra_argument = inputs.len() > 2;

    match hook.kind {
        HookKind::Validate | HookKind::Before => "(&self, cx: &Context) -> Result<()>",
        HookKind::Run if mentions_items || has_extra_argument => {
            "(&self, cx: &Context, items: &mut Items<T>) -> Result<()>"
        }
        HookKind::Preview if mentions_items => "(&self, cx: &Context) -> Result<Vec<T>>",
        HookKind::Preview | HookKind::Run => "(&self, cx: &Context) -> Result<T>",
        HookKind::Render if has_extra_argument => "(&self, result: &T, cx: &Context) -> String",
        HookKind::Render => "(&self, result: &T) -> String",
    }
}

/// The types of the arguments after the receiver.
fn argument_types<'a>(hook: &Hook<'a>) -> Vec<&'a Type> {
    let mut types = Vec::new();
    for input in &hook.node.sig.inputs {
        if let FnArg::Typed(argument) = input {
            types.push(&*argument.ty);
        }
    }
    types
}

fn is_run_returning_items(hook: &Hook<'_>) -> bool {
    let ReturnType::Type(_, ty) = &hook.node.sig.output else { return false };
    hook.kind == HookKind::Run && ok_type(ty).is_some_and(|ok| is_named(ok, "Items"))
}

/// Whether `ty`, or the type that it refers to, is written as `name`.
fn is_named(ty: &Type, name: &str) -> bool {
    match ty {
        Type::Reference(reference) => is_named(&reference.elem, name),
        Type::Path(ty) => ty.path.segments.last().is_some_and(|last| last.ident == name),
        _ => false,
    }
}

fn is_mutable_reference(ty: &Type) -> bool {
    matches!(ty, Type::Reference(reference) if reference.mutability.is_some())
}

fn is_unit(ty: &Type) -> bool {
    matches!(ty, Type::Tuple(tuple) if tuple.elems.is_empty())
}

/// The `T` of a type that is written as `Result<T, ..>`.
fn ok_type(result: &Type) -> Option<&Type> {
    let Type::Path(ty) = result else { return None };
    let last = ty.path.segments.last()?;
    if last.ident != "Result" {
        return None;
    }
    let PathArguments::AngleBracketed(arguments) = &last.arguments else { return None };
    match arguments.args.first()? {
        GenericArgument::Type(ok) => Some(ok),
        _ => None,
    }
}
