//! What trees and graphs have in common: a schema, and names of their own.

use std::collections::HashSet;
use std::sync::Arc;

use super::Symbol;
use super::expression::{ExpressionChecker, TypeUse};
use super::graph::{check_graph, refuse_immediate_cycles};
use super::import::{BehaviourSummary, Imports, Parameters, Search};
use super::names::{NameResolver, SchemaSummary, Scope, Space, SymbolTable, Wanted};
use super::read::{CallSite, Fields, NameRef, Reader, Term};
use super::renamed::check_renamed;
use super::schema::check_schema;
use super::size::Size;
use super::tree::{Subtrees, check_tree};
use crate::base::{Code, Problem, Span, quoted};
use crate::model::{Behaviour, Body, Const, Declaration, Node, NodeParameter, Passing, Place, Variable};
use crate::syntax::{Number, Value, ValueKind};
use crate::vocabulary::{FileKind, Kind, TypeWord, Words};

/// A behaviour's own names.
#[derive(Default)]
struct Own<'v> {
    consts: Vec<Arc<Const>>,
    vars: Vec<Arc<Variable>>,
    parameters: Parameters,
    /// For each node parameter. They are checked last, since they can use any other name.
    node_defaults: Vec<Option<&'v Value>>,
    lacks_parameters: bool,
}

pub fn check_behaviour(imports: Imports, call: &CallSite<'_>, kind: FileKind) -> Arc<BehaviourSummary> {
    let file = imports.file;
    let mut values = ExpressionChecker::new(file, Scope::default());
    let (is_tree, span) = (kind == FileKind::Tree, call.name.span);
    let fields = file.named_fields(call, kind.word());
    let schema = schema_of(&mut values, imports, &fields, span);
    values.names.scope.schema = Some(Arc::clone(&schema));
    let Own { consts, vars, parameters, node_defaults, lacks_parameters } = own_names(&mut values, &fields);

    let written_renames = fields.get("renamed");
    let mut subtrees = Subtrees { imports, compared_schemas: HashSet::new(), default_of: None };
    let known = file.problem_count();
    let (body, mut is_whole) = if is_tree {
        values.declare_defs(fields.get("defs"));
        (fields.value("root").and_then(|root| check_tree(&mut values, &mut subtrees, root)).map(Body::Tree), true)
    } else {
        let (graph, is_whole) = check_graph(&mut values, &mut subtrees, fields, call).unzip();
        (graph.map(Body::Graph), is_whole == Some(true))
    };
    let (node_defaults, default_sizes) = check_node_defaults(&mut values, &mut subtrees, &node_defaults, span);
    is_whole &= parameters.nodes.iter().zip(&node_defaults).all(|(it, default)| it.has_default == default.is_some());
    is_whole &= body.is_some() && file.problem_count() == known;
    let renamed = check_renamed(file, written_renames, &values.names.scope, is_whole);
    values.size.names += vars.len() + renamed.len();
    if let Some(need) = values.names.scope.first_need_of_schema {
        let message = format!("this needs a schema to say what {} is", quoted(file.text(need)));
        let help = "add a first field like `schema: \"goblin\"`, which means `schemas/goblin.ron`";
        file.error(Code::MissingField, span, message, help);
    }
    values.names.note_scope(call.span);

    // Other files must not rely on what is only a guess.
    let is_guessed = !file.document.is_balanced;
    if is_guessed {
        values.names.scope.mark_all_partial();
        values.names.scope.states = None;
    }
    let ExpressionChecker { names: NameResolver { scope, .. }, size, folded, .. } = values;
    let (source, schema) = (Arc::clone(file.source), Arc::clone(&schema.model));
    let as_def = |(_, symbol): &(_, Symbol)| if let Symbol::Def(def) = symbol { Some(Arc::clone(def)) } else { None };
    let defs = scope.own.symbols.iter().filter_map(as_def).collect();
    let declared = (!lacks_parameters && !is_guessed).then(|| parameters.clone());
    let Parameters { values: parameters, nodes: node_parameters } = parameters;
    let model = body.filter(|_| !size.is_exceeded).map(|body| Behaviour {
        source,
        span,
        schema,
        consts,
        vars,
        defs,
        parameters,
        node_parameters,
        node_defaults,
        folded,
        renamed,
        body,
    });
    let settles = model.as_ref().and_then(|model| refuse_immediate_cycles(file, model)).is_some();
    let model = model.filter(|_| is_whole && settles).map(Arc::new);
    Arc::new(BehaviourSummary {
        is_tree,
        uses_files: !subtrees.compared_schemas.is_empty(),
        scope,
        parameters: declared,
        size,
        default_sizes,
        model,
    })
}

