//! Tells, at today's source lines, what the saves of a shipped blob would lose.
//!
//! The runtime's [`Forecast`] says what would be lost. This finds where to say so, and guesses what each lost thing has
//! become, for the help alone.

mod nodes;
mod states;
mod variables;

use std::collections::{BTreeSet, HashMap};
use std::path::PathBuf;
use std::sync::Arc;

use aicc_runtime::dynamic::Schema;
use aicc_runtime::forecast::{Cause, Forecast, Part, PossibleLoss};
use aicc_runtime::format::{Container, StateId};
use aicc_runtime::{LoadError, LossKind};

use crate::base::text::ron_string;
use crate::base::{Code, Diagnostic, Problem, Span, joined};
use crate::expand::{Expansion, ScopeId, default_arguments};
use crate::lint::Allowances;
use crate::lower;
use crate::model::{Behaviour, Site};
use crate::syntax::{self, Document, ValueKind, is_identifier};

/// How many losses one message names.
const MOST_NAMED: usize = 6;

const ACCEPT: &str = "if the loss is meant, write `// allow(lost_from_saves)` on the line above";

/// An error for each loss that no `allow` accepts. `blob` is what `behaviour` compiles to, if it stands alone.
///
/// It fails if the runtime refuses one of the blobs.
pub fn losses(shipped: &[u8], behaviour: &Behaviour, blob: Option<&[u8]>) -> Result<Vec<Diagnostic>, LoadError> {
    let old = aicc_runtime::Behaviour::load(Schema::of_blob(shipped)?, shipped)?;
    let mut files = ParsedFiles::default();
    let Some(blob) = blob else {
        let help = format!("give each of its parameters a default, so that it gets a blob; {ACCEPT}");
        let finding = Finding { site: head(behaviour), lost: "their whole behaviour".into(), help };
        return Ok(files.diagnostics(vec![finding]));
    };
    // A save has the game's whole blackboard, so a variable is kept even if this behaviour no longer uses it.
    let new = aicc_runtime::Behaviour::load(Schema::new(lower::schema(&behaviour.schema))?, blob)?;
    let (forecast, arguments) = (&Forecast::new(&old, &new), default_arguments(behaviour));
    let (expansion, (old, new)) = (&Expansion::new(behaviour, &arguments), forecast.blobs());
    let offered_variables = forecast.variable_names();
    let mut advisor =
        Advisor { forecast, old, new, expansion, files, offered_parts: BTreeSet::new(), offered_variables };
    let findings = forecast.losses().iter().filter_map(|loss| advisor.finding(loss)).collect();
    Ok(advisor.files.diagnostics(findings))
}

/// One loss, ready to be told.
struct Finding {
    site: Site,
    /// Such as "the state `Dead`".
    lost: String,
    help: String,
}

struct Advisor<'a> {
    forecast: &'a Forecast<'a>,
    old: Container<'a>,
    new: Container<'a>,
    /// It numbers nodes and states as `new` does.
    expansion: &'a Expansion<'a>,
    files: ParsedFiles,
    /// The new states and nodes that some help has named as an old one.
    offered_parts: BTreeSet<Part>,
    /// The variables that an old one is, or that some help has named as one.
    offered_variables: BTreeSet<&'a str>,
}

impl<'a> Advisor<'a> {
    /// `None` if the loss of a state around it says it all.
    fn finding(&mut self, PossibleLoss { loss, cause }: &PossibleLoss<'a>) -> Option<Finding> {
        let around = match *cause {
            Cause::StateGone(state) | Cause::Rivalry { loser: Part::State(state), .. } => {
                Some(self.old.states().parent(state))
            }
            Cause::NodeGone(node) | Cause::MovedAway(node) if loss.kind == LossKind::Action => {
                self.forecast.owner(node)
            }
            _ => None,
        };
        if around.is_some_and(|state| self.is_lost_with_its_contents(state)) {
            return None;
        }
        let mut lost = loss.to_string();
        let (site, help) = match *cause {
            Cause::StateGone(state) => self.state_gone(state),
            Cause::NodeGone(node) => self.node_gone(node),
            Cause::ActionChanged(node) => {
                let help = format!("it cannot go on, since its `memory` has other fields or it is instant; {ACCEPT}");
                (self.site_now(Part::Node(node))?, help)
            }
            Cause::ChildrenGone(node) => {
                let help =
                    format!("saves recognise its place by its children, and too few of those are left; {ACCEPT}");
                (self.site_now(Part::Node(node))?, help)
            }
            Cause::WithinGone(node) => (self.site_now(Part::Node(node))?, format!("keep its `within`; {ACCEPT}")),
            Cause::HeldGone(state) => {
                let help = format!("the time goes on only for a `held` with the same `when`; {ACCEPT}");
                (self.site_now(Part::State(state))?, help)
            }
            Cause::MovedAway(node) => {
                let help = format!("it goes on only for agents that are in the state that now holds it; {ACCEPT}");
                (self.site_now(Part::Node(node))?, help)
            }
            Cause::Rivalry { loser, winner } => {
                let winner = self.forecast.loss_of(winner).map_or("another node".into(), |it| format!("`{}`", it.name));
                let help = format!("an agent that is also in {winner} can now be in only one, and stays there");
                (self.site_now(loser)?, format!("{help}; {ACCEPT}"))
            }
            Cause::Variable { name, ty, is_on_blackboard } => self.variable_lost(name, ty?, is_on_blackboard),
            Cause::Fraction { name } => {
                lost = format!("the fraction of `{}`", loss.name);
                (self.variable(name)?.declaration.site.clone(), format!("keep it a `Float`; {ACCEPT}"))
            }
            Cause::Param { name } => self.param_lost(name),
            Cause::GroupGone { name, successor } => {
                lost = format!("the group `{name}`");
                self.gone_from_groups(name, successor)
            }
            Cause::GroupVariableGone { name, successor } => self.gone_from_groups(name, successor),
            Cause::Variant { enumeration, variant, successor } => {
                lost = format!("the variant `{enumeration}.{variant}`");
                self.variant_gone(enumeration, variant, successor)?
            }
        };
        Some(Finding { site, lost, help })
    }

