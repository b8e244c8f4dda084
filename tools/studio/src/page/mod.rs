//! One HTML file that needs nothing else: the pictures, the frames of a run, and the script that shows them.

use aicc_compiler::base::printable;
use aicc_compiler::base::text::{shortened, shown};
use aicc_compiler::model::Site;
use serde_json::json;

use super::Diagram;
use super::picture::{self, escaped};

/// How every page starts. Files are told by it, so a page must go on starting so.
pub(super) const OPENING: &str = "<!doctype html>\n<html lang=\"en\">\n<meta charset=\"utf-8\">\n\
    <meta name=\"viewport\" content=\"width=device-width, initial-scale=1\">\n\
    <meta http-equiv=\"Content-Security-Policy\" \
    content=\"default-src 'none'; style-src 'unsafe-inline'; script-src 'unsafe-inline'\">\n";
const BODY: &str = include_str!("body.html");
const STYLE: &str = include_str!("page.css");
const SCRIPTS: [&str; 6] = [
    include_str!("model.js"),
    include_str!("picture.js"),
    include_str!("camera.js"),
    include_str!("panels.js"),
    include_str!("timeline.js"),
    include_str!("main.js"),
];

/// How many columns of its source line are quoted of a part, and on each side of it.
const QUOTE: usize = 160;
const CONTEXT: usize = 40;

/// The HTML file, before it is written out.
pub struct Page {
    pub(crate) title: String,
    pub(crate) sheets: Vec<Sheet>,
    /// As JSON. Without any, the page is only a picture.
    pub(crate) frames: Vec<String>,
    /// Says what was left out.
    pub notice: Option<String>,
}

/// One behaviour, as the JSON of `Sheet` in model.js.
pub struct Sheet(pub String);

impl Sheet {
    pub fn new(diagram: &Diagram) -> Sheet {
        let parts = diagram.parts.iter().map(|part| {
            let Site { source, span } = &part.site;
            let place = format!("{}:{}", shown(source.path()), source.position(span.start).line);
            json!({ "parent": part.parent.map(|it| it.0), "label": part.label(), "place": place, "line": line(&part.site) })
        });
        Sheet(json!({ "svg": picture::element(diagram), "parts": Vec::from_iter(parts) }).to_string())
    }

    /// A blob has nothing to draw.
    pub fn of_blob() -> Sheet {
        Sheet(json!({ "svg": null, "parts": [] }).to_string())
    }
}

/// The line on which a part starts: what comes before it, what is of it, and what comes after.
fn line(Site { source, span }: &Site) -> [String; 3] {
    let (before, rest) = source.text().split_at_checked(span.start as usize).unwrap_or_default();
    let (inside, after) = rest.split_at_checked(span.range().len()).unwrap_or_default();
    let before = String::from_iter(to_line_end(before.chars().rev(), CONTEXT).chars().rev());
    let after = if inside.contains('\n') { String::new() } else { to_line_end(after.chars(), CONTEXT) };
    [before.trim_start(), &to_line_end(inside.chars(), QUOTE), &after].map(|text| printable(&text.replace('\t', " ")))
}

fn to_line_end(characters: impl Iterator<Item = char>, columns: usize) -> String {
    shortened(characters.take_while(|&c| c != '\n'), columns)
}

impl Page {
    pub(crate) fn of_picture(diagram: &Diagram) -> Page {
        Page { title: diagram.title.clone(), sheets: vec![Sheet::new(diagram)], frames: Vec::new(), notice: None }
    }

    /// The text of the file.
    pub fn html(&self) -> String {
        let sheets: Vec<_> = self.sheets.iter().map(|sheet| sheet.0.as_str()).collect();
        let data = format!(
            "{{\"notice\":{},\n\"sheets\":[{}],\n\"frames\":[{}]}}",
            json!(self.notice),
            sheets.join(",\n"),
            self.frames.join(",\n")
        );
        // With no `<` in it, nothing can end the element early.
        let data = data.replace('<', "\\u003c");
        let (title, styles) = (escaped(&self.title), [picture::THEME, picture::STYLE, STYLE].concat());
        format!(
            "{OPENING}<title>{title}</title>\n<style>\n{styles}</style>\n{BODY}\
             <script type=\"application/json\" id=\"data\">{data}</script>\n\
             <script type=\"module\">\n{}</script>\n</html>\n",
            SCRIPTS.join("\n")
        )
    }
}
