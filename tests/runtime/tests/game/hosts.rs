//! One knight, offered to behaviours both through the generated trait and by name.

use std::fmt;

use aicc_runtime::registry::{self, EventWith, Fields};
use aicc_runtime::{Call, Handle, Registry, StatePath, Status, Text, Variable, Vec2, Vec3};
use aicc_rust_game::knight::{self, ChaseMemory, Host, Stance};

pub const ENEMY: Handle = Handle::new(1 << 40);

#[derive(Default)]
pub struct Knight {
    pub sees_enemy: bool,
    /// Counts the calls without writing them down, which would allocate.
    pub is_mute: bool,
    pub calls: usize,
    pub lines: Vec<String>,
}

impl Knight {
    pub fn in_combat() -> Knight {
        Knight { sees_enemy: true, ..Knight::default() }
    }

    /// What it was told since this was last asked.
    pub fn heard(&mut self) -> Vec<String> {
        std::mem::take(&mut self.lines)
    }

    fn note(&mut self, line: fmt::Arguments<'_>) {
        self.calls += 1;
        if !self.is_mute {
            self.lines.push(line.to_string());
        }
    }

    fn step(&mut self, starting: bool, steps: &mut i32, gait: impl fmt::Debug, speed: f32) -> Status {
        self.note(format_args!("{} chase {speed} {steps} {gait:?}", if starting { "start" } else { "resume" }));
        *steps -= 1;
        if *steps == 0 { Status::Success } else { Status::Running }
    }
}

impl Host for Knight {
    fn in_range(&self, range: f32) -> bool {
        self.sees_enemy && range >= 2.0
    }

    fn find_enemy(&self, found: &mut Handle) -> bool {
        *found = ENEMY;
        self.sees_enemy
    }

    fn clip_length(&self, clip: Text<'_>) -> f32 {
        if clip.id() == Text::id_of("Run") { 1.5 } else { 0.0 }
    }

    fn best_stance(&self) -> Stance {
        Stance::Prone
    }

    fn chase(&mut self, call: Call<'_, ChaseMemory>, speed: f32) -> Status {
        let gait = std::mem::replace(&mut call.memory.gait, Stance::Crouch);
        call.memory.from.z += speed;
        self.step(call.starting, &mut call.memory.steps, gait, speed)
    }

    fn halt_chase(&mut self, memory: &ChaseMemory) {
        self.note(format_args!("halt chase {} {}", memory.steps, memory.from.z));
    }

    fn rest(&mut self, _: Call<'_>) -> Status {
        self.note(format_args!("rest"));
        Status::Running
    }

    fn reload(&mut self, _: Call<'_>, rounds: &mut i32) -> Status {
        *rounds += 6;
        Status::Success
    }

    fn play(&mut self, clip: Text<'_>) {
        self.note(format_args!("play {clip}"));
    }

    fn report(&mut self, flag: bool, count: i32, amount: f32, flat: Vec2, deep: Vec3, who: Handle, how: Stance) {
        let (flat, deep) = (<[f32; 2]>::from(flat), <[f32; 3]>::from(deep));
        self.note(format_args!("report {flag} {count} {amount} {flat:?} {deep:?} {who:?} {how:?}"));
    }

    fn event_raised(&mut self, event: knight::Event) {
        self.note(format_args!("raised {event:?}"));
    }

    fn state_entered(&mut self, state: StatePath<'_>) {
        self.note(format_args!("enter {state}"));
    }

    fn state_left(&mut self, state: StatePath<'_>) {
        self.note(format_args!("exit {state}"));
    }
}

/// The schema's `Stance` under another name and in another order.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Pose {
    Prone,
    Stand,
    Crouch,
}

impl registry::Enum for Pose {
    const NAME: &str = "Stance";
    const VARIANTS: &[(&str, Self)] = &[("Prone", Pose::Prone), ("Stand", Pose::Stand), ("Crouch", Pose::Crouch)];
}

#[derive(Clone)]
struct Chase {
    tired: bool,
    steps: i32,
    gait: Pose,
    from: Vec3,
}

impl Default for Chase {
    fn default() -> Self {
        Chase { tired: false, steps: 4, gait: Pose::Prone, from: Vec3::default() }
    }
}

impl registry::Memory for Chase {
    fn fields(&mut self, fields: &mut Fields<'_>) {
        fields.add("tired", &mut self.tired);
        fields.add("steps", &mut self.steps);
        fields.add("gait", &mut self.gait);
        fields.add("from", &mut self.from);
    }
}

pub struct ByName {
    pub registry: Registry<Knight>,
    pub health: Variable<f32>,
    pub stance: Variable<Pose>,
    pub hit: EventWith<(i32, Vec3, Handle, Pose)>,
    pub phases: [registry::Phase; 2],
}

/// Registers all of the schema, in another order than that has.
pub fn by_name() -> ByName {
    let mut game = Registry::<Knight>::builder();
    let (late, physics) = (game.phase("late"), game.phase("physics"));
    let cried = game.event("cried");
    let hit = game.event_with("hit", ["damage", "from", "by", "how"]);
    game.instant("play", ["clip"], Knight::play);
    game.instant(
        "report",
        ["flag", "count", "amount", "flat", "deep", "who", "how"],
        |knight: &mut Knight, flag: bool, count: i32, amount: f32, flat: Vec2, deep: Vec3, who: Handle, how: Pose| {
            let how = [Stance::Prone, Stance::Stand, Stance::Crouch][how as usize];
            knight.report(flag, count, amount, flat, deep, who, how);
        },
    );
    game.action("reload", ["rounds"], Knight::reload);
    game.action("rest", [], Knight::rest);
    game.action("chase", ["speed"], |knight: &mut Knight, call: Call<'_, Chase>, speed: f32| {
        let gait = std::mem::replace(&mut call.memory.gait, Pose::Crouch);
        call.memory.from.z += speed;
        knight.step(call.starting, &mut call.memory.steps, gait, speed)
    })
    .on_halt(|knight, memory| knight.note(format_args!("halt chase {} {}", memory.steps, memory.from.z)));
    game.query("best_stance", [], |_: &Knight| Pose::Prone);
    game.query("clip_length", ["clip"], |knight: &Knight, clip: Text<'_>| knight.clip_length(clip));
    game.condition("find_enemy", ["found"], |knight: &Knight, found: &mut Handle| knight.find_enemy(found));
    game.condition("in_range", ["range"], Knight::in_range);
    game.event_raised(move |knight, event| {
        knight.note(format_args!("raised {}", if event == cried { "Cried" } else { "?" }))
    });
    game.state_entered(Knight::state_entered);
    game.state_left(Knight::state_left);

    game.variable("position", Vec3::default());
    game.variable("heading", Vec2::default());
    game.variable("target", Handle::NONE);
    let stance = game.variable("stance", Pose::Crouch);
    game.variable("ammo", 3);
    game.variable("alert", false);
    let health = game.variable("health", 100.0);
    ByName { registry: game.finish().unwrap(), health, stance, hit, phases: [physics, late] }
}

/// A blow, for generated code.
pub fn hit(damage: i32) -> knight::Event {
    knight::Event::Hit { damage, from: [7.0, 8.0, 9.0].into(), by: Handle::new(0), how: Stance::Stand }
}

impl ByName {
    /// What [`hit`] gives, as an event of this host.
    pub fn hit(&self, damage: i32) -> registry::Event {
        self.hit.with((damage, [7.0, 8.0, 9.0].into(), Handle::new(0), Pose::Stand))
    }
}