/// Also gives the size of each, and holds the behaviour against the limits with all of them in place.
fn check_node_defaults(
    values: &mut ExpressionChecker,
    subtrees: &mut Subtrees,
    written: &[Option<&Value>],
    span: Span,
) -> (Vec<Option<Node>>, Vec<Size>) {
    let check = |(position, default): (usize, &Option<&Value>)| {
        let Some(default) = default.filter(|_| !values.size.is_exceeded) else { return (None, Size::of_leaf()) };
        subtrees.default_of = Some(position);
        let (node, size) = subtrees.measured(values, default, Size::default());
        values.size.is_exceeded |= size.is_exceeded;
        (node, size)
    };
    let (nodes, sizes): (Vec<_>, Vec<_>) = written.iter().enumerate().map(check).unzip();
    if !written.is_empty() && !values.size.is_exceeded {
        let alone = values.size.with_defaults(&sizes, |_| false);
        values.size.is_exceeded = Size::default().count_use(values.file, &alone, &[], span).is_none();
    }
    (nodes, sizes)
}

/// An empty one stands in if there is none to be had.
fn schema_of(values: &mut ExpressionChecker, imports: Imports, fields: &Fields<'_>, span: Span) -> Arc<SchemaSummary> {
    let written = fields.value("schema");
    values.names.scope.lacks_schema = written.is_none() && !fields.bound.has_unmatched;
    let schema = written.and_then(|value| match CallSite::bracketed(value) {
        Some(call) if call.name.text.is_empty() || values.file.word(call.name) == Some(FileKind::Schema) => {
            Some(check_schema(imports, &call, Some(&mut values.size)))
        }
        _ => imports.schema_named(values.file.name(value, Kind::Schema)?, Search::Schema),
    });
    schema.unwrap_or_else(|| {
        let mut names = SymbolTable::default();
        if !values.names.scope.lacks_schema {
            names.mark_partial(&Space::ALL);
        }
        Arc::new(SchemaSummary::new(values.file.site(span), Vec::new(), names, Vec::new()))
    })
}

/// The problem with a constant that is written like a variable, as `Float(3)`.
fn typed_constant(file: &Reader, value: &Value) -> Option<Problem> {
    let call = CallSite::bracketed(value)?;
    let (ty @ (TypeWord::Bool | TypeWord::Int | TypeWord::Float), _) = TypeWord::find(call.name.text)? else {
        return None;
    };
    let [(None, inner)] = call.given[..] else { return None };
    let written = file.text(inner.span());
    let fix = match (ty, &inner.ron()?.kind) {
        (TypeWord::Float, ValueKind::Number(Number::Whole(whole))) => Some(format!("{whole}.0")),
        (TypeWord::Float, ValueKind::Number(_))
        | (TypeWord::Int, ValueKind::Number(Number::Whole(_)))
        | (TypeWord::Bool, ValueKind::Bool(_)) => Some(written.into()),
        _ => None,
    };
    let help = format!("its value says what it is: write just {}", quoted(fix.as_deref().unwrap_or(written)));
    Some(Problem::new(Code::WrongForm, value.span, "a constant is written without a type", help).with_fix_if(fix))
}

