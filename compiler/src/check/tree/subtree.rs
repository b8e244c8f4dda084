//! `Use`: a tree from another file, with its arguments.

use std::collections::HashSet;
use std::sync::Arc;

use crate::base::{Code, Span};
use crate::check::Symbol;
use crate::check::expression::ExpressionChecker;
use crate::check::import::{BehaviourSummary, FileSummary, Imports, Search};
use crate::check::names::{NameResolver, SchemaSummary, Space};
use crate::check::read::{CallSite, NameRef};
use crate::check::symbol::spell_field;
use crate::model::{Form, Passing, Schema, Use};
use crate::vocabulary::{Kind, NodeKind, Words};

/// Checks the `Use` nodes of one behaviour.
pub struct Subtrees<'i> {
    pub imports: Imports<'i>,
    /// The schemas of subtrees that were compared with the behaviour's.
    pub compared_schemas: HashSet<*const SchemaSummary>,
}

impl Subtrees<'_> {
    pub fn check(&mut self, values: &mut ExpressionChecker, call: &CallSite<'_>) -> Option<Form> {
        let fields = values.names.fields(call, NodeKind::Use.word());
        let path = values.file.path(fields.value("path")?).and_then(|path| values.file.portable(path))?;
        let tree = match self.imports.find(path, Search::Beside)? {
            FileSummary::Behaviour(tree) if tree.is_tree => tree,
            other => return self.imports.wrong_file(path, &other, "`Use` takes a `Tree`"),
        };
        self.compare_schemas(&values.names, &tree, path);

        let written = fields.value("args")?;
        let Some(mut given) = CallSite::of(written).filter(|given| given.name.text.is_empty()) else {
            return values.file.expected_kind(written, Kind::Arguments);
        };
        if written.span == Span::default() {
            (given.span, given.name.span) = (call.span, path.span);
        }
        given.is_damaged |= fields.bound.has_unmatched;
        let parameters = tree.parameters.as_ref()?;
        let arguments = values.arguments(&given.called(path.text), parameters)?;
        values.check_out_arguments(parameters, &arguments, |position| tree.size.usage(position).goes_to_game)?;

        let model = tree.model.clone()?;
        values.size.count_subtree(values.file, &tree.size, &arguments, call.span)?;
        Some(Form::Use(Use { path: path.text.replace('\\', "/"), tree: model, arguments }))
    }

    /// Sees to it that the game gives a subtree all that it was checked against. Each schema is looked at once.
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
        let file = |schema: &SchemaSummary| schema.model.site.source.path().display().to_string();
        let is_another_file = |ours: &&Arc<SchemaSummary>| {
            // One file can be reached by two paths, through a link.
            !ours.is_inline && !theirs.is_inline && ours.model.site.source.text() != theirs.model.site.source.text()
        };
        let (message, help) = if let Some(ours) = ours.filter(is_another_file) {
            let (ours, theirs) = (file(ours), file(theirs));
            let message = format!("`{}` uses the schema `{theirs}`, which `{ours}` does not include", path.text);
            (message, "give both the same schema, or add the subtree's to `include` in this one's".into())
        } else if let Some((_, lacking)) = theirs.names.symbols.iter().find(|(space, it)| !offers(names, *space, it)) {
            let message = format!("the schema of `{}` has something that this behaviour's lacks", path.text);
            (message, format!("declare it in this behaviour's schema in just the same way: `{}`", lacking.signature()))
        } else {
            return;
        };
        names.file.error(Code::SchemaMismatch, path.span, message, help);
    }
}

fn offers(names: &NameResolver, space: Space, theirs: &Symbol) -> bool {
    let ours = names.scope.schema.as_ref().and_then(|schema| schema.names.named(space, theirs.name()).next());
    match (ours, theirs) {
        (Some(Symbol::Broken(_)), _) | (_, Symbol::Broken(_) | Symbol::Variant(..)) => true,
        (ours, _) => ours.is_some_and(|ours| shape(ours) == shape(theirs)),
    }
}

/// All of a declaration that linking looks at, so not its defaults.
fn shape(symbol: &Symbol) -> Vec<String> {
    match symbol {
        Symbol::Variable(place) => vec![place.ty().to_string()],
        Symbol::Function(function) => {
            let parameters = function
                .parameters
                .iter()
                .map(|it| format!("{} {} {}", it.declaration.name, it.ty, matches!(it.passing, Passing::Out)));
            let head = [symbol.noun().into(), symbol.ty().map(|ty| ty.to_string()).unwrap_or_default()];
            head.into_iter().chain(parameters).chain(function.memory().iter().map(spell_field)).collect()
        }
        _ => vec![symbol.signature()],
    }
}
