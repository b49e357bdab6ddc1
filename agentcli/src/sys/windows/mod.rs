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
pub(crate) use exit::{HAS_EXIT_HOOK, at_exit, exit_like, exit_now, fatal_signal, on_exit};
pub(crate) use files::{
    DirId, HAS_ONE_SPELLING, canonicalize, create_private, create_private_dir, has_other_owner,
    home_dir, is_open_to_all, is_pipe, lacks_descriptors, path_of_bytes, simplified,
};
pub(crate) use job_object::{JobObject, Tether, die_with_supervisor};
pub(crate) use pipes::{
    discard_in_background, into_pipe_reader, make_inheritable, make_uninheritable, output_pipe,
    readable, take_inherited, wait_readable, wait_writable,
};
pub(crate) use processes::{
    adopts_orphans, ask_to_stop, current_listed_pid, has_children, has_variable, is_running_child,
    kill, list_processes, local_pid, start_time,
};
pub(crate) use programs::{
    IDLE_EDITOR, PLAIN_PAGER, own_file, own_program, program_name, with_extension,
};
pub(crate) use relay::Relay;
pub(crate) use signals::{Signals, die_of};
pub(crate) use stdio::{
    divert_stdin, divert_stdout, may_have_used_up_input, replace_stdin, restore_stdin,
    restore_stdout, stderr_has_room, stdin_file, stdin_position, stdout_reader_left,
    unlocked_stderr, writer_left,
};
pub(crate) use terminal::{deny_terminal, detach_from_terminal, discard_typed_input};

/// The size of a structure, as the type that Windows takes it in.
#[expect(clippy::cast_possible_truncation, reason = "the structures are small")]
const fn size_as_u32<T>() -> u32 {
    size_of::<T>() as u32
}
