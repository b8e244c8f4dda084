//! What a module takes from those of the schemas that it includes, when they are generated side by side.

use std::collections::HashMap;

use super::Module;
use super::spelling::{Rust, module_name};
use crate::generate::code::{CodeWriter, emit, list};
use crate::generate::names::{Naming, Role};
use crate::generate::with_offsets;
use crate::model::{Declaration, Schema, Site};

impl Module<'_> {
    /// Whether this module declares it, and not a sibling.
    pub(super) fn owns(&self, declaration: &Declaration) -> bool {
        self.path_to(&declaration.site).is_empty()
    }

    /// What stands before the name of something that is declared at `site`: the path of a sibling, or nothing.
    pub(super) fn path_to(&self, site: &Site) -> String {
        if self.has_siblings && site.source.path() != self.schema.site.source.path() {
            format!("super::super::{}::", module_name(site))
        } else {
            String::new()
        }
    }

    /// The schemas whose `Host` a host of this one implements, with its own last.
    pub(super) fn host_schemas(&self) -> Vec<&Schema> {
        let mut schemas = if self.has_siblings { self.schema.with_includes().collect() } else { vec![self.schema] };
        schemas.reverse();
        schemas
    }

    /// What follows `trait Host`.
    pub(super) fn supertraits(&self) -> String {
        let included = self.schema.includes.iter().filter(|_| self.has_siblings);
        let traits: Vec<_> = included.map(|schema| self.path_to(&schema.site) + "Host").collect();
        if traits.is_empty() { String::new() } else { format!(": {}", traits.join(" + ")) }
    }

    pub(super) fn reexports(&self, code: &mut CodeWriter) {
        let Schema { enums, functions, groups, .. } = self.schema;
        let enums = enums.iter().map(|it| (Role::Enum, &it.declaration));
        let memories = functions.iter().filter(|it| !it.memory().is_empty()).map(|it| (Role::Memory, &it.declaration));
        let groups = groups.iter().flat_map(|it| [Role::Group, Role::AnyGroup].map(|role| (role, &it.declaration)));
        code.gap();
        for (role, declaration) in enums.chain(memories).chain(groups).filter(|(_, it)| !self.owns(it)) {
            emit!(code, "pub use {}{};", self.path_to(&declaration.site), Rust.name(role, declaration));
        }
    }

    /// `Includes` for itself and for each schema that it includes, with the conversions that those need.
    pub(super) fn includes(&self, code: &mut CodeWriter) {
        let variables = with_offsets(self.schema.blackboard.iter().map(|variable| &**variable));
        let offsets: HashMap<_, _> = variables.map(|(it, offset)| (&it.declaration.name, offset)).collect();
        for base in self.host_schemas().into_iter().filter(|_| self.has_siblings) {
            let path = self.path_to(&base.site);
            let offsets = list(base.blackboard.iter().map(|it| offsets[&it.declaration.name].to_string()));
            emit!(code, "\nimpl aicc::Includes<{path}Schema> for Schema {{");
            emit!(code, "const OFFSETS: &'static [u32] = &[{offsets}];\n}}");
            if path.is_empty() {
                continue;
            }
            let events = base.events.iter().map(|event| {
                let (name, role) = (Rust.name(Role::Event, &event.declaration), Role::EventField(&event.declaration));
                let fields = list(event.fields.iter().map(|field| Rust.name(role, &field.declaration)));
                if fields.is_empty() { name } else { format!("{name} {{ {fields} }}") }
            });
            self.conversion(code, &path, "Event", events);
            self.conversion(code, &path, "Phase", base.phases.iter().map(|phase| Rust.name(Role::Phase, phase)));
        }
    }

    /// From a sibling's enum to this module's, which has the same variants and more.
    fn conversion(&self, code: &mut CodeWriter, path: &str, name: &str, variants: impl Iterator<Item = String>) {
        emit!(code, "\nimpl {}<{path}{name}> for {name} {{", self.prelude("convert", "From"));
        emit!(code, "#[inline]\nfn from(included: {path}{name}) -> Self {{\nmatch included {{");
        variants.for_each(|variant| emit!(code, "{path}{name}::{variant} => Self::{variant},"));
        code.lines("}\n}\n}");
    }
}
