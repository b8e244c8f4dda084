//! Writes `include/aicc.h` with cbindgen.

use std::path::Path;

#[test]
fn the_header_is_fresh() {
    let folder = Path::new(env!("CARGO_MANIFEST_DIR"));
    let config = cbindgen::Config::from_file(folder.join("cbindgen.toml")).unwrap();
    let header = cbindgen::Builder::new().with_config(config).with_src(folder.join("src/lib.rs")).generate();
    let (mut fresh, path) = (Vec::new(), folder.join("include/aicc.h"));
    header.unwrap().write(&mut fresh);

    let fresh = String::from_utf8(fresh).unwrap();
    assert!(fresh.is_ascii(), "MSVC would read it in the system's code page");

    if std::env::var_os("AICC_BLESS").is_some() {
        std::fs::write(&path, &fresh).unwrap();
    }
    let committed = std::fs::read_to_string(path).unwrap().replace("\r\n", "\n");
    assert!(committed == fresh, "run `AICC_BLESS=1 cargo test -p aicc-c`");
}
