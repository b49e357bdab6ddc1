//! The platform's functions on Windows.
//!
//! `unix/mod.rs` exports the same names, except for `keep_cmd_in_directory`. Where a function does
//! nothing on Windows, its Unix version says what it is for.

mod cmd_exe;
mod exit;
mod files;
mod job_object;
mod pipes;
mod processes;
mod programs;
mod relay;
mod signals;
mod stdio;
mod stop_event;
mod terminal;

pub(crate) use cmd_exe::keep_cmd_in_directory;
pub(crate) use exit::{HAS_EXIT_HOOK, at_exit, exit_now, exit_with_status, fatal_signal, on_exit};
pub(crate) use files::{
    DirId, PATHS_HAVE_ONE_SPELLING, canonicalize, create_private_dir, create_private_file,
    home_dir, is_out_of_descriptors, is_owned_by_other_user, is_pipe, is_world_writable,
    path_from_bytes, strip_verbatim_prefix,
};
pub(crate) use job_object::{JobObject, OrphanGuard, die_with_supervisor};
pub(crate) use pipes::{
    discard_in_background, into_pipe_reader, make_inheritable, make_uninheritable, output_pipe,
    poll_readable, take_inherited, wait_readable, wait_writable,
};
pub(crate) use processes::{
    adopts_orphans, ask_to_stop, current_listed_pid, has_children, has_variable, is_running_child,
    kill, list_processes, local_pid, start_time,
};
pub(crate) use programs::{
    NO_OP_EDITOR, PASS_THROUGH_PAGER, add_program_extension, current_exe, current_exe_command,
    program_name,
};
pub(crate) use relay::Relay;
pub(crate) use signals::{Signals, exit_by_signal};
pub(crate) use stdio::{
    divert_stdin, divert_stdout, may_have_consumed_stdin, replace_stdin, restore_stdin,
    restore_stdout, stderr_has_room, stdin_file, stdin_position, stdout_reader_has_closed,
    unlocked_stderr, writer_has_closed,
};
pub(crate) use terminal::{deny_terminal, detach_from_terminal, discard_typed_input};

/// The size of a structure, as the type that Windows takes it in.
#[expect(clippy::cast_possible_truncation, reason = "the structures are small")]
const fn size_as_u32<T>() -> u32 {
    size_of::<T>() as u32
}
