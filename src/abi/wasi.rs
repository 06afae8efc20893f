//! What stands for system calls in WebAssembly: the functions of WASI preview 1, and two instructions.
//!
//! A call's number is its place in [`CALLS`]. It means nothing outside the compiler.

/// The module that the functions are imported from.
pub const MODULE: &str = "wasi_snapshot_preview1";

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Kind {
    /// It gives an error number, or 0.
    Function,
    /// It never returns, and so has no result.
    Exit,
    /// It adds pages of 64 KiB, and gives how many there were, or -1.
    MemoryGrow,
    MemorySize,
}

#[derive(Debug)]
pub struct Call {
    pub name: &'static str,
    /// The bits of each.
    pub parameters: &'static [u8],
    pub kind: Kind,
}

const fn function(name: &'static str, parameters: &'static [u8]) -> Call {
    special(name, parameters, Kind::Function)
}

const fn special(name: &'static str, parameters: &'static [u8], kind: Kind) -> Call {
    Call {
        name,
        parameters,
        kind,
    }
}

pub static CALLS: &[Call] = &[
    function("args_get", &[32; 2]),
    function("args_sizes_get", &[32; 2]),
    function("clock_res_get", &[32; 2]),
    function("clock_time_get", &[32, 64, 32]),
    function("environ_get", &[32; 2]),
    function("environ_sizes_get", &[32; 2]),
    function("fd_advise", &[32, 64, 64, 32]),
    function("fd_allocate", &[32, 64, 64]),
    function("fd_close", &[32]),
    function("fd_datasync", &[32]),
    function("fd_fdstat_get", &[32; 2]),
    function("fd_fdstat_set_flags", &[32; 2]),
    function("fd_fdstat_set_rights", &[32, 64, 64]),
    function("fd_filestat_get", &[32; 2]),
    function("fd_filestat_set_size", &[32, 64]),
    function("fd_filestat_set_times", &[32, 64, 64, 32]),
    function("fd_pread", &[32, 32, 32, 64, 32]),
    function("fd_prestat_dir_name", &[32; 3]),
    function("fd_prestat_get", &[32; 2]),
    function("fd_pwrite", &[32, 32, 32, 64, 32]),
    function("fd_read", &[32; 4]),
    function("fd_readdir", &[32, 32, 32, 64, 32]),
    function("fd_renumber", &[32; 2]),
    function("fd_seek", &[32, 64, 32, 32]),
    function("fd_sync", &[32]),
    function("fd_tell", &[32; 2]),
    function("fd_write", &[32; 4]),
    special("memory_grow", &[32], Kind::MemoryGrow),
    special("memory_size", &[], Kind::MemorySize),
    function("path_create_directory", &[32; 3]),
    function("path_filestat_get", &[32; 5]),
    function("path_filestat_set_times", &[32, 32, 32, 32, 64, 64, 32]),
    function("path_link", &[32; 7]),
    function("path_open", &[32, 32, 32, 32, 32, 64, 64, 32, 32]),
    function("path_readlink", &[32; 6]),
    function("path_remove_directory", &[32; 3]),
    function("path_rename", &[32; 6]),
    function("path_symlink", &[32; 5]),
    function("path_unlink_file", &[32; 3]),
    function("poll_oneoff", &[32; 4]),
    special("proc_exit", &[32], Kind::Exit),
    function("random_get", &[32; 2]),
    function("sched_yield", &[]),
    function("sock_accept", &[32; 3]),
    function("sock_recv", &[32; 6]),
    function("sock_send", &[32; 5]),
    function("sock_shutdown", &[32; 2]),
];
