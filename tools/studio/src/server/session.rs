//! One page: keeps it up to date, and does what it asks. It touches no socket of the page's itself.

use std::path::PathBuf;
use std::sync::{Arc, Mutex};

use serde_json::json;
use tungstenite::Message;

use super::document::{Choice, Document};
use super::live::Live;
use super::messages::{News, Order};
use super::{Editor, Project, ProjectFile, lock};
use crate::diagram::is_number;

pub(super) struct Session<'a> {
    editor: &'a Mutex<Box<dyn Editor>>,
    /// What the page was last told of.
    project: Arc<Project>,
    choice: Option<Choice>,
    document: Document,
    live: Live,
    news: News,
}

impl<'a> Session<'a> {
    /// `games` is the folder in which running games list themselves.
    pub fn new(editor: &'a Mutex<Box<dyn Editor>>, games: Option<PathBuf>) -> Self {
        let (project, choice, document, news) = Default::default();
        Session { editor, project, choice, document, live: Live::new(games), news }
    }

    /// Looks for news of the project, which is now `project`, and of the game.
    pub fn update(&mut self, project: Arc<Project>) {
        if !Arc::ptr_eq(&self.project, &project) {
            let files = Vec::from_iter(project.files.iter().map(ProjectFile::entry));
            self.news.send(json!({ "type": "project", "files": files }));
            self.live.inspector.take_project(Arc::clone(&project));
            self.project = project;
            self.show_document();
        }
        self.live.update(&mut self.news);
    }

    pub fn take_news(&mut self) -> impl Iterator<Item = Message> {
        self.news.0.drain(..)
    }

    pub fn obey(&mut self, message: &str) {
        match serde_json::from_str(message) {
            Ok(Order::Open { path, agent }) => {
                (self.choice, self.document) = (Some(Choice { path, agent }), Document::default());
                self.show_document();
            }
            Ok(Order::Change { number, text }) => self.news.answer(self.change(&number, text.trim())),
            Ok(Order::Attach { game }) => self.live.choose(game, &mut self.news),
            Ok(Order::Game(order)) => {
                if let Err(reason) = self.live.inspector.obey(order, self.editor, &mut self.news) {
                    self.news.refuse(&reason);
                }
            }
            Err(_) => self.news.refuse("the studio does not know this request"),
        }
    }

    /// Sends the open file, unless the page has it as it is.
    fn show_document(&mut self) {
        let Some(choice) = &self.choice else { return };
        let document = Document::new(choice, self.open_file());
        if document.message != self.document.message {
            self.news.send(&document.message);
        }
        self.document = document;
    }

    fn open_file(&self) -> Option<&ProjectFile> {
        let path = &self.choice.as_ref()?.path;
        self.project.files.iter().find(|file| file.name() == *path)
    }

    /// The page names no file and no place, only a literal that it has been shown.
    fn change(&self, number: &str, text: &str) -> Result<(), String> {
        if !is_number(text) {
            return Err("write a number, such as 3 or 0.5".into());
        }
        let shown = self.open_file().zip(self.document.numbers.get(number));
        let (open, site) = shown.ok_or("the file was edited meanwhile; click the number again")?;
        lock(self.editor).replace(&open.path, site, text)
    }
}

/// Runs a session with no page and no game, for a fuzzer, and gives the texts that the page would be sent.
///
/// Each line is a message of the page, or else `>` and a report of the game as JSON.
pub fn rehearse(files: Vec<ProjectFile>, editor: impl Editor + 'static, script: &str) -> Vec<String> {
    let (editor, project) = (Mutex::new(Box::new(editor) as _), Arc::new(Project::default().followed_by(files)));
    let mut session = Session::new(&editor, None);
    session.update(Arc::clone(&project));
    session.live.inspector.attach();
    for line in script.lines() {
        match line.strip_prefix('>').map(serde_json::from_str) {
            Some(Ok(report)) => {
                session.live.inspector.take_requests();
                session.live.inspector.hear(report, &mut session.news);
            }
            _ => session.obey(line),
        }
        session.update(Arc::clone(&project));
    }
    session.take_news().filter(Message::is_text).map(|message| message.to_string()).collect()
}
