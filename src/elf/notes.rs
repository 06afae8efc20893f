//! The two notes: the one that marks a library as ours, and the build ID.

use object::elf::NT_GNU_BUILD_ID;

/// Its value is the library's layout version, in four bytes.
pub const OWNER: &str = "Vox";
pub const LAYOUT_TYPE: u32 = 0x564F_5801;

/// Three words, and an owner of three letters.
const HEADER_SIZE: u64 = 16;
pub const LAYOUT_SIZE: u64 = HEADER_SIZE + 4;
pub const BUILD_ID_SIZE: u64 = HEADER_SIZE + 16;

pub fn layout(version: u32) -> Vec<u8> {
    note(OWNER, LAYOUT_TYPE, &version.to_le_bytes())
}

/// The ID is the 128-bit FNV-1a hash of `contents`. It tells builds apart, and proves nothing.
pub fn build_id(contents: &[u8]) -> Vec<u8> {
    const BASIS: u128 = 0x6C62_272E_07BB_0142_62B8_2175_6295_C58D;
    const PRIME: u128 = 1 << 88 | 0x13B;
    let step = |hash: u128, &byte: &u8| (hash ^ u128::from(byte)).wrapping_mul(PRIME);
    let hash = contents.iter().fold(BASIS, step);
    note("GNU", NT_GNU_BUILD_ID.0, &hash.to_be_bytes())
}

fn note(owner: &str, kind: u32, value: &[u8]) -> Vec<u8> {
    let header = [owner.len() as u32 + 1, value.len() as u32, kind].map(u32::to_le_bytes);
    [header.as_flattened(), owner.as_bytes(), &[0], value].concat()
}
