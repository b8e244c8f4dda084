//! An action that waits for a path, which takes several frames to find, and then walks it.

use aicc_runtime::{Call, LoadError, Status, Time};

mod walker {
    include!(concat!(env!("OUT_DIR"), "/walker.rs"));
}

/// The pathfinder's budget. Its world is a corridor, where a real one would have a navigation mesh.
const CELLS_SEARCHED_IN_A_FRAME: usize = 4;

#[derive(Default)]
enum Path {
    #[default]
    None,
    /// The cells so far, from the goal backwards.
    Searching(Vec<i32>),
    Found(Vec<i32>),
}

#[derive(Default)]
struct Body {
    cell: i32,
    path: Path,
}

/// The game's pathfinder, which runs once a frame, outside any tick.
fn search(body: &mut Body) {
    for _ in 0..CELLS_SEARCHED_IN_A_FRAME {
        let Path::Searching(cells) = &mut body.path else { return };
        match cells.last() {
            Some(&last) if last.abs_diff(body.cell) > 1 => cells.push(last + (body.cell - last).signum()),
            _ => body.path = Path::Found(std::mem::take(cells)),
        }
    }
}

impl walker::Host for Body {
    fn go_to(&mut self, call: Call<walker::GoToMemory>, cell: i32) -> Status {
        // Arguments are computed anew on each tick, so the goal can move. A save keeps the goal, but not the path.
        if call.starting || call.memory.goal != cell || matches!(self.path, Path::None) {
            println!("asks for a path to {cell}");
            (call.memory.goal, self.path) = (cell, Path::Searching(vec![cell]));
        }
        if let Path::Found(cells) = &mut self.path {
            self.cell = cells.pop().unwrap_or(cell);
            println!("steps to {}", self.cell);
        }
        if self.cell == cell { Status::Success } else { Status::Running }
    }

    fn halt_go_to(&mut self, memory: &walker::GoToMemory) {
        println!("cancels the path to {}", memory.goal);
        self.path = Path::None;
    }
}

fn main() -> Result<(), LoadError> {
    let mut agent = walker::load(include_bytes!(concat!(env!("OUT_DIR"), "/walker.aib")))?.spawn(0);
    let mut body = Body::default();
    for frame in 0..5 {
        agent.blackboard_mut().set_is_scared(frame >= 2);
        agent.tick(&mut body, Time::from_secs_f64(f64::from(frame) / 60.0), &[]);
        search(&mut body);
    }
    Ok(())
}
