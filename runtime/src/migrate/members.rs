//! The part of a saved crowd that says who is at each index.
//!
//! Each index is three numbers in LEB128: its generation, and then either 0 and its place among the vacancies, or a code
//! and the agent's seed. The code is four times the number of the agent's waiting events, plus that of its status.

use alloc::vec;
use alloc::vec::Vec;

use super::restore::{OpenSave, SavedAgent};
use crate::format::{Section, Writer};
use crate::host::Waiting;
use crate::{LoadError, Status};

const STATUSES: [Status; 3] = [Status::Success, Status::Failure, Status::Running];

/// One index of a saved crowd.
pub(crate) struct SavedIndex<'a> {
    pub generation: u32,
    pub occupant: Occupant<'a>,
}

pub(crate) enum Occupant<'a> {
    /// With the result of its last tick.
    Agent(SavedAgent<'a>, Status),
    /// Of all vacant indices, the one with the highest `place` is given out first.
    Vacant { place: usize },
}

impl<'a> SavedIndex<'a> {
    pub fn agent(&self) -> Option<SavedAgent<'a>> {
        if let Occupant::Agent(agent, _) = self.occupant { Some(agent) } else { None }
    }

    pub fn write(&self, save: &mut Writer) {
        let (code, detail) = match self.occupant {
            Occupant::Vacant { place } => (0, place as u64),
            Occupant::Agent(SavedAgent { state, waiting, seed }, status) => {
                save.extend(Section::Agent, state);
                save.extend(Section::Waiting, waiting.bytes());
                let status = STATUSES.iter().position(|&it| it == status).unwrap_or_default() + 1;
                (4 * waiting.len() as u64 + status as u64, seed)
            }
        };
        [self.generation.into(), code, detail].into_iter().for_each(|it| save.push_leb128(Section::Members, it));
    }
}

impl<'a> OpenSave<'a> {
    /// Every index of a saved crowd. The places of the vacant ones count from 0, without gaps or repeats.
    pub fn indices(self) -> Result<Vec<SavedIndex<'a>>, LoadError> {
        self.read_indices()
            .filter(|all| has_each_place_once(all))
            .ok_or(LoadError::Damaged("its members do not add up"))
    }

    /// No count is taken on trust, so it allocates only in proportion to the save.
    fn read_indices(self) -> Option<Vec<SavedIndex<'a>>> {
        let [mut members, mut states, mut events] =
            [Section::Members, Section::Agent, Section::Waiting].map(|section| self.layout.blob.section(section));
        let mut indices = Vec::new();
        while !members.is_empty() {
            let [generation, code, detail] = [leb128(&mut members)?, leb128(&mut members)?, leb128(&mut members)?];
            let occupant = if code == 0 {
                Occupant::Vacant { place: detail.try_into().ok()? }
            } else {
                let status = *STATUSES.get((code % 4).checked_sub(1)? as usize)?;
                let event_bytes = usize::try_from(code / 4).ok()?.checked_mul(self.event_size)?;
                let waiting = Waiting::new(events.split_off(..event_bytes)?, self.event_size);
                Occupant::Agent(
                    SavedAgent { state: states.split_off(..self.agent_size)?, waiting, seed: detail },
                    status,
                )
            };
            indices.push(SavedIndex { generation: generation.try_into().ok()?, occupant });
        }
        (states.is_empty() && events.is_empty()).then_some(indices)
    }
}

fn has_each_place_once(indices: &[SavedIndex<'_>]) -> bool {
    let mut is_free = vec![true; indices.iter().filter(|index| index.agent().is_none()).count()];
    indices.iter().all(|index| match index.occupant {
        Occupant::Vacant { place } => is_free.get_mut(place).is_some_and(core::mem::take),
        Occupant::Agent(..) => true,
    })
}

/// Takes a number off the front of `bytes`.
fn leb128(bytes: &mut &[u8]) -> Option<u64> {
    let mut number = 0;
    for shift in (0..u64::BITS).step_by(7) {
        let byte = *bytes.split_off_first()?;
        number |= u64::from(byte & 0x7f) << shift;
        if byte < 0x80 {
            return Some(number);
        }
    }
    None
}
