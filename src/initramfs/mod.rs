//! What goes into an initramfs, the archive that the kernel unpacks as its first root.
//!
//! These are the formats. `cli/initramfs/` finds the files.

pub mod archive;
pub mod compression;
pub mod modules;
pub mod paths;
pub mod programs;
