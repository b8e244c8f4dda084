use super::*;
use crate::ast::{History, Operator, State, StateId, Target, Transition, Trigger, Variable};
use crate::value::Status::{Running, Success};

#[track_caller]
fn assert_graph(graph: State, steps: Vec<Step>, trace: &str) {
    assert_trace(Declarations::default(), Body::Graph(Box::new(graph)), 0.1, steps, trace);
}

fn id(name: &str) -> StateId {
    StateId(name.bytes().fold(0, |hash: u32, byte| hash.wrapping_mul(31).wrapping_add(byte.into())))
}

fn leaf<const N: usize>(name: &str, transitions: [Transition; N]) -> State {
    State { id: id(name), name: name.into(), transitions: transitions.into(), ..State::default() }
}

fn states<const N: usize>(name: &str, children: [State; N]) -> State {
    State { children: children.into(), ..leaf(name, []) }
}

fn layers<const N: usize>(name: &str, children: [State; N]) -> State {
    State { layered: true, ..states(name, children) }
}

fn to(target: &str) -> Transition {
    let target = if target == "Previous" { Target::Previous } else { Target::State(id(target)) };
    Transition { to: Some(target), ..Transition::default() }
}

fn on(event: Name, target: &str) -> Transition {
    Transition { on: Trigger::Events(vec![event]), ..to(target) }
}

fn when(guard: Expr, target: &str) -> Transition {
    Transition { when: Some(guard), ..to(target) }
}

fn after(seconds: f32, target: &str) -> Transition {
    Transition { after: Some(Expr::float(seconds)), ..to(target) }
}

fn at_once(guard: Expr, target: &str) -> Transition {
    Transition { on: Trigger::Immediately, ..when(guard, target) }
}

fn below(variable: Name, limit: f32) -> Expr {
    Expr::binary(Expr::Name(variable), Operator::Less, Expr::float(limit))
}

fn send(event: Name) -> Step {
    Step::Send(call(event))
}

#[test]
fn buffered_jump() {
    let remember = Transition { to: None, hooks: vec![Hook::Set("since_jump", Expr::int(0))], ..on("jump", "") };
    let clip_length = Expr::Ask(call_with("clip_length", "clip", Expr::Literal(Value::Text("Jump"))));
    let children = [
        leaf("Fall", [remember, on("land", "Ground")]),
        leaf("Ground", [when(below("since_jump", 0.3), "Jump")]),
        leaf("Jump", [Transition { after: Some(clip_length), ..to("Fall") }]),
    ];
    let clip = |seconds| Step::Answer(call("clip_length"), Value::Float(seconds));
    assert_trace(
        Declarations { vars: vec![Variable::Timer("since_jump")], ..Declarations::default() },
        Body::Graph(Box::new(states("", children))),
        0.25,
        vec![clip(0.5), send("jump"), TICK, send("land"), TICK, clip(9.0), Step::Tick(2), send("land"), TICK],
        "enter Fall; set since_jump = 0.0; result Running
         exit Fall; enter Ground; exit Ground; enter Jump; result Running
         result Running
         exit Jump; enter Fall; result Running
         exit Fall; enter Ground; result Running",
    );
}

#[test]
fn deep_target_in_layers() {
    let limbs = [states("Legs", [leaf("Ground", []), leaf("Air", [])]), states("Arms", [leaf("Rest", [])])];
    let transitions = vec![Transition { hooks: vec![ping()], ..on("land", "Off") }];
    assert_graph(
        states("", [leaf("Off", [on("jump", "Air")]), State { transitions, ..layers("On", limbs) }]),
        vec![send("jump"), TICK, send("land"), TICK],
        "enter Off; exit Off; enter On; enter On.Legs; enter On.Legs.Air; enter On.Arms; enter On.Arms.Rest; \
           result Running
         exit On.Arms.Rest; exit On.Arms; exit On.Legs.Air; exit On.Legs; exit On; call ping; enter Off; \
           result Running",
    );
}

#[test]
fn events_with_data() {
    let end = |name| State { is_final: true, ..leaf(name, []) };
    let body = states("Body", [leaf("Alive", [at_once(below("health", 0.1), "Dead")]), end("Dead")]);
    let voice = states("Voice", [leaf("Talk", [at_once(Expr::In(id("Dead")), "Quiet")]), end("Quiet")]);
    let hurt =
        Expr::binary(Expr::Name("health"), Operator::Subtract, Expr::EventData { event: "hit", field: "amount" });
    let transitions = vec![Transition { to: None, hooks: vec![Hook::Set("health", hurt)], ..on("hit", "") }];
    let hit = |amount| Step::Send(call_with("hit", "amount", Expr::int(amount)));
    assert_graph(
        State { transitions, ..layers("", [body, voice]) },
        vec![TICK, hit(30), hit(70), TICK],
        "enter Body; enter Body.Alive; enter Voice; enter Voice.Talk; result Running
         set health = 70.0; set health = 0.0; exit Body.Alive; enter Body.Dead; exit Voice.Talk; enter Voice.Quiet; \
           result Success",
    );
}

