//! Mistakes that show in the syntax alone.

use super::Derive;
use super::ast::{Field, Input, Role};
use super::attr::{Agent, Rules};
use darling::error::Accumulator;
use darling::util::Flag;
use darling::{Error, Result};
use proc_macro2::Span;

pub(super) fn check(input: Input<'_>) -> Result<Input<'_>> {
    let mut errors = Errors(Error::accumulator());
    errors.container(&input.agent, input.derive);
    for case in &input.cases {
        errors.container(&case.agent, input.derive);
        let is_destructive =
            input.agent.destructive_key().is_present() || case.agent.destructive_key().is_present();
        for field in &case.fields {
            errors.field(field);
            errors.reserved_flags(field, is_destructive);
        }
        for second in case.fields.iter().filter(|field| matches!(field.role, Role::Base)).skip(1) {
            errors.add(
                second.agent.cwd.span(),
                "only one field can be `#[agent(cwd)]`: give it the other flag as an alias",
            );
        }
    }
    if input.derive == Derive::Rooted {
        let advice = "a type that only derives `Rooted` has no `run`: put `raw` on the command, or on a variant";
        errors.refuse(input.agent.raw, advice);
    }
    errors.0.finish_with(input)
}

struct Errors(Accumulator);

impl Errors {
    fn add(&mut self, span: Span, message: &str) {
        self.0.push(syn::Error::new(span, message).into());
    }

    fn refuse(&mut self, flag: Flag, message: &str) {
        if flag.is_present() {
            self.add(flag.span(), message);
        }
    }

    fn container(&mut self, agent: &Agent, derive: Derive) {
        self.refuse(
            agent.cwd,
            "`cwd` marks a field: put `#[agent(cwd)]` on the flag that names the directory",
        );
        self.refuse(
            agent.secret,
            "`secret` marks a field: put `#[agent(secret)]` on the argument that holds it",
        );
        let dangers = [agent.safe, agent.mutating, agent.destructive];
        if let Some(second) = dangers.iter().filter(|danger| danger.is_present()).nth(1) {
            self.add(
                second.span(),
                "a command has one danger: keep one of `safe`, `mutating` and `destructive`",
            );
        }
        if agent.safe.is_present() || agent.mutating.is_present() {
            self.refuse(
                agent.requires_person,
                "a command that requires a person is destructive: remove `safe` or `mutating`",
            );
        }
        if derive == Derive::Rooted {
            self.refuse(
                agent.leaf,
                "a type that only derives `Rooted` never dispatches: remove `leaf`",
            );
        }
    }

    fn field(&mut self, field: &Field<'_>) {
        let Agent {
            safe,
            mutating,
            destructive,
            requires_person,
            project_root,
            timeout,
            leaf,
            raw,
            require_cwd,
            limit,
            identity,
            errors,
            cwd: _,
            secret,
        } = &field.agent;
        let flags = [safe, mutating, destructive, requires_person, leaf, raw, require_cwd]
            .into_iter()
            .filter(|flag| flag.is_present());
        let values = project_root
            .iter()
            .map(darling::util::SpannedValue::span)
            .chain(timeout.iter().map(syn::LitStr::span))
            .chain(limit.iter().map(syn::LitInt::span))
            .chain(identity.iter().map(darling::util::SpannedValue::span))
            .chain(errors.iter().map(syn::spanned::Spanned::span));
        for span in flags.map(Flag::span).chain(values) {
            self.add(
                span,
                "this option describes a command: move it to `#[agent(..)]` on the type or variant",
            );
        }
        if let Role::Rooted(rules) = &field.role {
            self.rules(rules);
        }
        let advice = match field.role {
            Role::Rooted(_) | Role::Base => {
                "a path is shown in answers, so it cannot be secret: remove `secret`, or make the field a `String`, which gains `--NAME-from-file`"
            }
            _ if field.is_descended() => {
                "`secret` marks one argument: move it to that field inside this group"
            }
            _ => return,
        };
        self.refuse(*secret, advice);
    }

    fn rules(&mut self, rules: &Rules) {
        if rules.file.is_present() {
            self.refuse(
                rules.dir,
                "a path cannot be both `file` and `dir`: write `exists` to accept either",
            );
        } else if rules.stdin.is_present() || rules.stdout.is_present() {
            self.refuse(
                rules.dir,
                "a directory cannot be a standard stream: remove `dir`, or `stdin` and `stdout`",
            );
        }
    }

    fn reserved_flags(&mut self, field: &Field<'_>, is_destructive: bool) {
        let reserved = field.longs.iter().find_map(|(long, span)| {
            let advice = match long.as_str() {
                "cwd" if !matches!(field.role, Role::Base) => {
                    "`--cwd` names the base: mark this field `#[agent(cwd)]` to receive it, or rename the flag"
                }
                "dry-run" if is_destructive => {
                    "a destructive command gets `--dry-run` from agentcli: remove this field, and move its logic to `preview`"
                }
                "confirm-destructive" if is_destructive => {
                    "a destructive command gets `--confirm-destructive` from agentcli: remove this field, as `run` only starts when confirmed"
                }
                "preview-token" if is_destructive => {
                    "a destructive command gets `--preview-token` from agentcli: remove this field, or rename the flag"
                }
                _ => return None,
            };
            Some((*span, advice))
        });
        if let Some((span, advice)) = reserved {
            self.add(span, advice);
        }
    }
}
