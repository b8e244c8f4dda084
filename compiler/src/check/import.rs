//! The other files that one names, and what it can know of them.

use std::path::{Path, PathBuf};
use std::sync::Arc;

use super::Meaning;
use super::names::{SchemaSummary, Scope};
use super::read::{NameRef, Reader, Slot};
use super::size::Size;
use crate::base::text::{composed, slashed};
use crate::base::{Code, Problem, abridged, quoted};
use crate::model::{self, Behaviour, NodeParameter, Parameter, Scenario};

/// What other files need to know of one. Much of it is there even if the file has errors.
#[derive(Clone)]
pub enum FileSummary {
    Schema(Arc<SchemaSummary>),
    Behaviour(Arc<BehaviourSummary>),
    Scenario(Option<Arc<Scenario>>),
    Blob(Arc<[u8]>),
}

impl FileSummary {
    /// It means something only if neither the file nor those that it needs have errors.
    pub fn model(&self) -> Option<model::File> {
        match self {
            FileSummary::Schema(schema) => Some(model::File::Schema(Arc::clone(&schema.model))),
            FileSummary::Behaviour(behaviour) => behaviour.model.clone().map(model::File::Behaviour),
            FileSummary::Scenario(scenario) => scenario.clone().map(model::File::Scenario),
            FileSummary::Blob(_) => None,
        }
    }
}

/// A behaviour, as far as it could be made out.
pub struct BehaviourSummary {
    pub is_tree: bool,
    /// It has a `Use` or a `use` that leads to a behaviour.
    pub uses_files: bool,
    pub scope: Scope,
    /// `None` if any has an error.
    pub parameters: Option<Parameters>,
    /// Without the defaults of its node parameters, which count only where they are not overridden.
    pub size: Size,
    pub default_sizes: Vec<Size>,
    pub model: Option<Arc<Behaviour>>,
}

/// A behaviour's `params`.
#[derive(Clone, Default)]
pub struct Parameters {
    pub values: Vec<Arc<Parameter>>,
    pub nodes: Vec<Arc<NodeParameter>>,
}

impl Parameters {
    /// In the order in which they are declared.
    pub fn slots(&self) -> Vec<Slot<'_>> {
        let values = self.values.iter().enumerate().map(|(at, it)| (it.declaration.site.span, Slot::Parameter(at, it)));
        let nodes =
            self.nodes.iter().enumerate().map(|(at, it)| (it.declaration.site.span, Slot::NodeParameter(at, it)));
        let mut all: Vec<_> = values.chain(nodes).collect();
        all.sort_by_key(|&(span, _)| span);
        all.into_iter().map(|(_, slot)| slot).collect()
    }
}

/// Where to look for a file.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Search {
    /// At a path from the file that names it.
    Beside,
    /// In the folders of schemas, nearest first.
    Schema,
    /// Beside the schema that includes it, and then in the folders of schemas.
    Include,
}

pub enum Lookup {
    Found(FileSummary),
    /// It is there, but not checked yet, or so broken that its own errors must do.
    Unusable,
    Missing,
    /// Only a path in another letter case leads to it.
    WrongCase,
    Unreadable(String),
    /// It waits for the file that asks. These are the files from it to that one.
    Cycle(Vec<PathBuf>),
}

/// The other files, as the checker sees them from one.
pub trait ImportResolver {
    /// Also gives the file's path, or where it would best be put.
    fn find(&self, name: &str, search: Search) -> (PathBuf, Lookup);

    /// The names of the files in the folders where this one was looked for.
    fn near(&self, name: &str, search: Search) -> Vec<String>;
}

/// Finds the files that one names, and reports those that cannot be used.
#[derive(Clone, Copy)]
pub struct Imports<'a> {
    pub file: &'a Reader<'a>,
    pub resolver: &'a dyn ImportResolver,
}

