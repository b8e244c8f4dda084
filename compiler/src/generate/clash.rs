//! Names in a schema that would become the same identifier.
//!
//! That does no harm to a game in another language, or to one without generated code. So checking a schema warns of it,
//! and only generating the code is refused.

use std::collections::{BTreeMap, HashMap, HashSet};
use std::path::Path;
use std::sync::Arc;

use super::names::{Naming, Role};
use super::{Language, c, cpp, csharp, is_lasting, rust};
use crate::base::text::shown;
use crate::base::{Code, Diagnostic, Problem, joined, quoted};
use crate::model::{Declaration, Schema, Site};

type Identifier<'a> = (Role<'a>, &'a Declaration);

struct Clash<'a> {
    earlier: Identifier<'a>,
    later: Identifier<'a>,
    /// The identifier that both would be, and the languages in which they would.
    spellings: Vec<(String, Vec<&'static str>)>,
}

/// Why no code can be generated in this language.
pub(super) fn errors(schema: &Schema, language: Language) -> Vec<Diagnostic> {
    let error = |clash: &Clash<'_>| {
        let site = &clash.later.1.site;
        Diagnostic::new(Arc::clone(&site.source), clash.problem(site)).into_error()
    };
    // The C++ header holds the C header.
    let languages = if language == Language::Cpp { &[Language::C, Language::Cpp][..] } else { &[language] };
    clashes(schema, languages).iter().map(error).collect()
}

/// Why these schemas cannot be Rust modules side by side.
pub(super) fn module_errors(schemas: &[&Schema]) -> Vec<Diagnostic> {
    let (mut taken, mut found) = (HashMap::new(), Vec::new());
    for schema in schemas {
        let name = rust::module_name(&schema.site);
        if let Some(other) = taken.insert(name.clone(), file(schema)) {
            let message = format!("this schema and {} would both be the module {}", shown(other), quoted(&name));
            let problem = Problem::new(Code::NameClash, schema.site.span, message, "rename one of the files");
            found.push(Diagnostic::new(Arc::clone(&schema.site.source), problem).into_error());
        }
        found.extend(errors(schema, Language::Rust));
    }
    found
}

/// The clashes in any language, but for those that an included schema has by itself.
pub(crate) fn warnings(schema: &Schema) -> Vec<Problem> {
    let included: Vec<HashSet<&Path>> =
        schema.includes.iter().map(|it| it.with_includes().map(file).collect()).collect();
    let warning = |clash: &Clash<'_>| {
        let sites = [&clash.later.1.site, &clash.earlier.1.site];
        if included.iter().any(|files| sites.iter().all(|site| files.contains(site.source.path()))) {
            return None;
        }
        let own = sites.into_iter().find(|site| site.source.path() == file(schema));
        let mut problem = clash.problem(own.unwrap_or(&schema.site));
        problem.help += "; if the game needs no such code, write `// allow(name_clash)` above this";
        Some(problem)
    };
    clashes(schema, &[Language::Rust, Language::C, Language::Cpp, Language::CSharp])
        .iter()
        .filter_map(warning)
        .collect()
}

fn file(schema: &Schema) -> &Path {
    schema.site.source.path()
}

/// One for each name that comes out as an earlier one did, in order of place.
fn clashes<'a>(schema: &'a Schema, languages: &[Language]) -> Vec<Clash<'a>> {
    let (identifiers, mut clashes) = (identifiers(schema), BTreeMap::new());
    for language in languages {
        let naming: &dyn Naming = match language {
            Language::Rust => &rust::Rust,
            Language::C => &c::C::new(schema),
            Language::Cpp => &cpp::Cpp::new(schema),
            Language::CSharp => &csharp::CSharp::new(schema),
        };
        let mut taken = HashMap::new();
        for &later @ (role, declaration) in &identifiers {
            let Some(scope) = naming.scope(role) else { continue };
            let identifier = naming.name(role, declaration);
            if let Some(earlier) = taken.insert((scope, identifier.clone()), later) {
                let place = (declaration.site.source.path(), declaration.site.span);
                let clash = clashes.entry(place).or_insert(Clash { earlier, later, spellings: Vec::new() });
                if std::ptr::eq(clash.earlier.1, earlier.1) {
                    clash.add(identifier, language.name());
                }
            }
        }
    }
    clashes.into_values().collect()
}

