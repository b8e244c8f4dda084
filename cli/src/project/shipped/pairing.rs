//! Tells by their paths which source each shipped blob is of.

use std::cmp::Reverse;
use std::collections::HashMap;
use std::path::Path;

use aicc_compiler::vocabulary::FileKind;
use aicc_runtime::library::Inputs;

use super::Blob;
use crate::project::Found;
use crate::project::reading::kind_of_file;

/// How surely a blob is of a source. Greater is surer.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
struct Likeness {
    /// How many names their paths end in alike. With none, only the blob's origin names the source.
    shared_names: usize,
    is_where_build_puts_it: bool,
    is_checked: bool,
}

/// For each blob, its source and whether that is checked.
///
/// A source takes only the blobs that are most like it, so that of a deleted namesake stays unpaired. Several may be as
/// like it, if the folder holds several versions.
pub(super) fn pair<'a>(
    blobs: &[Blob],
    sources: impl Iterator<Item = (&'a Found, bool)>,
    inputs: &Inputs,
) -> Vec<Option<(&'a Found, bool)>> {
    let mut by_name = HashMap::<String, Vec<usize>>::new();
    for (index, blob) in blobs.iter().enumerate() {
        let names = names(&blob.relative).take(1).chain(blob.origin.as_deref().map(str::to_lowercase));
        names.for_each(|name| by_name.entry(name).or_default().push(index));
    }
    let mut candidates = Vec::new();
    for (file, is_checked) in sources {
        let namesakes = names(&file.path).next().and_then(|name| by_name.get(&name));
        for &index in namesakes.filter(|_| may_be_behaviour(&file.path, inputs)).into_iter().flatten() {
            let blob = &blobs[index].relative;
            let shared_names = names(blob).zip(names(&file.path)).take_while(|(one, other)| one == other).count();
            let is_where_build_puts_it = names(blob).eq(names(&file.relative));
            candidates.push((Likeness { shared_names, is_where_build_puts_it, is_checked }, index, file));
        }
    }
    candidates.sort_by_key(|&(likeness, ..)| Reverse(likeness));

    let (mut paired, mut taken) = (vec![None; blobs.len()], HashMap::new());
    for (likeness, index, file) in candidates {
        if paired[index].is_none() && *taken.entry(&file.path).or_insert(likeness) == likeness {
            paired[index] = Some((file, likeness.is_checked));
        }
    }
    paired
}

/// Whether a library could know the source by this blob's path. The checked folder may lie below the library's.
pub(super) fn has_name(file: &Found, blob: &Path) -> bool {
    let depth = blob.iter().count();
    file.relative.iter().count() <= depth && names(&file.path).take(depth).eq(names(blob))
}

/// The name of a file without its extension, then those of the folders around it, all in lower case.
fn names(path: &Path) -> impl Iterator<Item = String> {
    path.file_stem().into_iter().chain(path.iter().rev().skip(1)).map(|name| name.to_string_lossy().to_lowercase())
}

/// A schema often has the name of its behaviour. A file of no known kind may be a behaviour with errors.
fn may_be_behaviour(path: &Path, inputs: &Inputs) -> bool {
    !matches!(kind_of_file(path, inputs), Some(FileKind::Schema | FileKind::Scenario))
}
