//! What the names in each copy of a file mean. Arguments are not copied into place, but followed when they are read.

use std::ops::Index;
use std::sync::Arc;

use aicc_runtime::format::{NodeId, Raw, StateId};

use super::Expansion;
use crate::base::Span;
use crate::model::{
    Behaviour, Expression, ExpressionKind, Form, Node, Parameter, Passing, Place, Site, Use, Variable, side_taken,
};

#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub struct ScopeId(pub usize);

impl ScopeId {
    /// The behaviour itself.
    pub const TOP: ScopeId = ScopeId(0);
}

/// The behaviour itself, or one use of another file. Each has `vars` of its own.
pub struct ExpandedScope<'a> {
    pub behaviour: &'a Behaviour,
    /// `None` for the behaviour itself.
    pub owner: Option<Owner<'a>>,
    /// The scope in which its arguments are written.
    pub(super) caller: ScopeId,
    pub(super) arguments: &'a [Expression],
}

/// The `Use` node or the state that uses a file. The other of the two is `NONE`.
#[derive(Clone, Copy)]
pub struct Owner<'a> {
    pub used: &'a Use,
    pub node: NodeId,
    pub state: StateId,
}

/// An expression, and the scope whose variables, parameters and states it means.
#[derive(Clone, Copy)]
pub struct Scoped<'a> {
    pub expression: &'a Expression,
    pub scope: ScopeId,
}

impl Scoped<'_> {
    /// A part of this expression.
    pub fn part(self, expression: &Expression) -> Scoped<'_> {
        Scoped { expression, scope: self.scope }
    }
}

/// The defaults of a behaviour's parameters, with zero for those that have none.
pub fn default_arguments(behaviour: &Behaviour) -> Vec<Expression> {
    arguments(behaviour, |_, parameter| default_of(parameter))
}

/// A variable for each of a behaviour's parameters, to see what holds whatever it is given.
pub(crate) fn unknown_arguments(behaviour: &Behaviour) -> Vec<Expression> {
    arguments(behaviour, |position, parameter| variable_for(behaviour, position, parameter))
}

/// A behaviour's parameters as its agents have them: a variable for each that the game can tune.
pub fn tunable_arguments(behaviour: &Behaviour) -> Vec<Expression> {
    arguments(behaviour, |position, parameter| match parameter.tunable_default() {
        Some(_) => variable_for(behaviour, position, parameter),
        None => default_of(parameter),
    })
}

fn default_of(parameter: &Parameter) -> ExpressionKind {
    ExpressionKind::Literal(match &parameter.passing {
        Passing::Optional(value) => value.clone(),
        Passing::Required | Passing::DeltaTime | Passing::Out => parameter.ty.zero(),
    })
}

/// These are numbered after the behaviour's `vars`.
fn variable_for(
    behaviour: &Behaviour,
    position: usize,
    Parameter { declaration, ty, .. }: &Parameter,
) -> ExpressionKind {
    let variable = Variable { declaration: declaration.clone(), ty: ty.clone(), default: ty.zero(), is_timer: false };
    ExpressionKind::Variable(Place::Own(behaviour.vars.len() + position, Arc::new(variable)))
}

fn arguments(behaviour: &Behaviour, kind: impl Fn(usize, &Parameter) -> ExpressionKind) -> Vec<Expression> {
    let each = behaviour.parameters.iter().enumerate();
    each.map(|(at, it)| Expression { span: it.declaration.site.span, ty: it.ty.clone(), kind: kind(at, it) }).collect()
}

impl<'a> Index<ScopeId> for Expansion<'a> {
    type Output = ExpandedScope<'a>;

    fn index(&self, scope: ScopeId) -> &ExpandedScope<'a> {
        &self.scopes[scope.0]
    }
}

impl<'a> Expansion<'a> {
    pub fn scope_ids(&self) -> impl Iterator<Item = ScopeId> + use<> {
        (0..self.scopes.len()).map(ScopeId)
    }

