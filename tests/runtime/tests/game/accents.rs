//! Names that a release or a game spelt with decomposed accents are the ones that the compiler composes.

use aicc_runtime::{Actions, Registry, Status, Value};

use crate::tenth;

const COMPOSED: &str = "\u{e9}p\u{e9}e";
const DECOMPOSED: &str = "e\u{301}pe\u{301}e";

fn fixture(extension: &str) -> Vec<u8> {
    std::fs::read(crate::old_formats::path(&format!("v1/decomposed.{extension}"))).unwrap()
}

#[test]
fn blobs_and_saves_open_whichever_way_the_game_spells_its_names() {
    let fresh = aicc_exercise::Example::compile(crate::old_formats::path("v1/decomposed.ron")).blob;
    for (name, blob) in
        [COMPOSED, DECOMPOSED].into_iter().flat_map(|name| [(name, fixture("aib")), (name, fresh.clone())])
    {
        let mut game = Registry::<()>::builder();
        game.variable(name, 0);
        let behaviour = game.finish().unwrap().load(&blob).unwrap();
        let mut agent = behaviour.spawn(0);
        let report = agent.restore(fixture("ais"), Actions::Resume, &mut (), tenth(0)).unwrap();
        assert_eq!((report.lost, report.states_left), (vec![], 0));
        assert_eq!(agent.tick(&mut (), tenth(1), &[]).status, Status::Running);
        assert_eq!(agent.view(tenth(1)).get(name), Some(Value::Int(8)));
    }
}
