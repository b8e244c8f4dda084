//! An editor with a project open, which works out positions and applies edits by its own arithmetic.

use std::collections::HashMap;
use std::io::{BufReader, Write};
use std::process::{Child, Stdio};
use std::sync::mpsc::{self, Receiver};
use std::thread;

use lsp_server::{Message, Notification, Request, ResponseError};
use percent_encoding::{AsciiSet, CONTROLS, utf8_percent_encode};
use serde_json::{Value, json};

use crate::project::{DEADLINE, Project};

pub const SCHEMA: &str = "schemas/game.ron";
pub const SUBTREE: &str = "trees/parts/近 战.ron";
pub const FILE: &str = "trees/my 哥布林.ron";

pub const SCHEMA_TEXT: &str = "Schema(
    enums: { Stance: [Stand, Crouch] },
    blackboard: { health: Float(100), stance: Stance, target: Handle, home: Vec2, alert: Bool },
    conditions: {
        /// The enemy is this close.
        in_range: (params: { range: Float(2) }),
        find: (params: { radius: Float, found: Out(Handle) }),
    },
    queries: { ammo: (returns: Int) },
    actions: {
        /* 🏃 */ 逃跑: (),
        chase: (params: { speed: Float(3), how: Stance(Stand) }),
        play: (params: { clip: Text }, instant: true),
    },
    events: [died, hit(amount: Int, from: Vec3)],
    phases: [physics],
)
";

pub struct Editor {
    pub project: Project,
    server: Child,
    inbox: Receiver<Message>,
    encoding: String,
    texts: HashMap<String, String>,
    /// The latest diagnostics for each URI.
    shown: HashMap<String, Value>,
    /// What the server has asked of the editor.
    pub requests: Vec<Request>,
}

pub fn tree(root: &str) -> String {
    format!("Tree(\n    schema: \"game\",\n    root: {root},\n)\n")
}

impl Editor {
    /// One that asks for nothing special.
    pub fn new() -> Editor {
        Editor::with("lsp", json!({}))
    }

    pub fn with(arguments: &str, capabilities: Value) -> Editor {
        let mut editor = Editor::uninitialised(arguments);
        let result = editor.request("initialize", json!({ "capabilities": capabilities })).unwrap();
        editor.encoding = result["capabilities"]["positionEncoding"].as_str().unwrap().into();
        editor.notify("initialized", json!({}));
        editor
    }

    pub fn uninitialised(arguments: &str) -> Editor {
        let project = Project::empty();
        project.write(SCHEMA, SCHEMA_TEXT).write("other/game.ron", "Schema(actions: { dance: () })");
        project.write(SUBTREE, "Tree(params: { reach: Float(1), pause: Float(2) }, root: Wait(\"reach + pause\"))");
        let mut server = project.command(arguments).stdin(Stdio::piped()).stdout(Stdio::piped()).spawn().unwrap();
        let (mut output, (sender, inbox)) = (BufReader::new(server.stdout.take().unwrap()), mpsc::channel());
        thread::spawn(move || {
            std::iter::from_fn(|| Message::read(&mut output).unwrap()).try_for_each(|it| sender.send(it).ok())
        });
        Editor {
            project,
            server,
            inbox,
            encoding: String::new(),
            texts: HashMap::new(),
            shown: HashMap::new(),
            requests: Vec::new(),
        }
    }

    pub fn encoding(&self) -> &str {
        &self.encoding
    }

    pub fn uri(&self, name: &str) -> String {
        const ESCAPED: &AsciiSet = &CONTROLS.add(b' ');
        if name.starts_with("untitled:") {
            return name.into();
        }
        let path = self.project.path(name).to_str().unwrap().replace('\\', "/");
        format!("file:///{}", utf8_percent_encode(path.trim_start_matches('/'), ESCAPED))
    }

    pub fn send_bytes(&mut self, bytes: &[u8]) {
        self.server.stdin.as_mut().unwrap().write_all(bytes).unwrap();
    }

    fn send(&mut self, message: impl Into<Message>) {
        message.into().write(self.server.stdin.as_mut().unwrap()).unwrap();
    }

    pub fn notify(&mut self, method: &str, params: Value) {
        self.send(Notification::new(method.into(), params));
    }

    pub fn request(&mut self, method: &str, params: Value) -> Result<Value, ResponseError> {
        self.send(Request::new(1.into(), method.into(), params));
        loop {
            if let Message::Response(response) = self.receive() {
                return response.response_result;
            }
        }
    }

    fn receive(&mut self) -> Message {
        let message = self.inbox.recv_timeout(DEADLINE).expect("the server says something");
        if let Message::Notification(Notification { method, params }) = &message
            && method == "textDocument/publishDiagnostics"
        {
            self.shown.insert(params["uri"].as_str().unwrap().into(), params["diagnostics"].clone());
        } else if let Message::Request(request) = &message {
            self.requests.push(request.clone());
        }
        message
    }

