//! Turns URIs into paths, and back.

use std::path::{self, Path, PathBuf};

use gen_lsp_types::Uri;
use percent_encoding::{AsciiSet, NON_ALPHANUMERIC, percent_decode_str, utf8_percent_encode};

const ESCAPED: &AsciiSet = &NON_ALPHANUMERIC.remove(b'/').remove(b'-').remove(b'.').remove(b'_').remove(b'~');

/// A buffer that is no file, such as `untitled:1`, counts as one in the folder that the server runs in.
pub fn to_path(uri: &Uri) -> PathBuf {
    let uri = uri.as_ref();
    let path = file_path(uri, cfg!(windows)).unwrap_or_else(|| utf8_percent_encode(uri, NON_ALPHANUMERIC).to_string());
    path::absolute(&path).unwrap_or_else(|_| path.into())
}

pub fn from_path(path: &Path) -> Uri {
    file_uri(&path::absolute(path).unwrap_or_else(|_| path.into()).to_string_lossy(), cfg!(windows)).into()
}

fn file_path(uri: &str, is_windows: bool) -> Option<String> {
    let rest = percent_decode_str(uri.strip_prefix("file:")?).decode_utf8_lossy();
    let local = rest.strip_prefix("//localhost").or(rest.strip_prefix("//")).filter(|path| path.starts_with('/'));
    let path = local.unwrap_or(&rest);
    let has_drive = is_windows && matches!(path.as_bytes(), [b'/', _, b':', ..]);
    Some(path[usize::from(has_drive)..].into())
}

fn file_uri(path: &str, is_windows: bool) -> String {
    let escaped = |path| utf8_percent_encode(path, ESCAPED);
    if !is_windows {
        return format!("file://{}", escaped(path));
    }
    let path = path.replace('\\', "/").replace("//?/UNC/", "//").replace("//?/", "");
    match path.split_once(':') {
        Some((drive, rest)) => format!("file:///{drive}:{}", escaped(rest)),
        None => format!("file:{}", escaped(&path)),
    }
}

#[cfg(test)]
mod tests {
    use super::{file_path, file_uri};

    #[test]
    fn paths_go_there_and_back() {
        for (path, uri, is_windows) in [
            ("/my game/逃#1%.ron", "file:///my%20game/%E9%80%83%231%25.ron", false),
            ("C:/my game/a.ron", "file:///C:/my%20game/a.ron", true),
            ("//studio/share/a.ron", "file://studio/share/a.ron", true),
        ] {
            assert_eq!(file_uri(path, is_windows), uri);
            assert_eq!(file_path(uri, is_windows).as_deref(), Some(path));
        }
    }

    #[test]
    fn other_spellings_are_understood() {
        for uri in ["file:/a/逃.ron", "file://localhost/a/%e9%80%83.ron"] {
            assert_eq!(file_path(uri, false).as_deref(), Some("/a/逃.ron"));
        }
        assert_eq!(file_path("file:///c%3A/a.ron", true).as_deref(), Some("c:/a.ron"));
        assert_eq!(file_uri(r"\\?\C:\game\a.ron", true), "file:///C:/game/a.ron");
        assert_eq!(file_uri(r"\\?\UNC\studio\a.ron", true), "file://studio/a.ron");
    }
}
