//! Raw DEFLATE with a preset dictionary.

use miniz_oxide::deflate::core::deflate_flags::TDEFL_FORCE_ALL_STATIC_BLOCKS;
use miniz_oxide::deflate::core::{CompressorOxide, TDEFLFlush, compress_to_output};
use miniz_oxide::inflate::TINFLStatus;
use miniz_oxide::inflate::core::inflate_flags::TINFL_FLAG_USING_NON_WRAPPING_OUTPUT_BUF;
use miniz_oxide::inflate::core::{self as inflate, DecompressorOxide};

use super::LinkError;

/// Part of version 1 of the format: changing one byte would break the links that people have shared.
const DICTIONARY: &[u8] = include_bytes!("dictionary.txt");

/// How many earlier places are tried for each match; the compressor reads this from its flags' low bits.
const PROBES: u32 = 768;

pub(super) fn compress(content: &[u8]) -> Vec<u8> {
    // Short programs are smaller without a Huffman table of their own, and the library does not compare.
    let own_table = compress_with(PROBES, content);
    let fixed_table = compress_with(PROBES | TDEFL_FORCE_ALL_STATIC_BLOCKS, content);
    if fixed_table.len() < own_table.len() { fixed_table } else { own_table }
}

fn compress_with(flags: u32, content: &[u8]) -> Vec<u8> {
    let mut compressor = CompressorOxide::new(flags);
    let mut compressed = Vec::new();
    // A sync flush ends on a byte boundary and keeps the window, so what follows is a stream of its own.
    for (input, flush) in [(DICTIONARY, TDEFLFlush::Sync), (content, TDEFLFlush::Finish)] {
        compressed.clear();
        compress_to_output(&mut compressor, input, flush, |bytes| {
            compressed.extend_from_slice(bytes);
            true
        });
    }
    compressed
}

pub(super) fn decompress(mut compressed: &[u8], limit: usize) -> Result<Vec<u8>, LinkError> {
    let mut decompressor = DecompressorOxide::new();
    let mut window = DICTIONARY.to_vec();
    let mut end = window.len();
    loop {
        window.resize((2 * window.len()).min(DICTIONARY.len() + limit + 1), 0);
        let (status, read, written) = inflate::decompress(
            &mut decompressor,
            compressed,
            &mut window,
            end,
            TINFL_FLAG_USING_NON_WRAPPING_OUTPUT_BUF,
        );
        compressed = &compressed[read..];
        end += written;
        match status {
            _ if end - DICTIONARY.len() > limit => return Err(LinkError::TooLarge),
            TINFLStatus::Done if compressed.is_empty() => {
                return Ok(window[DICTIONARY.len()..end].to_vec());
            }
            TINFLStatus::HasMoreOutput => {}
            _ => return Err(LinkError::Damaged),
        }
    }
}