    /// Opens a file with this text, or changes it to that. Gives the position of the cursor, or else of the end.
    pub fn write(&mut self, name: &str, marked: &str) -> Value {
        let (uri, text) = (self.uri(name), marked.replace('§', ""));
        if self.texts.insert(name.into(), text.clone()).is_some() {
            let changes = json!({ "textDocument": { "uri": uri, "version": 2 }, "contentChanges": [{ "text": text }] });
            self.notify("textDocument/didChange", changes);
        } else {
            let document = json!({ "uri": uri, "languageId": "ron", "version": 1, "text": text });
            self.notify("textDocument/didOpen", json!({ "textDocument": document }));
        }
        self.position(marked.split('§').next().unwrap())
    }

    pub fn close(&mut self, name: &str) {
        self.texts.remove(name);
        self.notify("textDocument/didClose", json!({ "textDocument": { "uri": self.uri(name) } }));
    }

    /// Makes a `textDocument/` request at a position.
    #[track_caller]
    pub fn ask_at(&mut self, what: &str, name: &str, position: &Value) -> Value {
        let params = json!({
            "textDocument": { "uri": self.uri(name) },
            "position": position,
            "range": { "start": position, "end": position },
            "context": { "diagnostics": [], "triggerKind": 1 },
            "options": { "tabSize": 4, "insertSpaces": true },
        });
        let answer = self.request(&format!("textDocument/{what}"), params);
        answer.unwrap_or_else(|error| panic!("{error:?} for {what} at {position} in {:?}", self.texts.get(name)))
    }

    #[track_caller]
    pub fn ask(&mut self, what: &str, name: &str, marked: &str) -> Value {
        let position = self.write(name, marked);
        self.ask_at(what, name, &position)
    }

    /// The diagnostics of a file after all edits so far, or null if the server has never spoken of it.
    pub fn diagnostics(&mut self, name: &str) -> Value {
        // The server brings them up to date before it offers fixes.
        self.ask_at("codeAction", name, &self.position(""));
        self.shown.get(&self.uri(name)).cloned().unwrap_or_default()
    }

    /// Each diagnostic's code, and the text that it marks.
    pub fn problems(&mut self, name: &str) -> Vec<String> {
        let diagnostics = self.diagnostics(name);
        let spell = |it: &Value| format!("{} {}", it["code"].as_str().unwrap(), self.marked(name, &it["range"]));
        diagnostics.as_array().unwrap().iter().map(spell).collect()
    }

    /// Says nothing, until the server shows this many diagnostics for the file.
    pub fn await_count(&mut self, name: &str, count: usize) {
        while self.shown.get(&self.uri(name)).and_then(Value::as_array).map(Vec::len) != Some(count) {
            self.receive();
        }
    }

    fn text(&self, name: &str) -> String {
        self.texts.get(name).cloned().unwrap_or_else(|| self.project.text(name).replace('\u{FEFF}', ""))
    }

    pub fn marked(&self, name: &str, range: &Value) -> String {
        let text = self.text(name);
        text[self.offset(&text, &range["start"])..self.offset(&text, &range["end"])].into()
    }

    /// The file's text with these edits.
    pub fn edited(&self, name: &str, edits: &Value) -> String {
        let mut text = self.text(name);
        for edit in edits.as_array().unwrap().iter().rev() {
            let range = self.offset(&text, &edit["range"]["start"])..self.offset(&text, &edit["range"]["end"]);
            text.replace_range(range, edit["newText"].as_str().unwrap());
        }
        text
    }

    fn position(&self, before: &str) -> Value {
        let line = before.rsplit('\n').next().unwrap();
        let character = match &*self.encoding {
            "utf-8" => line.len(),
            "utf-16" => line.encode_utf16().count(),
            _ => line.chars().count(),
        };
        json!({ "line": before.matches('\n').count(), "character": character })
    }

    fn offset(&self, text: &str, position: &Value) -> usize {
        let lines = text.split_inclusive('\n').take(position["line"].as_u64().unwrap() as usize);
        let mut boundaries = (lines.map(str::len).sum()..=text.len()).filter(|&offset| text.is_char_boundary(offset));
        boundaries.find(|&offset| self.position(&text[..offset]) == *position).expect("the position is in the text")
    }

    /// Waits for the server to end, with its input still open or not.
    pub fn exit_status(&mut self, hang_up: bool) -> Option<i32> {
        let _input = self.server.stdin.take().filter(|_| !hang_up);
        let end = std::iter::repeat_with(|| self.inbox.recv_timeout(DEADLINE)).find_map(Result::err);
        assert_eq!(end, Some(mpsc::RecvTimeoutError::Disconnected));
        self.server.wait().unwrap().code()
    }
}

impl Drop for Editor {
    fn drop(&mut self) {
        _ = self.server.kill();
        _ = self.server.wait();
    }
}
