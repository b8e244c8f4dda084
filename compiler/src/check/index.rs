//! What each name in a file means, for editors.

use std::path::PathBuf;
use std::sync::Arc;

use super::Symbol;
use crate::base::{Source, Span};
use crate::vocabulary::{Field, Word};

/// The names of one file, as far as they can be made out. Errors do not stop it from being made.
#[derive(Debug)]
pub struct Index {
    /// The text that the spans refer to.
    pub source: Arc<Source>,
    /// In order of place. A declaration refers to itself.
    pub references: Vec<Reference>,
    /// The file's schemas and behaviours, and the runs of a scenario's steps. One may lie inside another.
    pub regions: Vec<Region>,
}

/// A name or a path, and what it was found to mean.
#[derive(Clone, Debug)]
pub struct Reference {
    /// The name, without any quotes.
    pub span: Span,
    /// What it means.
    pub meaning: Meaning,
}

/// What a [`Reference`] leads to.
#[derive(Clone, Debug)]
pub enum Meaning {
    /// Something in this file or another.
    Declared(Symbol),
    /// A word of the language.
    Word(&'static Word),
    /// A field of such a word.
    Field(&'static Field),
    /// A file.
    File(PathBuf),
}

/// A stretch of a file, and the names that can be used in it.
#[derive(Debug)]
pub struct Region {
    /// The stretch.
    pub span: Span,
    /// The behaviour's own names, its schema's, and its states.
    pub symbols: Vec<Symbol>,
}

impl Index {
    /// The reference at or just before a byte.
    pub fn reference_at(&self, offset: u32) -> Option<&Reference> {
        let started = self.references.partition_point(|reference| reference.span.start <= offset);
        self.references[..started].last().filter(|reference| offset <= reference.span.end)
    }

    /// The declared names that can be used at a byte.
    pub fn symbols_at(&self, offset: u32) -> &[Symbol] {
        let around = self.regions.iter().filter(|region| (region.span.start..=region.span.end).contains(&offset));
        around.min_by_key(|region| region.span.range().len()).map_or(&[], |region| &region.symbols)
    }
}
