//! Any text as a link, and any bytes as the compressed part of a link whose checksum is right.
#![no_main]

use base64::Engine;
use base64::engine::general_purpose::URL_SAFE_NO_PAD as BASE64;
use cairn_vm::Link;
use crc::{CRC_32_ISO_HDLC, Crc};

libfuzzer_sys::fuzz_target!(|bytes: &[u8]| {
    // Random text never passes the checksum, so without this the decompressor would not be reached.
    let body = format!("1{}", BASE64.encode(bytes));
    let checksum = Crc::<u32>::new(&CRC_32_ISO_HDLC).checksum(body.as_bytes());
    let sealed = body + &BASE64.encode(checksum.to_be_bytes());
    for link in
        [Link::decode(&String::from_utf8_lossy(bytes)), Link::decode(&sealed)].into_iter().flatten()
    {
        assert_eq!(Link::decode(&link.encode().unwrap()), Ok(link));
    }
});
