//! The studio, on what a page and a game send it. That takes a recording through the debugger and into a scenario.
//!
//! An input picks an example, and has a recording followed by the lines that [`rehearse`] takes.

#![no_main]

use std::collections::HashMap;
use std::path::Path;
use std::sync::{Arc, LazyLock};

use aicc_compiler::lower::Detail;
use aicc_compiler::model::{Behaviour, File, Site};
use aicc_compiler::{Compiler, Disk};
use aicc_exercise::{Example, source_files};
use aicc_fuzz::{FRAMES, Forgery, seed_with};
use aicc_runtime::studio::protocol::{
    AgentId, Census, ContentHash, Count, Hit, Listed, Part, Present, Report, Version,
};
use aicc_runtime::{Bindings, Time};
use aicc_simulator::content_hash;
use aicc_studio::{Editor, ProjectFile, rehearse};
use serde_json::{Value, json};

const AGENT: AgentId = AgentId(7);

libfuzzer_sys::fuzz_target!(init: seed_with("studio", seed), |input: &[u8]| {
    let Some(Forgery { original, container, rest }) = Forgery::read(input) else { return };
    let script = line(&first_report(original, container)) + &String::from_utf8_lossy(&rest);
    for message in rehearse(Vec::from_iter(project_file(original)), Willing, &script) {
        let message: Value = serde_json::from_str(&message).expect("the page is sent only JSON");
        assert!(message["type"].is_string());
    }
});

/// Takes every edit, and writes nothing.
struct Willing;

impl Editor for Willing {
    fn replace(&mut self, _: &Path, site: &Site, _: &str) -> Result<(), String> {
        assert!(site.source.text().get(site.span.range()).is_some());
        Ok(())
    }

    fn add_scenario(&mut self, path: &Path, _: &str) -> Result<(), String> {
        assert_eq!(path.parent(), Some(Path::new("trees")));
        Ok(())
    }
}

fn hash(example: &Example) -> ContentHash {
    ContentHash(content_hash(&example.blob).unwrap())
}

/// An example that only a scenario runs has none, and is drawn in outline.
fn project_file(example: &Example) -> Option<ProjectFile> {
    static SOURCES: LazyLock<HashMap<ContentHash, Arc<Behaviour>>> = LazyLock::new(|| {
        let mut compiler = Compiler::new(Disk);
        let source = |file: File| match &file {
            File::Behaviour(model) => Some((hash(Example::all_in(&file, Detail::Places).first()?), Arc::clone(model))),
            _ => None,
        };
        source_files().into_iter().filter_map(|path| compiler.compile(path).model).filter_map(source).collect()
    });
    Some(ProjectFile {
        path: "trees/main.ron".into(),
        is_scenario: false,
        model: Some(File::Behaviour(Arc::clone(SOURCES.get(&hash(example))?))),
        content_hash: Some(hash(example).0),
        diagnostics: Vec::new(),
    })
}

fn first_report(example: &Example, recording: Vec<u8>) -> Report {
    let (blob, schema) = (example.blob.clone(), example.behaviour.bindings().schema().to_vec());
    let version = Version { behaviour: "main".into(), content_hash: hash(example), blob, schema };
    Report { versions: vec![version], followed: Some(AGENT), recording, ..Report::default() }
}

fn line(report: &Report) -> String {
    format!(">{}\n", json!(report))
}

/// A visit that has every kind of message.
fn seed(example: &Example) -> Option<Vec<u8>> {
    let (version, behaviour, label) = (hash(example), String::from("main"), String::from("Boss"));
    let parts = vec![(Part::State(2), 1), (Part::Node(1), 1)];
    let census = Census {
        counts: vec![Count { behaviour: behaviour.clone(), version, agents: 1, parts }],
        listed: vec![Listed { id: AGENT, label: label.clone(), behaviour: behaviour.clone(), doing: "Idle".into() }],
        matches: 1,
    };
    let agent = example.behaviour.spawn(1);
    let present = Present { label, behaviour, version, now: 9 << 30, save: agent.save(Time::ZERO).into() };
    let report = line(&Report {
        is_paused: true,
        census: Some(census),
        followed: Some(AGENT),
        present: Some(present),
        hit: Some(Hit { breakpoint: 0, tick: 2 }),
        changes: vec![Ok(()), Err("no".into())],
        ..Report::default()
    });

    let view = agent.view(Time::ZERO);
    let variable = view.variables().next().map(|(name, value)| (name, value.to_string())).unwrap_or_default();
    let parameter = view.params().next().map(|it| (it.name, it.default.to_string())).unwrap_or_default();
    let spot = |part: Part| json!({ "version": version.0.to_string(), "part": part });
    let recalled = json!({ "Node": { "label": "flee", "spots": [spot(Part::Node(2))] } });
    let orders = [
        json!({ "type": "open", "path": "trees/main.ron" }),
        json!({ "type": "change", "number": "0", "text": "1.5" }),
        json!({ "type": "browse", "behaviour": "main", "label": "b", "spot": spot(Part::State(2)) }),
        json!({ "type": "find", "behaviour": "main", "label": "Boss" }),
        json!({ "type": "pick", "agent": "7" }),
        json!({ "type": "break", "behaviour": "main", "spot": spot(Part::State(2)), "isForPicked": true }),
        json!({ "type": "break", "behaviour": "main", "spot": spot(Part::Node(1)), "isForPicked": false }),
        json!({ "type": "break", "behaviour": "main", "isForPicked": false }),
        json!({ "type": "recall", "memo": { "behaviour": "main", "label": "Boss", "target": recalled } }),
        json!({ "type": "set", "variable": variable.0, "text": variable.1 }),
        json!({ "type": "tune", "parameter": parameter.0, "text": parameter.1 }),
        json!({ "type": "send", "text": "hit(damage: 3, from: vec2(1, 0))" }),
        json!({ "type": "pause" }),
        json!({ "type": "step" }),
        json!({ "type": "resume" }),
    ];
    let last_orders = [
        json!({ "type": "save", "tick": FRAMES, "name": "seen" }),
        json!({ "type": "download" }),
        json!({ "type": "unbreak", "breakpoint": 1 }),
        json!({ "type": "attach", "game": 1 }),
    ];
    let lines = |orders: &[Value]| String::from_iter(orders.iter().map(|order| format!("{order}\n")));
    let script = [lines(&orders), report.clone(), report, lines(&last_orders)].concat();
    Some([example.recording(FRAMES), script.into()].concat())
}
