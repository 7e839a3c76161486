//! Laying text out for a terminal: titled sections and tables.

use comfy_table::{Table, presets};
use console::style;

/// A titled group of lines.
pub type Section<'a> = (&'a str, Vec<String>);

/// Text from outside, with nothing left in it that a terminal would act on.
pub fn inert(text: &str) -> String {
    text.replace(char::is_control, " ")
}

pub fn sections(sections: Vec<Section>) -> String {
    let shown = || sections.iter().filter(|(_, lines)| !lines.is_empty());
    let width = shown()
        .map(|(title, _)| title.chars().count())
        .max()
        .unwrap_or(0);
    let mut text = String::new();
    for (title, lines) in shown() {
        for (n, line) in lines.iter().flat_map(|it| it.lines()).enumerate() {
            let title = format!("{:width$}", if n == 0 { title } else { "" });
            text += &format!("  {}  {}\n", style(title).dim(), inert(line));
        }
    }
    text
}

pub fn table<const N: usize>(header: [&str; N], rows: impl Iterator<Item = [String; N]>) -> String {
    let mut table = Table::new();
    table.load_style(presets::NOTHING).set_header(header);
    table.add_rows(rows.map(|row| row.map(|cell| inert(&cell))));
    table
        .column_iter_mut()
        .for_each(|column| _ = column.set_padding((0, 2)));
    table.trim_fmt()
}
