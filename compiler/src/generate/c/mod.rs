//! A schema as a header for C and C++, over the library's `aicc.h`.

mod group;
mod host;
mod macros;
mod spelling;

pub(super) use self::macros::{is_macro, is_macro_when_called};
use self::spelling::fill;
pub(super) use self::spelling::{C, doc, local, type_tag};
use super::code::{CodeWriter, emit, list};
use super::names::{Naming, Role};
use crate::model::Schema;

pub(super) fn generate(schema: &Schema) -> String {
    let mut code = CodeWriter::default();
    code.verbatim(&super::banner(schema));
    C::new(schema).header(&mut code, schema);
    marked_as_utf8(code.finish())
}

/// Without a byte order mark, MSVC reads a file in the system's code page. GCC and Clang pass over the mark.
pub(super) fn marked_as_utf8(header: String) -> String {
    if header.is_ascii() { header } else { format!("\u{FEFF}{header}") }
}

impl C {
    /// All that stands within the include guard, and the guard.
    pub(super) fn header(&self, code: &mut CodeWriter, schema: &Schema) {
        let guard = format!("{}_SCHEMA_H", self.constant_prefix);
        emit!(code, "\n#ifndef {guard}\n#define {guard}\n\n#include <string.h>\n\n#include \"aicc.h\"\n");
        self.types(code, schema);
        self.functions(code, schema);
        self.loading(code, schema);
        self.events(code, schema);
        self.blackboard(code, schema);
        self.groups(code, schema);
        self.dispatch(code, schema);
        code.lines("\n#endif");
    }

    fn types(&self, code: &mut CodeWriter, schema: &Schema) {
        // C has no empty enums.
        let enumerations = super::enumerations(schema, self, &self.type_prefix);
        for enumeration in enumerations.iter().filter(|enumeration| !enumeration.members.is_empty()) {
            code.gap();
            doc(code, enumeration.doc);
            emit!(code, "typedef enum {} {{", enumeration.name);
            for (member, about) in &enumeration.members {
                doc(code, about);
                emit!(code, "{member},");
            }
            emit!(code, "}} {};", enumeration.name);
        }
        for action in schema.functions.iter().filter(|function| !function.memory().is_empty()) {
            let name = self.name(Role::Memory, &action.declaration);
            emit!(
                code,
                "\n/** What `{}` keeps from call to call. */\ntypedef struct {name} {{",
                action.declaration.name
            );
            for field in action.memory() {
                doc(code, &field.declaration.doc);
                emit!(
                    code,
                    "{} {};",
                    self.ty(&field.ty),
                    self.name(Role::MemoryField(&action.declaration), &field.declaration)
                );
            }
            emit!(code, "}} {name};");
        }
    }

    fn loading(&self, code: &mut CodeWriter, schema: &Schema) {
        let (C { prefix, constant_prefix, .. }, (rows, id)) = (self, super::byte_rows(schema));
        emit!(
            code,
            "
            /** The schema as the linker reads it. */
            static const uint8_t {prefix}_schema[] = {{
                {rows}
            }};

            #define {constant_prefix}_SCHEMA_ID UINT64_C({id:#018x})

            /** Verifies a blob and links it to this schema. */
            static inline AiccResult {prefix}_load(const void *blob, size_t length, AiccBehaviour *behaviour) {{
                return aicc_behaviour_load({prefix}_schema, sizeof {prefix}_schema, (const uint8_t *)blob, length, behaviour);
            }}

            /** The latest good version of a library's behaviour. See `aicc_library_behaviour`. */
            static inline AiccResult {prefix}_find(AiccLibrary library, const char *name, AiccBehaviour *behaviour) {{
                return aicc_library_behaviour(library, {prefix}_schema, sizeof {prefix}_schema, name, behaviour);
            }}

            /** The behaviour of a library that a save names, to restore that into. */
            static inline AiccResult {prefix}_find_saved(AiccLibrary library, const uint8_t *save, size_t length, AiccBehaviour *behaviour) {{
                return aicc_library_behaviour_of_save(library, {prefix}_schema, sizeof {prefix}_schema, save, length, behaviour);
            }}

            /** Loads blobs of this schema whenever they change. See `aicc_watcher_start`. */
            static inline AiccResult {prefix}_watch(const char *const *paths, size_t count, uint32_t poll_ms, AiccWatcher *watcher) {{
                return aicc_watcher_start({prefix}_schema, sizeof {prefix}_schema, paths, count, poll_ms, watcher);
            }}"
        );
    }

