//! Rewrites a blob's calls for a game whose functions have other optional parameters than the blob knows of.
//!
//! It is done once, before linking, so a tick pays only for the instructions that are added.

use alloc::collections::BTreeMap;
use alloc::vec::Vec;

use super::{Fit, Search, copy_unwritten_sections, has_same_members};
use crate::format::{
    Container, EntryKind, Field, FunctionId, Instruction, Interface, Item, Magic, Operand, Raw, Register, Section,
    Summary, Target, TypeKind, Unary, Writer,
};
use crate::limits;

/// How the arguments of one function get from where the blob puts them to where the game reads them.
struct Adapter {
    /// The positions, in the blob and in the game, of the arguments that move.
    moves: Vec<(u16, u16)>,
    /// The positions, in the game and in the blob, of the `Out` arguments among those.
    moves_back: Vec<(u16, u16)>,
    /// The position and the value of each argument that the blob does not give.
    defaults: Vec<(u16, Raw)>,
    /// No argument of either lies at or past this position.
    spare: u16,
}

/// The verified blob with its calls rewritten, or `None` if they need no rewriting or get too large by it.
pub(crate) fn adapt_calls(blob: Container<'_>, game: Interface<'_>) -> Option<Vec<u8>> {
    let mut search = Search::new(game);
    let differing = blob.interface().items().filter(|import| import.kind().is_function()).filter_map(|import| {
        Some((import, search.counterpart(import, Fit::ByName).ok().filter(|&found| !has_same_members(import, found))?))
    });
    let differing: Vec<_> = differing.collect();
    differing.first()?;

    let mut writer = Writer::default();
    writer.extend(Section::Strings, blob.section(Section::Strings));
    let adapter = |(import, found): (Item<'_>, _)| {
        (FunctionId(import.index as u16), Adapter::new(import, found, game, &mut writer))
    };
    let adapters: BTreeMap<_, _> = differing.into_iter().map(adapter).collect();

    let (mut starts, mut length) = (Vec::new(), 0);
    for instruction in blob.code().iter() {
        starts.push(Target(length as u32));
        length += rewritten(instruction, &adapters, 0).len();
        (length <= limits::INSTRUCTIONS).then_some(())?;
    }
    let mut renumber = |operand: Operand<'_>| {
        if let Operand::Target(target) | Operand::Routine(target) | Operand::LoopStart(target) = operand {
            *target = starts.get(target.0 as usize).copied().unwrap_or(*target);
        }
    };
    let mut summary = blob.summary();
    for (mut instruction, start) in blob.code().iter().zip(&starts) {
        instruction.visit(&mut renumber);
        for mut instruction in rewritten(instruction, &adapters, start.0) {
            instruction.visit(&mut |operand| {
                if let Operand::Register(register) = operand {
                    summary.registers = summary.registers.max(register.0.saturating_add(1));
                }
            });
            writer.push(Section::Code, instruction);
        }
    }
    Summary::visit(&mut summary, &mut renumber);
    writer.push(Section::Summary, summary);
    copy_unwritten_sections(blob, &mut writer, |operand, _| renumber(operand));
    Some(writer.finish_as(Magic::Blob, blob.directory.version))
}

/// What takes the place of an instruction, if that begins at the number `start`.
fn rewritten(instruction: Instruction, adapters: &BTreeMap<FunctionId, Adapter>, start: u32) -> Vec<Instruction> {
    let call = match instruction {
        Instruction::Ask { function, arguments, .. }
        | Instruction::Query { function, arguments, .. }
        | Instruction::CountItems { function, arguments, .. } => Some((function, arguments)),
        Instruction::Call { function, .. }
        | Instruction::Act { function, .. }
        | Instruction::ChooseItem { function, .. }
        | Instruction::ChooseBest { function, .. } => Some((function, Register(0))),
        _ => None,
    };
    match call.and_then(|(function, first)| Some((adapters.get(&function)?, first))) {
        Some((adapter, first)) => adapter.around(instruction, first, start),
        None => [instruction].into(),
    }
}

impl Adapter {
    fn new(import: Item<'_>, found: Item<'_>, game: Interface<'_>, writer: &mut Writer) -> Adapter {
        let spare = import.parameters().count().max(found.parameters().count()) as u16;
        let mut adapter = Adapter { moves: Vec::new(), moves_back: Vec::new(), defaults: Vec::new(), spare };
        for (parameter, to) in found.parameters().zip(0..) {
            let default = parameter.parameter_default().unwrap_or_default();
            match import.parameters().position(|it| it.name() == parameter.name()).map(|from| from as u16) {
                Some(from) if from == to => {}
                Some(from) => {
                    adapter.moves.push((from, to));
                    adapter.moves_back.extend((parameter.kind() == EntryKind::OutParameter).then_some((to, from)));
                }
                None if parameter.entry.ty.kind == TypeKind::Text => {
                    adapter.defaults.push((to, writer.text(game.0.strings().text(default).as_str())));
                }
                None => adapter.defaults.push((to, default)),
            }
        }
        adapter
    }

    /// The call, with code before it that lays its arguments out, and code after it that puts the `Out` ones back.
    fn around(&self, mut call: Instruction, first: Register, start: u32) -> Vec<Instruction> {
        let register = |position: u16| Register(first.0.saturating_add(position));
        let following = |code: &Vec<Instruction>| Target(start + code.len() as u32 + 1);
        // By way of spare registers, since one argument may move to where another still is.
        let copy = |code: &mut Vec<Instruction>, moves: &[(u16, u16)], then: Option<Target>| {
            let spares = moves.iter().zip(0..).map(|(&pair, index)| (pair, self.spare.saturating_add(index)));
            let steps = spares
                .clone()
                .map(|((from, _), spare)| (from, spare))
                .chain(spares.map(|((_, to), spare)| (spare, to)));
            for (step, (from, to)) in (1..).zip(steps) {
                let next = then.filter(|_| step == 2 * moves.len()).unwrap_or(following(code));
                code.push(Instruction::Unary { operator: Unary::Copy, to: register(to), from: register(from), next });
            }
        };
        let mut code = Vec::new();
        copy(&mut code, &self.moves, None);
        for &(position, value) in &self.defaults {
            code.push(Instruction::Constant { to: register(position), value, next: following(&code) });
        }
        let place = code.len();
        code.push(call);
        call.visit(&mut |operand| match operand {
            Operand::Target(target) if !self.moves_back.is_empty() => {
                let then = core::mem::replace(target, Target(start + code.len() as u32));
                copy(&mut code, &self.moves_back, Some(then));
            }
            _ => {}
        });
        code[place] = call;
        code
    }
}
