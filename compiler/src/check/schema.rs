//! Schemas: what a game registers.

use std::mem;
use std::sync::Arc;

use aicc_runtime::limits::{ENTRIES, EVENTS};

use super::declaration::{Entries, Holder};
use super::fields::{Application, Fields};
use super::form::Filled;
use super::scope::{Names, Scope, Space};
use super::{Checker, Symbol};
use crate::base::limits::INCLUDE_LEVELS;
use crate::base::{Code, Span};
use crate::check::Search;
use crate::model::{Declaration, Enum, Event, Function, FunctionKind, Place, Schema, Site, Variable};
use crate::syntax::Value;
use crate::vocabulary::{FileKind, Kind, Record, Words};

/// A schema, as far as it could be made out.
pub(crate) struct SchemaOutline {
    /// It lacks whatever has errors.
    pub(super) model: Arc<Schema>,
    pub(super) names: Names,
    /// It stands in a behaviour.
    pub(super) is_inline: bool,
    /// How deep its includes go.
    levels: usize,
}

impl SchemaOutline {
    pub(super) fn new(site: Site, includes: Vec<Arc<Schema>>, names: Names) -> Self {
        let (enums, blackboard, functions, events, phases) = Default::default();
        let mut model = Schema { site, includes, enums, blackboard, functions, events, phases };
        for (_, symbol) in &names.symbols {
            match symbol.clone() {
                Symbol::Enum(enumeration) => model.enums.push(enumeration),
                Symbol::Variable(Place::Blackboard(variable)) => model.blackboard.push(variable),
                Symbol::Function(function) => model.functions.push(function),
                Symbol::Event(event) => model.events.push(event),
                Symbol::Phase(phase) => model.phases.push(phase),
                _ => {}
            }
        }
        SchemaOutline { model: Arc::new(model), names, is_inline: true, levels: 0 }
    }
}

impl<'a> Checker<'a> {
    pub(super) fn schema(&mut self, call: &Application<'a>, is_inline: bool) -> Arc<SchemaOutline> {
        let outer = mem::take(&mut self.scope);
        let fields = self.named_fields(call, FileKind::Schema.word());
        if fields.bound.has_strays || !self.document.is_balanced {
            self.scope.own_mut().mark_partial(&Space::ALL);
        }
        let (includes, levels) = self.includes(fields.value("include"), is_inline);

        self.declare_all(fields.get("enums"), "enum", Space::Enum, Self::enumeration);
        self.declare_all(fields.get("blackboard"), "variable", Space::Value, |this, declaration, value| {
            Some(Symbol::Variable(Place::Blackboard(Arc::new(this.variable(declaration, value, Holder::Stored)?))))
        });
        for (field, record) in
            [("conditions", Record::Condition), ("queries", Record::Query), ("actions", Record::Action)]
        {
            let noun = record.word().name.to_lowercase();
            self.declare_all(fields.get(field), &noun, Space::Function, |this, declaration, value| {
                this.function(declaration, value, record)
            });
        }
        self.declare_listed(fields.get("events"), Space::Event, Self::declared_event);
        self.declare_listed(fields.get("phases"), Space::Phase, |this, value| {
            Some(Symbol::Phase(Arc::new(this.declared_name(value, "phase")?)))
        });
        self.limit_entries(call.name.span);
        self.note_region(call.span);

        let Scope { own, .. } = mem::replace(&mut self.scope, outer);
        let site = Site { source: Arc::clone(self.source), span: call.name.span };
        Arc::new(SchemaOutline { is_inline, levels, ..SchemaOutline::new(site, includes, Arc::unwrap_or_clone(own)) })
    }

