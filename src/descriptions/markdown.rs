//! Finds the tables of forms in a page of the manual.

const HEADER: &str = "| Form | Meaning |";

pub struct Row {
    /// That of the section which holds the table.
    pub heading: &'static str,
    forms: &'static str,
    pub meaning: &'static str,
}

impl Row {
    pub fn forms(&self) -> impl Iterator<Item = &'static str> {
        self.forms.split('`').skip(1).step_by(2)
    }
}

pub fn rows(page: &'static str) -> Vec<Row> {
    let (mut rows, mut heading, mut in_table) = (Vec::new(), "", false);
    for line in page.lines() {
        if let Some((_, title)) = line.split_once("# ").filter(|_| line.starts_with('#')) {
            heading = title;
        }
        let cells = line.strip_prefix("| ").and_then(|it| it.strip_suffix(" |"));
        if let Some((forms, meaning)) = cells.and_then(|it| it.split_once(" | "))
            && in_table
        {
            rows.push(Row {
                heading,
                forms,
                meaning,
            });
        }
        in_table = line == HEADER || in_table && line.starts_with('|');
    }
    rows
}

/// What follows the `#` in a link to a heading, by GitHub's rule.
pub fn anchor(heading: &str) -> String {
    let is_kept = |it: char| it.is_alphanumeric() || matches!(it, ' ' | '-' | '_');
    let kept = heading.replace(|it| !is_kept(it), "");
    kept.to_lowercase().replace(' ', "-")
}

/// Each link becomes its label, since an editor could not follow it.
pub fn without_links(mut text: &str) -> String {
    let mut plain = String::new();
    while let Some((before, after)) = text.split_once("](")
        && let Some((before, label)) = before.rsplit_once('[')
        && let Some((_, after)) = after.split_once(')')
    {
        plain.extend([before, label]);
        text = after;
    }
    plain + text
}