    fn behaviour(&self) -> &'a Behaviour {
        self.expansion[ScopeId::TOP].behaviour
    }

    /// Where a part of the old behaviour is written now.
    fn site_now(&self, old: Part) -> Option<Site> {
        Some(match old {
            Part::State(state) => self.state_site(self.forecast.heir(state)?),
            Part::Node(node) => self.node_site(self.forecast.partner(node)?),
        })
    }

    fn state_site(&self, new: StateId) -> Site {
        if new == StateId::ROOT { head(self.behaviour()) } else { self.expansion[new].declaration.site.clone() }
    }

    /// Help that gives a `renamed` entry, for the file that declares the new name at `site`.
    fn rename(&mut self, site: &Site, old: &str, new: &str) -> (Site, String) {
        let spelt = |name: &str| if is_identifier(name) { name.into() } else { ron_string(name) };
        let entry = format!("{}: {}", spelt(old), spelt(new));
        let step = match self.files.field(site, "renamed") {
            Some(_) => format!("add `{entry}` to this file's `renamed`"),
            None => format!("add `renamed: {{ {entry} }}` to this file"),
        };
        (site.clone(), format!("if `{old}` is now `{new}`, {step}; {ACCEPT}"))
    }
}

/// The word `Tree` or `Graph`.
fn head(behaviour: &Behaviour) -> Site {
    Site { source: Arc::clone(&behaviour.source), span: behaviour.span }
}

/// The syntax of the files that have findings, which the model does not keep.
#[derive(Default)]
struct ParsedFiles(HashMap<PathBuf, (Document, Allowances)>);

impl ParsedFiles {
    fn parsed(&mut self, Site { source, .. }: &Site) -> &(Document, Allowances) {
        self.0.entry(source.path().into()).or_insert_with(|| {
            let document = syntax::parse(source.text());
            let (allowances, _) = Allowances::read(source.text(), &document);
            (document, allowances)
        })
    }

    /// The name of a field of the file that holds `site`.
    fn field(&mut self, site: &Site, name: &str) -> Option<Site> {
        let ValueKind::Call(call) = &self.parsed(site).0.root.kind else { return None };
        let field = call.fields.iter().filter_map(|field| field.name.as_ref()).find(|field| field.text == name)?;
        Some(Site { source: Arc::clone(&site.source), span: field.span })
    }

    /// Findings with one place and one help, as in a subtree that is used often, become one message.
    fn diagnostics(&mut self, findings: Vec<Finding>) -> Vec<Diagnostic> {
        let mut groups: Vec<(&Finding, Vec<&str>)> = Vec::new();
        let mut positions = HashMap::<(_, Span, _), usize>::new();
        for finding @ Finding { site, lost, help } in &findings {
            let position = *positions.entry((site.source.path(), site.span, help)).or_insert(groups.len());
            match groups.get_mut(position) {
                Some((_, all)) if all.contains(&lost.as_str()) || all.len() > MOST_NAMED => {}
                Some((_, all)) => all.push(if all.len() < MOST_NAMED { lost } else { "more" }),
                None => groups.push((finding, vec![lost])),
            }
        }
        let unless_allowed = |(Finding { site, help, .. }, lost): (&Finding, Vec<&str>)| {
            let message = format!("players' saves would lose {}", joined(&lost, "and"));
            let problem = Problem::new(Code::LostFromSaves, site.span, message, help);
            let is_allowed = self.parsed(site).1.silence(&problem);
            (!is_allowed).then(|| Diagnostic::new(Arc::clone(&site.source), problem).into_error())
        };
        groups.into_iter().filter_map(unless_allowed).collect()
    }
}
