//! The limits that clap knows for an arg: the range of an integer, and the length of a list.

use clap::{Arg, ArgAction};
use serde_json::Value;
use std::any::TypeId;
use std::num::NonZero;

/// An inclusive range, either end of which may be open.
#[derive(Clone, Copy)]
pub(super) struct Bounds {
    pub(super) min: Option<i64>,
    pub(super) max: Option<i64>,
}

impl Bounds {
    pub(super) const NONE: Self = Self { min: None, max: None };
    pub(super) const NOT_NEGATIVE: Self = Self { min: Some(0), max: None };

    /// The bounds of the integer type that `arg` is parsed to. clap does not expose a narrower
    /// `range` that the author has set.
    pub(super) fn for_integer(arg: &Arg) -> Self {
        let parsed_type = arg.get_value_parser().type_id();
        macro_rules! return_if_parsed_to {
            ($($integer:ty),*) => { $(
                let bounds = Self {
                    min: exact_bound(<$integer>::MIN),
                    max: exact_bound(<$integer>::MAX),
                };
                if parsed_type == TypeId::of::<$integer>() {
                    return bounds;
                }
                if parsed_type == TypeId::of::<NonZero<$integer>>() {
                    return bounds.without_zero();
                }
            )* };
        }
        // The types that are left out have no bound that a host would keep exact.
        return_if_parsed_to!(u8, u16, u32, u64, u128, usize, i8, i16, i32, isize);
        Self::NONE
    }

    /// Bounds cannot leave out a zero in the middle, so those of a signed type stay as they are.
    fn without_zero(self) -> Self {
        if self.min == Some(0) { Self { min: Some(1), ..self } } else { self }
    }

    /// How many items a list for the built `arg` can have.
    pub(super) fn for_list_length(arg: &Arg) -> Self {
        let num_args = arg.get_num_args().unwrap_or_default();

        // An empty list would bring the default back, which is not what the call says.
        let needs_an_item = arg.is_required_set() || !arg.get_default_values().is_empty();
        let min = match num_args.min_values() {
            0 => None,
            1 if !needs_an_item => None,
            min => i64::try_from(min).ok(),
        };

        let can_recur = !arg.is_positional() || num_args.max_values() == 1;
        let is_repeatable = matches!(arg.get_action(), ArgAction::Append) && can_recur;
        let is_unlimited = is_repeatable || arg.get_value_delimiter().is_some();
        let max = if is_unlimited { None } else { i64::try_from(num_args.max_values()).ok() };

        Self { min, max }
    }

    pub(super) fn contains(self, number: i128) -> bool {
        self.min.is_none_or(|min| number >= min.into())
            && self.max.is_none_or(|max| number <= max.into())
    }

    pub(super) fn add_to_schema(self, schema: &mut Value, min_keyword: &str, max_keyword: &str) {
        if let Some(min) = self.min {
            schema[min_keyword] = min.into();
        }
        if let Some(max) = self.max {
            schema[max_keyword] = max.into();
        }
    }

    pub(super) fn describe_integer(self) -> String {
        match (self.min, self.max) {
            (Some(min), Some(max)) => format!("an integer from {min} to {max}"),
            (Some(min), None) => format!("an integer of {min} or more"),
            (None, Some(max)) => format!("an integer of {max} or less"),
            (None, None) => "an integer".to_owned(),
        }
    }

    pub(super) fn describe_list(self) -> String {
        match (self.min, self.max) {
            (Some(min), Some(max)) if min == max => format!("a list of {min} items"),
            (Some(min), Some(max)) => format!("a list of {min} to {max} items"),
            (Some(1), None) => "a list of one item or more".to_owned(),
            (Some(min), None) => format!("a list of {min} items or more"),
            (None, Some(max)) => format!("a list of up to {max} items"),
            (None, None) => "a list".to_owned(),
        }
    }
}

/// `None` if a host that has only floats would round `bound`.
fn exact_bound(bound: impl TryInto<i64>) -> Option<i64> {
    bound.try_into().ok().filter(|bound| bound.unsigned_abs() < 1 << 53)
}

/// Whether `arg` is parsed to a type that is used for ids. A `usize` is a count, and so is small.
pub(super) fn is_long_integer(arg: &Arg) -> bool {
    let long_types = [
        TypeId::of::<u64>(),
        TypeId::of::<i64>(),
        TypeId::of::<u128>(),
        TypeId::of::<i128>(),
        TypeId::of::<NonZero<u64>>(),
        TypeId::of::<NonZero<i64>>(),
        TypeId::of::<NonZero<u128>>(),
        TypeId::of::<NonZero<i128>>(),
    ];
    let parsed_type = arg.get_value_parser().type_id();
    long_types.into_iter().any(|long_type| parsed_type == long_type)
}
