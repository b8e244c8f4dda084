//! Writes declarations as the runtime reads them: all of a schema for the game, and what it uses for a blob.

use std::collections::{BTreeMap, HashMap};
use std::sync::Arc;

use aicc_runtime::format::{
    EntryKind, EventId, FunctionId, GroupItemId, Magic, ParameterDefault, PhaseId, Raw, Section, VariantId, Writer,
};

use super::migration::write_renames;
use crate::expand::{Expansion, ScopeId};
use crate::model::{
    Call, Constant, Declaration, Enum, Event, Expression, ExpressionKind, Function, FunctionKind, Group, Passing,
    Place, Schema, Step, StepKind, Token, Type, Variable,
};

/// The bytes of a game's schema. Its functions, events and phases are each numbered in the schema's order, and its
/// variables lie in that order without padding.
pub fn schema(schema: &Schema) -> Vec<u8> {
    let mut entries = Entries::default();
    schema.enums.iter().for_each(|enumeration| _ = entries.enumeration(enumeration));
    schema.blackboard.iter().for_each(|variable| _ = entries.variable(variable));
    schema.functions.iter().for_each(|function| _ = entries.function(function));
    schema.events.iter().for_each(|event| _ = entries.event(event));
    schema.phases.iter().for_each(|phase| _ = entries.phase(phase));
    entries.write_parameter_defaults();
    entries.groups(schema);
    entries.writer.finish(Magic::Schema)
}

/// The bytes of a schema with just the groups of this one.
pub fn schema_of_groups(schema: &Schema) -> Vec<u8> {
    let mut entries = Entries::default();
    entries.groups(schema);
    entries.writer.finish(Magic::Schema)
}

/// The bytes of a schema with just the variables, enums, events and phases that a scenario's steps name.
pub fn schema_of_steps<'a>(steps: impl IntoIterator<Item = &'a Step>) -> Vec<u8> {
    let mut entries = Entries::default();
    for step in steps {
        match &step.kind {
            StepKind::Phase(phase) => _ = entries.phase(phase),
            StepKind::Send(event, _) => _ = entries.event(event),
            StepKind::Set(Place::Blackboard(variable), _) => _ = entries.variable(variable),
            StepKind::Assert(claim) | StepKind::TickUntil { test: claim, .. } => {
                claim.walk(&mut |part: &Expression| {
                    entries.mention(&part.ty);
                    if let ExpressionKind::Variable(Place::Blackboard(variable)) = &part.kind {
                        entries.variable(variable);
                    }
                })
            }
            _ => {}
        }
    }
    entries.writer.finish(Magic::Schema)
}

/// A container that declares each thing once. The id of a thing is the index of its entry.
#[derive(Default)]
pub(super) struct Entries<'a> {
    pub writer: Writer,
    known: HashMap<(EntryKind, &'a str), usize>,
    /// By entry, the parameters that no call so far gives another value than their default.
    defaults: BTreeMap<usize, &'a Constant>,
    /// By name, what the behaviour's own schema declares. Empty if no used file has another schema.
    own_variables: HashMap<&'a str, &'a Variable>,
    own_functions: HashMap<&'a str, &'a Function>,
}

impl<'a> Entries<'a> {
    /// Takes all defaults from the behaviour's own schema. A used file whose schema is written in place declares the
    /// same names again, perhaps with other defaults, and agents start with the defaults that the blob holds.
    pub fn prefer_own_schema(&mut self, expansion: &Expansion<'a>) {
        let own = &expansion[ScopeId::TOP].behaviour.schema;
        if expansion.scope_ids().all(|scope| Arc::ptr_eq(own, &expansion[scope].behaviour.schema)) {
            return;
        }
        let variables = own.blackboard.iter().chain(own.groups.iter().flat_map(|group| &group.vars));
        self.own_variables = variables.map(|it| (&*it.declaration.name, &**it)).collect();
        self.own_functions = own.functions.iter().map(|it| (&*it.declaration.name, &**it)).collect();
    }

    fn default_of(&self, variable: &Variable) -> Raw {
        self.own_variables.get(&*variable.declaration.name).unwrap_or(&variable).default.raw()
    }

    fn enumeration(&mut self, enumeration: &'a Enum) -> usize {
        self.once(EntryKind::Enum, &enumeration.declaration, None, Raw::ZERO, |writer| {
            for variant in &enumeration.variants {
                writer.declare(EntryKind::Variant, &variant.name, None, Raw::ZERO);
            }
        })
    }

    pub fn variant(&mut self, enumeration: &'a Enum, position: usize) -> VariantId {
        VariantId((self.enumeration(enumeration) + 1 + position) as u16)
    }

    pub fn variable(&mut self, variable: &'a Variable) -> usize {
        self.mention(&variable.ty);
        self.once(EntryKind::Variable, &variable.declaration, Some(&variable.ty), self.default_of(variable), |_| {})
    }

