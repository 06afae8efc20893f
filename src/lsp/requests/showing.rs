//! What an editor shows on and beside the text.

use std::ops::Range;

use lsp_types::{request as r, *};

use super::{Answer, documentation, markdown};
use crate::ide::HintKind;
use crate::lsp::Server;
use crate::lsp::documents::View;

impl Server<'_> {
    pub(super) fn hover(&self, params: HoverParams) -> Answer<r::HoverRequest> {
        let place = params.text_document_position_params;
        Ok(self.ask(&place.text_document.uri, |view| {
            let hover = view.file.hover(view.offset(place.position))?;
            let text = format!("```vox\n{}\n```\n\n{}", hover.code, hover.text);
            Some(Hover {
                contents: HoverContents::Markup(markdown(text.trim_end().into())),
                range: Some(view.range(hover.range)),
            })
        }))
    }

    pub(super) fn signature(&self, params: SignatureHelpParams) -> Answer<r::SignatureHelpRequest> {
        let place = params.text_document_position_params;
        let signature = self.ask(&place.text_document.uri, |it| {
            it.file.signature(it.offset(place.position))
        });
        Ok(signature.map(|signature| {
            let parameter = |range: &Range<usize>| ParameterInformation {
                label: ParameterLabel::LabelOffsets(
                    [range.start, range.end]
                        .map(|at| signature.label[..at].encode_utf16().count() as u32),
                ),
                documentation: None,
            };
            SignatureHelp {
                active_signature: Some(0),
                active_parameter: Some(signature.active as u32),
                signatures: vec![SignatureInformation {
                    parameters: Some(signature.parameters.iter().map(parameter).collect()),
                    label: signature.label,
                    documentation: documentation(signature.docs),
                    active_parameter: None,
                }],
            }
        }))
    }

    pub(super) fn hints(&self, params: InlayHintParams) -> Answer<r::InlayHintRequest> {
        Ok(Some(self.ask(&params.text_document.uri, |view| {
            let shown = view.offsets(params.range);
            let hints = view.file.hints().into_iter();
            let hints = hints.filter(|it| (shown.start..=shown.end).contains(&it.offset));
            hints
                .map(|hint| InlayHint {
                    position: view.position(hint.offset),
                    label: InlayHintLabel::String(hint.text),
                    padding_left: Some(hint.kind == HintKind::Closing),
                    padding_right: None,
                    kind: None,
                    text_edits: None,
                    tooltip: None,
                    data: None,
                })
                .collect()
        })))
    }

    pub(super) fn folds(&self, params: FoldingRangeParams) -> Answer<r::FoldingRangeRequest> {
        Ok(Some(self.ask(&params.text_document.uri, |view| {
            let fold = |range: Range<usize>| FoldingRange {
                start_line: view.position(range.start).line,
                end_line: view.position(range.end).line,
                ..FoldingRange::default()
            };
            view.file.folds().into_iter().map(fold).collect()
        })))
    }

    pub(super) fn all_highlights(
        &self,
        params: SemanticTokensParams,
    ) -> Answer<r::SemanticTokensFullRequest> {
        Ok(Some(
            self.ask(&params.text_document.uri, |it| tokens(it, 0..usize::MAX))
                .into(),
        ))
    }

    pub(super) fn some_highlights(
        &self,
        params: SemanticTokensRangeParams,
    ) -> Answer<r::SemanticTokensRangeRequest> {
        Ok(Some(
            self.ask(&params.text_document.uri, |it| {
                tokens(it, it.offsets(params.range))
            })
            .into(),
        ))
    }
}

/// Each is placed relative to the one before.
fn tokens(view: View, shown: Range<usize>) -> SemanticTokens {
    let (mut last, highlights) = (Position::default(), view.file.highlights().into_iter());
    let shown = highlights.filter(|it| it.range.start < shown.end && shown.start < it.range.end);
    let tokens = shown.map(|highlight| {
        let lsp_types::Range { start, end } = view.range(highlight.range);
        let before = std::mem::replace(&mut last, start);
        SemanticToken {
            delta_line: start.line - before.line,
            delta_start: start.character
                - if start.line == before.line {
                    before.character
                } else {
                    0
                },
            length: end.character - start.character,
            token_type: highlight.kind as u32,
            token_modifiers_bitset: highlight.is_definition.into(),
        }
    });
    SemanticTokens {
        result_id: None,
        data: tokens.collect(),
    }
}
