//! Brings a folder of blobs up to date, so that it holds no wrong blob that the user is not told of.

use std::collections::{BTreeMap, HashMap, HashSet};
use std::fs;
use std::path::{Path, PathBuf};

use aicc_compiler::Disk;
use aicc_compiler::base::text::{folded_file_name, shown};
use aicc_compiler::driver::{Spellings, identity, is_blob, normalised};
use walkdir::{DirEntry, WalkDir};

use super::manifest::{MANIFEST, Manifest};
use super::paths::is_hidden;
use super::replacing::commit_all;
use super::writing::is_staged_blob;
use super::{Found, Staged, TREES, path_from, portable, real};
use crate::exit::Error;

/// A source that has no errors, and its blob if it gives one.
pub type Built<'a> = (&'a Found, Option<Vec<u8>>);

/// The folder of `aicc build --out`.
pub struct BlobFolder<'a> {
    path: &'a Path,
    real: PathBuf,
    spellings: Spellings,
}

/// What an update did.
#[derive(Default)]
pub struct Update {
    pub blobs: usize,
    pub changed: usize,
    /// Their sources are gone, or give no blob any more.
    pub removed: Vec<PathBuf>,
    /// No source is known for them.
    pub strays: Vec<PathBuf>,
}

/// A blob to write.
struct Planned<'a> {
    /// From the folder.
    relative: PathBuf,
    file: &'a Found,
    bytes: &'a [u8],
}

impl<'a> BlobFolder<'a> {
    pub fn new(path: &'a Path) -> Self {
        BlobFolder { path, real: real(path), spellings: Spellings::default() }
    }

