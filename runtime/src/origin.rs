//! Which files a blob or a save comes from.

use crate::LoadError;
use crate::format::{Container, Directory, Magic, Section};

/// The behaviour and the schema that a blob or a save is of. Those of format version 1 do not tell.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Origin<'a> {
    /// The name of the behaviour in its library, or else that of its file, without the folder and the extension.
    pub behaviour: &'a str,
    /// The name of the schema's file, likewise. It is `None` if there is no schema, or that is written in place.
    /// A save gives the schema of the agent's generated module, if it had one.
    pub schema: Option<&'a str>,
}

impl<'a> Origin<'a> {
    /// Reads it from a save or from a blob that is not loaded.
    #[doc(hidden)]
    pub fn read(bytes: &'a [u8]) -> Result<Option<Origin<'a>>, LoadError> {
        let magic = if bytes.starts_with(&Magic::Blob.bytes()) { Magic::Blob } else { Magic::of_save(bytes) };
        Ok(Origin::of(bytes, &Directory::read(bytes, magic)?))
    }

    /// Adds the section that [`read`](Self::read) reads.
    #[cfg(feature = "alloc")]
    #[doc(hidden)]
    pub fn write(behaviour: &str, schema: Option<&str>, writer: &mut crate::format::Writer) {
        writer.extend(Section::Origin, [behaviour, schema.unwrap_or_default()].join("\n").as_bytes());
    }

    pub(crate) fn of(bytes: &'a [u8], directory: &Directory) -> Option<Origin<'a>> {
        let (behaviour, schema) =
            str::from_utf8(bytes.get(directory.range(Section::Origin))?).ok()?.rsplit_once('\n')?;
        Some(Origin { behaviour, schema: Some(schema).filter(|name| !name.is_empty()) })
    }
}

impl<'a> Container<'a> {
    /// Which files it comes from, unless it is of format version 1.
    pub fn origin(self) -> Option<Origin<'a>> {
        Origin::of(self.bytes, self.directory)
    }
}
