//! A crowd whose far members think on one frame in eight, and still move as fast as the near ones.

use aicc_runtime::{Call, LoadError, Status, Time};

mod rat {
    include!(concat!(env!("OUT_DIR"), "/rat.rs"));
}

const FRAMES_BETWEEN_FAR_TICKS: usize = 8;

#[derive(Clone, Default)]
struct Rat {
    is_near: bool,
    ticks: u32,
    travelled: f32,
}

impl rat::Host for Rat {
    /// The schema asks for `dt`, which is the time since this rat's last tick, however many frames that was.
    fn scurry(&mut self, _: Call, speed: f32, dt: f32) -> Status {
        self.ticks += 1;
        self.travelled += speed * dt;
        Status::Running
    }
}

fn main() -> Result<(), LoadError> {
    let mut crowd = rat::Crowd::new(&rat::load(include_bytes!(concat!(env!("OUT_DIR"), "/rat.aib")))?);
    let mut rats = vec![Rat::default(); 10_000];
    (0..10_000).for_each(|seed| _ = crowd.spawn(seed));
    rats[1].is_near = true;

    for frame in 0..=120 {
        // The index spreads the far ones over the frames, so that no frame has them all.
        let is_due = |index: usize, rat: &Rat| rat.is_near || (index + frame).is_multiple_of(FRAMES_BETWEEN_FAR_TICKS);
        if let Some(fault) = crowd.tick_where(&mut rats, Time::from_secs_f64(frame as f64 / 60.0), is_due) {
            eprintln!("{fault}");
        }
    }
    for (name, rat) in [("far", &rats[0]), ("near", &rats[1])] {
        println!("a {name} rat went {:.1} m in {} ticks", rat.travelled, rat.ticks);
    }
    Ok(())
}
