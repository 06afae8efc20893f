//! Tells the editor of errors and warnings: those of each open file, and the errors of the files that they see.

use std::collections::BTreeMap;
use std::mem::take;
use std::path::PathBuf;
use std::sync::Arc;

use lsp_server::Notification;
use lsp_types::notification::{Notification as _, PublishDiagnostics};
use lsp_types::request::SemanticTokensRefresh;
use lsp_types::{self as lsp, DiagnosticRelatedInformation, DiagnosticSeverity};
use serde_json::{Value, json};

use super::documents::View;
use super::{Server, Stage, uri};
use crate::diagnostic::{Diagnostic, Label};
use crate::ide::File;

/// What the editor shows for one file.
#[derive(Clone, PartialEq)]
pub struct Published {
    uri: Arc<str>,
    version: Option<i32>,
    diagnostics: Arc<Value>,
}

impl Server<'_> {
    pub(super) fn publish_diagnostics(&mut self) {
        if !take(&mut self.is_stale) || self.stage() != Stage::Serving {
            return;
        }
        let found = self.diagnostics_by_file();
        let entry = |uri: Arc<str>, version, diagnostics: &[lsp::Diagnostic]| {
            let (path, diagnostics) = (uri::path_of(&uri), json!(diagnostics).into());
            (
                path,
                Published {
                    uri,
                    version,
                    diagnostics,
                },
            )
        };
        let open = self.session.documents.values().map(|it| {
            entry(
                it.uri.clone(),
                Some(it.version),
                found.get(&it.identity).map_or(&[], |it| it),
            )
        });
        let closed = found.iter().filter(|it| self.document(it.0).is_none());
        let closed = closed
            .filter_map(|(file, all)| Some(entry(self.uri(file)?.as_str().into(), None, all)));
        let current: BTreeMap<_, _> = closed.chain(open).collect();

        let mut before = std::mem::replace(&mut self.session.published, current.clone());
        let mut has_changed_unedited = false;
        for (path, now) in current {
            let before = before.remove(&path);
            if before.as_ref() != Some(&now) {
                has_changed_unedited |=
                    now.version.is_some() && before.is_some_and(|it| it.version == now.version);
                self.send(&now.uri, now.version, &now.diagnostics);
            }
        }
        for gone in before.into_values() {
            self.send(&gone.uri, None, &json!([]));
        }
        if has_changed_unedited && self.session.client.refreshes_highlights {
            self.tell::<SemanticTokensRefresh>(());
        }
    }

    fn send(&mut self, uri: &str, version: Option<i32>, diagnostics: &Value) {
        let mut params = json!({ "uri": uri, "diagnostics": diagnostics });
        if let Some(version) = version {
            params["version"] = version.into();
        }
        let method = PublishDiagnostics::METHOD.into();
        self.outbox.push(Notification { method, params }.into());
    }

    fn diagnostics_by_file(&self) -> BTreeMap<PathBuf, Vec<lsp::Diagnostic>> {
        let mut found = BTreeMap::<PathBuf, Vec<lsp::Diagnostic>>::new();
        let mut add = |file: File, diagnostic: &Diagnostic| {
            let diagnostic = self.diagnostic(self.view(file), diagnostic);
            found
                .entry(file.identity().to_owned())
                .or_default()
                .push(diagnostic);
        };
        let open = self.session.documents.values().map(|it| &it.identity);
        for identity in open.filter(|it| !self.is_standard_copy(it)) {
            self.workspace.ask(identity, |own| {
                own.diagnostics().into_iter().for_each(|it| add(own, it));
                // A file that is checked as part of another does not answer for the rest.
                let is_root = own.program().root().identity() == identity;
                for seen in own.program().files().skip(1).filter(|_| is_root) {
                    let errors = seen.diagnostics().into_iter().filter(|it| it.is_error());
                    errors.for_each(|it| add(seen, it));
                }
            });
        }
        for all in found.values_mut() {
            let place = |it: &lsp::Diagnostic| (it.range.start, it.range.end);
            all.sort_by(|one, other| {
                (place(one), &one.message).cmp(&(place(other), &other.message))
            });
            all.dedup();
        }
        found
    }

    pub(super) fn diagnostic(&self, view: View, diagnostic: &Diagnostic) -> lsp::Diagnostic {
        let mut message = diagnostic.message.clone();
        if !diagnostic.primary.text.is_empty() {
            message.extend(["\n", &diagnostic.primary.text]);
        }
        if let Some(help) = &diagnostic.help {
            message.extend(["\nhelp: ", help]);
        }
        let related = |Label { span, text }: &Label| {
            let file = view.file.program().file_at(*span)?;
            Some(DiagnosticRelatedInformation {
                location: self.location(file.location(file.range(*span)))?,
                message: text.clone(),
            })
        };
        let related: Vec<_> = diagnostic.related.iter().filter_map(related).collect();
        lsp::Diagnostic {
            range: view.range(view.file.range(diagnostic.primary.span)),
            severity: Some(match diagnostic.is_error() {
                true => DiagnosticSeverity::ERROR,
                false => DiagnosticSeverity::WARNING,
            }),
            source: Some("vox".into()),
            message,
            related_information: (!related.is_empty()).then_some(related),
            ..lsp::Diagnostic::default()
        }
    }
}
