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

pub(crate) use exit::{HAS_EXIT_HOOK, at_exit, exit_now, exit_with_status, fatal_signal, on_exit};
pub(crate) use files::{
    DirId, canonicalize, create_private_dir, create_private_file, home_dir, is_out_of_descriptors,
    is_owned_by_other_user, is_pipe, is_world_writable, path_from_bytes, strip_verbatim_prefix,
};
pub(crate) use flavor::{
    OrphanGuard, PATHS_HAVE_ONE_SPELLING, current_exe, current_listed_pid, die_with_supervisor,
    has_variable, list_processes, local_pid, start_time,
};
pub(crate) use pipes::{
    discard_in_background, into_pipe_reader, make_inheritable, make_uninheritable, output_pipe,
    take_inherited,
};
pub(crate) use poll::{poll_readable, wait_readable, wait_writable};
pub(crate) use processes::{
    JobObject, adopts_orphans, ask_to_stop, has_children, is_running_child, kill,
};
pub(crate) use programs::{
    NO_OP_EDITOR, PASS_THROUGH_PAGER, add_program_extension, current_exe_command, program_name,
};
pub(crate) use relay::Relay;
pub(crate) use signals::{Signals, exit_by_signal};
pub(crate) use stdio::{
    divert_stdin, divert_stdout, may_have_consumed_stdin, replace_stdin, restore_stdin,
    restore_stdout, stderr_has_room, stdin_file, stdin_position, stdout_reader_has_closed,
    unlocked_stderr, writer_has_closed,
};
pub(crate) use terminal::{deny_terminal, detach_from_terminal, discard_typed_input};
