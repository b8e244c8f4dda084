//! What trees and graphs have in common: a schema, and names of their own.

use std::mem;
use std::sync::Arc;

use super::declaration::Holder;
use super::expression::Term;
use super::fields::{Application, Fields};
use super::schema::SchemaOutline;
use super::scope::{Names, Scope, Space};
use super::size::Size;
use super::{Checker, Symbol};
use crate::base::{Code, Problem, Span, quoted};
use crate::check::Search;
use crate::model::{Behaviour, Body, Const, Parameter, Passing, Place, Site, Variable};
use crate::syntax::Value;
use crate::vocabulary::{FileKind, Kind, TypeWord, Words};

/// A behaviour, as far as it could be made out.
pub(crate) struct BehaviourOutline {
    pub(super) is_tree: bool,
    pub(super) scope: Scope,
    /// `None` if any has an error.
    pub(super) parameters: Option<Vec<Arc<Parameter>>>,
    pub(super) size: Size,
    pub(super) model: Option<Arc<Behaviour>>,
}

/// A behaviour's own names.
#[derive(Default)]
struct Own {
    consts: Vec<Arc<Const>>,
    vars: Vec<Arc<Variable>>,
    parameters: Vec<Arc<Parameter>>,
    lacks_parameters: bool,
}

impl<'a> Checker<'a> {
    pub(super) fn behaviour(&mut self, call: &Application<'a>, kind: FileKind) -> Arc<BehaviourOutline> {
        let outer = (mem::take(&mut self.scope), mem::take(&mut self.size));
        self.compared_schemas.clear();
        let (is_tree, span) = (kind == FileKind::Tree, call.name.span);
        let fields = self.named_fields(call, kind.word());
        let schema = self.schema_of(&fields, span);
        self.scope.schema = Some(Arc::clone(&schema));
        let Own { consts, vars, parameters, lacks_parameters } = self.own_names(&fields);

        let body = if is_tree {
            fields.value("root").and_then(|root| self.node(root)).map(Body::Tree)
        } else {
            self.graph(fields, call).map(Body::Graph)
        };
        if let Some(need) = self.scope.first_need_of_schema {
            let message = format!("this needs a schema to say what {} is", quoted(self.text(need)));
            let help = "add a first field like `schema: \"goblin\"`, which means `schemas/goblin.ron`";
            self.error(Code::MissingField, span, message, help);
        }
        self.note_region(call.span);

        // Other files must not rely on what is only a guess.
        let is_guessed = !self.document.is_balanced;
        if is_guessed {
            self.scope.own_mut().mark_partial(&Space::ALL);
            self.scope.states = None;
        }
        let folded = mem::take(&mut self.scope.folded);
        let (source, schema) = (Arc::clone(self.source), Arc::clone(&schema.model));
        let declared = (!lacks_parameters && !is_guessed).then(|| parameters.clone());
        let model =
            body.map(|body| Arc::new(Behaviour { source, span, schema, consts, vars, parameters, folded, body }));
        self.behaviours.extend(model.clone());
        let (scope, size) = (mem::replace(&mut self.scope, outer.0), mem::replace(&mut self.size, outer.1));
        Arc::new(BehaviourOutline { is_tree, scope, parameters: declared, size, model })
    }

    /// An empty one stands in if there is none to be had.
    fn schema_of(&mut self, fields: &Fields<'a>, span: Span) -> Arc<SchemaOutline> {
        let written = fields.value("schema");
        self.scope.lacks_schema = written.is_none() && !fields.bound.has_strays;
        written.and_then(|value| self.named_or_inline_schema(value)).unwrap_or_else(|| {
            let mut names = Names::default();
            if !self.scope.lacks_schema {
                names.mark_partial(&Space::ALL);
            }
            Arc::new(SchemaOutline::new(Site { source: Arc::clone(self.source), span }, Vec::new(), names))
        })
    }

    fn named_or_inline_schema(&mut self, value: &'a Value) -> Option<Arc<SchemaOutline>> {
        match Application::bracketed(value) {
            Some(call) if call.name.text.is_empty() || self.word(call.name) == Some(FileKind::Schema) => {
                Some(self.schema(&call, true))
            }
            _ => {
                let name = self.name(value, Kind::Schema)?;
                self.schema_named(name, Search::Schema)
            }
        }
    }

    /// The problem with a constant that is written like a variable, as `Float(3)`.
    fn typed_constant(&self, value: &Value) -> Option<Problem> {
        let call = Application::bracketed(value)?;
        let (TypeWord::Bool | TypeWord::Int | TypeWord::Float, _) = TypeWord::find(call.name.text)? else {
            return None;
        };
        let [(None, inner)] = call.given[..] else { return None };
        let fix = self.text(inner.span());
        let help = format!("its value says what it is: write just {}", quoted(fix));
        Some(Problem::new(Code::WrongForm, value.span, "a constant is written without a type", help).with_fix(fix))
    }

    /// Constants come first, so that defaults can use them.
    fn own_names(&mut self, fields: &Fields<'a>) -> Own {
        let [consts, parameters, vars] = [("consts", "constant"), ("params", "parameter"), ("vars", "variable")]
            .map(|(field, noun)| self.entries(fields.get(field), noun));
        let declared = consts.items.iter().chain(&parameters.items).chain(&vars.items);
        self.scope.being_declared = declared.map(|(declaration, _)| declaration.name.clone()).collect();
        if fields.bound.has_stray_map {
            self.scope.own_mut().mark_partial(&[Space::Value]);
        }
        let mut own = Own::default();

        self.declare_entries(consts, Space::Value, |this, declaration, value| {
            if let Some(problem) = this.typed_constant(value) {
                return this.refuse(problem);
            }
            let expression = this.term(Term::Ron(value), None)?;
            let constant = Arc::new(Const { declaration: declaration.clone(), value: this.fold(expression)? });
            own.consts.push(Arc::clone(&constant));
            Some(Symbol::Const(constant))
        });

        let count = parameters.items.len();
        let is_doubtful = self.few_enough(&parameters.items, "parameters").is_none() || parameters.is_partial;
        self.declare_entries(parameters, Space::Value, |this, declaration, value| {
            let (position, parameter) = (own.parameters.len(), this.parameter(declaration, value, Holder::Parameter)?);
            own.parameters.push(Arc::clone(&parameter));
            Some(match parameter.passing {
                Passing::Out => Symbol::Variable(Place::Lent(position, parameter)),
                _ => Symbol::Parameter(position, parameter),
            })
        });
        let is_poisoned =
            |it: &Arc<Parameter>| matches!(self.scope.get(Space::Value, &it.declaration.name), Some(Symbol::Broken(_)));
        own.lacks_parameters = is_doubtful
            || fields.bound.has_strays
            || own.parameters.len() < count
            || own.parameters.iter().any(is_poisoned);

        self.declare_entries(vars, Space::Value, |this, declaration, value| {
            let variable = Arc::new(this.variable(declaration, value, Holder::Own)?);
            own.vars.push(Arc::clone(&variable));
            Some(Symbol::Variable(Place::Own(own.vars.len() - 1, variable)))
        });
        self.scope.being_declared = Default::default();
        own
    }
}