    pub(super) fn add_scope(&mut self, owner: Owner<'a>, caller: ScopeId) -> ScopeId {
        let Use { behaviour, arguments, .. } = owner.used;
        self.scopes.push(ExpandedScope { behaviour, owner: Some(owner), caller, arguments });
        ScopeId(self.scopes.len() - 1)
    }

    /// The use in the behaviour's own file by which it comes to have a scope.
    pub(crate) fn outermost_use(&self, mut scope: ScopeId) -> Option<&'a Use> {
        while self[scope].caller != ScopeId::TOP {
            scope = self[scope].caller;
        }
        self[scope].owner.map(|owner| owner.used)
    }

    /// Where the behaviour's own file has something: at `span` itself, or at the use that brings it in.
    pub(crate) fn own_span(&self, scope: ScopeId, span: Span) -> Span {
        self.outermost_use(scope).map_or(span, |used| used.span)
    }

    pub fn site(&self, scope: ScopeId, span: Span) -> Site {
        Site { source: Arc::clone(&self[scope].behaviour.source), span }
    }

    /// Follows a node parameter to its argument or its default, through any number of files.
    pub(super) fn resolve_node(&self, mut node: &'a Node, mut scope: ScopeId) -> (&'a Node, ScopeId) {
        while let Form::Parameter(position, _) = node.form {
            let ExpandedScope { behaviour, owner, caller, .. } = self[scope];
            let given = owner.and_then(|owner| owner.used.nodes[position].as_ref());
            let default = behaviour.node_defaults[position].as_ref().filter(|_| self.takes_defaults || owner.is_some());
            (node, scope) = match (given, default) {
                (Some(given), _) => (given, caller),
                (None, Some(default)) => (default, scope),
                (None, None) => break,
            };
        }
        (node, scope)
    }

    pub fn argument(&self, scope: ScopeId, position: usize) -> Scoped<'a> {
        Scoped { expression: &self[scope].arguments[position], scope: self[scope].caller }
    }

    /// Follows a parameter to its argument, through any number of subtrees.
    pub fn resolve(&self, mut value: Scoped<'a>) -> Scoped<'a> {
        while let ExpressionKind::Parameter(position, _) | ExpressionKind::Variable(Place::Out(position, _)) =
            value.expression.kind
        {
            value = self.argument(value.scope, position);
        }
        value
    }

    /// Follows a value to what is computed for it: through parameters, and through each `if` with a fixed test.
    pub fn simplify(&self, value: Scoped<'a>) -> Scoped<'a> {
        let value = self.resolve(value);
        let ExpressionKind::If(parts) = &value.expression.kind else { return value };
        let answer = self.constant(value.part(&parts[0]));
        answer.map_or(value, |answer| self.simplify(value.part(side_taken(parts, answer))))
    }

    /// The value, if with its arguments in place it is the same on every tick.
    pub fn constant(&self, value: Scoped<'_>) -> Option<Raw> {
        self.evaluate(value, None)
    }

    /// The value with its arguments in place, if `variable` is what every variable in it holds.
    pub fn evaluate(&self, value: Scoped<'_>, variable: Option<Raw>) -> Option<Raw> {
        value.expression.evaluate(&mut |input| match input.kind {
            ExpressionKind::Variable(_) => variable,
            ExpressionKind::Parameter(position, _) => self.evaluate(self.argument(value.scope, position), variable),
            _ => None,
        })
    }

    /// Visits all that is computed for a value, with its arguments in place.
    pub fn walk(&self, value: Scoped<'a>, visit: &mut dyn FnMut(Scoped<'a>)) {
        value.expression.walk(&mut |part| match part.kind {
            ExpressionKind::Parameter(..) => self.walk(self.resolve(value.part(part)), visit),
            _ => visit(value.part(part)),
        });
    }

    /// The first part of a value that is of the wanted kind, with its arguments in place.
    pub fn find(&self, value: Scoped<'a>, is_wanted: impl Fn(&ExpressionKind) -> bool) -> Option<Scoped<'a>> {
        let mut found = None;
        self.walk(value, &mut |part| found = found.or(is_wanted(&part.expression.kind).then_some(part)));
        found
    }
}