    /// Brings their names into scope, and gives how deep they go.
    fn includes(&mut self, list: Option<&'a Value>, is_inline: bool) -> (Vec<Arc<Schema>>, usize) {
        let (mut includes, mut levels) = (Vec::<Arc<Schema>>::new(), 0);
        let items = list.map_or(Some(&[][..]), |list| self.list(list, Kind::Schemas));
        let search = if is_inline { Search::Schema } else { Search::Include };
        let included = items.and_then(|items| {
            self.each(items, |this, item| {
                let name = this.name(item, Kind::Schemas)?;
                let schema = this.schema_named(name, search)?;
                levels = levels.max(schema.levels + 1);
                if schema.levels == INCLUDE_LEVELS {
                    let message =
                        format!("schemas include one another deeper than the limit of {INCLUDE_LEVELS} levels");
                    this.error(
                        Code::LimitExceeded,
                        name.span,
                        message,
                        "list several schemas in one `include` instead",
                    );
                }
                (schema.levels < INCLUDE_LEVELS).then_some(())?;
                if includes.iter().any(|earlier| Arc::ptr_eq(earlier, &schema.model)) {
                    this.error(Code::Duplicate, name.span, "this schema is included twice", "remove one of the two");
                } else {
                    this.include(&schema, name.span);
                    includes.push(Arc::clone(&schema.model));
                }
                Some(())
            })
        });
        if included.is_none() {
            self.scope.own_mut().mark_partial(&Space::ALL);
        }
        (includes, levels)
    }

    fn include(&mut self, schema: &SchemaOutline, span: Span) {
        let partial: Vec<Space> = Space::ALL.into_iter().filter(|&space| schema.names.is_partial(space)).collect();
        self.scope.own_mut().mark_partial(&partial);
        for (space, symbol) in &schema.names.symbols {
            let site = &symbol.declaration().site;
            let is_same = |known: &Symbol| {
                let known_site = &known.declaration().site;
                matches!(known, Symbol::Broken(_))
                    || known_site.span == site.span && Arc::ptr_eq(&known_site.source, &site.source)
            };
            if !self.scope.named(*space, symbol.name()).any(is_same) {
                self.bring_in(*space, symbol.clone(), span);
            }
        }
    }

