//! A schema as a header for C++: the C header, and classes that join it to the library's `aicc.hpp`.

mod host;
mod spelling;

pub(super) use self::spelling::Cpp;
use self::spelling::literal;
use super::c::{self, doc};
use super::code::{CodeWriter, emit, list};
use super::group::GroupPlan;
use super::names::{Naming, Role};
use crate::base::text::composed;
use crate::model::{Declaration, Schema, Type, Variable};

pub(super) fn generate(schema: &Schema) -> String {
    let cpp = Cpp::new(schema);
    let mut code = CodeWriter::default();
    code.verbatim(&super::banner(schema));
    cpp.c.header(&mut code, schema);
    let guard = format!("{}_SCHEMA_HPP", cpp.c.constant_prefix);
    emit!(code, "\n#ifndef {guard}\n#define {guard}\n\n#include \"aicc.hpp\"\n\nnamespace {} {{", cpp.namespace);
    cpp.types(&mut code, schema);
    cpp.events(&mut code, schema);
    cpp.groups(&mut code, schema);
    cpp.host(&mut code, schema);
    cpp.schema(&mut code, schema);
    cpp.agent(&mut code, schema);
    cpp.crowd(&mut code, schema);
    code.lines("}\n\n#endif");
    c::marked_as_utf8(code.finish())
}

impl Cpp {
    fn types(&self, code: &mut CodeWriter, schema: &Schema) {
        for enumeration in super::enumerations(schema, self, "") {
            code.gap();
            doc(code, enumeration.doc);
            emit!(code, "enum class {} {{", enumeration.name);
            for (member, about) in &enumeration.members {
                doc(code, about);
                emit!(code, "{member},");
            }
            code.lines("};");
        }
        for action in schema.functions.iter().filter(|function| !function.memory().is_empty()) {
            let owner = &action.declaration;
            emit!(code, "\n/** What `{}` keeps from call to call. */", owner.name);
            emit!(code, "struct {} {{", self.name(Role::Memory, owner));
            for field in action.memory() {
                doc(code, &field.declaration.doc);
                emit!(code, "{} {};", self.ty(&field.ty), self.name(Role::MemoryField(owner), &field.declaration));
            }
            code.lines("};");
        }
    }

    fn events(&self, code: &mut CodeWriter, schema: &Schema) {
        emit!(code, "\n/** An event with its data, to send to an agent. */");
        emit!(code, "struct Event : ::{}Event {{", self.c.type_prefix);
        for event in &schema.events {
            let role = Role::EventField(&event.declaration);
            let fields = || event.fields.iter().map(|field| (&field.ty, self.name(role, &field.declaration)));
            code.gap();
            doc(code, &event.declaration.doc);
            emit!(
                code,
                "[[nodiscard]] static Event {}({}) {{\nreturn {{::{}({})}};\n}}",
                self.constructor(&event.declaration),
                list(fields().map(|(ty, name)| format!("{} {name}", self.ty(ty)))),
                self.c.constructor(&event.declaration),
                list(fields().map(|(ty, name)| self.unwrap(ty, &name)))
            );
        }
        code.lines("};");
    }

    fn groups(&self, code: &mut CodeWriter, schema: &Schema) {
        for GroupPlan { group, fingerprint, .. } in GroupPlan::all(schema) {
            let owner = &group.declaration;
            let [name, any] = [Role::Group, Role::AnyGroup].map(|role| self.name(role, owner));
            emit!(code, "\n/** A `{}` of any schema that has it. */", owner.name);
            emit!(code, "using {any} = aicc::BasicGroup<{fingerprint:#018x}>;\n");
            doc(code, format!("{}\nWhat the agents of one `{}` share.", owner.doc, owner.name).trim());
            emit!(code, "struct {name} : {any} {{\n{name}() : {any}({}) {{}}", self.global(Role::Group, owner));
            for variable in &group.vars {
                self.accessors(code, [Role::GroupGetter(owner), Role::GroupSetter(owner)], variable);
            }
            for token in &group.tokens {
                code.lines("\n/** How many hold this token. A lease that has lapsed counts until an agent next asks for it. */");
                self.getter(code, Role::GroupGetter(owner), &token.declaration, &Type::Int, false);
            }
            code.lines("};");
        }
    }

