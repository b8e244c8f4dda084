//! The types that carry a schema's values: enums, memory, events, phases and the blackboard.

use aicc_runtime::dynamic;
use aicc_runtime::glue::Signature;

use super::Module;
use super::spelling::{Rust, doc, ty, value};
use crate::generate::code::{CodeWriter, emit, list};
use crate::generate::names::{Naming, Role};
use crate::generate::with_offsets;
use crate::model::{Event, Function, Type};

impl Module<'_> {
    pub(super) fn enums(&self, code: &mut CodeWriter) {
        for enumeration in self.schema.enums.iter().filter(|it| self.owns(&it.declaration)) {
            let name = Rust.name(Role::Enum, &enumeration.declaration);
            let spell = |variant| Rust.name(Role::Variant(&enumeration.declaration), variant);
            code.gap();
            doc(code, &enumeration.declaration);
            emit!(code, "#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]\npub enum {name} {{");
            for (position, variant) in enumeration.variants.iter().enumerate() {
                doc(code, variant);
                emit!(code, "{}{},", if position == 0 { "#[default]\n" } else { "" }, spell(variant));
            }
            emit!(
                code,
                "}}

                impl glue::Data for {name} {{
                    const WIDTH: glue::Width = glue::Width::Word;

                    #[inline]
                    fn to_raw(self) -> glue::Raw {{
                        glue::Raw::word(self as u32)
                    }}

                    #[inline]
                    fn from_raw(raw: glue::Raw) -> Self {{
                        match raw.0[0] {{"
            );
            for (position, variant) in enumeration.variants.iter().enumerate().skip(1) {
                emit!(code, "{position} => Self::{},", spell(variant));
            }
            emit!(code, "_ => Self::{},\n}}\n}}\n}}", spell(&enumeration.variants[0]));
        }
    }

    pub(super) fn memories(&self, code: &mut CodeWriter) {
        for action in self.schema.functions.iter().filter(|it| !it.memory().is_empty() && self.owns(&it.declaration)) {
            self.memory(code, action);
        }
    }

    fn memory(&self, code: &mut CodeWriter, action: &Function) {
        let (name, default) = (Rust.name(Role::Memory, &action.declaration), self.prelude("default", "Default"));
        let role = Role::MemoryField(&action.declaration);
        let fields = || with_offsets(action.memory()).map(|(f, offset)| (f, Rust.name(role, &f.declaration), offset));
        emit!(code, "\n/// What `{}` keeps from call to call.", action.declaration.name);
        emit!(code, "#[derive(Clone, Copy, Debug, PartialEq)]\npub struct {name} {{");
        for (field, name, _) in fields() {
            doc(code, &field.declaration);
            emit!(code, "pub {name}: {},", ty(&field.ty));
        }
        emit!(code, "}}\n\nimpl {default} for {name} {{\n#[inline]\nfn default() -> Self {{\nSelf {{");
        fields().for_each(|(field, name, _)| emit!(code, "{name}: {},", value(&field.default)));
        code.lines("}\n}\n}");
        let bytes = action.memory_bytes();
        emit!(code, "\nimpl glue::ActionMemory for {name} {{\nconst BYTES: usize = {bytes};");
        code.lines("\n#[inline]\nfn load(bytes: &[u8]) -> Self {\nSelf {");
        fields().for_each(|(_, name, offset)| emit!(code, "{name}: glue::Data::load(bytes, {offset}),"));
        code.lines("}\n}\n\n#[inline]\nfn store(&self, bytes: &mut [u8]) {");
        fields().for_each(|(_, name, offset)| emit!(code, "glue::Data::store(self.{name}, bytes, {offset});"));
        code.lines("}\n}");
    }

    pub(super) fn events(&self, code: &mut CodeWriter) {
        let name = |event: &Event| Rust.name(Role::Event, &event.declaration);
        code.lines(
            "\n/// What the game can send to a tick.\n#[derive(Clone, Copy, Debug, PartialEq)]\npub enum Event {",
        );
        for event in &self.schema.events {
            doc(code, &event.declaration);
            if event.fields.is_empty() {
                emit!(code, "{},", name(event));
                continue;
            }
            emit!(code, "{} {{", name(event));
            for field in &event.fields {
                doc(code, &field.declaration);
                emit!(
                    code,
                    "{}: {},",
                    Rust.name(Role::EventField(&event.declaration), &field.declaration),
                    ty(&field.ty)
                );
            }
            code.lines("},");
        }
        code.lines("}\n\nimpl glue::Event for Event {\n#[inline]\nfn id(&self) -> glue::EventId {\nmatch *self {");
        for (number, event) in self.schema.events.iter().enumerate() {
            let data = if event.fields.is_empty() { "" } else { " { .. }" };
            emit!(code, "Self::{}{data} => glue::EventId({number}),", name(event));
        }
        code.lines("}\n}\n\n#[inline]\nfn field(&self, index: usize) -> glue::Raw {\nmatch (*self, index) {");
        for event in &self.schema.events {
            for (index, field) in event.fields.iter().enumerate() {
                let (event, field) = (name(event), Rust.name(Role::EventField(&event.declaration), &field.declaration));
                emit!(code, "(Self::{event} {{ {field}, .. }}, {index}) => glue::Data::to_raw({field}),");
            }
        }
        code.lines("_ => glue::Raw::ZERO,\n}\n}\n}");
    }

    pub(super) fn phases(&self, code: &mut CodeWriter) {
        code.lines("\n/// What the game can run apart from the tick.");
        code.lines("#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]\npub enum Phase {");
        for phase in &self.schema.phases {
            doc(code, phase);
            emit!(code, "{},", Rust.name(Role::Phase, phase));
        }
        let from = self.prelude("convert", "From");
        emit!(code, "}}\n\nimpl {from}<Phase> for glue::PhaseId {{\n#[inline]\nfn from(phase: Phase) -> Self {{");
        code.lines("match phase {");
        for (number, phase) in self.schema.phases.iter().enumerate() {
            emit!(code, "Phase::{} => Self({number}),", Rust.name(Role::Phase, phase));
        }
        code.lines("}\n}\n}");
    }

    pub(super) fn blackboard(&self, code: &mut CodeWriter) {
        let variables = || self.schema.blackboard.iter().map(|variable| (&variable.declaration, ty(&variable.ty)));
        let bytes = self.generic("B");
        emit!(code, "\n/// An agent's variables.\n#[derive(Clone, Copy)]\npub struct Blackboard<{bytes}>({bytes});");

        emit!(code, "\nimpl<{bytes}: glue::Load> Blackboard<{bytes}> {{");
        for (variable, ty) in variables() {
            let (getter, key) = (Rust.name(Role::Getter, variable), Rust.name(Role::Key, variable));
            doc(code, variable);
            emit!(code, "#[inline]\npub fn {getter}(&self) -> {ty} {{\nself.0.load(variables::{key})\n}}\n");
        }
        emit!(code, "}}\n\nimpl<{bytes}: glue::Store> Blackboard<{bytes}> {{");
        for (variable, ty) in variables() {
            let (setter, key) = (Rust.name(Role::Setter, variable), Rust.name(Role::Key, variable));
            doc(code, variable);
            emit!(code, "#[inline]\npub fn {setter}(&mut self, value: {ty}) {{");
            emit!(code, "self.0.store(variables::{key}, value);\n}}\n");
        }

        emit!(code, "}}\n\nimpl<{bytes}: glue::Load> ::core::fmt::Debug for Blackboard<{bytes}> {{");
        code.lines("fn fmt(&self, f: &mut ::core::fmt::Formatter<'_>) -> ::core::fmt::Result {");
        code.lines("let mut fields = f.debug_struct(\"Blackboard\");");
        for (variable, _) in variables() {
            emit!(code, "fields.field({:?}, &Self::{}(self));", variable.name, Rust.name(Role::Getter, variable));
        }
        code.lines("fields.finish()\n}\n}");
        self.keys(code);
    }

    fn keys(&self, code: &mut CodeWriter) {
        code.lines("\n/// The variables of the blackboard, each as a value that names it.\npub mod variables {");
        let variables = || self.schema.blackboard.iter().map(|variable| &**variable);
        let enums = self.schema.enums.iter().map(|enumeration| Type::Enum(enumeration.clone()));
        let used = enums.filter(|enumeration| variables().any(|variable| variable.ty == *enumeration));
        emit!(
            code,
            "use super::{{{}}};\n",
            list(["aicc".into(), "glue".into()].into_iter().chain(used.map(|e| ty(&e))))
        );
        let lowered = dynamic::Schema::new(crate::lower::schema(self.schema));
        let ids = lowered.iter().flat_map(|schema| Signature::of_variables(schema.interface()));
        for (position, ((variable, offset), Signature(id))) in with_offsets(variables()).zip(ids).enumerate() {
            let (key, ty) = (Rust.name(Role::Key, &variable.declaration), ty(&variable.ty));
            doc(code, &variable.declaration);
            emit!(
                code,
                "pub const {key}: aicc::Variable<{ty}> = glue::variable({position}, {offset}).with_id({id:#018x});"
            );
        }
        code.lines("}");
    }
}
