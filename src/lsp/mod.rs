//! The Language Server Protocol, over the answers of [`ide`](crate::ide).
//!
//! A [`Server`] takes one message and gives those that it draws. It has no thread and does no I/O:
//! `vox lsp` carries its messages, and is its [`Host`]. Whatever is wrong with a message, the answer is
//! an error, and the server goes on.

mod capabilities;
mod diagnostics;
mod documents;
mod notifications;
mod requests;
pub mod transport;
mod uri;

use std::collections::BTreeMap;
use std::io;
use std::mem::take;
use std::path::{Path, PathBuf};

use lsp_server::{ErrorCode, Message, Notification, Request, Response};
use lsp_types::notification::{self, Notification as _};
use lsp_types::request::{self, Request as _};
use lsp_types::{MessageType, ShowMessageParams};
use serde_json::Value;

use crate::compile::Options;
use crate::ide::{Disk, Workspace};
use capabilities::Client;
use diagnostics::Published;
use documents::Document;

pub trait Host: Disk {
    /// Where an editor can open the standard modules.
    fn standard_folder(&self) -> Option<&Path>;

    /// Puts them there, unless they are.
    fn write_standard_modules(&self) -> io::Result<()>;
}

/// All that the editor has said, and has been told. A new server can carry on from a copy, which is cheap.
#[derive(Clone, Default)]
pub struct Session {
    stage: Stage,
    client: Client,
    folders: Vec<PathBuf>,
    /// By the paths that the editor gives them.
    documents: BTreeMap<PathBuf, Document>,
    /// Likewise.
    published: BTreeMap<PathBuf, Published>,
    requests_sent: i32,
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum Stage {
    #[default]
    New,
    Serving,
    ShutDown,
    Exited {
        was_shut_down: bool,
    },
}

pub struct Server<'a> {
    host: &'a dyn Host,
    workspace: Workspace<'a>,
    session: Session,
    /// Whether anything has changed since diagnostics were published.
    is_stale: bool,
    outbox: Vec<Message>,
}

/// Why a request has no result.
struct Refusal(ErrorCode, String);

impl<'a> Server<'a> {
    pub fn new(host: &'a dyn Host, options: Options, session: Session) -> Self {
        let mut workspace = Workspace::new(host, options);
        workspace.set_folders(&session.folders);
        for document in session.documents.values() {
            workspace.set_text(&document.identity, Some(document.text.clone()));
        }
        Server {
            host,
            workspace,
            session,
            is_stale: false,
            outbox: Vec::new(),
        }
    }

    pub fn session(&self) -> &Session {
        &self.session
    }

    pub fn stage(&self) -> Stage {
        self.session.stage
    }

    /// A change to a document is only noted, until the next request or [`Self::publish`].
    pub fn receive(&mut self, message: Message) -> Vec<Message> {
        match message {
            Message::Request(Request { id, method, params }) => {
                self.publish_diagnostics();
                let response = match self.request(&method, uri::mended(params)) {
                    Ok(result) => Response {
                        id,
                        response_result: Ok(result),
                    },
                    Err(Refusal(code, why)) => Response::new_err(id, code as i32, why),
                };
                self.outbox.push(response.into());
            }
            Message::Notification(it) if it.method == notification::Exit::METHOD => {
                let was_shut_down = self.stage() == Stage::ShutDown;
                self.session.stage = Stage::Exited { was_shut_down };
            }
            Message::Notification(Notification { method, params })
                if self.stage() == Stage::Serving =>
            {
                if let Err(why) = self.notification(&method, uri::mended(params)) {
                    self.outbox
                        .push(show_error(format!("vox cannot follow `{method}`: {why}")));
                }
            }
            Message::Notification(_) | Message::Response(_) => {}
        }
        take(&mut self.outbox)
    }

    /// Checks what has changed, and gives the diagnostics that are new.
    pub fn publish(&mut self) -> Vec<Message> {
        self.publish_diagnostics();
        take(&mut self.outbox)
    }

    fn request(&mut self, method: &str, params: Value) -> Result<Value, Refusal> {
        let refuse = |code, why: &str| Err(Refusal(code, why.into()));
        match (self.stage(), method) {
            (Stage::New, request::Initialize::METHOD) => Ok(self.initialize(&params)),
            (Stage::New, _) => refuse(ErrorCode::ServerNotInitialized, "`initialize` comes first"),
            (Stage::Serving, request::Initialize::METHOD) => {
                refuse(ErrorCode::InvalidRequest, "`initialize` comes only once")
            }
            (Stage::Serving, request::Shutdown::METHOD) => {
                self.session.stage = Stage::ShutDown;
                Ok(Value::Null)
            }
            (Stage::Serving, _) => self.answer(method, params),
            _ => refuse(ErrorCode::InvalidRequest, "the server has shut down"),
        }
    }

    /// Its response will be of no interest.
    fn tell<R: request::Request>(&mut self, params: R::Params) {
        self.session.requests_sent = self.session.requests_sent.wrapping_add(1);
        let id = self.session.requests_sent.into();
        self.outbox
            .push(Request::new(id, R::METHOD.into(), params).into());
    }
}

/// Whether it is a change to a document, whose diagnostics the next change would make worthless.
pub fn is_edit(message: &Message) -> bool {
    matches!(message, Message::Notification(it) if it.method == notification::DidChangeTextDocument::METHOD)
}

pub fn show_error(message: String) -> Message {
    let typ = MessageType::ERROR;
    Notification::new(
        notification::ShowMessage::METHOD.into(),
        ShowMessageParams { typ, message },
    )
    .into()
}