#[test]
fn history() {
    let mine = states("Mine", [leaf("Dig", [on("jump", "Haul")]), leaf("Haul", [])]);
    let work = State { transitions: vec![on("stun", "Hide")], ..states("Work", [mine]) };
    let hide = leaf("Hide", [Transition { history: Some(History::Deep), ..on("land", "Work") }]);
    assert_graph(
        states("", [work, hide]),
        vec![send("jump"), TICK, send("stun"), send("land"), TICK],
        "enter Work; enter Work.Mine; enter Work.Mine.Dig; exit Work.Mine.Dig; enter Work.Mine.Haul; result Running
         exit Work.Mine.Haul; exit Work.Mine; exit Work; enter Hide; exit Hide; enter Work; enter Work.Mine; \
           enter Work.Mine.Haul; result Running",
    );
}

#[test]
fn interrupt_spares_other_layers() {
    let arms = states("Arms", [leaf("Rest", []), leaf("Flinch", [after(0.1, "Previous")])]);
    assert_graph(
        State { interrupts: vec![on("stun", "Flinch")], ..layers("", [states("Legs", [leaf("Walk", [])]), arms]) },
        vec![TICK, send("stun"), send("stun"), Step::Tick(2)],
        "enter Legs; enter Legs.Walk; enter Arms; enter Arms.Rest; result Running
         exit Arms.Rest; enter Arms.Flinch; result Running
         exit Arms.Flinch; enter Arms.Rest; result Running",
    );
}

#[test]
fn interrupts_do_not_flicker() {
    let interrupts = vec![when(below("health", 33.0), "Desperate"), when(below("health", 66.0), "Angry")];
    assert_graph(
        State { interrupts, ..states("", ["Calm", "Angry", "Desperate"].map(|name| leaf(name, []))) },
        vec![TICK, Step::Set("health", Value::Int(20)), Step::Tick(2)],
        "enter Calm; result Running
         exit Calm; enter Desperate; result Running
         result Running",
    );
}

#[test]
fn locked() {
    let finish = Transition { on: Trigger::TreeResult(Success), ..to("Idle") };
    let locked = Some(Expr::Literal(Value::Bool(true)));
    let dodge = State { locked, tree: Some(action("aim")), ..leaf("Dodge", [finish]) };
    let interrupts = vec![when(Expr::Ask(call("near")), "Hurt")];
    assert_graph(
        State { interrupts, ..states("", [dodge, leaf("Idle", []), leaf("Hurt", [])]) },
        vec![Step::Script("aim", vec![Running, Success]), answer("near", true), TICK, answer("near", false), TICK],
        "enter Dodge; start aim -> Running; result Running
         resume aim -> Success; exit Dodge; enter Idle; result Running",
    );
}

#[test]
fn previous_after_two_stuns() {
    let children = [
        leaf("Idle", [when(Expr::Ask(call("sees")), "Fight")]),
        State { tree: Some(action("attack")), exit: vec![ping()], ..leaf("Fight", []) },
        leaf("Stunned", [on("land", "Down"), after(5.0, "Previous")]),
        leaf("Down", [after(0.1, "Previous")]),
    ];
    assert_graph(
        State { interrupts: vec![on("stun", "Stunned")], ..states("", children) },
        vec![answer("sees", true), TICK, send("stun"), send("land"), Step::Tick(2)],
        "enter Idle; exit Idle; enter Fight; start attack -> Running; result Running
         halt attack; exit Fight; call ping; enter Stunned; exit Stunned; enter Down; result Running
         exit Down; enter Fight; start attack -> Running; result Running",
    );
}

#[test]
fn a_later_pick_from_inside_wins_a_clash() {
    let limbs = [leaf("Legs", []), states("Arms", [leaf("Rest", [on("jump", "Swing")]), leaf("Swing", [])])];
    let both = State { transitions: vec![on("jump", "Off")], ..layers("On", limbs) };
    assert_graph(
        states("", [both, leaf("Off", [])]),
        vec![TICK, send("jump"), TICK],
        "enter On; enter On.Legs; enter On.Arms; enter On.Arms.Rest; result Running
         exit On.Arms.Rest; enter On.Arms.Swing; result Running",
    );
}

#[test]
fn a_settling_stops_after_256_steps() {
    let spin = State { enter: vec![Hook::Raise("jump")], ..leaf("Spin", [on("jump", "Spin")]) };
    let turns = "exit Spin; enter Spin; raise jump; ".repeat(256);
    assert_graph(states("", [spin]), vec![TICK], &format!("enter Spin; raise jump; {turns}fault; result Running"));
}
