//! The operations on each kind of data.

pub mod buffers;
pub mod formats;
pub mod items;
pub mod keys;
pub mod lists;
pub mod map_walks;
pub mod maps;
pub mod things;
pub mod views;
