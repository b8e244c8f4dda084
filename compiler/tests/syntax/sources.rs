//! Encodings, line ends and positions.

use aicc_compiler::base::limits::FILE_BYTES;
use aicc_compiler::base::{Code, Position, Source};

#[test]
fn every_encoding_gives_the_same_text_and_is_written_back() {
    let text = "// 待机 😀\nplay(\"two\nlines\")\n";
    for mark in ["", "\u{FEFF}"] {
        for line_end in ["\n", "\r\n"] {
            let stored = format!("{mark}{}", text.replace('\n', line_end));
            let little = stored.encode_utf16().flat_map(u16::to_le_bytes).collect();
            let big = stored.encode_utf16().flat_map(u16::to_be_bytes).collect();
            for bytes in [little, big, stored.into_bytes()] {
                let source = Source::decode("a.ron", &bytes).unwrap();
                assert_eq!(source.text(), text);
                assert_eq!(source.encode(text), bytes);
            }
        }
    }
}

#[test]
fn what_is_not_text_is_refused_by_name() {
    let too_large = vec![b' '; FILE_BYTES + 1];
    let files: [(&[u8], _, _, _); 7] = [
        (b"Tree(\r\n\r\n  // \xb4\xfd\xbb\xfa\r\n)", Code::Encoding, "GBK", (3, 6)),
        (b"// caf\xe9", Code::Encoding, "Latin-1", (1, 7)),
        (b"\xff\xfea\0\0\xd8b\0", Code::Encoding, "UTF-16", (1, 2)),
        (b"\xff\xfe\0\0a\0\0\0", Code::Encoding, "UTF-32", (1, 1)),
        (b"version https://git-lfs.github.com/spec/v1\n", Code::Encoding, "git lfs pull", (1, 1)),
        (b"\x89PNG\r\n\x1a\n\0\0\0\rIHDR", Code::Encoding, "binary", (1, 1)),
        (&too_large, Code::LimitExceeded, "8 MiB", (1, 1)),
    ];
    for (bytes, code, cause, (line, column)) in files {
        let error = Source::decode("a.ron", bytes).unwrap_err();
        assert_eq!((error.code(), error.start()), (code, Position { line, column }), "{error}");
        assert!(error.message().contains(cause) || error.help().contains(cause), "{error}");
    }
}

#[test]
fn positions_count_lines_and_characters() {
    let source = Source::new("a.ron", format!("a\n\n{}\n\tb", "é待😀x".repeat(200)));
    let mut expected = Position { line: 1, column: 1 };
    for (offset, c) in source.text().char_indices() {
        assert_eq!(source.position(offset as u32), expected);
        expected = match c {
            '\n' => Position { line: expected.line + 1, column: 1 },
            _ => Position { column: expected.column + 1, ..expected },
        };
    }
    assert_eq!(source.position(u32::MAX), expected);
}