    /// Declares every key of a map, also those whose values have errors.
    pub(super) fn declare_all(
        &mut self,
        map: Option<Filled<'a>>,
        noun: &str,
        space: Space,
        define: impl FnMut(&mut Self, &Declaration, &'a Value) -> Option<Symbol>,
    ) {
        let entries = self.entries(map, noun);
        self.declare_entries(entries, space, define);
    }

    pub(super) fn declare_entries(
        &mut self,
        Entries { items, is_partial }: Entries<'a>,
        space: Space,
        mut define: impl FnMut(&mut Self, &Declaration, &'a Value) -> Option<Symbol>,
    ) {
        if is_partial {
            self.scope.own_mut().mark_partial(if space == Space::Enum {
                &[Space::Enum, Space::Variant]
            } else {
                std::slice::from_ref(&space)
            });
        }
        for (declaration, value) in items {
            let symbol = define(self, &declaration, value);
            self.declare(space, symbol.unwrap_or_else(|| Symbol::Broken(Arc::new(declaration))));
        }
    }

    fn declare_listed(
        &mut self,
        list: Option<Filled<'a>>,
        space: Space,
        define: fn(&mut Self, &'a Value) -> Option<Symbol>,
    ) {
        let Some(Filled { field, value }) = list else { return };
        let declared = self.list(value, field.kind).and_then(|items| {
            self.each(items, |this, item| define(this, item).map(|symbol| this.declare(space, symbol)))
        });
        if declared.is_none() {
            self.scope.own_mut().mark_partial(&[space]);
        }
    }

    fn enumeration(&mut self, declaration: &Declaration, list: &'a Value) -> Option<Symbol> {
        let items = self.filled_list(list, Kind::Names, "variant");
        let variants = items.and_then(|items| self.each(items, |this, item| this.declared_name(item, "variant")));
        let Some(variants) = variants.filter(|variants| self.all_differ(variants).is_some()) else {
            self.scope.own_mut().mark_partial(&[Space::Variant]);
            return None;
        };
        let enumeration = Arc::new(Enum { declaration: declaration.clone(), variants });
        for position in 0..enumeration.variants.len() {
            self.declare(Space::Variant, Symbol::Variant(Arc::clone(&enumeration), position));
        }
        Some(Symbol::Enum(enumeration))
    }

    fn function(&mut self, declaration: &Declaration, value: &'a Value, record: Record) -> Option<Symbol> {
        let fields = self.record(value, record)?;
        let holder = if record == Record::Query { Holder::QueryParameter } else { Holder::Parameter };
        let declared = self.entries(fields.get("params"), "parameter");
        self.few_enough(&declared.items, "parameters")?;
        let parameters =
            self.members_of(declared, |this, declaration, value| this.parameter(declaration, value, holder));
        let kind = match record {
            Record::Query => {
                FunctionKind::Query { returns: self.written_type(fields.value("returns")?, Holder::Answer)?.ty }
            }
            Record::Action => self.action(&fields)?,
            _ => FunctionKind::Condition,
        };
        let parameters = parameters.filter(|_| !fields.bound.has_strays)?;
        for (position, parameter) in parameters.iter().enumerate() {
            self.note_member(|| Symbol::Parameter(position, Arc::clone(parameter)));
        }
        Some(Symbol::Function(Arc::new(Function { declaration: declaration.clone(), kind, parameters })))
    }

    fn action(&mut self, fields: &Fields<'a>) -> Option<FunctionKind> {
        let declared = self.entries(fields.get("memory"), "field of memory");
        let memory =
            self.members_of(declared, |this, declaration, value| this.variable(declaration, value, Holder::Stored));
        if !self.flag(fields.get("instant"))? {
            return Some(FunctionKind::Action { memory: memory.unwrap_or_default() });
        }
        if let Some(written) = fields.value("memory").filter(|_| memory.is_some_and(|memory| !memory.is_empty())) {
            let message = "an instant action is over at once, so it has nothing to remember";
            self.error(Code::OutOfPlace, written.span, message, "remove either `memory` or `instant`");
        }
        Some(FunctionKind::Instant)
    }

    /// The parameters, memory or data of one declaration.
    fn members_of<T>(
        &mut self,
        Entries { items, is_partial }: Entries<'a>,
        mut define: impl FnMut(&mut Self, &Declaration, &'a Value) -> Option<T>,
    ) -> Option<Vec<T>> {
        let are_distinct = self.all_differ(items.iter().map(|(declaration, _)| declaration)).is_some();
        let members = self.each(&items, |this, (declaration, value)| define(this, declaration, value));
        members.filter(|_| are_distinct && !is_partial)
    }

    fn declared_event(&mut self, value: &'a Value) -> Option<Symbol> {
        let Some(call) = Application::named(value) else {
            let declaration = self.declared_name(value, "event")?;
            return Some(Symbol::Broken(Arc::new(declaration)));
        };
        let declaration = self.declaration(call.name, value.span.start, "event")?;
        let Some(fields) = self.event_data(&call) else { return Some(Symbol::Broken(Arc::new(declaration))) };
        let event = Arc::new(Event { declaration, fields });
        (0..event.fields.len())
            .for_each(|position| self.note_member(|| Symbol::EventField(Arc::clone(&event), position)));
        Some(Symbol::Event(event))
    }

    fn event_data(&mut self, call: &Application<'a>) -> Option<Vec<Variable>> {
        let mut items = Vec::new();
        for &(name, term) in call.given.iter().filter(|_| !call.is_damaged) {
            let Some(name) = name else {
                let help = format!("write it like `{}(amount: Int)`", call.name.text);
                return self.fail(Code::WrongForm, term.span(), "each field of an event needs a name", help);
            };
            items.push((self.declaration(name.into(), name.span.start, "field")?, term.ron()?));
        }
        self.few_enough(&items, "fields")?;
        let entries = Entries { items, is_partial: call.is_damaged };
        self.members_of(entries, |this, declaration, value| this.variable(declaration, value, Holder::EventData))
    }

    /// A schema that is too large is emptied, so that those that include it are not too large as well.
    fn limit_entries(&mut self, span: Span) {
        let symbols = || self.scope.own.symbols.iter().map(|(_, symbol)| symbol);
        let members = |symbol: &Symbol| match symbol {
            Symbol::Function(function) => function.parameters.len() + function.memory().len(),
            Symbol::Event(event) => event.fields.len(),
            _ => 0,
        };
        let message = if symbols().map(|symbol| 1 + members(symbol)).sum::<usize>() > ENTRIES {
            format!("this schema has more names than the limit of {ENTRIES}, counting parameters and variants")
        } else if symbols().filter(|symbol| matches!(symbol, Symbol::Event(_))).count() > EVENTS {
            format!("this schema has more events than the limit of {EVENTS}")
        } else {
            return;
        };
        self.error(Code::LimitExceeded, span, message, "give each kind of agent a schema with just what it needs");
        self.scope.own = Arc::default();
        self.scope.own_mut().mark_partial(&Space::ALL);
    }
}
