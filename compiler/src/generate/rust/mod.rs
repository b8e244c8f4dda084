//! A schema as a Rust module.

mod data;
mod group;
mod host;
mod include;
mod native;
mod spelling;

use std::collections::{BTreeMap, HashSet};
use std::path::PathBuf;

pub(crate) use self::native::MOST_INSTRUCTIONS;
pub use self::native::Native;
pub(super) use self::spelling::{Rust, module_name};
use super::code::{CodeWriter, emit, list};
use super::group::GroupPlan;
use super::names::{Naming, Role};
use crate::base::text::file_stem;
use crate::model::Schema;

/// The behaviours to write as Rust, by the files of their schemas.
pub type Natives = BTreeMap<PathBuf, Vec<Native>>;

/// The inside of one module, which stands alone.
pub(super) fn generate(schema: &Schema, natives: &Natives) -> String {
    let mut code = CodeWriter::default();
    code.verbatim(&super::banner(schema));
    Module::new(schema, natives, false).write(&mut code);
    code.finish()
}

/// A module for each schema. All that they include must be among them.
pub(super) fn generate_modules(schemas: &[&Schema], natives: &Natives) -> String {
    let mut code = CodeWriter::default();
    let files = list(schemas.iter().map(|schema| super::file_name(schema)));
    code.verbatim(&format!("{}{files}. Edit the schemas, not this file.", super::BANNER));
    for schema in schemas {
        code.gap();
        code.verbatim(&format!("/// Generated from `{}`.", super::file_name(schema)));
        emit!(code, "#[allow(unreachable_pub, nonstandard_style)]\npub mod {} {{", module_name(&schema.site));
        Module::new(schema, natives, true).write(&mut code);
        code.lines("}");
    }
    code.finish()
}

/// Writes the Rust module of one schema.
struct Module<'a> {
    schema: &'a Schema,
    /// The identifiers of its enums and groups, which hide whatever else has that name.
    enums: HashSet<String>,
    groups: Vec<GroupPlan<'a>>,
    natives: &'a [Native],
    /// Whether the schemas that it includes have modules beside it. If not, it has its own copy of all they declare.
    has_siblings: bool,
}

impl<'a> Module<'a> {
    fn new(schema: &'a Schema, natives: &'a Natives, has_siblings: bool) -> Self {
        let enums = schema.enums.iter().map(|enumeration| Rust.name(Role::Enum, &enumeration.declaration));
        let groups = schema.groups.iter().map(|group| Rust.name(Role::Group, &group.declaration));
        let natives = natives.get(schema.site.source.path()).map_or(&[][..], Vec::as_slice);
        Module { schema, enums: enums.chain(groups).collect(), groups: GroupPlan::all(schema), natives, has_siblings }
    }

    fn write(&self, code: &mut CodeWriter) {
        // `include!` takes no inner attributes, so an inner module carries them.
        code.lines(
            "
            #[allow(unused_imports)]
            pub use self::generated::*;

            #[rustfmt::skip]
            #[allow(unused, unreachable_pub, missing_docs, nonstandard_style, rustdoc::all)]
            #[allow(clippy::all, clippy::pedantic, clippy::nursery, clippy::restriction)]
            mod generated {
                use ::aicc_runtime::{self as aicc, glue};
            ",
        );
        self.reexports(code);
        self.host(code);
        self.enums(code);
        self.memories(code);
        self.events(code);
        self.phases(code);
        self.blackboard(code);
        self.groups(code);
        self.loading(code);
        self.includes(code);
        self.dispatch(code);
        self.native_functions(code);
        self.bytes(code);
        code.lines("}");
    }

    fn loading(&self, code: &mut CodeWriter) {
        let (bytes, result) = (self.generic("B"), self.prelude("result", "Result"));
        let (option, name) = (self.prelude("option", "Option"), file_stem(self.schema.site.source.path()));
        emit!(
            code,
            "
            /// The schema, as a type. Without an allocator, load a blob with `Program::load(Schema, buffer)`.
            #[derive(Clone, Copy, Debug, Default)]
            pub struct Schema;

            /// A blob of this schema that was loaded in a buffer.
            pub type Program<{bytes}> = aicc::Program<Schema, {bytes}>;

            aicc::if_alloc! {{
                /// A loaded tree or graph of this schema.
                pub type Behaviour = aicc::Behaviour<Schema>;

                /// One character that runs a behaviour of this schema.
                pub type Agent = aicc::Agent<Schema>;

                /// Many agents of one behaviour, which are ticked together.
                pub type Crowd = aicc::Crowd<Schema>;

                /// Verifies a blob and links it to this schema.
                ///
                /// # Errors
                ///
                /// If the bytes are truncated, damaged, foreign or newer, or need what this schema does not have.
                pub fn load(blob: &[u8]) -> {result}<Behaviour, aicc::LoadError> {{
                    Behaviour::load(Schema, blob)
                }}
            }}

            impl aicc::Bindings for Schema {{
                type Event = Event;
                type Phase = Phase;
                type Blackboard<{bytes}> = Blackboard<{bytes}>;

                const NAME: {option}<&'static str> = {option}::Some({name:?});

                #[inline]
                fn schema(&self) -> &[u8] {{
                    BYTES
                }}

                #[inline(always)]
                fn blackboard<{bytes}>(bytes: {bytes}) -> Blackboard<{bytes}> {{
                    Blackboard(bytes)
                }}
            "
        );
        self.native_hashes(code);
        code.lines("}");
    }

    fn bytes(&self, code: &mut CodeWriter) {
        code.lines("\n/// The schema as the linker reads it.\nstatic BYTES: &[u8] = b\"\\");
        for row in crate::lower::schema(self.schema).chunks(24) {
            // The backslash that ends a line would swallow a space at the start of the next.
            code.verbatim(&format!("    {}\\", row.escape_ascii().to_string().replace(' ', "\\x20")));
        }
        code.verbatim("\";");
    }
}
