//! Refuses the mistakes that show in the syntax alone.

use darling::error::Accumulator;
use darling::util::{Flag, SpannedValue};
use darling::{Error, Result};
use proc_macro2::Span;
use syn::spanned::Spanned;
use syn::{LitInt, LitStr};

use super::ast::{Case, Derive, Field, FieldRole, Input};
use super::attr::{AgentOptions, RootedOptions, error_at_span};

pub(super) fn check(input: &Input<'_>) -> Result<()> {
    let mut validator = Validator { input, errors: Error::accumulator() };
    validator.check_container_options(&input.options);
    for case in &input.cases {
        validator.check_case(case);
    }
    if input.derive == Derive::Rooted {
        validator.refuse_if_present(
            input.options.raw,
            "a type that only derives `Rooted` has no `run`: put `raw` on the command, or on a variant",
        );
    }
    validator.errors.finish()
}

/// Collects every mistake, so that the author sees them all at once.
struct Validator<'i, 'a> {
    input: &'i Input<'a>,
    errors: Accumulator,
}

impl Validator<'_, '_> {
    fn refuse(&mut self, span: Span, message: &str) {
        self.errors.push(error_at_span(span, message));
    }

    fn refuse_if_present(&mut self, flag: Flag, message: &str) {
        if flag.is_present() {
            self.refuse(flag.span(), message);
        }
    }

    /// Checks `#[agent(..)]` on a type or a variant.
    fn check_container_options(&mut self, options: &AgentOptions) {
        self.refuse_if_present(
            options.cwd,
            "`cwd` marks a field: put `#[agent(cwd)]` on the flag that names the directory",
        );
        self.refuse_if_present(
            options.secret,
            "`secret` marks a field: put `#[agent(secret)]` on the argument that holds it",
        );

        let dangers = [options.safe, options.mutating, options.destructive];
        if let Some(second) = dangers.iter().filter(|danger| danger.is_present()).nth(1) {
            self.refuse(
                second.span(),
                "a command has one danger: keep one of `safe`, `mutating` and `destructive`",
            );
        }
        if options.safe.is_present() || options.mutating.is_present() {
            self.refuse_if_present(
                options.requires_person,
                "a command that requires a person is destructive: remove `safe` or `mutating`",
            );
        }
        if self.input.derive == Derive::Rooted {
            self.refuse_if_present(
                options.leaf,
                "a type that only derives `Rooted` never dispatches: remove `leaf`",
            );
        }
    }

    fn check_case(&mut self, case: &Case<'_>) {
        self.check_container_options(&case.options);
        for field in &case.fields {
            self.check_field_options(field);
            self.check_reserved_flags(case, field);
        }

        let base_fields = case.fields.iter().filter(|field| matches!(field.role, FieldRole::Base));
        for extra in base_fields.skip(1) {
            self.refuse(
                extra.options.cwd.span(),
                "only one field can be `#[agent(cwd)]`: give it the other flag as an alias",
            );
        }
    }

    fn check_field_options(&mut self, field: &Field<'_>) {
        for span in command_option_spans(&field.options) {
            self.refuse(
                span,
                "this option describes a command: move it to `#[agent(..)]` on the type or variant",
            );
        }
        if let FieldRole::Rooted(options) = &field.role {
            self.check_rooted_options(options);
        }
        if matches!(field.role, FieldRole::Rooted(_) | FieldRole::Base) {
            self.refuse_if_present(
                field.options.secret,
                "a path is shown in answers, so it cannot be secret: remove `secret`, \
                 or make the field a `String`, which gains `--NAME-from-file`",
            );
        }
        if field.is_nested() {
            self.refuse_if_present(
                field.options.secret,
                "`secret` marks one argument: move it to that field inside this group",
            );
        }
    }

    fn check_rooted_options(&mut self, options: &RootedOptions) {
        if options.file.is_present() {
            self.refuse_if_present(
                options.dir,
                "a path cannot be both `file` and `dir`: write `exists` to accept either",
            );
        } else if options.stdin.is_present() || options.stdout.is_present() {
            self.refuse_if_present(
                options.dir,
                "a directory cannot be a standard stream: remove `dir`, or `stdin` and `stdout`",
            );
        }
    }

    /// Refuses the first of the field's long flags that agentcli needs for itself.
    fn check_reserved_flags(&mut self, case: &Case<'_>, field: &Field<'_>) {
        let is_destructive = self.input.options.is_destructive() || case.options.is_destructive();
        for flag in &field.long_flags {
            let message = match flag.name.as_str() {
                "cwd" if !matches!(field.role, FieldRole::Base) => {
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
                _ => continue,
            };
            self.refuse(flag.span, message);
            return;
        }
    }
}

/// The spans of the options that describe a whole command, and so do not belong on a field.
fn command_option_spans(options: &AgentOptions) -> Vec<Span> {
    // The pattern has no `..`, so that a new option cannot be forgotten here.
    let AgentOptions {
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
        secret: _,
    } = options;

    let mut spans = Vec::new();
    for flag in [safe, mutating, destructive, requires_person, leaf, raw, require_cwd] {
        if flag.is_present() {
            spans.push(flag.span());
        }
    }
    spans.extend(project_root.iter().map(SpannedValue::span));
    spans.extend(timeout.iter().map(LitStr::span));
    spans.extend(limit.iter().map(LitInt::span));
    spans.extend(identity.iter().map(SpannedValue::span));
    spans.extend(errors.iter().map(Spanned::span));
    spans
}