    pub fn function(&mut self, function: &'a Function) -> FunctionId {
        let function = self.own_functions.get(&*function.declaration.name).copied().unwrap_or(function);
        let (kind, returns) = match &function.kind {
            FunctionKind::Condition => (EntryKind::Condition, Some(&Type::Bool)),
            FunctionKind::Query { returns } => (EntryKind::Query, Some(returns)),
            FunctionKind::List { item } => (EntryKind::List, Some(item)),
            FunctionKind::Action { .. } => (EntryKind::Action, None),
            FunctionKind::Instant => (EntryKind::Instant, None),
        };
        let parameters = function.parameters.iter().map(|parameter| &parameter.ty);
        parameters
            .chain(function.memory().iter().map(|field| &field.ty))
            .chain(returns)
            .for_each(|ty| self.mention(ty));
        let mut defaults = Vec::new();
        let index = self.once(kind, &function.declaration, returns, Raw::ZERO, |writer| {
            for parameter in &function.parameters {
                let is_out = matches!(parameter.passing, Passing::Out);
                let kind = if is_out { EntryKind::OutParameter } else { EntryKind::Parameter };
                let entry = writer.declare(kind, &parameter.declaration.name, Some(parameter.ty.runtime()), Raw::ZERO);
                if let Passing::Optional(default) = &parameter.passing {
                    defaults.push((entry, default));
                }
            }
            declare_fields(writer, EntryKind::Memory, function.memory());
        });
        self.defaults.extend(defaults);
        FunctionId(index as u16)
    }

    /// Notes the arguments that a call gives, which a game without those parameters must not pass over.
    pub fn note_arguments(&mut self, call: &'a Call) {
        let FunctionId(function) = self.function(&call.function);
        for (argument, entry) in call.arguments.iter().zip(usize::from(function) + 1..) {
            let is_given = |default: &&Constant| !matches!(&argument.kind, ExpressionKind::Literal(it) if it.raw() == default.raw());
            if self.defaults.get(&entry).is_some_and(is_given) {
                self.defaults.remove(&entry);
            }
        }
    }

    pub fn write_parameter_defaults(&mut self) {
        for (&entry, default) in &self.defaults {
            let value = if let Constant::Text(text) = default { self.writer.text(text) } else { default.raw() };
            self.writer.push(Section::ParameterDefaults, ParameterDefault { entry: entry as u16, value });
        }
    }

    pub fn event(&mut self, event: &'a Event) -> EventId {
        event.fields.iter().for_each(|field| self.mention(&field.ty));
        let fields = |writer: &mut Writer| declare_fields(writer, EntryKind::Parameter, &event.fields);
        EventId(self.once(EntryKind::Event, &event.declaration, None, Raw::ZERO, fields) as u16)
    }

    pub fn phase(&mut self, phase: &'a Declaration) -> PhaseId {
        PhaseId(self.once(EntryKind::Phase, phase, None, Raw::ZERO, |_| {}) as u16)
    }

    /// Declares all of a schema's groups, and the renames that their saves need.
    fn groups(&mut self, schema: &'a Schema) {
        for Group { vars, tokens, .. } in schema.groups.iter().map(|group| &**group) {
            vars.iter().for_each(|variable| _ = self.group_variable(variable));
            tokens.iter().for_each(|token| _ = self.token(token));
        }
        if !schema.groups.is_empty() {
            write_renames(&mut self.writer, schema, []);
        }
    }

    pub fn group_variable(&mut self, variable: &'a Variable) -> GroupItemId {
        self.mention(&variable.ty);
        let kind = if variable.is_timer { EntryKind::GroupTimer } else { EntryKind::GroupVariable };
        GroupItemId(self.once(kind, &variable.declaration, Some(&variable.ty), self.default_of(variable), |_| {}) as u16)
    }

    pub fn token(&mut self, token: &'a Token) -> GroupItemId {
        GroupItemId(self.once(EntryKind::Token, &token.declaration, None, Raw::word(token.number.into()), |_| {}) as u16)
    }

    /// Declares the enum that a type is, if it is one.
    pub fn mention(&mut self, ty: &'a Type) {
        if let Type::Enum(enumeration) = ty {
            self.enumeration(enumeration);
        }
    }

    fn once(
        &mut self,
        kind: EntryKind,
        declaration: &'a Declaration,
        ty: Option<&Type>,
        default: Raw,
        members: impl FnOnce(&mut Writer),
    ) -> usize {
        *self.known.entry((kind, &declaration.name)).or_insert_with(|| {
            let index = self.writer.declare(kind, &declaration.name, ty.map(Type::runtime), default);
            members(&mut self.writer);
            index
        })
    }
}

fn declare_fields(writer: &mut Writer, kind: EntryKind, fields: &[Variable]) {
    for field in fields {
        writer.declare(kind, &field.declaration.name, Some(field.ty.runtime()), field.default.raw());
    }
}
