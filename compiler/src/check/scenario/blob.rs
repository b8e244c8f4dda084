//! The names that a scenario can use when it runs a blob, which keeps only those that it needs.

use std::sync::Arc;

use aicc_runtime::format::{self, Container, Directory, EntryKind, Item, Magic, NodeId, Raw, Role, StateId};
use aicc_runtime::{LoadError, dynamic};

use crate::base::limits::NAME_BYTES;
use crate::base::{Code, quoted};
use crate::check::Symbol;
use crate::check::names::{SchemaSummary, Scope, Space, States, SymbolTable, UsedVariables};
use crate::check::read::{NameRef, Reader};
use crate::model::{Declaration, Enum, Event, Function, FunctionKind, Parameter, Passing, Place, Site, Type, Variable};

pub fn blob_scope(file: &Reader, bytes: &[u8], path: NameRef<'_>) -> Option<Scope> {
    let site = file.site(path.span);
    match (dynamic::Schema::of_blob(bytes), Directory::read(bytes, Magic::Blob)) {
        (Ok(_), Ok(directory)) => {
            Some(BlobNames { site, names: SymbolTable::default() }.scope(Container { bytes, directory: &directory }))
        }
        (Err(error), _) | (_, Err(error)) => {
            let help = match error {
                LoadError::Newer { .. } => "update aicc, or build the blob again with this version",
                _ => "build it again with `aicc build`, or name its source instead",
            };
            file.fail(Code::UnreadableFile, path.span, format!("{} cannot be loaded: {error}", quoted(path.text)), help)
        }
    }
}

/// Everything in a blob counts as declared where the scenario names the blob.
struct BlobNames {
    site: Site,
    names: SymbolTable,
}

impl BlobNames {
    fn scope(mut self, blob: Container<'_>) -> Scope {
        let interface = blob.interface();
        interface.of_kind(EntryKind::Enum).for_each(|item| self.enumeration(item));
        for item in interface.items() {
            if let Some((space, symbol)) = self.symbol(item) {
                self.names.add(space, symbol);
            }
        }

        let (strings, mut own) = (blob.strings(), SymbolTable::default());
        let is_declared = |role| matches!(role, Role::Declared | Role::Timer);
        let mut used = Vec::new();
        for (position, row) in blob.variables().iter().enumerate().filter(|(_, row)| is_declared(row.role)) {
            if let Some(variable) = self.variable(strings.get(row.name), strings.type_of(row.ty)) {
                let variable = Arc::new(Variable { is_timer: row.role == Role::Timer, ..variable });
                match (row.owner, blob.variable_states().get(position).map_or(StateId::NONE, |it| it.state)) {
                    (NodeId::NONE, StateId::NONE) => {
                        own.add(Space::Value, Symbol::Variable(Place::Own(own.symbols.len(), variable)));
                    }
                    (node, state) => used.push((node, state, variable)),
                }
            }
        }
        let labels = blob.identities().iter().map(|identity| strings.get(identity.label));
        let used_variables = UsedVariables::new(
            blob.states().iter().map(|row| (strings.get(row.name), row.parent, row.tree)),
            blob.nodes().iter().zip(labels).map(|(row, label)| (row.kind, label, row.parent)),
            used.into_iter().rev(),
        );

        for row in blob.variables().iter().filter(|row| row.role == Role::Param) {
            if let Some(parameter) = self.parameter(blob, row) {
                own.add(Space::Value, Symbol::Parameter(own.symbols.len(), Arc::new(parameter)));
            }
        }

        let mut states = States::default();
        for row in blob.states().iter() {
            // The verifier does not bound names, and paths repeat them.
            let name = strings.get(row.name);
            let room = NAME_BYTES.saturating_sub(states.path_in(row.parent, "").len());
            states.add(self.declaration(&name[..name.floor_char_boundary(room)]).into(), row.parent, row.kind);
        }
        Scope {
            schema: Some(Arc::new(SchemaSummary::new(self.site, Vec::new(), self.names, Vec::new()))),
            own: Arc::new(own),
            states: blob.is_graph().then(|| Arc::new(states)),
            used_variables: Some(Arc::new(used_variables)),
            is_blob: true,
            ..Scope::default()
        }
    }