    fn schema(&self, code: &mut CodeWriter, schema: &Schema) {
        let (namespace, prefix) = (&self.namespace, &self.c.prefix);
        emit!(
            code,
            "
            struct AgentRef;

            /** What the templates of aicc.hpp need to know. */
            struct Schema {{
                using AgentRef = {namespace}::AgentRef;
                using Host = {namespace}::Host;
                using Event = {namespace}::Event;
                using Phase = {namespace}::Phase;

                static constexpr uint64_t id = {}_SCHEMA_ID;

                static aicc::Bytes bytes() {{ return ::{prefix}_schema; }}

                static ::AiccHost bind(Host &host) {{",
            self.c.constant_prefix
        );
        self.bind(code, schema);
        code.lines("}\n};");
    }

    fn agent(&self, code: &mut CodeWriter, schema: &Schema) {
        code.lines(
            "
            /** The blackboard of an `Agent` or of a crowd's member, with all else that the two have in common. */
            struct AgentRef : aicc::BasicAgentRef<Schema> {
                using BasicAgentRef::BasicAgentRef;",
        );
        schema.blackboard.iter().for_each(|variable| self.accessors(code, [Role::Getter, Role::Setter], variable));
        code.lines(
            "};

            using Agent = aicc::BasicAgent<Schema>;
            using Behaviour = aicc::BasicBehaviour<Schema>;
            using Watcher = aicc::BasicWatcher<Schema>;",
        );
    }

    fn crowd(&self, code: &mut CodeWriter, schema: &Schema) {
        code.lines(
            "
            /** Many agents that tick together. A column has a variable of each member, at its index. */
            struct Crowd : aicc::BasicCrowd<Schema> {
                using BasicCrowd::BasicCrowd;",
        );
        for variable in &schema.blackboard {
            let (name, ty) = (&variable.declaration.name, self.ty(&variable.ty));
            let place = format!("handle_, {}, {}", literal(name), c::type_tag(&variable.ty));
            for (verb, of_values, of_crowd) in [("write", "const ", ""), ("read", "", " const")] {
                code.gap();
                doc(code, &variable.declaration.doc);
                emit!(
                    code,
                    "void {}(aicc::Span<{of_values}{ty}> column){of_crowd} {{
                        aicc::detail::expect(::aicc_crowd_{verb}_column({place}, column.data, column.size));
                    }}",
                    composed(&format!("{verb}_{name}"))
                );
            }
        }
        code.lines("};");
    }

    fn accessors(&self, code: &mut CodeWriter, [getter, setter]: [Role<'_>; 2], variable: &Variable) {
        let Variable { declaration, ty, is_timer, .. } = variable;
        code.gap();
        doc(code, &declaration.doc);
        self.getter(code, getter, declaration, ty, *is_timer);
        code.gap();
        doc(code, &declaration.doc);
        let (parameter, now) = if *is_timer { (", aicc::Time now", "now, ") } else { ("", "") };
        emit!(
            code,
            "void {}({} value{parameter}) {{\naicc::detail::expect({}(handle_, {now}{}));\n}}",
            self.name(setter, declaration),
            self.ty(ty),
            self.global(setter, declaration),
            self.unwrap(ty, "value")
        );
    }

    fn getter(&self, code: &mut CodeWriter, role: Role<'_>, declaration: &Declaration, ty: &Type, is_timer: bool) {
        let (parameter, now) = if is_timer { ("aicc::Time now", "now, ") } else { ("", "") };
        emit!(
            code,
            "[[nodiscard]] {} {}({parameter}) const {{
                {} value{{}};
                aicc::detail::expect({}(handle_, {now}&value));
                return {};
            }}",
            self.ty(ty),
            self.name(role, declaration),
            self.c_type(ty),
            self.global(role, declaration),
            self.wrap(ty, "value")
        );
    }
}
