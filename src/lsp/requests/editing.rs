//! The answers that change a text.

#![allow(
    clippy::mutable_key_type,
    reason = "the protocol's edits are keyed by `Uri`"
)]

use std::collections::HashMap;

use lsp_server::ErrorCode;
use lsp_types::{request as r, *};

use super::{Answer, documentation};
use crate::check::index::DefinitionKind;
use crate::ide::{self, CompletionKind};
use crate::lsp::{Refusal, Server};

fn failed(why: String) -> Refusal {
    Refusal(ErrorCode::RequestFailed, why)
}

impl Server<'_> {
    pub(super) fn completion(&self, params: CompletionParams) -> Answer<r::Completion> {
        let place = params.text_document_position;
        let is_after_space = params
            .context
            .is_some_and(|it| it.trigger_character.as_deref() == Some(" "));
        Ok(self.ask(&place.text_document.uri, |view| {
            let offset = view.offset(place.position);
            // A list after every word would be a nuisance.
            if is_after_space && !view.file.text()[..offset].ends_with("'s ") {
                return None;
            }
            let ide::Completions { range, items } = view.file.completions(offset);
            let is_quoted = view.file.text()[range.clone()].starts_with('\'');
            let range = view.range(range);
            let item = |(rank, item): (usize, ide::Completion)| {
                let snippet = item.snippet.filter(|_| self.session.client.takes_snippets);
                // Whether or not a quote has been typed, the editor is to find the name.
                let bare = item.label.trim_start_matches('\'');
                CompletionItem {
                    filter_text: Some(if is_quoted {
                        format!("'{}'", bare.trim_end_matches('\''))
                    } else {
                        bare.into()
                    }),
                    sort_text: Some(format!("{rank:06}")),
                    kind: Some(kind(item.kind)),
                    detail: Some(item.detail).filter(|it| !it.is_empty()),
                    documentation: documentation(item.docs),
                    insert_text_format: snippet.as_ref().map(|_| InsertTextFormat::SNIPPET),
                    text_edit: Some(TextEdit::new(range, snippet.unwrap_or(item.text)).into()),
                    label: item.label,
                    ..CompletionItem::default()
                }
            };
            Some(CompletionResponse::Array(
                items.into_iter().enumerate().map(item).collect(),
            ))
        }))
    }

    /// The fixes of the diagnostics on the lines in question.
    pub(super) fn code_actions(&self, params: CodeActionParams) -> Answer<r::CodeActionRequest> {
        let (uri, wanted) = (params.text_document.uri, params.range);
        if (params.context.only).is_some_and(|only| !only.contains(&CodeActionKind::QUICKFIX)) {
            return Ok(Some(Vec::new()));
        }
        Ok(Some(self.ask(&uri, |view| {
            let actions = view
                .file
                .diagnostics()
                .into_iter()
                .filter_map(|diagnostic| {
                    let Range { start, end } = view.range(view.file.range(diagnostic.primary.span));
                    let is_near = start.line <= wanted.end.line && wanted.start.line <= end.line;
                    let fix = is_near.then(|| view.file.fix(diagnostic))??;
                    let edits = fix.edits.into_iter().map(|it| view.edit(it)).collect();
                    Some(CodeActionOrCommand::CodeAction(CodeAction {
                        title: fix.title,
                        kind: Some(CodeActionKind::QUICKFIX),
                        diagnostics: Some(vec![self.diagnostic(view, diagnostic)]),
                        edit: Some(WorkspaceEdit::new([(uri.clone(), edits)].into())),
                        is_preferred: Some(fix.is_certain),
                        ..CodeAction::default()
                    }))
                });
            actions.collect()
        })))
    }

    /// A file with a syntax error is left as it is, with no complaint, as many editors ask at each save.
    pub(super) fn formatting(&self, params: DocumentFormattingParams) -> Answer<r::Formatting> {
        Ok(self.ask(&params.text_document.uri, |view| {
            let edits = view.file.formatting_edits()?;
            Some(edits.into_iter().map(|it| view.edit(it)).collect())
        }))
    }

    pub(super) fn prepare_rename(
        &self,
        place: TextDocumentPositionParams,
    ) -> Answer<r::PrepareRenameRequest> {
        self.ask(&place.text_document.uri, |view| {
            let (range, definition) = view
                .file
                .renamable(view.offset(place.position))
                .map_err(failed)?;
            let (range, placeholder) = (view.range(range), definition.name.clone());
            Ok(Some(PrepareRenameResponse::RangeWithPlaceholder {
                range,
                placeholder,
            }))
        })
    }

    pub(super) fn rename(&self, params: RenameParams) -> Answer<r::Rename> {
        let (file, offset) = self.file_and_offset(&params.text_document_position);
        if self.is_standard_copy(&file) {
            return Err(failed("this is a copy of a standard module".into()));
        }
        let mut changes = HashMap::<_, Vec<_>>::new();
        for (place, text) in self
            .workspace
            .rename(&file, offset, &params.new_name)
            .map_err(failed)?
        {
            let why = format!("the editor cannot open {}", place.path.display());
            let Location { uri, range } = self.location(place).ok_or(failed(why))?;
            changes
                .entry(uri)
                .or_default()
                .push(TextEdit::new(range, text));
        }
        Ok(Some(WorkspaceEdit::new(changes)))
    }
}

fn kind(kind: CompletionKind) -> CompletionItemKind {
    match kind {
        CompletionKind::Name(DefinitionKind::Variable | DefinitionKind::Parameter) => {
            CompletionItemKind::VARIABLE
        }
        CompletionKind::Name(DefinitionKind::Function) => CompletionItemKind::FUNCTION,
        CompletionKind::Name(DefinitionKind::Thing) => CompletionItemKind::STRUCT,
        CompletionKind::Name(DefinitionKind::Choice) => CompletionItemKind::ENUM,
        CompletionKind::Name(DefinitionKind::Field) => CompletionItemKind::FIELD,
        CompletionKind::Name(DefinitionKind::Option) => CompletionItemKind::ENUM_MEMBER,
        CompletionKind::Property => CompletionItemKind::PROPERTY,
        CompletionKind::Type => CompletionItemKind::KEYWORD,
        CompletionKind::Module => CompletionItemKind::MODULE,
        CompletionKind::Phrase => CompletionItemKind::SNIPPET,
    }
}
