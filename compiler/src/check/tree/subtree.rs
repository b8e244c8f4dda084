//! A tree or a graph from another file, with its arguments.

use std::collections::HashSet;
use std::mem;
use std::sync::Arc;

use super::check_tree;
use crate::base::text::{ron_string, shown};
use crate::base::{Code, Span, abridged};
use crate::check::Symbol;
use crate::check::expression::ExpressionChecker;
use crate::check::import::{BehaviourSummary, FileSummary, Imports, Search};
use crate::check::names::{NameResolver, SchemaSummary, Space};
use crate::check::read::{CallSite, Fields, NameRef, Slot, Term, each, optional};
use crate::check::size::Size;
use crate::check::symbol::spell_field;
use crate::model::{Form, Node, Passing, Place, Schema, Use};
use crate::syntax::Value;
use crate::vocabulary::{FileKind, Kind, NodeKind, Words};

/// Checks the `Use` nodes of one behaviour, and the `use` of its states.
pub struct Subtrees<'i> {
    pub imports: Imports<'i>,
    /// The schemas of used files that were compared with the behaviour's.
    pub compared_schemas: HashSet<*const SchemaSummary>,
    /// The position of the node parameter whose default is being checked.
    pub default_of: Option<usize>,
}

/// A file that is named to be used.
#[derive(Clone)]
pub struct UsedFile<'v> {
    pub path: NameRef<'v>,
    pub summary: Arc<BehaviourSummary>,
}

impl Subtrees<'_> {
    pub fn check(&mut self, values: &mut ExpressionChecker, call: &CallSite<'_>) -> Option<Form> {
        let fields = values.names.fields(call, NodeKind::Use.word());
        let used = self.find(fields.value("path")?, FileKind::Tree)?;
        self.check_use(values, &used, &fields, call.span).map(Form::Use)
    }

    /// The file at a path, which must hold a tree or a graph as `kind` says.
    pub fn find<'v>(&self, path: &'v Value, kind: FileKind) -> Option<UsedFile<'v>> {
        let file = self.imports.file;
        let path = file.path(path).and_then(|path| file.portable(path))?;
        let shown = abridged(path.text);
        let (message, help) = match (self.imports.find(path, Search::Beside)?, kind == FileKind::Tree) {
            (FileSummary::Behaviour(summary), is_tree) if summary.is_tree == is_tree => {
                return Some(UsedFile { path, summary });
            }
            (FileSummary::Behaviour(_), true) => (
                format!("`{shown}` holds a `Graph`"),
                "`Use` takes a `Tree`; only a state can take a graph, with `use`",
            ),
            (FileSummary::Behaviour(_), false) => {
                (format!("`{shown}` holds a `Tree`"), "`use` takes a `Graph`; to run a tree, write `tree: Use(path)`")
            }
            (other, true) => return self.imports.wrong_file(path, &other, "`Use` takes a `Tree`"),
            (other, false) => return self.imports.wrong_file(path, &other, "`use` takes a `Graph`"),
        };
        file.fail(Code::WrongForm, path.span, message, help)
    }

    /// Checks the `args` among the fields of a `Use` or of a state, and counts the file with them.
    pub fn check_use(
        &mut self,
        values: &mut ExpressionChecker,
        used: &UsedFile<'_>,
        fields: &Fields<'_>,
        span: Span,
    ) -> Option<Use> {
        let UsedFile { path, summary } = used;
        self.compare_schemas(&values.names, summary, *path);
        let (given_values, given_nodes) = bind(values, used, fields, span)?;
        if summary.size.is_exceeded {
            // That file has its error, which its users should not repeat.
            values.size.is_exceeded = true;
            return None;
        }
        let size = summary.size.with_defaults(&summary.default_sizes, |position| given_nodes[position].is_some());
        let nodes = each(given_nodes.iter().enumerate(), |(position, term)| {
            optional(term.and_then(Term::ron), |node| self.node_argument(values, node, &size, position))
        });
        let parameters = &summary.parameters.as_ref()?.values;
        let arguments = values.bound_arguments(parameters, given_values.terms, given_values.span)?;
        values.check_out_arguments(parameters, &arguments, |position| size.usage(position).goes_to_game)?;

        let (behaviour, nodes) = (summary.model.clone()?, nodes?);
        let mut declared = behaviour.node_parameters.iter().zip(&nodes);
        declared.all(|(parameter, node)| parameter.has_default || node.is_some()).then_some(())?;
        values.size.count_use(values.file, &size, &arguments, span)?;
        Some(Use {
            span,
            path: path.text.replace('\\', "/"),
            behaviour,
            arguments,
            arguments_span: given_values.span,
            nodes,
        })
    }

    /// Checks it once with the user's names, and counts it as often as the used file mentions it.
    fn node_argument(
        &mut self,
        values: &mut ExpressionChecker,
        node: &Value,
        used: &Size,
        position: usize,
    ) -> Option<Node> {
        let apart = values.size.for_node_argument(used, position);
        let (node, size) = self.measured(values, node, apart);
        values.size.add_node_argument(&size, used, position);
        node
    }

    /// Checks a branch, and counts it in `size` instead of the behaviour's own.
    pub fn measured(&mut self, values: &mut ExpressionChecker, root: &Value, size: Size) -> (Option<Node>, Size) {
        let own = mem::replace(&mut values.size, size);
        let node = check_tree(values, self, root);
        (node, mem::replace(&mut values.size, own))
    }

    /// Reports anything in a used file's schema that the user's schema lacks. Each schema is looked at once.
    fn compare_schemas(&mut self, names: &NameResolver, tree: &BehaviourSummary, path: NameRef<'_>) {
        let Some(theirs) = tree.scope.schema.as_ref().filter(|it| self.compared_schemas.insert(Arc::as_ptr(it))) else {
            return;
        };
        let ours = names.scope.schema.as_ref();
        let is_unsure = |schema: &SchemaSummary| Space::ALL.iter().any(|&space| schema.names.is_partial(space));
        let is_theirs = |schema: &Schema| std::ptr::eq(schema, &*theirs.model);
        if ours.is_some_and(|ours| is_unsure(ours) || ours.model.with_includes().any(is_theirs)) {
            return;
        }
        let file = |schema: &SchemaSummary| shown(schema.model.site.source.path());
        let is_another_file = |ours: &&Arc<SchemaSummary>| {
            // One file can be reached by two paths, through a link.
            !ours.is_inline && !theirs.is_inline && ours.model.site.source.text() != theirs.model.site.source.text()
        };
        let (message, help) = if let Some(ours) = ours.filter(is_another_file) {
            let (ours, theirs) = (file(ours), file(theirs));
            let message = format!("`{}` uses the schema `{theirs}`, which `{ours}` does not include", path.text);
            (message, "give both the same schema, or add that file's to `include` in this one's".into())
        } else if names.scope.lacks_schema && !theirs.is_inline && !theirs.names.symbols.is_empty() {
            let name = ron_string(&theirs.model.site.source.path().file_stem().unwrap_or_default().to_string_lossy());
            let message = format!("`{}` needs a schema, and this behaviour names none", path.text);
            (message, format!("add a first field like `schema: {name}`"))
        } else if let Some((_, lacking)) = theirs.names.symbols.iter().find(|(space, it)| !offers(names, *space, it)) {
            let message = format!("the schema of `{}` has something that this behaviour's lacks", path.text);
            (message, format!("declare it in this behaviour's schema in just the same way: `{}`", lacking.signature()))
        } else {
            return;
        };
        names.file.error(Code::SchemaMismatch, path.span, message, help);
    }
}

