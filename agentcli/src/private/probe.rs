//! Asking whether a type implements a trait, without an error when it does not.
//!
//! `Probe::<T>::X` finds the inherent item where its bound holds, and [`ProbeFallback`]'s where it does
//! not. So generated code always compiles, and each mistake is reported once, by an assertion that
//! is worded for the author.

use crate::command::rooted::{HoldsBase, PathContent, PathRules};
use crate::command::{AgentCommand, Hooks, Rooted, Rooter, RouteFacts, RouteStep, RunFacts};
use crate::error::{Coded, Error, ErrorType};
use std::marker::PhantomData;

/// Which hooks an `#[agentcli::command]` impl has.
pub trait DeclaredHooks: Hooks {
    const RUN: bool = false;
    const PREVIEW: bool = false;
    const LIST: bool = false;

    fn output_schema() -> Option<serde_json::Value> {
        None
    }
}

pub struct Probe<T: ?Sized>(PhantomData<T>);

impl<T: Rooted> Probe<T> {
    pub const IS_ROOTED: bool = true;
    pub const CONTENT: PathContent = T::__CONTENT;
    pub const DESTRUCTIVE: bool = T::__DESTRUCTIVE;
    pub const OWN_DRY_RUN: bool = T::__OWN_DRY_RUN;

    pub fn descend(value: &mut T, rooter: &mut Rooter<'_>) {
        value.root(rooter);
    }

    pub fn root(value: &mut T, rooter: &mut Rooter<'_>, id: &'static str, rules: PathRules) {
        rooter.root_field(value, id, rules);
    }

    pub fn describe(facts: &mut RouteFacts, ahead: &[String]) -> bool {
        T::__describe(facts, ahead)
    }
}

impl<T: HoldsBase> Probe<T> {
    pub const HOLDS_BASE: bool = true;

    pub fn set_base(value: &mut T, rooter: &mut Rooter<'_>, id: &'static str) {
        rooter.set_base_field(value, id);
    }
}

impl<T: AgentCommand> Probe<T> {
    pub const IS_COMMAND: bool = true;
    pub const PREVIEWS: bool = T::__PREVIEWS;
    pub const ANY_PREVIEW: bool = T::__ANY_PREVIEW;

    pub fn steps<'a>(value: &'a T, steps: &mut Vec<RouteStep<'a>>) {
        value.__steps(steps);
    }
}

impl<T: DeclaredHooks> Probe<T> {
    pub const HAS_BODY: bool = true;
    pub const HAS_RUN: bool = T::RUN;
    pub const HAS_PREVIEW: bool = T::PREVIEW;
    pub const IS_LIST: bool = T::LIST;

    pub fn hooks(value: &T) -> Option<&dyn Hooks> {
        Some(value)
    }

    pub fn run_facts(raw: bool) -> RunFacts {
        RunFacts { raw, is_list: T::LIST, has_preview: T::PREVIEW, output_schema: T::output_schema }
    }
}

impl<T: clap::FromArgMatches> Probe<T> {
    pub const IS_CLAP: bool = true;
}

impl<T: std::error::Error> Probe<T> {
    pub const IS_ERROR: bool = true;
}

impl<T: Coded + 'static> Probe<T> {
    pub const IS_CODED: bool = true;

    pub fn declare_errors(types: &mut Vec<ErrorType>) {
        types.push(ErrorType::of::<T>());
    }
}

impl<T: Coded + Send + Sync + 'static> Probe<T> {
    pub fn declare_as_context(types: &mut Vec<ErrorType>) {
        types.push(ErrorType::of_sendable::<T>());
    }
}

impl<T: serde::Serialize> Probe<T> {
    pub const IS_SERIALIZE: bool = true;

    pub fn add_context(error: Error, key: &str, value: &T) -> Error {
        error.with_context(key, value)
    }
}

/// The answers for a type that lacks the trait. Those about previews are lenient, because the
/// missing trait is reported already.
pub trait ProbeFallback<T: ?Sized> {
    const IS_ROOTED: bool = false;
    const CONTENT: PathContent = PathContent::PLAIN;
    const DESTRUCTIVE: bool = false;
    const HOLDS_BASE: bool = false;
    const IS_COMMAND: bool = false;
    const PREVIEWS: bool = true;
    const HAS_BODY: bool = false;
    const HAS_RUN: bool = false;
    const HAS_PREVIEW: bool = true;
    const IS_CLAP: bool = false;
    const IS_LIST: bool = false;
    const OWN_DRY_RUN: bool = false;
    const ANY_PREVIEW: bool = false;
    const IS_ERROR: bool = false;
    const IS_CODED: bool = false;
    const IS_SERIALIZE: bool = false;

    fn declare_errors(_: &mut Vec<ErrorType>) {}

    fn declare_as_context(_: &mut Vec<ErrorType>) {}

    fn add_context(error: Error, _: &str, _: &T) -> Error {
        error
    }

    fn descend(_: &mut T, _: &mut Rooter<'_>) {}

    fn root(_: &mut T, _: &mut Rooter<'_>, _: &'static str, _: PathRules) {}

    fn describe(_: &mut RouteFacts, _: &[String]) -> bool {
        false
    }

    fn set_base(_: &mut T, _: &mut Rooter<'_>, _: &'static str) {}

    fn steps<'a>(_: &'a T, _: &mut Vec<RouteStep<'a>>) {}

    fn hooks(_: &T) -> Option<&dyn Hooks> {
        None
    }

    fn run_facts(raw: bool) -> RunFacts {
        RunFacts::plain(raw)
    }
}

impl<T: ?Sized> ProbeFallback<T> for Probe<T> {}

impl Probe<std::path::Path> {
    pub const CONTENT: PathContent = PathContent::PATH;
}
