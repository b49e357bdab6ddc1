//! The platform's functions on Unix. `windows/mod.rs` exports the same names.

mod exit;
mod files;
#[cfg_attr(all(target_os = "linux", not(agentcli_other_unix)), path = "linux.rs")]
#[cfg_attr(any(not(target_os = "linux"), agentcli_other_unix), path = "other.rs")]
mod flavor;
mod pipes;
mod poll;
mod processes;
mod programs;
mod relay;
mod sigaction;
mod signals;
mod stdio;
mod terminal;

pub(crate) use exit::{HAS_EXIT_HOOK, at_exit, exit_like, exit_now, fatal_signal, on_exit};
pub(crate) use files::{
    DirId, canonicalize, create_private, create_private_dir, has_other_owner, home_dir,
    is_open_to_all, is_pipe, lacks_descriptors, path_of_bytes, simplified,
};
pub(crate) use flavor::{
    HAS_ONE_SPELLING, Tether, current_listed_pid, die_with_supervisor, has_variable,
    list_processes, local_pid, own_file, start_time,
};
pub(crate) use pipes::{
    discard_in_background, into_pipe_reader, make_inheritable, make_uninheritable, output_pipe,
    take_inherited,
};
pub(crate) use poll::{readable, wait_readable, wait_writable};
pub(crate) use processes::{
    JobObject, adopts_orphans, ask_to_stop, has_children, is_running_child, kill,
};
pub(crate) use programs::{IDLE_EDITOR, PLAIN_PAGER, own_program, program_name, with_extension};
pub(crate) use relay::Relay;
pub(crate) use signals::{Signals, die_of};
pub(crate) use stdio::{
    divert_stdin, divert_stdout, may_have_used_up_input, replace_stdin, restore_stdin,
    restore_stdout, stderr_has_room, stdin_file, stdin_position, stdout_reader_left,
    unlocked_stderr, writer_left,
};
pub(crate) use terminal::{deny_terminal, detach_from_terminal, discard_typed_input};