/// What is given for the parameters that take values.
struct GivenValues<'v> {
    terms: Vec<Option<Term<'v>>>,
    /// Where the defaults count as written.
    span: Span,
}

/// Sorts `args` into what is given for each value parameter and for each node parameter.
fn bind<'v>(
    values: &ExpressionChecker,
    UsedFile { path, summary }: &UsedFile<'v>,
    fields: &Fields<'v>,
    span: Span,
) -> Option<(GivenValues<'v>, Vec<Option<Term<'v>>>)> {
    let written = fields.value("args")?;
    let Some(mut given) = CallSite::of(written).filter(|given| given.name.text.is_empty()) else {
        return values.file.expected_kind(written, Kind::Arguments);
    };
    if written.span == Span::default() {
        (given.span, given.name.span) = (span, path.span);
    }
    given.is_damaged |= fields.bound.has_unmatched;
    let slots = summary.parameters.as_ref()?.slots();
    let (mut terms, mut nodes) = (Vec::new(), Vec::new());
    for (slot, term) in slots.iter().zip(values.names.bind(&given.called(path.text), &slots).terms) {
        (if matches!(slot, Slot::NodeParameter(..)) { &mut nodes } else { &mut terms }).push(term);
    }
    Some((GivenValues { terms, span: given.span }, nodes))
}

fn offers(names: &NameResolver, space: Space, theirs: &Symbol) -> bool {
    let ours = names.scope.schema.as_ref().and_then(|schema| schema.names.named(space, theirs.name()).next());
    match (ours, theirs) {
        (Some(Symbol::Broken(_)), _) | (_, Symbol::Broken(_) | Symbol::Variant(..)) => true,
        (ours, _) => ours.is_some_and(|ours| shape(ours) == shape(theirs)),
    }
}

/// What two schemas must agree on in a declaration: everything but its defaults.
fn shape(symbol: &Symbol) -> Vec<String> {
    match symbol {
        Symbol::Variable(Place::Group(variable)) if variable.is_timer => vec!["Timer".into()],
        Symbol::Variable(place) => vec![place.ty().to_string()],
        Symbol::Function(function) => {
            let parameters = function
                .parameters
                .iter()
                .map(|it| format!("{} {} {}", it.declaration.name, it.ty, matches!(it.passing, Passing::Out)));
            let answer = function.answer_type().or(function.item_type().cloned());
            let head = [symbol.noun().into(), answer.map(|ty| ty.to_string()).unwrap_or_default()];
            head.into_iter().chain(parameters).chain(function.memory().iter().map(spell_field)).collect()
        }
        _ => vec![symbol.signature()],
    }
}
