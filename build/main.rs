//! The build script.

mod index;
mod linking;

use std::env;
use std::error::Error;
use std::path::PathBuf;

fn main() -> Result<(), Box<dyn Error>> {
    let output = PathBuf::from(env::var("OUT_DIR")?);
    index::write(&output)?;
    linking::link_statically(&output)
}
