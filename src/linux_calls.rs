//! The name of each of Linux's calls, by its number on each machine. `build/linux_calls.rs` writes
//! the tables.

include!(concat!(env!("OUT_DIR"), "/linux_calls.rs"));
