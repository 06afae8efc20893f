//! Sends each request to the function that answers it.

mod editing;
mod navigation;
mod showing;

use lsp_server::ErrorCode;
use lsp_types::request::{self as r, Request};
use lsp_types::{MarkupContent, MarkupKind};
use serde_json::Value;

use super::{Refusal, Server};

type Answer<R> = Result<<R as Request>::Result, Refusal>;

impl Server<'_> {
    pub(super) fn answer(&self, method: &str, params: Value) -> Result<Value, Refusal> {
        macro_rules! dispatch {
            ($($request:ident => $function:ident,)*) => {
                match method {
                    $(r::$request::METHOD => self.call::<r::$request>(params, Self::$function),)*
                    _ => Err(Refusal(ErrorCode::MethodNotFound, format!("there is no method `{method}`"))),
                }
            };
        }
        dispatch! {
            CodeActionRequest => code_actions,
            Completion => completion,
            DocumentHighlightRequest => occurrences,
            DocumentSymbolRequest => document_symbols,
            FoldingRangeRequest => folds,
            Formatting => formatting,
            GotoDefinition => definition,
            HoverRequest => hover,
            InlayHintRequest => hints,
            PrepareRenameRequest => prepare_rename,
            References => references,
            Rename => rename,
            SemanticTokensFullRequest => all_highlights,
            SemanticTokensRangeRequest => some_highlights,
            SignatureHelpRequest => signature,
            WorkspaceSymbolRequest => workspace_symbols,
        }
    }

    fn call<R: Request>(
        &self,
        params: Value,
        function: fn(&Self, R::Params) -> Answer<R>,
    ) -> Result<Value, Refusal> {
        let refusal = |code| move |error: serde_json::Error| Refusal(code, error.to_string());
        let params = serde_json::from_value(params).map_err(refusal(ErrorCode::InvalidParams))?;
        serde_json::to_value(function(self, params)?).map_err(refusal(ErrorCode::InternalError))
    }
}

fn markdown(value: String) -> MarkupContent {
    let kind = MarkupKind::Markdown;
    MarkupContent { kind, value }
}

fn documentation(text: String) -> Option<lsp_types::Documentation> {
    (!text.is_empty()).then(|| lsp_types::Documentation::MarkupContent(markdown(text)))
}