    /// Writes the blobs of the sources, which are all that there are in `roots`, and removes the stale ones.
    pub fn update(mut self, built: &[Built<'_>], roots: &[PathBuf]) -> Result<Update, Error> {
        let mut plan = self.plan(built)?;
        let mut manifest = Manifest::open(self.path)?;
        let by_source: HashMap<String, &Built> = built.iter().map(|it| (self.source_name(it.0), it)).collect();
        for planned in plan.values() {
            self.refuse_takeover(planned, &manifest, &by_source)?;
        }

        let searched: Vec<PathBuf> = roots.iter().filter(|root| root.is_dir()).map(|root| real(root)).collect();
        let targets: HashSet<PathBuf> = plan.values().map(|it| identity(&self.path.join(&it.relative))).collect();
        let (mut update, mut sources) = (Update::default(), BTreeMap::new());
        for path in self.contents() {
            let relative = path.strip_prefix(self.path).unwrap_or(&path).to_owned();
            if is_staged_blob(&path) {
                // No other build is running here, so this one was interrupted.
                _ = fs::remove_file(&path);
                continue;
            } else if !is_blob(&path, &[]) || targets.contains(&identity(&path)) {
                continue;
            }
            let Some(source) = manifest.sources.get(&portable(&relative)) else {
                update.strays.extend((!searched.is_empty() && !is_hidden(&path)).then_some(path));
                continue;
            };
            let (source_path, name) = (self.source_path(source), portable(&relative));
            let is_searched = searched.iter().any(|root| source_path.starts_with(root));
            match by_source.get(source) {
                // An earlier build, of other paths, put this source's blob here.
                Some((file, Some(bytes))) => _ = plan.insert(name, Planned { relative, file, bytes }),
                Some((_, None)) => update.removed.push(path),
                None if is_searched && source_path.try_exists().is_ok_and(|exists| !exists) => {
                    update.removed.push(path)
                }
                None => {
                    update.strays.extend((!source_path.exists()).then_some(path));
                    sources.insert(name, source.clone());
                }
            }
        }

        let stage = |it: &Planned| Staged::new(&self.path.join(&it.relative), it.bytes).transpose();
        let changed = plan.values().filter_map(stage).collect::<Result<Vec<_>, _>>()?;
        (update.blobs, update.changed) = (plan.len(), changed.len());
        commit_all(changed, &update.removed)?;
        update.removed.iter().try_for_each(|blob| self.remove(blob))?;
        sources.extend(plan.into_iter().map(|(name, it)| (name, self.source_name(it.file))));
        manifest.sources = sources;
        manifest.save()?;
        Ok(update)
    }

    /// The blobs by their names in the manifest. Two that would be one file on any system are an error.
    fn plan<'b>(&self, built: &'b [Built<'_>]) -> Result<BTreeMap<String, Planned<'b>>, Error> {
        let (mut plan, mut owners) = (BTreeMap::new(), HashMap::new());
        for (file, bytes) in built.iter().filter_map(|(file, blob)| Some((*file, blob.as_deref()?))) {
            let relative = file.relative.with_extension("aib");
            let name = portable(&relative);
            if let Some(other) = owners.insert(folded_file_name(&name), file)
                && self.source_name(other) != self.source_name(file)
            {
                let [first, second, blob] = [&other.path, &file.path, &self.path.join(relative)].map(|it| shown(it));
                return Err(Error::in_files(format_args!("`{first}` and `{second}` would both become `{blob}`"))
                    .help("rename one of them, or build a folder that holds both"));
            }
            plan.insert(name, Planned { relative, file, bytes });
        }
        Ok(plan)
    }

    /// Fails if the blob would replace that of another source, which this build would then leave without one.
    fn refuse_takeover(
        &mut self,
        Planned { relative, file, .. }: &Planned<'_>,
        manifest: &Manifest,
        by_source: &HashMap<String, &Built<'_>>,
    ) -> Result<(), Error> {
        let blob = self.path.join(relative);
        let owner = match manifest.sources.get(&portable(relative)) {
            Some(source) if by_source.contains_key(source) => return Ok(()),
            Some(source) => self.source_path(source),
            // With nothing on record, a blob is presumed to come from a plain `aicc build`.
            None if file.is_named && real(&file.path).starts_with(real(TREES.as_ref())) => {
                real(TREES.as_ref()).join(&file.relative)
            }
            None => return Ok(()),
        };
        if !blob.is_file() || !owner.is_file() || identity(&owner) == real(&file.path) {
            return Ok(());
        }
        let owner = path_from(&real(".".as_ref()), &owner);
        let [source, blob, owner] = [&file.path, &blob, &owner].map(|path| shown(path));
        Err(Error::in_files(format_args!("`{source}` would replace `{blob}`, which is the blob of `{owner}`"))
            .help("build a folder that holds both, give --out another folder, or delete that blob first"))
    }

    /// How the manifest names a source. Links below the folder that was searched stay, since each has its own blob.
    fn source_name(&self, file: &Found) -> String {
        let searched = file.path.ancestors().nth(file.relative.components().count()).unwrap_or(Path::new(""));
        portable(&path_from(&self.real, &real(searched).join(&file.relative)))
    }

    /// Where the source with this name in the manifest is, or was.
    fn source_path(&mut self, name: &str) -> PathBuf {
        let spelling = self.spellings.of(&Disk, &self.real, name.as_ref());
        normalised(&self.real.join(if spelling.differs_in_case { name.into() } else { spelling.path }))
    }

    /// The files at any depth, but for those in hidden folders and in the folders of other builds.
    fn contents(&self) -> Vec<PathBuf> {
        let is_apart = |entry: &DirEntry| {
            let is_inner_folder = entry.depth() > 0 && entry.file_type().is_dir();
            is_inner_folder && (is_hidden(entry.path()) || entry.path().join(MANIFEST).exists())
        };
        let entries = WalkDir::new(self.path).sort_by_file_name().into_iter().filter_entry(|entry| !is_apart(entry));
        entries.flatten().filter(|entry| !entry.file_type().is_dir()).map(DirEntry::into_path).collect()
    }

    /// Also removes the folders that this leaves empty.
    fn remove(&self, blob: &Path) -> Result<(), Error> {
        fs::remove_file(blob)
            .map_err(|error| Error { is_worth_retrying: true, ..Error::cannot("remove", blob)(error) })?;
        _ = blob.ancestors().skip(1).take_while(|&folder| folder != self.path).try_for_each(fs::remove_dir);
        Ok(())
    }
}
