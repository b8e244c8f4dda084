//! Why a blob, a save or a variable was refused.

use core::fmt;

/// Why a blob or a save was refused.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum LoadError {
    /// The bytes are something else; the text says what they look like.
    Foreign(&'static str),
    /// The bytes end early.
    #[non_exhaustive]
    Truncated {
        /// How many there are.
        found: usize,
    },
    /// The bytes are not the ones that were written; the text says what gave that away.
    Damaged(&'static str),
    /// A later version of aicc wrote it.
    #[non_exhaustive]
    Newer {
        /// Its format version.
        version: u16,
    },
    /// The blob needs something that the game does not register.
    Missing(Import),
    /// The game registers it with other parameters, types or memory.
    Changed(Import),
    /// A snapshot was taken under another program or schema.
    OtherProgram,
    /// An agent of a saved crowd has no host.
    #[non_exhaustive]
    TooFewHosts {
        /// The `index_bound` of the saved crowd.
        needed: usize,
    },
}

impl fmt::Display for LoadError {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            LoadError::Foreign(what) => write!(f, "wrong kind of data: {what}"),
            LoadError::Truncated { found } => write!(f, "the data is truncated: it ends after {found} bytes"),
            LoadError::Damaged(clue) => write!(f, "the data is damaged: {clue}"),
            LoadError::Newer { version } => write!(
                f,
                "the data is newer than this runtime: it has format version {version}, and this reads up to {}; \
                 update aicc-runtime",
                crate::format::VERSION
            ),
            LoadError::Missing(import) => write!(f, "the behaviour needs {import}, which the game does not register"),
            LoadError::Changed(import) => write!(
                f,
                "the game registers {import} differently from the schema that the behaviour was built with; \
                 rebuild both from one schema"
            ),
            LoadError::OtherProgram => f.write_str("the snapshot belongs to another program; a save can cross edits"),
            LoadError::TooFewHosts { needed } => {
                write!(f, "an agent of the saved crowd has no host; it needs one for each of {needed} indices")
            }
        }
    }
}

impl core::error::Error for LoadError {}

/// The kind and name of a schema entry, held without an allocator.
#[derive(Clone, PartialEq, Eq)]
pub struct Import {
    kind: &'static str,
    name: [u8; 80],
    length: u8,
}

impl Import {
    pub(crate) fn new(kind: &'static str, name: &str) -> Import {
        let mut import = Import { kind, name: [0; 80], length: 0 };
        let length = name.floor_char_boundary(import.name.len());
        import.name[..length].copy_from_slice(&name.as_bytes()[..length]);
        import.length = length as u8;
        import
    }

    /// The entry's name, cut after 80 bytes.
    pub fn name(&self) -> &str {
        str::from_utf8(&self.name[..self.length.into()]).unwrap_or_default()
    }
}

impl fmt::Display for Import {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "the {} `{}`", self.kind, self.name())
    }
}

impl fmt::Debug for Import {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        fmt::Display::fmt(self, f)
    }
}

/// Why a value could not be set or tuned by name.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum ValueError {
    /// Nothing has that name.
    UnknownName,
    /// The value is of another type, or is not a variant of the enum.
    WrongType,
    /// The member is no longer in the crowd.
    Removed,
}

impl fmt::Display for ValueError {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(match self {
            ValueError::UnknownName => "nothing has that name",
            ValueError::WrongType => "the value has the wrong type",
            ValueError::Removed => "the agent has been removed from the crowd",
        })
    }
}

impl core::error::Error for ValueError {}
