//! Generates families of behaviours, each an original and an edit of it, as blobs and as Rust.

use std::path::PathBuf;
use std::{env, fs};

use aicc_compiler::Compiler;
use aicc_compiler::generate::{Language, Native, Natives, generate_with};
use aicc_compiler::lower::{self, Detail};
use aicc_compiler::model::{File, StepKind, Subject};
use aicc_exercise::InMemory;

const SEEDS: u64 = 150;

fn main() {
    let (mut natives, mut families, mut schema) = (Vec::new(), String::new(), None);
    for seed in 0..SEEDS {
        let files = aicc_conformance::files_with_edits(seed);
        let Some(File::Scenario(scenario)) = Compiler::new(InMemory(&files)).compile(&files[0].0).model else {
            panic!("seed {seed} gives no scenario")
        };
        let mut edits = scenario
            .steps
            .iter()
            .filter_map(|it| if let StepKind::Reload(edit) = &it.kind { Some(edit) } else { None });
        families += "&[";
        for subject in [&scenario.agents[0].subject].into_iter().chain(edits.next_back()) {
            let Subject::Source(behaviour) = subject else { continue };
            // Stripping moves the code, which must not matter.
            let [stripped, whole] =
                [Detail::Stripped, Detail::Places].map(|it| lower::behaviour(behaviour, it).unwrap().blob);
            natives.push(Native::new(&format!("seed {seed}"), &stripped, &behaviour.schema).unwrap());
            families += &format!("b\"{}\", ", whole.escape_ascii());
            schema = Some(behaviour.schema.clone());
        }
        families += "],\n";
    }
    let (schema, folder) = (schema.unwrap(), PathBuf::from(env::var_os("OUT_DIR").unwrap()));
    let natives = Natives::from([(schema.site.source.path().into(), natives)]);
    fs::write(folder.join("schema.rs"), generate_with(&schema, Language::Rust, &natives).unwrap()).unwrap();
    fs::write(folder.join("families.rs"), format!("&[{families}]")).unwrap();
    println!("cargo::rerun-if-changed=build.rs");
}