    fn enumeration(&mut self, item: Item<'_>) {
        let variants = item.members().map(|variant| self.declaration(variant.name())).collect();
        let enumeration = Arc::new(Enum { declaration: self.declaration(item.name()), variants });
        for position in 0..enumeration.variants.len() {
            self.names.add(Space::Variant, Symbol::Variant(Arc::clone(&enumeration), position));
        }
        self.names.add(Space::Enum, Symbol::Enum(enumeration));
    }

    fn symbol(&self, item: Item<'_>) -> Option<(Space, Symbol)> {
        let declaration = self.declaration(item.name());
        let field = |member: Item<'_>| self.variable(member.name(), member.ty());
        let kind = match item.kind() {
            EntryKind::Variable => {
                return Some((Space::Value, Symbol::Variable(Place::Blackboard(Arc::new(field(item)?)))));
            }
            EntryKind::GroupVariable | EntryKind::GroupTimer => {
                let variable = Variable { is_timer: item.kind() == EntryKind::GroupTimer, ..field(item)? };
                return Some((Space::Value, Symbol::Variable(Place::Group(Arc::new(variable)))));
            }
            EntryKind::Phase => return Some((Space::Phase, Symbol::Phase(Arc::new(declaration)))),
            EntryKind::Event => {
                let fields = item.members().map(field).collect::<Option<_>>()?;
                return Some((Space::Event, Symbol::Event(Arc::new(Event { declaration, fields }))));
            }
            EntryKind::Condition => FunctionKind::Condition,
            EntryKind::Query => FunctionKind::Query { returns: self.ty(item.ty()?)? },
            EntryKind::List => FunctionKind::List { item: self.ty(item.ty()?)? },
            EntryKind::Action => FunctionKind::Action { memory: item.memory().map(field).collect::<Option<_>>()? },
            EntryKind::Instant => FunctionKind::Instant,
            _ => return None,
        };
        let parameter = |member: Item<'_>| {
            let passing = if member.kind() == EntryKind::OutParameter { Passing::Out } else { Passing::Required };
            Some(Arc::new(Parameter {
                declaration: self.declaration(member.name()),
                ty: self.ty(member.ty()?)?,
                passing,
            }))
        };
        let parameters = item.parameters().map(parameter).collect::<Option<_>>()?;
        Some((Space::Function, Symbol::Function(Arc::new(Function { declaration, kind, parameters }))))
    }

    fn parameter(&self, blob: Container<'_>, row: format::Variable) -> Option<Parameter> {
        let Variable { declaration, ty, .. } =
            self.variable(blob.strings().get(row.name), blob.strings().type_of(row.ty))?;
        // Before linking, a variant is the index of its entry.
        let variant = blob.interface().item(row.variant.0.into()).filter(|item| item.kind() == EntryKind::Variant);
        let default = ty.decode(variant.map_or(row.default, |variant| Raw::word(variant.entry.link.0)));
        Some(Parameter { declaration, ty, passing: Passing::Optional(default) })
    }

    /// A scenario has no use for defaults, so they are zero.
    fn variable(&self, name: &str, ty: Option<aicc_runtime::Type<'_>>) -> Option<Variable> {
        let ty = self.ty(ty?)?;
        Some(Variable { declaration: self.declaration(name), default: ty.decode(Raw::ZERO), ty, is_timer: false })
    }

    fn ty(&self, ty: aicc_runtime::Type<'_>) -> Option<Type> {
        match ty {
            aicc_runtime::Type::Enum(name) => match self.names.named(Space::Enum, name).next()? {
                Symbol::Enum(enumeration) => Some(Type::Enum(Arc::clone(enumeration))),
                _ => None,
            },
            _ => [Type::Bool, Type::Int, Type::Float, Type::Vec2, Type::Vec3, Type::Handle, Type::Text]
                .into_iter()
                .find(|plain| plain.runtime() == ty),
        }
    }

    fn declaration(&self, name: &str) -> Declaration {
        Declaration { name: name.into(), doc: String::new(), site: self.site.clone() }
    }
}
