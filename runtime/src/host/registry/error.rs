//! Says in full how a blob and a game disagree.

use alloc::boxed::Box;
use alloc::format;
use alloc::string::{String, ToString};
use alloc::vec::Vec;
use core::fmt;

use crate::format::{Container, Directory, EntryKind, Interface, Item, Magic, TypeKind};
use crate::link::Fit;
use crate::{Behaviour, Bindings, LoadError, Type, link};

/// Why a registry could not be finished, or refused a blob. It displays with a line for each problem.
#[derive(Clone, PartialEq, Eq)]
pub struct Error {
    cause: Option<Box<LoadError>>,
    problems: Vec<String>,
}

impl Error {
    pub(super) fn new(cause: Option<LoadError>, problems: Vec<String>) -> Error {
        Error { cause: cause.map(Box::new), problems }
    }

    /// The first thing wrong with the blob, if one was refused.
    pub fn load_error(&self) -> Option<&LoadError> {
        self.cause.as_deref()
    }
}

impl From<LoadError> for Error {
    fn from(cause: LoadError) -> Error {
        Error { problems: [cause.to_string()].into(), cause: Some(Box::new(cause)) }
    }
}

impl fmt::Display for Error {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(&self.problems.join("\n"))
    }
}

/// Prints the whole message, since `unwrap` and `main` print this.
impl fmt::Debug for Error {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        fmt::Display::fmt(self, f)
    }
}

impl core::error::Error for Error {}

/// [`Behaviour::load`], with an error that lists all that does not fit.
pub fn load<S: Bindings + Clone>(bindings: S, blob: &[u8]) -> Result<Behaviour<S>, Error> {
    Behaviour::load(bindings.clone(), blob).map_err(|cause| {
        let is_verified = matches!(cause, LoadError::Missing(_) | LoadError::Changed(_));
        match is_verified.then(|| misfits(blob, bindings.schema())) {
            Some(Ok(problems)) if !problems.is_empty() => Error::new(Some(cause), problems),
            _ => cause.into(),
        }
    })
}

fn misfits(blob: &[u8], schema: &[u8]) -> Result<Vec<String>, LoadError> {
    let needed = Container { bytes: blob, directory: &Directory::read(blob, Magic::Blob)? };
    let game = Container { bytes: schema, directory: &Directory::read(schema, Magic::Schema)? };
    let mut search = link::Search::new(game.interface());
    let misfits = needed.interface().items().filter(|&import| search.counterpart(import, Fit::ByName).is_err());
    Ok(misfits.map(|import| misfit(import, game.interface())).collect())
}

fn misfit(import: Item<'_>, game: Interface<'_>) -> String {
    let is_alike = |kind: EntryKind| {
        kind == import.kind()
            || kind.is_function() && import.kind().is_function()
            || kind.is_group_item() && import.kind().is_group_item()
    };
    match game.items().find(|item| item.name() == import.name() && is_alike(item.kind())) {
        Some(found) => {
            format!("the behaviour needs {}, but the game registers {}", signature(import), signature(found))
        }
        None => format!("the behaviour needs {}, which the game does not register", signature(import)),
    }
}

/// Such as "the action `chase(speed: Float)` with the memory `repath_in: Float`".
fn signature(item: Item<'_>) -> String {
    let (parameters, memory) = (fields(item.parameters()), fields(item.memory()));
    let declaration = match item.kind() {
        EntryKind::Variable | EntryKind::GroupVariable => fields([item].into_iter()),
        EntryKind::Token => format!("{}: {}", item.name(), item.default().0[0]),
        EntryKind::Query => format!("{}({parameters}) -> {}", item.name(), type_name(item)),
        EntryKind::List => format!("{}({parameters}) -> List({})", item.name(), type_name(item)),
        kind if kind == EntryKind::Enum || parameters.is_empty() => item.name().into(),
        _ => format!("{}({parameters})", item.name()),
    };
    let memory = if memory.is_empty() { memory } else { format!(" with the memory `{memory}`") };
    format!("the {} `{declaration}`{memory}", item.kind().noun())
}

fn fields<'a>(items: impl Iterator<Item = Item<'a>>) -> String {
    let field = |item: Item<'_>| match item.kind() {
        EntryKind::OutParameter => format!("{}: Out({})", item.name(), type_name(item)),
        _ => format!("{}: {}", item.name(), type_name(item)),
    };
    items.map(field).collect::<Vec<_>>().join(", ")
}

fn type_name(item: Item<'_>) -> &str {
    if let Some(Type::Enum(name)) = item.ty() { name } else { TypeKind::name(item.entry.ty.kind) }
}
