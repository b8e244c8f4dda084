//! The other files that one names.

use std::path::PathBuf;
use std::sync::Arc;

use super::form::Spelled;
use super::schema::SchemaOutline;
use super::{Checker, Meaning, Outline};
use crate::base::{Code, Problem, abridged, quoted};
use crate::syntax::{Value, ValueKind};
use crate::vocabulary::Kind;

/// Where to look for a file.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) enum Search {
    /// At a path from the file that names it.
    Beside,
    /// In the folders of schemas, nearest first.
    Schema,
    /// Beside the schema that includes it, and then in the folders of schemas.
    Include,
}

pub(crate) enum Content {
    Source(Outline),
    Blob(Arc<[u8]>),
}

pub(crate) enum Lookup {
    Found(Content),
    /// It is there, but not checked yet, or so broken that its own errors must do.
    Unusable,
    Missing,
    Unreadable(String),
    /// It waits for the file that asks. These are the files from it to that one.
    Cycle(Vec<PathBuf>),
}

/// The other files, as the checker sees them from one.
pub(crate) trait Neighbours {
    /// Also gives the file's path, or where it would best be put.
    fn find(&mut self, name: &str, search: Search) -> (PathBuf, Lookup);

    /// The names of the files in the folders where this one was looked for.
    fn near(&mut self, name: &str, search: Search) -> Vec<String>;
}

impl<'a> Checker<'a> {
    pub(super) fn path(&mut self, value: &'a Value) -> Option<Spelled<'a>> {
        match &value.kind {
            ValueKind::Text(text) if !text.is_empty() => Spelled::of(value),
            _ => self.expected_kind(value, Kind::Path),
        }
    }

    /// What a blob is made from must be found on every machine, so its path cannot start at the top of one.
    pub(super) fn portable<'p>(&mut self, path: Spelled<'p>) -> Option<Spelled<'p>> {
        if !matches!(path.text.as_bytes(), [b'/' | b'\\', ..] | [b'A'..=b'Z' | b'a'..=b'z', b':', ..]) {
            return Some(path);
        }
        let message = format!("{} is an absolute path, which other machines will not have", quoted(path.text));
        let help = "write the way from this file's folder, such as `../common/melee.ron`";
        self.fail(Code::WrongForm, path.span, message, help)
    }

    /// The file at a path from this one.
    pub(super) fn file_at(&mut self, path: Spelled<'_>) -> Option<Content> {
        self.search(path, Search::Beside)
    }

    pub(super) fn schema_named(&mut self, name: Spelled<'_>, search: Search) -> Option<Arc<SchemaOutline>> {
        let name = self.portable(name)?;
        match self.search(name, search)? {
            Content::Source(Outline::Schema(schema)) => Some(schema),
            other => self.wrong_file(name, &other, "a `Schema` is needed here"),
        }
    }

    fn search(&mut self, name: Spelled<'_>, search: Search) -> Option<Content> {
        let (path, lookup) = self.neighbours.find(name.text, search);
        if !matches!(lookup, Lookup::Missing) {
            self.refer(name.span, || Meaning::File(path.clone()));
        }
        let shown = || quoted(&path.to_string_lossy());
        match lookup {
            Lookup::Found(content) => Some(content),
            Lookup::Unusable => None,
            Lookup::Missing => {
                let problem = self.missing(name, search, &shown());
                self.refuse(problem)
            }
            Lookup::Unreadable(cause) => {
                let message = format!("{} cannot be read: {cause}", shown());
                self.fail(Code::UnreadableFile, name.span, message, "check that it is a file that you may read")
            }
            Lookup::Cycle(files) => {
                let names: Vec<String> = files.iter().map(|file| quoted(&file.to_string_lossy())).collect();
                let message = match &names[1..] {
                    [] => format!("{} needs itself", shown()),
                    [between @ .., _] if between.len() > 4 => {
                        format!("{} needs itself, by way of {} and {} more", shown(), names[1], between.len())
                    }
                    others => format!("{} needs itself, by way of {}", shown(), others.join(", then ")),
                };
                let help = "move what they share to a file of its own; to repeat a tree, use `Repeat` or `Forever`";
                self.fail(Code::FileCycle, name.span, message, help)
            }
        }
    }

    fn missing(&mut self, name: Spelled<'_>, search: Search, likeliest: &str) -> Problem {
        let (folder, file) = name.text.split_at(name.text.rfind(['/', '\\']).map_or(0, |slash| slash + 1));
        let nearby = if self.speller.is_spent() { Vec::new() } else { self.neighbours.near(name.text, search) };
        // The extension is no likeness between two names.
        let stem = |file: &'_ str| file.rsplit_once('.').map_or(file, |(stem, _)| stem).to_owned();
        let stems: Vec<String> = nearby.iter().map(|file| stem(file)).collect();
        let meant = self.speller.nearest(&stem(file), stems.iter().map(String::as_str));
        let meant = stems.iter().position(|stem| Some(&**stem) == meant);
        let (message, help, choices) = if search == Search::Beside {
            let help = format!(
                "paths start from this file's folder, so this one means {likeliest}; create it, or mend the path"
            );
            (format!("there is no file {}", quoted(name.text)), help, &nearby)
        } else {
            let help = format!(
                "create {likeliest}; schemas are looked for in `schemas/` folders beside and above this file, or in `--schemas`"
            );
            (format!("there is no schema {}", quoted(name.text)), help, &stems)
        };
        match meant
            .map(|position| format!("{}{}", folder.replace('\\', "/"), choices[position]))
            .filter(|it| it != name.text)
        {
            Some(meant) => self.respell(name, Code::MissingFile, message, &meant),
            None => Problem::new(Code::MissingFile, name.span, message, help),
        }
    }

    pub(super) fn wrong_file<T>(&mut self, path: Spelled<'_>, content: &Content, need: &str) -> Option<T> {
        let found = match content {
            Content::Blob(_) => "a compiled blob",
            Content::Source(Outline::Schema(_)) => "a `Schema`",
            Content::Source(Outline::Scenario(_)) => "a `Scenario`",
            Content::Source(Outline::Behaviour(behaviour)) if behaviour.is_tree => "a `Tree`",
            Content::Source(Outline::Behaviour(_)) => "a `Graph`",
        };
        let message = format!("`{}` holds {found}", abridged(path.text));
        self.fail(Code::WrongForm, path.span, message, format!("{need}, so name a file that holds one"))
    }
}
