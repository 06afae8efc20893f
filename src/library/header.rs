//! The C header of a shared library. One text serves every machine, and C++ too.

use super::interface::plain;
use crate::check::tree::{Export, Foreign, Program, ThingKind, Type};

const PREFACE: &str = "\
/* Written by vox. checked_NAME is NAME with the error flag, `failed`, which is 0 unless it is raised.
   A pointer that a function gives is valid until that function next returns. Free none of them. */
";

/// The type and the name of a parameter, or of eight bytes of what a function gives.
type Word = (&'static str, String);

/// `symbols` has a list for each program, in the order of its exports.
pub fn header(programs: &[Program], symbols: &[Vec<Foreign>], file_name: &str) -> String {
    let guard = format!("VOX_{}_H", plain(file_name).to_uppercase());
    let mut text = format!(
        "{PREFACE}#ifndef {guard}\n#define {guard}\n\n#include <stdbool.h>\n#include <stdint.h>\n\n\
         #ifdef __cplusplus\nextern \"C\" {{\n#endif\n"
    );
    for (program, symbols) in programs.iter().zip(symbols) {
        for (export, foreign) in program.exports.iter().zip(symbols) {
            text += &declarations(program, export, &foreign.symbol);
        }
    }
    text + "\n#ifdef __cplusplus\n}\n#endif\n\n#endif\n"
}

fn add_words(program: &Program, ty: Type, name: String, words: &mut Vec<Word>) {
    let spelled = match ty {
        Type::Void => return,
        Type::Number | Type::Time => "int64_t ",
        Type::Float => "double ",
        Type::Boolean => "bool ",
        Type::Text => "const char *",
        Type::Buffer | Type::List | Type::Map | Type::File | Type::Timer => "void *",
        Type::Value => {
            add_words(program, Type::Number, format!("{name}_tag"), words);
            return add_words(program, Type::Number, format!("{name}_contents"), words);
        }
        Type::Thing(id) => {
            let thing = &program.things[id.0 as usize];
            if let ThingKind::Choice(_) = thing.kind {
                return add_words(program, Type::Number, name, words);
            }
            for field in &thing.fields {
                let name = format!("{name}_{}", plain(field.name.trim_matches('\'')));
                add_words(program, field.ty, name, words);
            }
            return;
        }
    };
    let mut name = name;
    while words.iter().any(|it| it.1 == name) {
        name.push('_');
    }
    words.push((spelled, name));
}

fn declarations(program: &Program, export: &Export, symbol: &str) -> String {
    let function = &program.functions[export.function.0 as usize];
    let (mut taken, mut given) = (Vec::new(), Vec::new());
    if export.result.is_some() {
        add_words(program, function.result, "result".into(), &mut given);
    }
    // The prefixes keep a name from being a keyword or a macro.
    for parameter in &function.locals[..function.parameters] {
        let name = plain(&parameter.name);
        add_words(program, parameter.ty, format!("the_{name}"), &mut taken);
        if parameter.is_changeable {
            add_words(program, parameter.ty, format!("changed_{name}"), &mut given);
        }
    }
    let listed = |spell: fn(&Word) -> String| Vec::from_iter(taken.iter().map(spell)).join(", ");
    let arguments = listed(|(_, name)| name.clone());
    let mut parameters = listed(|(ty, name)| format!("{ty}{name}"));
    if parameters.is_empty() {
        parameters += "void";
    }
    let member = |(ty, name): &Word| format!("    {ty}{name} __attribute__((aligned(8)));\n");
    let members: String = given.iter().map(member).collect();
    let outcome = format!("struct {symbol}_outcome");
    let alias = |ty: &str, name: &str| {
        format!("{ty} {name}_{symbol}({parameters}) __asm__(\"{symbol}\");\n")
    };
    let checked = alias(&outcome, "checked");
    // On 32-bit ARM, a struct of one or two words would come back through a pointer. These do not.
    let on_arm = |ty: &str, definition: &str| {
        format!(
            "#ifdef __arm__\n{definition}{}\
             static inline {outcome} checked_{symbol}({parameters}) {{\n    \
                 {ty} registers = registers_{symbol}({arguments});\n    \
                 {outcome} outcome;\n    \
                 __builtin_memcpy(&outcome, &registers, sizeof outcome);\n    \
                 return outcome;\n\
             }}\n#else\n{checked}#endif\n",
            alias(ty, "registers")
        )
    };
    let (result, checked) = match &given[..] {
        [] => ("void ".into(), on_arm("int64_t", "")),
        [(ty, _)] => {
            let pair = format!("struct {symbol}_registers");
            let definition = format!("{pair} {{ double words[2]; }};\n");
            (ty.to_string(), on_arm(&pair, &definition))
        }
        _ => (format!("{outcome} "), checked.clone()),
    };
    format!(
        "\n{outcome} {{\n{members}    int64_t failed;\n}};\n{result}{symbol}({parameters});\n{checked}"
    )
}
