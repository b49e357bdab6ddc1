//! The limits that clap knows for an argument: of an integer, and of how many values it takes.

use clap::{Arg, ArgAction};
use std::any::TypeId;
use std::num::NonZero;

#[derive(Clone, Copy, Default)]
pub(crate) struct Bounds {
    pub(crate) least: Option<i64>,
    pub(crate) most: Option<i64>,
}

impl Bounds {
    pub(crate) const NOT_NEGATIVE: Self = Self { least: Some(0), most: None };

    /// Those of the integer type that `arg` is parsed to. One that a host would round is left out,
    /// and clap does not tell a narrower `range`.
    pub(crate) fn of_integer(arg: &Arg) -> Self {
        let parsed = arg.get_value_parser().type_id();
        let exact = |bound: Option<i64>| bound.filter(|bound| bound.unsigned_abs() < 1 << 53);
        macro_rules! find {
            ($($ty:ty),*) => { $(
                let is_non_zero = parsed == TypeId::of::<NonZero<$ty>>();
                if is_non_zero || parsed == TypeId::of::<$ty>() {
                    let [least, most] = [<$ty>::MIN, <$ty>::MAX].map(|bound| exact(bound.try_into().ok()));
                    let least = if is_non_zero && least == Some(0) { Some(1) } else { least };
                    return Self { least, most };
                }
            )* };
        }
        find!(u8, u16, u32, u64, u128, usize, i8, i16, i32, isize);
        Self::default()
    }

    /// How many items a list for the built `arg` can have.
    pub(crate) fn of_count(arg: &Arg) -> Self {
        let count = arg.get_num_args().unwrap_or_default();
        let is_repeatable = matches!(arg.get_action(), ArgAction::Append)
            && (!arg.is_positional() || count.max_values() == 1);
        let has_most = !is_repeatable && arg.get_value_delimiter().is_none();
        // An empty list would bring the default back, which is not what it says.
        let needs_one = arg.is_required_set() || !arg.get_default_values().is_empty();
        let least = i64::try_from(count.min_values()).ok();
        Self {
            least: least.filter(|least| *least > 1 || (*least == 1 && needs_one)),
            most: i64::try_from(count.max_values()).ok().filter(|_| has_most),
        }
    }

    pub(crate) fn contains(self, number: i128) -> bool {
        self.least.is_none_or(|least| number >= least.into())
            && self.most.is_none_or(|most| number <= most.into())
    }

    /// As in "an integer from 0 to 255", with a space in front.
    pub(crate) fn in_words(self) -> String {
        match (self.least, self.most) {
            (Some(least), Some(most)) => format!(" from {least} to {most}"),
            (Some(least), None) => format!(" of {least} or more"),
            (None, Some(most)) => format!(" of {most} or less"),
            (None, None) => String::new(),
        }
    }

    /// As in "a list of 2 items", with a space in front.
    pub(crate) fn as_count(self) -> String {
        match (self.least, self.most) {
            (Some(least), Some(most)) if least == most => format!(" of {least} items"),
            (Some(least), Some(most)) => format!(" of {least} to {most} items"),
            (Some(1), None) => " of one item or more".to_owned(),
            (Some(least), None) => format!(" of {least} items or more"),
            (None, Some(most)) => format!(" of up to {most} items"),
            (None, None) => String::new(),
        }
    }
}

/// Whether `arg` is parsed to a type that ids have. A `usize` is a count, and so is small.
pub(crate) fn is_long_integer(arg: &Arg) -> bool {
    let parsed = arg.get_value_parser().type_id();
    macro_rules! is_any {
        ($($ty:ty),*) => { $(parsed == TypeId::of::<$ty>() || parsed == TypeId::of::<NonZero<$ty>>())||* };
    }
    is_any!(u64, i64, u128, i128)
}
