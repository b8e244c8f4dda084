//! The latest moments of one agent, and the version of its behaviour that each ran under.

use alloc::boxed::Box;
use alloc::collections::VecDeque;
use alloc::vec::Vec;

use super::ring::Ring;
use super::{Recording, Sink};
use crate::format::{Magic, Saved, Section, Writer};
use crate::{Behaviour, Bindings};

/// Moments that are more reloads ago than this are forgotten, so that a recorder need not allocate.
const MOST_VERSIONS: usize = 64;

/// What a recording holds of one version of a behaviour.
#[derive(Clone, Copy)]
pub struct Version<'a> {
    pub(super) content_hash: u64,
    pub(super) blob: &'a [u8],
    pub(super) schema: &'a [u8],
}

/// Something that keeps a version of a behaviour.
pub trait HasVersion {
    /// That version.
    fn version(&self) -> Version<'_>;
}

impl<S: Bindings> HasVersion for Behaviour<S> {
    fn version(&self) -> Version<'_> {
        Version { content_hash: self.content_hash, blob: self.unlinked_blob(), schema: self.bindings().schema() }
    }
}

/// A copy of a [`Version`], whatever the type of its schema.
pub struct OwnedVersion {
    content_hash: u64,
    blob: Box<[u8]>,
    schema: Box<[u8]>,
}

impl From<Version<'_>> for OwnedVersion {
    fn from(Version { content_hash, blob, schema }: Version<'_>) -> Self {
        OwnedVersion { content_hash, blob: blob.into(), schema: schema.into() }
    }
}

impl HasVersion for OwnedVersion {
    fn version(&self) -> Version<'_> {
        Version { content_hash: self.content_hash, blob: &self.blob, schema: &self.schema }
    }
}

/// The moments that ran under one version.
struct Stretch<V> {
    version: V,
    /// The number of the first in the ring, which may be forgotten by now.
    first: u64,
}

/// Forgets the oldest moments to stay within its size.
pub struct History<V = OwnedVersion> {
    ring: Ring,
    stretches: VecDeque<Stretch<V>>,
}

impl<V: HasVersion> History<V> {
    /// Allocates `bytes` now, up to 1 GiB.
    pub fn new(bytes: usize) -> Self {
        History { ring: Ring::new(bytes.min(1 << 30)), stretches: VecDeque::with_capacity(MOST_VERSIONS) }
    }

    /// Forgets every moment.
    pub fn clear(&mut self) {
        self.ring.clear();
        self.stretches.clear();
    }

    /// Whether it holds no moment.
    pub fn is_empty(&self) -> bool {
        self.ring.numbers().is_empty()
    }

    /// The contents of a recording's file.
    pub fn to_bytes(&self) -> Vec<u8> {
        let mut earlier = Vec::new();
        let mut latest = None::<Writer>;
        let ends = self.stretches.iter().skip(1).map(|next| next.first).chain([u64::MAX]);
        for (stretch, end) in self.stretches.iter().zip(ends) {
            let moments = self.ring.moments(stretch.first..end);
            if moments.is_empty() {
                continue;
            }
            let (Version { content_hash, blob, schema }, mut file) = (stretch.version.version(), Writer::default());
            file.extend(Section::RecordedBlob, blob);
            file.extend(Section::Schema, schema);
            file.extend(Section::Agent, &moments);
            file.push(Section::Saved, Saved { now: 0, seed: 0, content_hash });
            if let Some(before) = latest.replace(file).map(|file| file.finish(Magic::Recording)) {
                earlier.extend((before.len() as u32).to_le_bytes());
                earlier.extend(before);
            }
        }
        let mut file = latest.unwrap_or_default();
        file.extend(Section::EarlierRecordings, &earlier);
        file.finish(Magic::Recording)
    }

    /// Adds the moment that `write` writes. `keep` is called if it is the first under its version.
    pub(crate) fn add<R>(
        &mut self,
        version: Version<'_>,
        keep: impl FnOnce() -> V,
        write: impl FnOnce(&mut dyn Sink) -> R,
    ) -> R {
        let is_same = |known: Version<'_>| known.content_hash == version.content_hash && known.schema == version.schema;
        if !self.stretches.back().is_some_and(|latest| is_same(latest.version.version())) {
            let kept = self.ring.numbers();
            while self.stretches.len() == MOST_VERSIONS
                || self.stretches.get(1).is_some_and(|it| it.first <= kept.start)
            {
                self.stretches.pop_front();
            }
            self.stretches.push_back(Stretch { version: keep(), first: kept.end });
        }
        self.ring.open();
        let result = write(&mut self.ring);
        self.ring.close();
        result
    }
}

impl History {
    /// Adds the moments of a recording.
    pub fn append(&mut self, recording: &Recording<'_>) {
        let (blob, schema) = (recording.blob.unwrap_or_default(), recording.schema.schema());
        let version = Version { content_hash: recording.content_hash, blob, schema };
        for moment in recording.moment_bytes().flatten() {
            self.add(version, || version.into(), |sink| sink.extend(moment));
        }
    }
}
