//! Makes names agree that differ only in how their accents are encoded.
//!
//! The compiler writes names composed (Unicode's NFC). Format version 1 kept them as they were typed, and so does a
//! game that registers its functions by name.

use alloc::collections::BTreeMap;
use alloc::string::String;
use alloc::vec::Vec;

use unicode_normalization::{UnicodeNormalization, is_nfc};

use super::copy_unwritten_sections;
use crate::format::{Container, Magic, Name, Operand, Section, Writer};

/// The compiler allows no longer name. Forged ones are left alone, so that they cannot make the work quadratic.
const LONGEST_NAME: usize = 4096;

/// A copy of a container with its names spelt as they are in `others`, or `None` if all names are composed already.
pub(crate) fn respell(container: Container<'_>, magic: Magic, others: &[Container<'_>]) -> Option<Vec<u8>> {
    let is_composed = |it: &Container<'_>| it.section(Section::Strings).utf8_chunks().all(|text| is_nfc(text.valid()));
    if others.iter().chain([&container]).all(is_composed) {
        return None;
    }
    let mut spellings = BTreeMap::new();
    for &other in others {
        copy_unwritten_sections(other, &mut Writer::default(), |operand, _| {
            if let Operand::Name(name) = operand {
                spellings.extend(composed(other, *name).map(|key| (key, other.strings().get(*name))));
            }
        });
    }
    let mut writer = Writer::default();
    writer.extend(Section::Strings, container.section(Section::Strings));
    copy_unwritten_sections(container, &mut writer, |operand, writer| {
        if let Operand::Name(name) = operand
            && let Some(spelling) = composed(container, *name).and_then(|key| spellings.get(&key))
        {
            *name = writer.name(spelling);
        }
    });
    Some(writer.finish_as(magic, container.directory.version))
}

/// The composed form of a name that could have another.
fn composed(container: Container<'_>, name: Name) -> Option<String> {
    let text = container.strings().get(name);
    (text.len() <= LONGEST_NAME && !text.is_ascii()).then(|| text.nfc().collect())
}
