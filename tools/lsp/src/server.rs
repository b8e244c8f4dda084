//! The protocol: what the server offers, and which message goes where.

use std::ops::ControlFlow;
use std::panic::{AssertUnwindSafe, catch_unwind};
use std::path::Path;

use gen_lsp_types::{self as lsp, LspNotificationMethod, LspRequestMethod};
use lsp_server::{ErrorCode, Message, Notification, Request, Response, ResponseError};
use serde_json::{Value, from_value};

use super::client::Client;
use super::diagnostics::{self, Published};
use super::workspace::Workspace;
use super::{completion, formatting, navigation, outline};

const BUG: &str = "aicc has hit a bug; its standard error says where";

#[derive(Clone, Copy, PartialEq, Eq)]
enum Stage {
    Uninitialised,
    Serving,
    ShutDown,
}

pub struct Server {
    stage: Stage,
    workspace: Workspace,
    published: Published,
    /// Absent if formatting is offered for every file.
    formatting: Option<formatting::Registration>,
    pub outbox: Vec<Message>,
}

impl Server {
    pub fn new(schemas: Option<&Path>) -> Server {
        let workspace = Workspace::new(schemas);
        Server {
            stage: Stage::Uninitialised,
            workspace,
            published: Published::default(),
            formatting: None,
            outbox: Vec::new(),
        }
    }

    /// Breaks on `exit`, with whether `shutdown` came first.
    pub fn take(&mut self, message: Message) -> ControlFlow<bool> {
        match message {
            Message::Request(Request { id, method, params }) => {
                let answer = catch_unwind(AssertUnwindSafe(|| self.answer(&method, params)));
                let response_result = answer.unwrap_or_else(|_| Err(failure(ErrorCode::InternalError, BUG)));
                self.outbox.push(Response { id, response_result }.into());
            }
            Message::Notification(Notification { method, .. })
                if LspNotificationMethod::from(&*method) == LspNotificationMethod::Exit =>
            {
                return ControlFlow::Break(self.stage == Stage::ShutDown);
            }
            Message::Notification(Notification { method, params }) if self.stage == Stage::Serving => {
                if let Err(error) = self.apply(&method, params) {
                    self.unreadable(&format!("`{method}`"), &error);
                }
            }
            Message::Notification(_) | Message::Response(_) => {}
        }
        ControlFlow::Continue(())
    }

    /// Checks what is out of date, and sends the diagnostics that have changed.
    pub fn publish(&mut self) {
        if self.stage != Stage::Serving {
            return;
        }
        if let Some(offer) = &mut self.formatting {
            self.outbox.extend(offer.update(&self.workspace).into_iter().map(Message::from));
        }
        match catch_unwind(AssertUnwindSafe(|| self.published.update(&mut self.workspace))) {
            Ok(news) => news.into_iter().for_each(|it| self.notify::<lsp::PublishDiagnosticsNotification>(it)),
            Err(_) => self.log(BUG),
        }
    }

    /// What could not be read may have been an edit, and a fix or a layout for the text before it would do damage.
    pub fn unreadable(&mut self, what: &str, error: &serde_json::Error) {
        self.workspace.close_all();
        self.log(format!("{what} could not be read: {error}; each open file is served again from its next edit"));
    }

    fn log(&mut self, message: impl Into<String>) {
        let params = lsp::LogMessageParams { kind: lsp::MessageType::Error, message: message.into() };
        self.notify::<lsp::LogMessageNotification>(params);
    }

    fn notify<N: lsp::Notification>(&mut self, params: N::Params) {
        self.outbox.push(Notification::new(N::METHOD.into(), params).into());
    }

