//! What the editor and the server each say that they can do.

use std::path::PathBuf;

use lsp_types::request::RegisterCapability;
use lsp_types::{Registration, RegistrationParams, TextDocumentSyncKind};
use serde_json::{Value, json};

use super::{Server, Stage, uri};
use crate::ide::HighlightKind;

#[derive(Clone, Copy, Default)]
pub struct Client {
    pub takes_snippets: bool,
    pub takes_nested_symbols: bool,
    pub watches_files: bool,
    pub refreshes_highlights: bool,
}

impl Server<'_> {
    /// It reads only the few parameters that it needs, so no other can be malformed.
    pub(super) fn initialize(&mut self, params: &Value) -> Value {
        let can = |path| params["capabilities"].pointer(path) == Some(&Value::Bool(true));
        self.session.client = Client {
            takes_snippets: can("/textDocument/completion/completionItem/snippetSupport"),
            takes_nested_symbols: can(
                "/textDocument/documentSymbol/hierarchicalDocumentSymbolSupport",
            ),
            watches_files: can("/workspace/didChangeWatchedFiles/dynamicRegistration"),
            refreshes_highlights: can("/workspace/semanticTokens/refreshSupport"),
        };
        let folders = params["workspaceFolders"].as_array().into_iter().flatten();
        let uris = folders.map(|it| &it["uri"]).chain([&params["rootUri"]]);
        let mut folders: Vec<PathBuf> = uris.filter_map(Value::as_str).map(uri::path_of).collect();
        folders.dedup();
        self.workspace.set_folders(&folders);
        (self.session.folders, self.session.stage) = (folders, Stage::Serving);
        json!({
            "serverInfo": { "name": "vox", "version": env!("CARGO_PKG_VERSION") },
            "capabilities": {
                "positionEncoding": "utf-16",
                "textDocumentSync": { "openClose": true, "change": TextDocumentSyncKind::INCREMENTAL, "save": true },
                "codeActionProvider": { "codeActionKinds": ["quickfix"] },
                "completionProvider": { "triggerCharacters": [" ", "{"] },
                "definitionProvider": true,
                "documentFormattingProvider": true,
                "documentHighlightProvider": true,
                "documentSymbolProvider": true,
                "foldingRangeProvider": true,
                "hoverProvider": true,
                "inlayHintProvider": true,
                "referencesProvider": true,
                "renameProvider": { "prepareProvider": true },
                "semanticTokensProvider": {
                    "legend": { "tokenTypes": HighlightKind::NAMES, "tokenModifiers": ["declaration"] },
                    "full": true,
                    "range": true,
                },
                "signatureHelpProvider": { "triggerCharacters": [" "] },
                "workspaceSymbolProvider": true,
                "workspace": { "workspaceFolders": { "supported": true, "changeNotifications": true } },
            },
        })
    }

    pub(super) fn watch_files(&mut self) {
        if self.session.client.watches_files {
            let registrations = vec![Registration {
                id: "sources".into(),
                method: "workspace/didChangeWatchedFiles".into(),
                register_options: Some(
                    json!({ "watchers": [{ "globPattern": "**/*.{vox,lib}" }] }),
                ),
            }];
            self.tell::<RegisterCapability>(RegistrationParams { registrations });
        }
    }
}