/// Constants come first, so that defaults can use them.
fn own_names<'v>(values: &mut ExpressionChecker, fields: &Fields<'v>) -> Own<'v> {
    let [consts, mut parameters, vars] = [("consts", "constant"), ("params", "parameter"), ("vars", "variable")]
        .map(|(field, noun)| values.file.entries(fields.get(field), noun));
    let declared = consts.items.iter().chain(&parameters.items).chain(&vars.items);
    values.names.scope.being_declared = declared.map(|(declaration, _)| declaration.name.clone()).collect();
    if let Some(ValueKind::Map(defs)) = fields.value("defs").map(|map| &map.kind) {
        values
            .names
            .scope
            .being_declared
            .extend(defs.iter().filter_map(|(key, _)| Some(NameRef::of(key)?.text.into())));
    }
    if fields.bound.has_unmatched_map {
        values.names.scope.own_mut().mark_partial(&[Space::Value]);
    }
    let mut own = Own::default();

    values.declare_entries(consts, Space::Value, |values, declaration, value| {
        if let Some(problem) = typed_constant(values.file, value) {
            return values.file.refuse(problem);
        }
        let expression = values.term(Term::Ron(value), None)?;
        let constant = Arc::new(Const { declaration: declaration.clone(), value: values.fold(expression)? });
        own.consts.push(Arc::clone(&constant));
        Some(Symbol::Const(constant))
    });

    let count = parameters.items.len();
    let is_doubtful = values.file.limit_parameters(&parameters.items, "parameters").is_none() || parameters.is_partial;
    let nodes: Vec<_> = parameters.items.extract_if(.., |(_, ty)| node_type(values, ty).is_some()).collect();
    values.declare_entries(parameters, Space::Value, |values, declaration, value| {
        let (position, parameter) =
            (own.parameters.values.len(), values.parameter(declaration, value, TypeUse::OwnParameter)?);
        own.parameters.values.push(Arc::clone(&parameter));
        Some(match parameter.passing {
            Passing::Out => Symbol::Variable(Place::Out(position, parameter)),
            _ => Symbol::Parameter(position, parameter),
        })
    });
    for (declaration, ty) in nodes {
        let symbol = own.node_parameter(values, &declaration, ty);
        values.names.declare(Space::Function, symbol.unwrap_or_else(|| Symbol::Broken(Arc::new(declaration))));
    }
    let slots = own.parameters.slots();
    let is_broken = |name| {
        [Space::Value, Space::Function]
            .iter()
            .any(|&space| matches!(values.names.scope.get(space, name), Some(Symbol::Broken(_))))
    };
    own.lacks_parameters =
        is_doubtful || fields.bound.has_unmatched || slots.len() < count || slots.iter().any(|it| is_broken(it.name()));

    values.declare_entries(vars, Space::Value, |values, declaration, value| {
        let variable = Arc::new(values.variable(declaration, value, TypeUse::Own)?);
        own.vars.push(Arc::clone(&variable));
        Some(Symbol::Variable(Place::Own(own.vars.len() - 1, variable)))
    });
    values.names.scope.being_declared = Default::default();
    own
}

/// `Node` or `Node(..)`, unless the schema has an enum of that name.
fn node_type<'v>(values: &ExpressionChecker, ty: &'v Value) -> Option<CallSite<'v>> {
    let name = TypeWord::Node.word().name;
    CallSite::named(ty).filter(|call| call.name.text == name && values.names.peek(name, Wanted::Type).is_none())
}

impl<'v> Own<'v> {
    fn node_parameter(
        &mut self,
        values: &ExpressionChecker,
        declaration: &Declaration,
        ty: &'v Value,
    ) -> Option<Symbol> {
        let call = node_type(values, ty).filter(|call| !call.is_damaged)?;
        values.file.word::<TypeWord>(call.name)?;
        let default = match call.given[..] {
            [] => None,
            [(None, default)] => default.ron(),
            _ => {
                let help = "write it like `Node(Fail)`; `Sequence([..])` makes one node of several";
                return values.file.fail(
                    Code::WrongArgument,
                    call.span,
                    "a type takes one default, without a name",
                    help,
                );
            }
        };
        let parameter = Arc::new(NodeParameter { declaration: declaration.clone(), has_default: default.is_some() });
        self.parameters.nodes.push(Arc::clone(&parameter));
        self.node_defaults.push(default);
        Some(Symbol::NodeParameter(self.node_defaults.len() - 1, parameter))
    }
}
