//! The schemas, subtrees and behaviours that a file can name.

use std::collections::BTreeSet;
use std::path::Path;

use aicc_compiler::Sources;
use aicc_compiler::base::Source;
use aicc_compiler::driver::{is_blob, is_source, kind_of};
use aicc_compiler::vocabulary::{Field, FileKind, Kind};
use aicc_runtime::library::Inputs;
use gen_lsp_types::CompletionItemKind;

use super::item::{Offer, Rank};
use super::{Request, STAND_IN};
use crate::expected::Expected;

impl Request<'_> {
    /// What can follow the last slash of `typed`.
    pub(super) fn files(&self, typed: &str) -> Vec<Offer> {
        let (folder, begun) = typed.split_at(typed.rfind('/').map_or(0, |slash| slash + 1));
        let (own, on_disk) = (self.document.source.path(), Inputs::default());
        let sources = self.workspace.sources(self.document, "", &on_disk);
        let names: BTreeSet<String> = match self.context.expected.kind() {
            Some(kind @ (Kind::Schema | Kind::Schemas)) => {
                let (name, is_include) = (format!("{folder}{STAND_IN}"), matches!(kind, Kind::Schemas));
                let files = self.workspace.compiler(sources).schemas_near(own, &name, is_include);
                let files = files.iter().map(Path::new).filter(|file| is_source(file));
                let others =
                    files.filter(|file| !is_include || !folder.is_empty() || Some(file.as_os_str()) != own.file_name());
                others.filter_map(|file| Some(file.file_stem()?.to_str()?.into())).collect()
            }
            kind => {
                let folder = own.with_file_name(folder);
                let wanted = match (&self.context.expected, kind) {
                    (Expected::Field(Field { name: "use", .. }), _) => Some(FileKind::Graph),
                    (_, Some(Kind::Path)) => Some(FileKind::Tree),
                    _ => None,
                };
                sources.list(&folder).into_iter().filter_map(|name| entry(&sources, &folder, name, wanted)).collect()
            }
        };
        let offer = |name: String| {
            let mut offer = if name.ends_with('/') {
                Offer::new(name, CompletionItemKind::Folder, Rank::Prefix)
            } else {
                Offer::new(name, CompletionItemKind::File, Rank::Declared)
            };
            offer.typed = Some(begun.len());
            offer
        };
        names.into_iter().map(offer).collect()
    }
}

/// How to write something in a folder, if it is a folder or holds what is wanted, which is otherwise any behaviour
/// or blob. The asking file reads as empty.
fn entry(sources: &impl Sources, folder: &Path, name: String, wanted: Option<FileKind>) -> Option<String> {
    let path = folder.join(&name);
    if path.is_dir() {
        return (!name.starts_with('.')).then(|| name + "/");
    }
    if !is_source(&path) {
        return (wanted.is_none() && is_blob(&path, &[])).then_some(name);
    }
    let source = Source::decode(&path, &sources.read(&path).ok()?).ok()?;
    let kind = kind_of(source.text())?;
    wanted.map_or(matches!(kind, FileKind::Tree | FileKind::Graph), |wanted| kind == wanted).then_some(name)
}
