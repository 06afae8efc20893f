//! Follows what the editor says has changed.

use std::error::Error;
use std::path::Path;

use lsp_types::WorkspaceFolder;
use lsp_types::notification::{
    DidChangeTextDocument, DidChangeWatchedFiles, DidChangeWorkspaceFolders, DidCloseTextDocument,
    DidOpenTextDocument, DidSaveTextDocument, Initialized, Notification,
};
use serde_json::Value;

use super::documents::Document;
use super::{Server, uri};

fn read<N: Notification>(params: Value) -> serde_json::Result<N::Params> {
    serde_json::from_value(params)
}

impl Server<'_> {
    pub(super) fn notification(
        &mut self,
        method: &str,
        params: Value,
    ) -> Result<(), Box<dyn Error>> {
        match method {
            Initialized::METHOD => self.watch_files(),
            DidOpenTextDocument::METHOD => {
                let opened = read::<DidOpenTextDocument>(params)?.text_document;
                let path = uri::path_of(opened.uri.as_str());
                let document = Document {
                    uri: opened.uri.as_str().into(),
                    identity: self.workspace.identity(&path),
                    version: opened.version,
                    text: opened.text.into(),
                };
                // The editor now waits for its diagnostics, even if it has had the same.
                self.session.published.remove(&path);
                self.session.documents.insert(path.clone(), document);
                self.share(&path);
            }
            DidChangeTextDocument::METHOD => {
                let params = read::<DidChangeTextDocument>(params)?;
                let path = uri::path_of(params.text_document.uri.as_str());
                let document = self
                    .session
                    .documents
                    .get_mut(&path)
                    .ok_or("the document is not open")?;
                document.version = params.text_document.version;
                document.apply(params.content_changes);
                self.share(&path);
            }
            DidCloseTextDocument::METHOD => {
                let closed = read::<DidCloseTextDocument>(params)?.text_document;
                if let Some(closed) = self
                    .session
                    .documents
                    .remove(&uri::path_of(closed.uri.as_str()))
                {
                    // It may be open under another name too.
                    let text = self.document(&closed.identity).map(|it| it.text.clone());
                    self.workspace.set_text(&closed.identity, text);
                }
            }
            DidSaveTextDocument::METHOD | DidChangeWatchedFiles::METHOD => {
                self.workspace.forget_disk()
            }
            DidChangeWorkspaceFolders::METHOD => {
                let event = read::<DidChangeWorkspaceFolders>(params)?.event;
                let path = |it: &WorkspaceFolder| uri::path_of(it.uri.as_str());
                let folders = &mut self.session.folders;
                folders.retain(|folder| event.removed.iter().all(|it| path(it) != *folder));
                folders.extend(event.added.iter().map(path));
                self.workspace.set_folders(folders);
            }
            _ => return Ok(()),
        }
        self.is_stale = true;
        Ok(())
    }

    /// Gives an open document's text to the workspace.
    fn share(&mut self, path: &Path) {
        let Document { identity, text, .. } = &self.session.documents[path];
        self.workspace.set_text(identity, Some(text.clone()));
    }
}
