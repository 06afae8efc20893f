//! Packs the program as an initramfs: with the files of `--add`, then the libraries that those need,
//! then kernel modules.

mod files;
mod kernel;
mod libraries;

use std::io;
use std::path::{Path, PathBuf};

use clap::builder::{OsStringValueParser, TypedValueParser};
use clap::{Args, ValueHint};
use vox::initramfs::archive::Archive;
use vox::initramfs::compression::Compression;

use super::failure::{Context, Failure};
use super::output::Mode;
use files::{Addition, Host};

// What goes into an initramfs besides the program.
#[derive(Debug, Args)]
pub struct Packing {
    /// With --emit=initramfs, also pack this file or folder, and the libraries that it needs
    #[arg(
        long = "add",
        value_name = "SOURCE:TARGET",
        value_parser = OsStringValueParser::new().try_map(Addition::parse)
    )]
    additions: Vec<Addition>,

    /// Also pack these kernel modules and what they need: names, aliases or folders such as drivers/ata, separated by commas
    #[arg(
        long = "module",
        value_name = "NAMES",
        value_delimiter = ',',
        requires = "modules_from"
    )]
    modules: Vec<String>,

    /// The kernel's folder of modules, such as /lib/modules/6.1.0-50-amd64
    #[arg(long, value_name = "FOLDER", value_hint = ValueHint::DirPath)]
    modules_from: Option<PathBuf>,

    /// The root in which to find the libraries of what is packed [default: /]
    #[arg(long, value_name = "FOLDER", value_hint = ValueHint::DirPath)]
    sysroot: Option<PathBuf>,
}

impl Packing {
    /// One of these options that was given, if any was.
    pub fn first_option(&self) -> Option<&'static str> {
        let options = [
            ("--add", !self.additions.is_empty()),
            ("--modules-from", self.modules_from.is_some()),
            ("--sysroot", self.sysroot.is_some()),
        ];
        (options.into_iter()).find_map(|(option, is_given)| is_given.then_some(option))
    }
}

/// An archive that is to be written to `output`.
pub fn pack(init: Vec<u8>, packing: &Packing, output: &Path) -> Result<(Vec<u8>, Mode), Failure> {
    let attempt = || format!("cannot write {}", output.display());
    let compression = Compression::of(&output.to_string_lossy())
        .ok_or_else(|| io::Error::other("an archive can be compressed only as .gz, .xz or .zst"))
        .context(attempt)?;
    let sysroot = packing.sysroot.as_deref().unwrap_or(Path::new("/"));
    let mut host = Host::new(sysroot, output)?;
    let mut archive = Archive::new(init);
    let added = files::add(&mut archive, &mut host, &packing.additions)?;
    let machine = libraries::add(&mut archive, &mut host, &added)?;
    kernel::add(&mut archive, &mut host, &added, packing, machine)?;
    let bytes = compression.compress(archive.bytes()).context(attempt)?;
    let is_private = host.has_given_a_secret;
    Ok((bytes, Mode::Archive { is_private }))
}
