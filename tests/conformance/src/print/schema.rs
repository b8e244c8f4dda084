//! Prints declarations: those of the schema and those of a behaviour.

use super::ron::{Fields, Ron};
use crate::ast::{Declarations, Param, Passing, Variable};
use crate::schema::{self, Signature};
use crate::value::{Type, Value};

pub fn schema() -> Ron {
    let conditions = schema::CONDITIONS.iter().map(|condition| signature(condition, None));
    let queries =
        schema::QUERIES.iter().map(|query| signature(query, query.returns.map(|ty| ("returns", Ron::variant(ty)))));
    let lists = schema::LISTS
        .iter()
        .map(|list| signature(list, list.returns.map(|ty| ("returns", Ron::positional("List", [Ron::variant(ty)])))));
    let lasting = schema::ACTIONS.iter().map(|action| signature(action, None));
    let instant = schema::INSTANT_ACTIONS.iter().map(|action| signature(action, Some(("instant", Ron::atom(true)))));
    let events = schema::EVENTS.iter().map(|event| match event.params {
        [] => Ron::atom(event.name),
        data => Ron::named(event.name, data.iter().map(param)),
    });
    let fields = [
        ("enums", Ron::map([("Stance", Ron::list(schema::STANCES.map(Ron::atom)))])),
        ("blackboard", Ron::map(schema::BLACKBOARD.iter().map(variable))),
        ("conditions", Ron::map(conditions)),
        ("queries", Ron::map(queries.chain(lists))),
        ("actions", Ron::map(lasting.chain(instant))),
        ("events", Ron::list(events)),
        ("phases", Ron::list(schema::PHASES.map(Ron::atom))),
        ("groups", Ron::map([(schema::GROUP, group())])),
    ];
    Ron::named("Schema", fields)
}

fn group() -> Ron {
    let inside = |(name, declared): (&'static str, Ron)| (&name[schema::GROUP.len() + 1..], declared);
    let vars = schema::GROUP_VARIABLES.iter().map(variable).map(inside);
    let tokens = schema::TOKENS.map(|token| (token.name, Ron::atom(token.number))).map(inside);
    Ron::named("", [("vars", Ron::map(vars)), ("tokens", Ron::map(tokens))])
}

pub fn declarations(Declarations { params, consts, vars }: &Declarations) -> Fields {
    let maps: [(_, Fields); 3] = [
        ("params", params.iter().map(param).collect()),
        ("consts", consts.iter().map(|(name, value)| (*name, Ron::atom(value))).collect()),
        ("vars", vars.iter().map(variable).collect()),
    ];
    maps.into_iter().filter(|(_, entries)| !entries.is_empty()).map(|(key, entries)| (key, Ron::map(entries))).collect()
}

fn signature(signature: &Signature, extra: Option<(&'static str, Ron)>) -> (&'static str, Ron) {
    let params = (!signature.params.is_empty()).then(|| ("params", Ron::map(signature.params.iter().map(param))));
    (signature.name, Ron::named("", params.into_iter().chain(extra)))
}

fn param(param: &Param) -> (&'static str, Ron) {
    let declared = match param.passing {
        Passing::Required => typed(param.ty, None),
        Passing::Optional(default) => typed(param.ty, Some(default)),
        Passing::Out => Ron::positional("Out", [Ron::variant(param.ty)]),
    };
    (param.name, declared)
}

fn variable(variable: &Variable) -> (&'static str, Ron) {
    match *variable {
        Variable::Plain(name, ty, default) => (name, typed(ty, default)),
        Variable::Timer(name) => (name, Ron::atom("Timer")),
    }
}

fn typed(ty: Type, default: Option<Value>) -> Ron {
    default.map_or(Ron::variant(ty), |default| Ron::Atom(format!("{ty:?}({default})")))
}
