//! A library gives a variable that it offers through a function of the same name.

use crate::syntax::ast::{
    Declaration, Ending, Expression, ExpressionKind, Function, Item, Name, Program, Statement,
    StatementKind,
};

/// Within the library the variable wins over the function, so nothing there changes its meaning.
pub fn add_getters(program: &mut Program) {
    let offers = program.modules.first().and_then(|first| first.offers());
    let getter_for = |name: &Name| {
        program.items.iter().find_map(|item| match item {
            Item::Statement(Statement {
                span,
                kind: StatementKind::Declare(declaration),
            }) if declaration.name.text == name.text && program.file.covers(*span) => {
                Some(Item::Function(Box::new(getter(declaration))))
            }
            _ => None,
        })
    };
    let getters: Vec<_> = offers
        .into_iter()
        .flatten()
        .filter_map(getter_for)
        .collect();
    program.items.extend(getters);
}

fn getter(Declaration { ty, name, .. }: &Declaration) -> Function {
    let (span, kind) = (name.span, ExpressionKind::Name(name.clone()));
    let kind = StatementKind::Return {
        ty: Some(ty.clone()),
        value: Some(Box::new(Expression { span, kind })),
    };
    Function {
        header: span,
        owner: None,
        name: name.clone(),
        parameters: Vec::new(),
        contract: Vec::new(),
        body: vec![Statement { span, kind }],
        ending: Ending::Return(span),
        c: None,
    }
}
