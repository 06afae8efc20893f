//! The operations on each kind of data.

pub mod buffers;
pub mod collections;
pub mod formats;
pub mod maps;
pub mod things;
pub mod views;
