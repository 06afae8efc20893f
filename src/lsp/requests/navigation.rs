//! Finding definitions, uses and symbols.

#![allow(
    deprecated,
    reason = "a symbol cannot be made without its field `deprecated`"
)]

use lsp_server::ErrorCode;
use lsp_types::{request as r, *};

use super::Answer;
use crate::check::index::DefinitionKind;
use crate::ide::Symbol;
use crate::lsp::documents::View;
use crate::lsp::{Refusal, Server};

impl Server<'_> {
    pub(super) fn definition(&self, params: GotoDefinitionParams) -> Answer<r::GotoDefinition> {
        let place = params.text_document_position_params;
        let found = self.ask(&place.text_document.uri, |view| {
            let (file, range) = view.file.definition(view.offset(place.position))?;
            Some((file.location(range), file.is_standard()))
        });
        if let Some((_, true)) = found {
            let why = |error| format!("cannot write out the standard modules: {error}");
            (self.host.write_standard_modules())
                .map_err(|it| Refusal(ErrorCode::RequestFailed, why(it)))?;
        }
        Ok(found
            .and_then(|it| self.location(it.0))
            .map(GotoDefinitionResponse::Scalar))
    }

    pub(super) fn references(&self, params: ReferenceParams) -> Answer<r::References> {
        let place = params.text_document_position;
        let (file, offset) = self.file_and_offset(&place);
        let found = (self.workspace).references(&file, offset, params.context.include_declaration);
        Ok(Some(
            found
                .into_iter()
                .filter_map(|it| self.location(it))
                .collect(),
        ))
    }

    pub(super) fn file_and_offset(
        &self,
        place: &TextDocumentPositionParams,
    ) -> (std::path::PathBuf, usize) {
        self.ask(&place.text_document.uri, |it| {
            (it.file.identity().to_owned(), it.offset(place.position))
        })
    }

    pub(super) fn occurrences(
        &self,
        params: DocumentHighlightParams,
    ) -> Answer<r::DocumentHighlightRequest> {
        let place = params.text_document_position_params;
        Ok(Some(self.ask(&place.text_document.uri, |view| {
            let highlight = |(range, is_definition): (_, bool)| DocumentHighlight {
                range: view.range(range),
                kind: is_definition.then_some(DocumentHighlightKind::WRITE),
            };
            let found = view.file.occurrences(view.offset(place.position));
            found.into_iter().map(highlight).collect()
        })))
    }

    pub(super) fn document_symbols(
        &self,
        params: DocumentSymbolParams,
    ) -> Answer<r::DocumentSymbolRequest> {
        let uri = params.text_document.uri;
        Ok(Some(self.ask(&uri, |view| {
            let symbols = view.file.symbols();
            if self.session.client.takes_nested_symbols {
                return DocumentSymbolResponse::Nested(nested(view, symbols));
            }
            let all = symbols
                .iter()
                .flat_map(|it| [it].into_iter().chain(&it.children));
            let place = |it: &Symbol| Location::new(uri.clone(), view.range(it.range.clone()));
            DocumentSymbolResponse::Flat(all.map(|it| flat(it, place(it))).collect())
        })))
    }

    pub(super) fn workspace_symbols(
        &self,
        params: WorkspaceSymbolParams,
    ) -> Answer<r::WorkspaceSymbolRequest> {
        let found = self.workspace.symbols(&params.query).into_iter();
        let found = found.filter_map(|(symbol, place)| Some(flat(&symbol, self.location(place)?)));
        Ok(Some(WorkspaceSymbolResponse::Flat(found.collect())))
    }
}

fn nested(view: View, symbols: Vec<Symbol>) -> Vec<DocumentSymbol> {
    let convert = |symbol: Symbol| DocumentSymbol {
        name: symbol.name,
        detail: Some(symbol.detail),
        kind: kind(symbol.kind),
        range: view.range(symbol.range),
        selection_range: view.range(symbol.name_range),
        children: Some(nested(view, symbol.children)),
        tags: None,
        deprecated: None,
    };
    symbols.into_iter().map(convert).collect()
}

fn flat(symbol: &Symbol, location: Location) -> SymbolInformation {
    SymbolInformation {
        name: symbol.name.clone(),
        kind: kind(symbol.kind),
        location,
        container_name: None,
        tags: None,
        deprecated: None,
    }
}

fn kind(kind: DefinitionKind) -> SymbolKind {
    match kind {
        DefinitionKind::Variable | DefinitionKind::Parameter => SymbolKind::VARIABLE,
        DefinitionKind::Function => SymbolKind::FUNCTION,
        DefinitionKind::Thing => SymbolKind::STRUCT,
        DefinitionKind::Choice => SymbolKind::ENUM,
        DefinitionKind::Field => SymbolKind::FIELD,
        DefinitionKind::Option => SymbolKind::ENUM_MEMBER,
    }
}
