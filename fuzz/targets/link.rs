//! Any text as a link, and any bytes as the content of a link whose checksum is right.
#![no_main]

use base64::Engine;
use base64::engine::general_purpose::URL_SAFE_NO_PAD as BASE64;
use cairn_vm::Link;
use crc::{CRC_32_ISO_HDLC, Crc};

libfuzzer_sys::fuzz_target!(|bytes: &[u8]| {
    let text = String::from_utf8_lossy(bytes).into_owned();
    // Random text never passes the checksum, so without this the decompressor would not be reached.
    let body = format!("1{}", BASE64.encode(bytes));
    let checksum = Crc::<u32>::new(&CRC_32_ISO_HDLC).checksum(body.as_bytes());
    let sealed = body + &BASE64.encode(checksum.to_be_bytes());
    let opened = [Link::decode(&text), Link::decode(&sealed)];
    for link in opened.into_iter().flatten().chain([Link { source: text, ..Link::default() }]) {
        assert_eq!(Link::decode(&link.encode().unwrap()), Ok(link));
    }
});
