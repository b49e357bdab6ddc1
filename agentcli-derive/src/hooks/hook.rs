//! The hooks of an `impl`: the methods that agentcli calls, recognised by their names.

use syn::{ImplItem, ImplItemFn, ItemImpl};

/// All the hooks of one `impl`. A kind can occur several times, under different `cfg` attributes.
pub(super) struct Hooks<'a>(Vec<Hook<'a>>);

pub(super) struct Hook<'a> {
    pub(super) kind: HookKind,
    pub(super) node: &'a ImplItemFn,
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum HookKind {
    Validate,
    Before,
    Preview,
    Run,
    Render,
}

impl<'a> Hooks<'a> {
    pub(super) fn find(item: &'a ItemImpl) -> Self {
        Self(item.items.iter().filter_map(Hook::from_item).collect())
    }

    pub(super) fn iter(&self) -> impl Iterator<Item = &Hook<'a>> {
        self.0.iter()
    }

    pub(super) fn of_kind(&self, kind: HookKind) -> impl Iterator<Item = &Hook<'a>> {
        self.iter().filter(move |hook| hook.kind == kind)
    }

    pub(super) fn has(&self, kind: HookKind) -> bool {
        self.iter().any(|hook| hook.kind == kind)
    }
}

impl<'a> Hook<'a> {
    fn from_item(item: &'a ImplItem) -> Option<Self> {
        let ImplItem::Fn(node) = item else { return None };
        let kind = match node.sig.ident.to_string().as_str() {
            "validate" => HookKind::Validate,
            "before" => HookKind::Before,
            "preview" => HookKind::Preview,
            "run" => HookKind::Run,
            "render" => HookKind::Render,
            _ => return None,
        };
        Some(Self { kind, node })
    }

    /// Whether this is `run(&self, cx, items)`, which pushes its results to a list.
    pub(super) fn is_list_run(&self) -> bool {
        self.kind == HookKind::Run && self.node.sig.inputs.len() == 3
    }

    /// Whether this is `render(&self, result, cx)`.
    pub(super) fn is_render_with_context(&self) -> bool {
        self.kind == HookKind::Render && self.node.sig.inputs.len() == 3
    }
}
