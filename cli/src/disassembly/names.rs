//! Puts names to the numbers in a blob that has not been linked.

use std::collections::HashMap;

use aicc_runtime::format::{
    Address, Container, Field, Instruction, LoopStart, Name, NodeId, NodeKind, Operand, Raw, Routine, StateId, Target,
    Transition,
};
use aicc_runtime::{Text, Value};

pub struct Names<'a> {
    blob: Container<'a>,
    /// The behaviour's own variables, by their slots.
    variables: HashMap<u32, &'a str>,
}

impl<'a> Names<'a> {
    pub fn new(blob: Container<'a>) -> Self {
        let named = blob.variables().iter().map(|variable| (variable.slot.0, blob.strings().get(variable.name)));
        Names { blob, variables: named.filter(|(_, name)| !name.is_empty()).collect() }
    }

    pub fn entry(&self, index: usize) -> &'a str {
        self.blob.interface().item(index).map_or("?", |item| item.name())
    }

    pub fn state(&self, id: StateId) -> String {
        let states = self.blob.states();
        let rows = states.lineage(id).filter(|&id| id != StateId::ROOT).filter_map(|id| states.row(id));
        let mut parts: Vec<_> = rows.map(|state| self.blob.strings().get(state.name)).collect();
        parts.reverse();
        if parts.is_empty() { "(graph)".into() } else { parts.join(".") }
    }

    pub fn transition(&self, transition: Transition) -> String {
        let source = self.state(transition.source);
        match transition.target {
            _ if transition.to_previous => format!("{source} -> Previous"),
            StateId::NONE => format!("{source} stays"),
            target => format!("{source} -> {}", self.state(target)),
        }
    }

    pub fn node(&self, id: NodeId) -> String {
        let label = self.blob.identity(id).map_or("", |identity| self.blob.strings().get(identity.label));
        match self.blob.nodes().row(id).map(|node| node.kind) {
            Some(NodeKind::Action | NodeKind::Instant) | None => label.into(),
            Some(kind) if label.is_empty() => kind.name().into(),
            Some(kind) => format!("{}({label})", kind.name()),
        }
    }

    /// The instruction at `number`. A `next` that is simply the one after it is left out.
    pub fn instruction(&self, mut instruction: Instruction, number: u32) -> String {
        // `describe` shows each field only in its debug form, so that is the key to its better one.
        let mut better = HashMap::new();
        instruction.visit(&mut |operand| better.extend([self.operand(operand)]));
        match instruction {
            Instruction::Constant { value, .. } => better.extend([(format!("{value:?}"), self.constant(value))]),
            Instruction::IfPassed { duration, .. } => {
                better.extend([(format!("{duration:?}"), format!("{} s", duration.seconds()))]);
            }
            Instruction::SetCell { value, .. } => better.extend([(format!("{value:?}"), value.bits.to_string())]),
            Instruction::IfCell { run, .. } | Instruction::Halt { run, .. } | Instruction::Expire { run, .. } => {
                let end = u32::from(run.first) + u32::from(run.count);
                better.extend([(format!("{run:?}"), format!("{}..{end}", run.first))]);
            }
            _ => {}
        }
        let (mut fields, following) = (Vec::new(), target(Target(number + 1)));
        let name = instruction.describe(|field, value| {
            let value = format!("{value:?}");
            let value = better.get(&value).unwrap_or(&value);
            if field != "next" || *value != following {
                fields.push(format!("{field}: {value}"));
            }
        });
        format!("{name:<15}{}", fields.join(", "))
    }

    /// Its debug form, and its name.
    fn operand(&self, operand: Operand<'_>) -> (String, String) {
        let entry = |index: u16| self.entry(index.into()).to_owned();
        match operand {
            Operand::Target(it) => (format!("{it:?}"), target(*it)),
            Operand::Routine(it) => (format!("{:?}", Routine(*it)), target(*it)),
            Operand::LoopStart(it) => (format!("{:?}", LoopStart(*it)), target(*it)),
            Operand::Register(it) => (format!("{it:?}"), format!("r{}", it.0)),
            Operand::Slot(it) => (format!("{it:?}"), self.address((*it).into(), false)),
            Operand::Address(it) => (format!("{it:?}"), self.address(*it, true)),
            Operand::Name(it) => (format!("{it:?}"), format!("{:?}", self.blob.strings().get(*it))),
            Operand::NodeId(it) => (format!("{it:?}"), it.0.to_string()),
            Operand::StateId(it) => (format!("{it:?}"), self.state(*it)),
            Operand::TransitionId(it) => {
                let row = self.blob.transitions().get(it.0.into());
                (format!("{it:?}"), format!("{} ({})", it.0, row.map(|row| self.transition(row)).unwrap_or_default()))
            }
            Operand::FunctionId(it) => (format!("{it:?}"), entry(it.0)),
            Operand::VariantId(it) => (format!("{it:?}"), entry(it.0)),
            Operand::EventId(it) => (format!("{it:?}"), entry(it.0)),
            Operand::GroupItemId(it) => (format!("{it:?}"), entry(it.0)),
            Operand::PhaseId(it) => (format!("{it:?}"), entry(it.0)),
            Operand::Jumps(it) => {
                let targets: Vec<_> = it.range().map_while(|index| self.blob.jumps().get(index)).map(target).collect();
                (format!("{it:?}"), format!("[{}]", targets.join(" ")))
            }
        }
    }

    fn address(&self, Address(address): Address, may_be_shared: bool) -> String {
        match address.checked_sub(self.blob.summary().own_bytes) {
            Some(index) if may_be_shared => self.entry(index as usize).into(),
            Some(_) => "none".into(),
            None => self.variables.get(&address).map_or_else(|| format!("[{address}]"), |&name| name.into()),
        }
    }

    /// Registers have no types, so each word is shown as what it most likely is.
    fn constant(&self, Raw(words @ [name, low, high]): Raw) -> String {
        let id = u64::from(high) << 32 | u64::from(low);
        if let Some(text) = self.blob.strings().try_get(Name(name)).filter(|text| Text::id_of(text) == id) {
            return Value::Text(text).to_string();
        }
        let word = |&word: &u32| match f32::from_bits(word) {
            float if float.is_normal() || float.is_infinite() => format!("{float:?}"),
            _ => (word as i32).to_string(),
        };
        let used = words.iter().rposition(|&word| word != 0).unwrap_or(0) + 1;
        words[..used].iter().map(word).collect::<Vec<_>>().join(" ")
    }
}

pub fn target(target: Target) -> String {
    if target.is_exit() { format!("{:?}", target.status()) } else { format!("@{}", target.0) }
}
