//! Generated code depends on no name in scope, and raises no warning.

#![forbid(unsafe_code)]
#![deny(warnings, unused_qualifications, unused_results, elided_lifetimes_in_paths)]
#![allow(dead_code, non_camel_case_types, non_upper_case_globals)]

mod hostile {
    #![no_implicit_prelude]

    struct Option;
    struct Result;
    struct String;
    struct Probe;
    struct Context;
    const rooter: u8 = 0;
    const cx: u8 = 0;
    mod core {}
    mod std {}

    #[derive(::agentcli::AgentCommand)]
    #[agent(destructive, timeout = "1m", project_root = ".git")]
    pub enum Tool {
        Unit,
        Inline {
            #[rooted(file, stdin, confined, base = "project_root")]
            r#type: ::std::path::PathBuf,
        },
    }

    #[::agentcli::command]
    impl Tool {
        fn validate(&self, _: &::agentcli::Context) -> ::agentcli::Result<()> {
            ::agentcli::Result::Ok(())
        }

        fn preview(&self, _: &::agentcli::Context) -> ::agentcli::Result<()> {
            ::agentcli::Result::Ok(())
        }

        fn run(&self, _: &::agentcli::Context) -> ::agentcli::Result<u8> {
            ::agentcli::Result::Ok(1)
        }

        fn render(&self, number: &u8) -> u8 {
            *number
        }
    }
}

fn main() {}
