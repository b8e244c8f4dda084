//! Schemas: what a game registers.

mod group;
mod member;

use std::sync::Arc;

use aicc_runtime::limits::{ENTRIES, EVENTS};

use self::member::{declared_event, enumeration, function};
use crate::base::limits::INCLUDE_LEVELS;
use crate::base::{Code, Span};
use crate::check::Symbol;
use crate::check::expression::{ExpressionChecker, TypeUse};
use crate::check::import::{Imports, Search};
use crate::check::names::{SchemaSummary, Scope, Space};
use crate::check::read::{CallSite, FieldValue, Fields, Reader, each};
use crate::check::renamed::check_renamed;
use crate::check::size::Size;
use crate::model::{Place, Schema};
use crate::syntax::Value;
use crate::vocabulary::{FileKind, Kind, Record, Words};

/// Checks a schema. One that is written inside a behaviour is given that behaviour's size, and shares its limits.
pub fn check_schema(imports: Imports, call: &CallSite<'_>, inline_in: Option<&mut Size>) -> Arc<SchemaSummary> {
    let file = imports.file;
    let mut checker = SchemaChecker { file, imports, values: ExpressionChecker::new(file, Scope::default()) };
    let is_inline = inline_in.is_some();
    let fields = file.named_fields(call, FileKind::Schema.word());
    let (includes, levels) = checker.declare_fields(call, &fields, is_inline);
    let renamed = check_renamed(file, fields.get("renamed"), &checker.values.names.scope, true);
    if let Some(size) = inline_in {
        size.is_exceeded |= checker.values.size.is_exceeded;
    }
    let names = Arc::unwrap_or_clone(checker.values.names.scope.own);
    Arc::new(SchemaSummary {
        is_inline,
        levels,
        ..SchemaSummary::new(file.site(call.name.span), includes, names, renamed)
    })
}

struct SchemaChecker<'a> {
    file: &'a Reader<'a>,
    imports: Imports<'a>,
    values: ExpressionChecker<'a>,
}

impl<'a> SchemaChecker<'a> {
    /// Also gives the schemas that it includes, and how deep they go.
    fn declare_fields(
        &mut self,
        call: &CallSite<'a>,
        fields: &Fields<'a>,
        is_inline: bool,
    ) -> (Vec<Arc<Schema>>, usize) {
        if fields.bound.has_unmatched || !self.file.document.is_balanced {
            self.values.names.scope.mark_all_partial();
        }
        let (includes, levels) = self.includes(fields.value("include"), is_inline);

        let enums = self.file.entries(fields.get("enums"), "enum");
        self.values.declare_entries(enums, Space::Enum, enumeration);
        let variables = self.file.entries(fields.get("blackboard"), "variable");
        self.values.declare_entries(variables, Space::Value, |values, declaration, value| {
            Some(Symbol::Variable(Place::Blackboard(Arc::new(values.variable(declaration, value, TypeUse::Stored)?))))
        });
        for (field, record) in
            [("conditions", Record::Condition), ("queries", Record::Query), ("actions", Record::Action)]
        {
            let functions = self.file.entries(fields.get(field), &record.word().name.to_lowercase());
            self.values.declare_entries(functions, Space::Function, |values, name, value| {
                function(values, name, value, record)
            });
        }
        self.declare_listed(fields.get("events"), Space::Event, declared_event);
        self.declare_listed(fields.get("phases"), Space::Phase, |values, value| {
            Some(Symbol::Phase(Arc::new(values.file.declared_name(value, "phase")?)))
        });
        let groups = self.file.entries(fields.get("groups"), "group");
        self.values.declare_entries(groups, Space::Group, group::group);
        self.limit_entries(call.name.span);
        self.values.names.note_scope(call.span);
        (includes, levels)
    }

    /// Brings their names into scope, and gives how deep they go.
    fn includes(&mut self, list: Option<&'a Value>, is_inline: bool) -> (Vec<Arc<Schema>>, usize) {
        let (mut includes, mut levels) = (Vec::<Arc<Schema>>::new(), 0);
        let items = list.map_or(Some(&[][..]), |list| self.file.list(list, Kind::Schemas));
        let search = if is_inline { Search::Schema } else { Search::Include };
        let included = items.and_then(|items| {
            each(items, |item| {
                let name = self.file.name(item, Kind::Schemas)?;
                let schema = self.imports.schema_named(name, search)?;
                levels = levels.max(schema.levels + 1);
                if schema.levels == INCLUDE_LEVELS {
                    let message =
                        format!("schemas include one another deeper than the limit of {INCLUDE_LEVELS} levels");
                    let help = "list several schemas in one `include` instead";
                    self.file.error(Code::LimitExceeded, name.span, message, help);
                }
                (schema.levels < INCLUDE_LEVELS).then_some(())?;
                if includes.iter().any(|earlier| Arc::ptr_eq(earlier, &schema.model)) {
                    let message = "this schema is included twice";
                    self.file.error(Code::Duplicate, name.span, message, "remove one of the two");
                } else {
                    self.include(&schema, name.span);
                    includes.push(Arc::clone(&schema.model));
                }
                Some(())
            })
        });
        if included.is_none() {
            self.values.names.scope.mark_all_partial();
        }
        (includes, levels)
    }

    fn include(&mut self, schema: &SchemaSummary, span: Span) {
        let partial: Vec<Space> = Space::ALL.into_iter().filter(|&space| schema.names.is_partial(space)).collect();
        self.values.names.scope.own_mut().mark_partial(&partial);
        for (space, symbol) in &schema.names.symbols {
            let site = &symbol.declaration().site;
            let is_same = |known: &Symbol| {
                let known_site = &known.declaration().site;
                matches!(known, Symbol::Broken(_))
                    || known_site.span == site.span && Arc::ptr_eq(&known_site.source, &site.source)
            };
            if !self.values.names.scope.named(*space, symbol.name()).any(is_same) {
                self.values.names.add(*space, symbol.clone(), span);
            }
        }
    }

    fn declare_listed(
        &mut self,
        list: Option<FieldValue<'a>>,
        space: Space,
        define: fn(&mut ExpressionChecker, &Value) -> Option<Symbol>,
    ) {
        let Some(FieldValue { field, value }) = list else { return };
        let declared = self.file.list(value, field.kind).and_then(|items| {
            each(items, |item| define(&mut self.values, item).map(|symbol| self.values.names.declare(space, symbol)))
        });
        if declared.is_none() {
            self.values.names.scope.own_mut().mark_partial(&[space]);
        }
    }

    /// A schema that is too large is emptied, so that those that include it are not too large as well.
    fn limit_entries(&mut self, span: Span) {
        let symbols = || self.values.names.scope.own.symbols.iter().map(|(_, symbol)| symbol);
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
        self.file.error(Code::LimitExceeded, span, message, "give each kind of agent a schema with just what it needs");
        self.values.names.scope.own = Arc::default();
        self.values.names.scope.mark_all_partial();
    }
}