    fn answer(&mut self, method: &str, params: Value) -> Result<Value, ResponseError> {
        let workspace = &mut self.workspace;
        match (self.stage, LspRequestMethod::from(method)) {
            (Stage::Uninitialised, LspRequestMethod::Initialize) => {
                workspace.client = Client::new(&params["capabilities"]);
                self.stage = Stage::Serving;
                let formats_by_file = params["initializationOptions"]["formatByFile"] == true;
                self.formatting = formats_by_file.then(formatting::Registration::default);
                result::<lsp::InitializeRequest>(initialize_result(&workspace.client, formats_by_file))
            }
            (Stage::Uninitialised, _) => Err(failure(ErrorCode::ServerNotInitialized, "`initialize` must come first")),
            (Stage::ShutDown, _) => Err(failure(ErrorCode::InvalidRequest, "the server has been shut down")),
            (_, LspRequestMethod::Initialize) => {
                Err(failure(ErrorCode::InvalidRequest, "the server is running already"))
            }
            (_, LspRequestMethod::Shutdown) => {
                self.stage = Stage::ShutDown;
                Ok(Value::Null)
            }
            (_, LspRequestMethod::TextDocumentCompletion) => {
                ask::<lsp::CompletionRequest>(workspace, params, completion::complete)
            }
            (_, LspRequestMethod::TextDocumentHover) => ask::<lsp::HoverRequest>(workspace, params, navigation::hover),
            (_, LspRequestMethod::TextDocumentDefinition) => {
                ask::<lsp::DefinitionRequest>(workspace, params, navigation::definition)
            }
            (_, LspRequestMethod::TextDocumentCodeAction) => {
                self.publish();
                ask::<lsp::CodeActionRequest>(&self.workspace, params, diagnostics::fixes)
            }
            (_, LspRequestMethod::TextDocumentFormatting) => {
                ask::<lsp::DocumentFormattingRequest>(workspace, params, formatting::format)
            }
            (_, LspRequestMethod::TextDocumentDocumentSymbol) => {
                ask::<lsp::DocumentSymbolRequest>(workspace, params, outline::outline)
            }
            _ => Err(failure(ErrorCode::MethodNotFound, format!("aicc does not offer `{method}`"))),
        }
    }

    fn apply(&mut self, method: &str, params: Value) -> serde_json::Result<()> {
        match LspNotificationMethod::from(method) {
            LspNotificationMethod::TextDocumentDidOpen => {
                let opened = from_value::<lsp::DidOpenTextDocumentParams>(params)?.text_document;
                self.workspace.put(opened.uri, opened.version, opened.text);
            }
            LspNotificationMethod::TextDocumentDidChange => {
                let lsp::DidChangeTextDocumentParams { text_document, content_changes } = from_value(params)?;
                self.workspace.change(
                    text_document.text_document_identifier.uri,
                    text_document.version,
                    content_changes,
                );
            }
            LspNotificationMethod::TextDocumentDidClose => {
                self.workspace.close(&from_value::<lsp::DidCloseTextDocumentParams>(params)?.text_document.uri);
            }
            _ => {}
        }
        Ok(())
    }
}

fn initialize_result(client: &Client, formats_by_file: bool) -> lsp::InitializeResult {
    // Not brackets: the Enter that follows one would accept the first offer.
    let trigger_characters = Some(["\"", ".", "/"].map(String::from).into());
    let sync = lsp::TextDocumentSyncOptions {
        open_close: Some(true),
        change: Some(lsp::TextDocumentSyncKind::Full),
        ..Default::default()
    };
    let capabilities = lsp::ServerCapabilities {
        position_encoding: Some(client.encoding.kind()),
        text_document_sync: Some(sync.into()),
        completion_provider: Some(lsp::CompletionOptions { trigger_characters, ..Default::default() }),
        hover_provider: Some(true.into()),
        definition_provider: Some(true.into()),
        code_action_provider: Some(true.into()),
        document_formatting_provider: (!formats_by_file).then(|| true.into()),
        document_symbol_provider: Some(true.into()),
        ..Default::default()
    };
    let info = lsp::ServerInfo { name: "aicc".into(), version: Some(env!("CARGO_PKG_VERSION").into()) };
    lsp::InitializeResult { capabilities, server_info: Some(info) }
}

fn ask<R: lsp::Request>(
    workspace: &Workspace,
    params: Value,
    handler: fn(&Workspace, R::Params) -> R::Result,
) -> Result<Value, ResponseError> {
    let params = from_value(params).map_err(|error| failure(ErrorCode::InvalidParams, error))?;
    result::<R>(handler(workspace, params))
}

fn result<R: lsp::Request>(result: R::Result) -> Result<Value, ResponseError> {
    serde_json::to_value(result).map_err(|error| failure(ErrorCode::InternalError, error))
}

fn failure(code: ErrorCode, message: impl ToString) -> ResponseError {
    ResponseError { code: code as i32, message: message.to_string(), data: None }
}
