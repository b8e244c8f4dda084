//! An agent's save as the text of a scenario's `Restore`: base64 of its bytes, which zlib may have compressed.

use aicc_runtime::format::{Directory, Magic};
use data_encoding::BASE64;
use miniz_oxide::deflate::{CompressionLevel, compress_to_vec_zlib};
use miniz_oxide::inflate::decompress_to_vec_zlib_with_limit;

use super::limits::BLOB_BYTES;

/// The shortest text for a save.
pub fn encode(save: &[u8]) -> String {
    BASE64.encode(&compress_to_vec_zlib(save, CompressionLevel::BestCompression as u8))
}

/// The save in a text, or why there is none. Spaces and line breaks do not count.
pub(crate) fn decode(text: &str) -> Result<Vec<u8>, String> {
    let text: String = text.split_whitespace().collect();
    let bytes = BASE64.decode(text.as_bytes()).or(Err("it is not base64, or a part of it is missing"))?;
    let save = match bytes.starts_with(&Magic::Save.bytes()[..3]) {
        true => bytes,
        false => decompress_to_vec_zlib_with_limit(&bytes, BLOB_BYTES).or(Err("it is damaged, or something else"))?,
    };
    Directory::read(&save, Magic::Save).map_err(|error| error.to_string())?;
    Ok(save)
}
