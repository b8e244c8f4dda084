//! What trees and graphs have in common: a schema, and names of their own.

use std::collections::HashSet;
use std::sync::Arc;

use super::Symbol;
use super::expression::{ExpressionChecker, TypeUse};
use super::graph::check_graph;
use super::import::{BehaviourSummary, Imports, Search};
use super::names::{NameResolver, SchemaSummary, Scope, Space, SymbolTable};
use super::read::{CallSite, Fields, Reader, Term};
use super::renamed::check_renamed;
use super::schema::check_schema;
use super::tree::{Subtrees, check_tree};
use crate::base::{Code, Problem, Span, quoted};
use crate::model::{Behaviour, Body, Const, Parameter, Passing, Place, Variable};
use crate::syntax::{Number, Value, ValueKind};
use crate::vocabulary::{FileKind, Kind, TypeWord, Words};

/// A behaviour's own names.
#[derive(Default)]
struct Own {
    consts: Vec<Arc<Const>>,
    vars: Vec<Arc<Variable>>,
    parameters: Vec<Arc<Parameter>>,
    lacks_parameters: bool,
}

pub fn check_behaviour(imports: Imports, call: &CallSite<'_>, kind: FileKind) -> Arc<BehaviourSummary> {
    let file = imports.file;
    let mut values = ExpressionChecker::new(file, Scope::default());
    let (is_tree, span) = (kind == FileKind::Tree, call.name.span);
    let fields = file.named_fields(call, kind.word());
    let schema = schema_of(&mut values, imports, &fields, span);
    values.names.scope.schema = Some(Arc::clone(&schema));
    let Own { consts, vars, parameters, lacks_parameters } = own_names(&mut values, &fields);

    let written_renames = fields.get("renamed");
    let mut subtrees = Subtrees { imports, compared_schemas: HashSet::new() };
    let body = if is_tree {
        fields.value("root").and_then(|root| check_tree(&mut values, &mut subtrees, root)).map(Body::Tree)
    } else {
        check_graph(&mut values, &mut subtrees, fields, call).map(Body::Graph)
    };
    let states = body.as_ref().map(|body| if let Body::Graph(graph) = body { &graph.states[..] } else { &[] });
    let renamed = check_renamed(file, written_renames, &values.names.scope, states);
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
    let declared = (!lacks_parameters && !is_guessed).then(|| parameters.clone());
    let model =
        body.map(|body| Arc::new(Behaviour { source, span, schema, consts, vars, parameters, folded, renamed, body }));
    Arc::new(BehaviourSummary { is_tree, scope, parameters: declared, size, model })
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
fn own_names(values: &mut ExpressionChecker, fields: &Fields<'_>) -> Own {
    let [consts, parameters, vars] = [("consts", "constant"), ("params", "parameter"), ("vars", "variable")]
        .map(|(field, noun)| values.file.entries(fields.get(field), noun));
    let declared = consts.items.iter().chain(&parameters.items).chain(&vars.items);
    values.names.scope.being_declared = declared.map(|(declaration, _)| declaration.name.clone()).collect();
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
    values.declare_entries(parameters, Space::Value, |values, declaration, value| {
        let (position, parameter) = (own.parameters.len(), values.parameter(declaration, value, TypeUse::Parameter)?);
        own.parameters.push(Arc::clone(&parameter));
        Some(match parameter.passing {
            Passing::Out => Symbol::Variable(Place::Lent(position, parameter)),
            _ => Symbol::Parameter(position, parameter),
        })
    });
    let is_poisoned = |it: &Arc<Parameter>| {
        matches!(values.names.scope.get(Space::Value, &it.declaration.name), Some(Symbol::Broken(_)))
    };
    own.lacks_parameters = is_doubtful
        || fields.bound.has_unmatched
        || own.parameters.len() < count
        || own.parameters.iter().any(is_poisoned);

    values.declare_entries(vars, Space::Value, |values, declaration, value| {
        let variable = Arc::new(values.variable(declaration, value, TypeUse::Own)?);
        own.vars.push(Arc::clone(&variable));
        Some(Symbol::Variable(Place::Own(own.vars.len() - 1, variable)))
    });
    values.names.scope.being_declared = Default::default();
    own
}