impl Imports<'_> {
    pub fn schema_named(self, name: NameRef<'_>, search: Search) -> Option<Arc<SchemaSummary>> {
        let name = self.file.portable(name)?;
        match self.find(name, search)? {
            FileSummary::Schema(schema) => Some(schema),
            other => self.wrong_file(name, &other, "a `Schema` is needed here"),
        }
    }

    /// What the named file holds.
    pub fn find(self, name: NameRef<'_>, search: Search) -> Option<FileSummary> {
        let name = self.file.unescaped(name)?;
        let (path, lookup) = self.resolver.find(name.text, search);
        if !matches!(lookup, Lookup::Missing) {
            self.file.refer(name.span, || Meaning::File(path.clone()));
        }
        let shown = || quoted(&slashed(&path));
        match lookup {
            Lookup::Found(content) => Some(content),
            Lookup::Unusable => None,
            Lookup::Missing => self.file.refuse(self.missing(name, search, &shown())),
            Lookup::WrongCase => self.file.refuse(self.wrong_case(name, search, &path)),
            Lookup::Unreadable(cause) => {
                let message = format!("{} cannot be read: {cause}", shown());
                self.file.fail(Code::UnreadableFile, name.span, message, "check that it is a file that you may read")
            }
            Lookup::Cycle(files) => {
                let names: Vec<String> = files.iter().map(|file| quoted(&slashed(file))).collect();
                let message = match &names[1..] {
                    [] => format!("{} needs itself", shown()),
                    [between @ .., _] if between.len() > 4 => {
                        format!("{} needs itself, by way of {} and {} more", shown(), names[1], between.len())
                    }
                    others => format!("{} needs itself, by way of {}", shown(), others.join(", then ")),
                };
                let help = "move what they share to a file of its own; to do something again, use `Repeat`, `Forever` or a transition";
                self.file.fail(Code::FileCycle, name.span, message, help)
            }
        }
    }

    fn wrong_case(self, name: NameRef<'_>, search: Search, actual: &Path) -> Problem {
        let shown = actual.to_string_lossy().replace('\\', "/");
        let message =
            format!("the path to {} is in the wrong letter case, which only some systems ignore", quoted(&shown));
        let has_extension = search == Search::Beside || name.text.to_lowercase().ends_with(".ron");
        let spelt = if has_extension { &shown } else { shown.rsplit_once('.').map_or(&*shown, |(stem, _)| stem) };
        // The written parts are the last ones of the path, but for `.` and `..`.
        let mut spelt = spelt.rsplit('/');
        let mut parts: Vec<&str> = name.text.rsplit(['/', '\\']).collect();
        for part in parts.iter_mut().take_while(|part| !matches!(**part, "" | "." | "..")) {
            *part = spelt.next().unwrap_or(part);
        }
        parts.reverse();
        match Some(parts.join("/")).filter(|meant| composed(meant) != name.text.replace('\\', "/")) {
            Some(meant) => self.file.suggest_path(name, Code::MissingFile, message, &meant),
            None => {
                let help = "spell each folder as it is on the disk, and call the folder of schemas `schemas`";
                Problem::new(Code::MissingFile, name.span, message, help)
            }
        }
    }

    fn missing(self, name: NameRef<'_>, search: Search, likeliest: &str) -> Problem {
        let (folder, file_name) = name.text.split_at(name.text.rfind(['/', '\\']).map_or(0, |slash| slash + 1));
        let nearby = if self.file.speller.is_spent() { Vec::new() } else { self.resolver.near(name.text, search) };
        // The extension is no likeness between two names.
        let stem = |file: &'_ str| file.rsplit_once('.').map_or(file, |(stem, _)| stem).to_owned();
        let stems: Vec<String> = nearby.iter().map(|file| stem(file)).collect();
        let meant = self.file.speller.nearest(&stem(file_name), stems.iter().map(String::as_str));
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
        let meant = meant.map(|position| format!("{}{}", folder.replace('\\', "/"), choices[position]));
        match meant.filter(|it| it != name.text) {
            Some(meant) => self.file.suggest_path(name, Code::MissingFile, message, &meant),
            None => Problem::new(Code::MissingFile, name.span, message, help),
        }
    }

    pub fn wrong_file<T>(self, path: NameRef<'_>, content: &FileSummary, need: &str) -> Option<T> {
        let found = match content {
            FileSummary::Blob(_) => "a compiled blob",
            FileSummary::Schema(_) => "a `Schema`",
            FileSummary::Scenario(_) => "a `Scenario`",
            FileSummary::Behaviour(behaviour) if behaviour.is_tree => "a `Tree`",
            FileSummary::Behaviour(_) => "a `Graph`",
        };
        let message = format!("`{}` holds {found}", abridged(path.text));
        self.file.fail(Code::WrongForm, path.span, message, format!("{need}, so name a file that holds one"))
    }
}
