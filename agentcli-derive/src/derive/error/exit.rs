//! The exit code in `#[agent(exit = ..)]`.

use darling::{FromMeta, Result};
use proc_macro2::TokenStream;
use quote::{ToTokens, format_ident, quote};
use syn::Meta;

use crate::derive::attr::error_at;

/// The variants of `agentcli::Exit`, in the order of their codes. The first is exit 1.
const STANDARD_NAMES: [&str; 13] = [
    "GeneralError",
    "ArgError",
    "PartialFailure",
    "Precondition",
    "NotFound",
    "Conflict",
    "PermissionDenied",
    "AuthRequired",
    "PaymentRequired",
    "Timeout",
    "RateLimited",
    "Unavailable",
    "Redirected",
];

#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) struct Exit(u8);

impl Exit {
    pub(super) const GENERAL_ERROR: Self = Self(1);

    pub(super) fn code(self) -> u8 {
        self.0
    }

    /// Parses `exit = NotFound`, or a longer path that ends with a standard name.
    fn from_standard_name(meta: &Meta) -> Option<Self> {
        let Meta::NameValue(option) = meta else { return None };
        let path: syn::Path = syn::parse2(option.value.to_token_stream()).ok()?;
        let written = &path.segments.last()?.ident;
        let (code, _) = (1..).zip(STANDARD_NAMES).find(|(_, name)| written == name)?;
        Some(Self(code))
    }

    fn standard_name(self) -> Option<&'static str> {
        let index = usize::from(self.0).checked_sub(1)?;
        STANDARD_NAMES.get(index).copied()
    }
}

impl FromMeta for Exit {
    fn from_meta(meta: &Meta) -> Result<Self> {
        if let Some(exit) = Self::from_standard_name(meta) {
            return Ok(exit);
        }
        if let Ok(code) = u8::from_meta(meta) {
            if (79..=125).contains(&code) {
                return Ok(Self(code));
            }
            if let Some(name) = Self(code).standard_name() {
                let message = format!(
                    "exit {code} means the same in every tool, so it goes by its name: write `exit = {name}`, \
                     or a number of your own from 79 to 125"
                );
                return Err(error_at(meta, message));
            }
        }
        let message = format!(
            "an exit is a number of your own from 79 to 125, or one of these names, without quotes: {}",
            STANDARD_NAMES.join(", ")
        );
        Err(error_at(meta, message))
    }
}

impl ToTokens for Exit {
    fn to_tokens(&self, tokens: &mut TokenStream) {
        if let Some(name) = self.standard_name() {
            let variant = format_ident!("{name}");
            tokens.extend(quote!(::agentcli::Exit::#variant));
        } else {
            let code = self.0;
            tokens.extend(quote!(::agentcli::Exit::Custom(#code)));
        }
    }
}
