//! The formats in which kernel modules come, and in which the kernel unpacks an archive.

use std::io::{self, Read, Write};

use flate2::read::MultiGzDecoder;
use flate2::write::GzEncoder;
use lzma_rust2::{CheckType, XzOptions, XzReader, XzWriter};
use ruzstd::decoding::StreamingDecoder;
use ruzstd::encoding::{CompressionLevel, compress_to_vec};

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Compression {
    None,
    Gzip,
    Xz,
    Zstd,
}

impl Compression {
    /// By a file's name. There is no answer if it promises a format that is not among these.
    pub fn of(name: &str) -> Option<Self> {
        match name.rsplit_once('.').map(|(_, extension)| extension) {
            Some("gz") => Some(Self::Gzip),
            Some("xz") => Some(Self::Xz),
            Some("zst" | "zstd") => Some(Self::Zstd),
            Some("bz2" | "lz4" | "lzma" | "lzo") => None,
            None | Some(_) => Some(Self::None),
        }
    }

    pub fn compress(self, bytes: Vec<u8>) -> io::Result<Vec<u8>> {
        match self {
            Self::None => Ok(bytes),
            Self::Gzip => {
                let mut writer = GzEncoder::new(Vec::new(), flate2::Compression::default());
                writer.write_all(&bytes)?;
                writer.finish()
            }
            Self::Xz => {
                let mut options = XzOptions::with_preset(6);
                // The kernel's decoder refuses the usual CRC64.
                options.set_check_sum_type(CheckType::Crc32);
                let mut writer = XzWriter::new(Vec::new(), options)?;
                writer.write_all(&bytes)?;
                writer.finish()
            }
            Self::Zstd => Ok(compress_to_vec(&bytes[..], CompressionLevel::Fastest)),
        }
    }

    pub fn decompress(self, bytes: &[u8]) -> io::Result<Vec<u8>> {
        let mut reader: Box<dyn Read> = match self {
            Self::None => Box::new(bytes),
            Self::Gzip => Box::new(MultiGzDecoder::new(bytes)),
            Self::Xz => Box::new(XzReader::new(bytes, true)),
            Self::Zstd => Box::new(StreamingDecoder::new(bytes).map_err(io::Error::other)?),
        };
        let mut plain = Vec::new();
        reader.read_to_end(&mut plain)?;
        Ok(plain)
    }
}
