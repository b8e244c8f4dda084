//! Names, types, values and doc comments as Rust writes them.

use super::Module;
use crate::base::text::composed;
use crate::generate::code::{CodeWriter, one_line};
use crate::generate::names::{Naming, Role, avoiding, is_among, pascal_case, screaming_case, within_group};
use crate::generate::{file_word, is_lasting, is_list};
use crate::model::{Constant, Declaration, Site, Type};

/// Of every edition.
const KEYWORDS: &str = "abstract as async await become box break const continue do dyn else enum extern final fn for \
    gen if impl in let loop macro match mod move mut override priv pub ref return static struct trait try type typeof \
    unsafe unsized use virtual where while yield";

/// The keywords that `r#` cannot make into identifiers.
const UNESCAPABLE: &str = "_ crate self Self super";

const OWN_TYPES: &str = "Agent Behaviour Blackboard Crowd Event Host Phase Program Schema";
const OWN_METHODS: &str = "event_raised state_entered state_left";

pub(in crate::generate) struct Rust;

impl Naming for Rust {
    fn spell(&self, role: Role<'_>, name: &str) -> String {
        let spelt = match role {
            Role::Enum | Role::Group => avoiding(OWN_TYPES, pascal_case(name)),
            Role::Variant(_) | Role::Event | Role::Phase => pascal_case(name),
            Role::Memory => format!("{}Memory", pascal_case(name)),
            Role::AnyGroup => format!("Any{}", pascal_case(name)),
            Role::Key => screaming_case(name),
            Role::Setter => format!("set_{name}"),
            Role::Halt => format!("halt_{name}"),
            Role::Function | Role::Lender => avoiding(OWN_METHODS, name),
            Role::GroupGetter(_) => avoiding("save restore default clone", within_group(name)),
            Role::GroupSetter(_) => format!("set_{}", within_group(name)),
            Role::Parameter(function) if is_lasting(function) => avoiding("call", name),
            Role::Parameter(function) if is_list(function) => avoiding("items", name),
            Role::Parameter(_) | Role::Getter | Role::MemoryField(_) | Role::EventField(_) => name.into(),
        };
        escaped(spelt)
    }
}

fn escaped(word: String) -> String {
    if is_among(KEYWORDS, &word) { format!("r#{word}") } else { avoiding(UNESCAPABLE, word) }
}

/// The module of the schema in whose file `site` lies.
pub(in crate::generate) fn module_name(site: &Site) -> String {
    escaped(composed(&file_word(site)))
}

impl Module<'_> {
    /// An item of the prelude, by its whole path if an enum hides it.
    pub(super) fn prelude(&self, module: &str, item: &str) -> String {
        if self.enums.contains(item) { format!("::core::{module}::{item}") } else { item.into() }
    }

    /// A type parameter that hides no enum.
    pub(super) fn generic(&self, letter: &str) -> String {
        let mut name = letter.to_string();
        while self.enums.contains(&name) {
            name.push('_');
        }
        name
    }
}

pub(super) fn ty(ty: &Type) -> String {
    match ty {
        Type::Bool => "bool".into(),
        Type::Int => "i32".into(),
        Type::Float => "f32".into(),
        Type::Vec2 | Type::Vec3 | Type::Handle => format!("aicc::{ty}"),
        Type::Text => "aicc::Text<'_>".into(),
        Type::Enum(enumeration) => Rust.name(Role::Enum, &enumeration.declaration),
    }
}

pub(super) fn value(constant: &Constant) -> String {
    match constant {
        Constant::Bool(_) | Constant::Int(_) | Constant::Text(_) => constant.to_string(),
        Constant::Float(value) => float(*value),
        Constant::Vec2(v) => format!("aicc::Vec2 {{ x: {}, y: {} }}", float(v.x), float(v.y)),
        Constant::Vec3(v) => format!("aicc::Vec3 {{ x: {}, y: {}, z: {} }}", float(v.x), float(v.y), float(v.z)),
        Constant::Handle(handle) => {
            handle.id().map_or("aicc::Handle::NONE".into(), |id| format!("aicc::Handle::new({id})"))
        }
        Constant::Variant(enumeration, position) => {
            let variant = Rust.name(Role::Variant(&enumeration.declaration), &enumeration.variants[*position]);
            format!("{}::{variant}", ty(&constant.ty()))
        }
    }
}

fn float(value: f32) -> String {
    match value {
        f32::INFINITY => "f32::INFINITY".into(),
        f32::NEG_INFINITY => "f32::NEG_INFINITY".into(),
        _ if value.is_nan() => "f32::NAN".into(),
        _ => format!("{value:?}"),
    }
}

/// Writes a doc comment so that rustdoc finds no code in it to run as a test.
pub(super) fn doc(code: &mut CodeWriter, declaration: &Declaration) {
    let mut is_fenced = false;
    for line in declaration.doc.lines().map(one_line) {
        let words = line.split_whitespace().collect::<Vec<_>>().join(" ");
        let line = if words.starts_with("```") || words.starts_with("~~~") {
            is_fenced = !is_fenced;
            if is_fenced { "```text" } else { "```" }.into()
        } else if is_fenced {
            line
        } else {
            // Four spaces begin code too, and so does a fence inside a list or a quote.
            words.replace("```", "\\`\\`\\`").replace("~~~", "\\~\\~\\~")
        };
        code.verbatim(&format!("/// {line}"));
    }
    if is_fenced {
        code.verbatim("/// ```");
    }
}