    fn events(&self, code: &mut CodeWriter, schema: &Schema) {
        let C { prefix, type_prefix, .. } = self;
        let width = 1 + schema.events.iter().map(|event| event.fields.len()).max().unwrap_or(0);
        emit!(
            code,
            "
            /** An event with its data, to send to a tick. */
            typedef struct {type_prefix}Event {{
                AiccValue values[{width}];
            }} {type_prefix}Event;"
        );
        for event in &schema.events {
            let role = Role::EventField(&event.declaration);
            let fields = || event.fields.iter().map(|field| (&field.ty, self.name(role, &field.declaration)));
            let parameters = list(fields().map(|(ty, name)| format!("{} {name}", self.ty(ty))));
            let parameters = if parameters.is_empty() { "void" } else { &parameters };
            code.gap();
            doc(code, &event.declaration.doc);
            emit!(code, "static inline {type_prefix}Event {}({parameters}) {{", self.constructor(&event.declaration));
            emit!(code, "{type_prefix}Event event;\nmemset(&event, 0, sizeof event);");
            code.lines("event.values[0].type = AICC_TYPE_EVENT;");
            emit!(code, "event.values[0].data.index = {};", self.name(Role::Event, &event.declaration));
            for (index, (ty, name)) in fields().enumerate() {
                code.lines(&fill(ty, &format!("event.values[{}]", index + 1), &name));
            }
            code.lines("return event;\n}");
        }
        emit!(
            code,
            "
            /** Keeps an event for the agent's next tick. */
            static inline AiccResult {prefix}_send(AiccAgent agent, {type_prefix}Event event) {{
                return aicc_agent_send(agent, {constant_prefix}_SCHEMA_ID, (const AiccValue *)&event, {width});
            }}

            /** Keeps an event for the next tick of each of the crowd's members. */
            static inline AiccResult {prefix}_broadcast(AiccCrowd crowd, {type_prefix}Event event) {{
                return aicc_crowd_broadcast(crowd, {constant_prefix}_SCHEMA_ID, (const AiccValue *)&event, {width});
            }}

            /** Runs one tick, with the events that were sent and then `count` more. `status` may be null. */
            static inline AiccResult {prefix}_tick(AiccAgent agent, const AiccHost *host, AiccTime now, const {type_prefix}Event *events, size_t count, AiccStatus *status) {{
                return aicc_agent_tick(agent, host, now, (const AiccValue *)events, count * {width}, status);
            }}",
            constant_prefix = self.constant_prefix
        );
    }

    fn blackboard(&self, code: &mut CodeWriter, schema: &Schema) {
        for (position, variable) in schema.blackboard.iter().enumerate() {
            let place = format!("agent, {}_SCHEMA_ID, {position}", self.constant_prefix);
            let [getter, setter] = [Role::Getter, Role::Setter].map(|role| self.name(role, &variable.declaration));
            let (ty, read, fill) =
                (self.ty(&variable.ty), self.read(&variable.ty, "held"), fill(&variable.ty, "held", "value"));
            code.gap();
            doc(code, &variable.declaration.doc);
            emit!(
                code,
                "static inline AiccResult {getter}(AiccAgent agent, {ty} *value) {{
                    AiccValue held;
                    AiccResult result = aicc_agent_get_at({place}, value ? &held : NULL);
                    if (value && result == AICC_RESULT_OK) *value = {read};
                    return result;
                }}
                "
            );
            doc(code, &variable.declaration.doc);
            emit!(
                code,
                "static inline AiccResult {setter}(AiccAgent agent, {ty} value) {{
                    AiccValue held;
                    {fill}
                    return aicc_agent_set_at({place}, &held);
                }}"
            );
        }
    }
}
