//! Makes the envelope of a damaged container right again, so that the damage reaches what lies behind it.

use aicc_runtime::format::{Directory, Field, Header, Listing, Magic, Section, Table, checksum};

/// Cuts or pads a container to the length that its directory adds up to, and returns what was cut off.
pub fn mend_lengths(bytes: &mut Vec<u8>) -> Vec<u8> {
    const MOST_PADDING: usize = 256;
    let header = Header::read(bytes);
    let start = Header::SIZE + usize::from(header.sections) * Listing::SIZE;
    let listings = Table::<Listing>::new(bytes.get(Header::SIZE..start).unwrap_or_default());
    let length = start + listings.iter().map(|listing| listing.length as usize).sum::<usize>();
    let rest = bytes.get(length..).unwrap_or_default().to_vec();
    bytes.resize(length.min(bytes.len() + MOST_PADDING), 0);
    Header { length: bytes.len() as u32, ..header }.write(bytes);
    rest
}

/// Rewrites the checksum of a container, and those inside it: the schema of a save or a recording, a draft's save.
pub fn mend_checksums(bytes: &mut [u8]) {
    mend_checksum(bytes);
    let with_a_schema = [Magic::Save, Magic::SavedGroup, Magic::SavedCrowd, Magic::Recording];
    if let Some(directory) = with_a_schema.into_iter().find_map(|magic| Directory::read(bytes, magic).ok()) {
        mend_checksum(&mut bytes[directory.range(Section::Schema)]);
    } else if let Ok(directory) = Directory::read(bytes, Magic::Draft) {
        mend_checksums(&mut bytes[directory.range(Section::Agent)]);
    }
    mend_checksum(bytes);
}

fn mend_checksum(bytes: &mut [u8]) {
    if bytes.len() >= Header::SIZE {
        Header { checksum: checksum(bytes), ..Header::read(bytes) }.write(bytes);
    }
}