impl Clash<'_> {
    /// A variable has several identifiers, of which the first tells enough.
    fn add(&mut self, identifier: String, language: &'static str) {
        if self.spellings.iter().any(|(_, languages)| languages.contains(&language)) {
            return;
        }
        match self.spellings.iter_mut().find(|(known, _)| *known == identifier) {
            Some((_, languages)) => languages.push(language),
            None => self.spellings.push((identifier, vec![language])),
        }
    }

    /// Marks `marked`, and tells where else the two names stand.
    fn problem(&self, marked: &Site) -> Problem {
        let [later, earlier] =
            [self.later, self.earlier].map(|(role, it)| format!("{} {}", noun(role), quoted(&it.name)));
        let spell = |(identifier, languages): &(String, Vec<&str>)| {
            format!("{} in {}", quoted(identifier), joined(languages, "and"))
        };
        let spellings: Vec<String> = self.spellings.iter().map(spell).collect();
        let message = format!("{later} and {earlier} would both be {}", spellings.join(", and "));
        let mut problem = Problem::new(Code::NameClash, marked.span, message, "rename one of them");
        for Declaration { name, site: Site { source, span }, .. } in [self.later.1, self.earlier.1] {
            if source.path() != marked.source.path() {
                let (file, line) = (shown(source.path()), source.position(span.start).line);
                problem.help += &format!("; {} is at {file}:{line}", quoted(name));
            } else if *span != marked.span {
                problem = problem.with_note(*span, "the other one");
            }
        }
        problem
    }
}

fn noun(role: Role<'_>) -> &'static str {
    match role {
        Role::Enum => "the enum",
        Role::Variant(_) => "the variant",
        Role::Getter | Role::Key => "the variable",
        Role::Setter | Role::GroupSetter(_) => "the setter of",
        Role::GroupGetter(_) => "the getter of",
        Role::Group | Role::AnyGroup | Role::Lender => "the group",
        Role::Function => "the method for",
        Role::Parameter(_) => "the parameter",
        Role::Halt => "the halt of",
        Role::Memory => "the memory of",
        Role::MemoryField(_) | Role::EventField(_) => "the field",
        Role::Event => "the event",
        Role::Phase => "the phase",
    }
}

/// Every identifier that a schema calls for.
fn identifiers(schema: &Schema) -> Vec<Identifier<'_>> {
    let mut identifiers = Vec::new();
    for enumeration in &schema.enums {
        identifiers.push((Role::Enum, &enumeration.declaration));
        identifiers
            .extend(enumeration.variants.iter().map(|variant| (Role::Variant(&enumeration.declaration), variant)));
    }
    for variable in &schema.blackboard {
        identifiers.extend([Role::Getter, Role::Setter, Role::Key].map(|role| (role, &variable.declaration)));
    }
    for function in &schema.functions {
        let owner = &function.declaration;
        identifiers.push((Role::Function, owner));
        identifiers.extend(is_lasting(function).then_some((Role::Halt, owner)));
        identifiers.extend((!function.memory().is_empty()).then_some((Role::Memory, owner)));
        identifiers
            .extend(function.parameters.iter().map(|parameter| (Role::Parameter(function), &parameter.declaration)));
        identifiers.extend(function.memory().iter().map(|field| (Role::MemoryField(owner), &field.declaration)));
    }
    for event in &schema.events {
        identifiers.push((Role::Event, &event.declaration));
        identifiers.extend(event.fields.iter().map(|field| (Role::EventField(&event.declaration), &field.declaration)));
    }
    for group in &schema.groups {
        let owner = &group.declaration;
        identifiers.extend([(Role::Group, owner), (Role::AnyGroup, owner), (Role::Lender, owner)]);
        for variable in &group.vars {
            identifiers
                .extend([Role::GroupGetter(owner), Role::GroupSetter(owner)].map(|role| (role, &variable.declaration)));
        }
        identifiers.extend(group.tokens.iter().map(|token| (Role::GroupGetter(owner), &token.declaration)));
    }
    identifiers.extend(schema.phases.iter().map(|phase| (Role::Phase, &**phase)));
    identifiers
}
