//! Reads the small linker scripts that stand where a `libNAME.so` would, such as glibc's `libm.so`.

#[derive(Debug, PartialEq, Eq)]
pub enum Input<'a> {
    File(&'a str),
    /// From `-lSTEM`.
    Stem(&'a str),
}

/// The shared objects that `INPUT` and `GROUP` name. Those under `AS_NEEDED` are left out, since
/// nothing calls them, and so are archives and objects, which no loader takes.
pub fn shared_inputs(script: &[u8]) -> Vec<Input<'_>> {
    let mut inputs = Vec::new();
    let (mut commands, mut previous) = (Vec::new(), "");
    for token in tokens(str::from_utf8(script).unwrap_or_default()) {
        match token {
            "(" => commands.push(previous),
            ")" => drop(commands.pop()),
            "AS_NEEDED" => {}
            _ if !matches!(commands[..], ["INPUT" | "GROUP"]) => {}
            _ if token.ends_with(".a") || token.ends_with(".o") => {}
            _ => inputs.push(
                token
                    .strip_prefix("-l")
                    .map_or(Input::File(token), Input::Stem),
            ),
        }
        previous = token;
    }
    inputs
}

fn tokens(mut text: &str) -> impl Iterator<Item = &str> {
    let is_gap = |character: char| character.is_whitespace() || character == ',';
    std::iter::from_fn(move || {
        text = text.trim_start_matches(is_gap);
        while let Some(comment) = text.strip_prefix("/*") {
            text = comment.split_once("*/")?.1.trim_start_matches(is_gap);
        }
        let token;
        (token, text) = match text.chars().next()? {
            '"' => text[1..].split_once('"')?,
            '(' | ')' => text.split_at(1),
            _ => text.split_at(
                text.find(|it| is_gap(it) || "()".contains(it))
                    .unwrap_or(text.len()),
            ),
        };
        Some(token)
    })
}

#[cfg(test)]
mod tests {
    use super::Input::{File, Stem};
    use super::*;

    #[test]
    fn only_the_shared_objects_that_are_always_needed_count() {
        let script = b"/* INPUT(not.so) */ OUTPUT_FORMAT(elf64-x86-64)
            GROUP ( /lib/libc.so.6 extra.a AS_NEEDED ( ld.so ) )INPUT(\"two words.so\",-ltinfo)";
        let expected = [File("/lib/libc.so.6"), File("two words.so"), Stem("tinfo")];
        assert_eq!(shared_inputs(script), expected);
    }

    #[test]
    fn other_text_names_nothing() {
        for text in [
            "",
            "hello (world)",
            "INPUT(",
            "/* INPUT(a.so)",
            "INPUT(\"a.so",
            ")))",
        ] {
            assert_eq!(shared_inputs(text.as_bytes()), [], "{text}");
        }
    }
}
