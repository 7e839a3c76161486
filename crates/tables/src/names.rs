//! From headers as people write them to names that a formula can use.

use std::collections::{HashMap, HashSet};

use sa_record::Variable;
use unicode_ident::{is_xid_continue, is_xid_start};
use unicode_normalization::UnicodeNormalization;

use crate::{error_bars, units};

/// A column's header, taken apart.
#[derive(Clone, Debug, Default)]
pub struct Header {
    /// Empty for a column with no header.
    pub text: String,
    /// The header without its unit.
    pub stem: String,
    pub unit: Option<String>,
    /// The column's place in the file, from 1.
    pub place: usize,
    /// Whether the table has a header at all.
    pub is_headed: bool,
}

const LONGEST: usize = 200;

impl Header {
    pub fn new(names: &[String], units: &[String], column: usize) -> Self {
        let cell = |row: &[String]| tidy(row.get(column).map_or("", |it| it));
        let mut text = cell(names);
        // What pandas and readr call a column that had no header.
        let number = text.strip_prefix("Unnamed: ").or(text.strip_prefix("..."));
        if number.is_some_and(|it| it.parse::<f64>().is_ok()) {
            text.clear();
        }
        let (stem, unit) = split_unit(&text).unwrap_or((&text, ""));
        let below = cell(units);
        let mut given = [unit, units::unbracketed(&below).unwrap_or(&below)].into_iter();
        let unit = given.find(|it| !["", "-", "–", "1", "#"].contains(it));
        Self {
            stem: stem.to_owned(),
            unit: unit.map(str::to_owned),
            text: text.clone(),
            place: column + 1,
            is_headed: !names.is_empty(),
        }
    }

    fn label(&self, name: &str) -> String {
        let text = if self.text.is_empty() {
            name
        } else {
            &self.text
        };
        match &self.unit {
            Some(unit) if self.stem == self.text => format!("{text} ({unit})"),
            _ => text.to_owned(),
        }
    }
}

/// A unique, safe name for each header.
pub fn variables(headers: &[&Header]) -> Vec<Variable> {
    let wish = |it: &Header| identifier(&it.stem).unwrap_or_else(|| format!("x{}", it.place));
    let wishes: Vec<String> = headers.iter().map(|it| wish(it)).collect();
    let tally = |keys: Vec<String>| {
        let mut uses = HashMap::<String, usize>::new();
        for key in keys {
            *uses.entry(key).or_default() += 1;
        }
        uses
    };
    let wished = tally(wishes.clone());
    let written = tally(headers.iter().map(|it| it.text.clone()).collect());
    let is_own = |header: &Header, wish: &str| header.text == wish && written[wish] == 1;
    let pairs = || headers.iter().zip(&wishes);
    let own = pairs().filter(|(header, wish)| is_own(header, wish));
    let mut taken: HashSet<String> = own.map(|it| it.1.clone()).collect();
    let variable = |(&header, wish): (&&Header, &String)| {
        let is_repeated = !header.text.is_empty() && written[&header.text] > 1;
        let mut name = wish.clone();
        if !is_own(header, wish) {
            let first = match &header.unit {
                _ if wished[wish] == 1 => Some(wish.clone()),
                Some(unit) if !is_repeated => identifier(&format!("{wish} {unit}")),
                _ => None,
            };
            let numbered = (1..).map(|number| format!("{wish}_{number}"));
            let mut choices = first.into_iter().chain(numbered);
            name = choices.find(|it| taken.insert(it.clone())).unwrap_or(name);
        }
        let mut label = header.label(&name);
        if is_repeated {
            label = format!("{label} in column {}", header.place);
        }
        let unit = header.unit.clone();
        Variable { name, label, unit }
    };
    pairs().map(variable).collect()
}

/// For comparing names: one Unicode form, and single spaces.
pub fn fold(text: &str) -> String {
    tidy(text).nfkc().collect()
}

fn tidy(text: &str) -> String {
    let words = text.split(|c: char| c.is_whitespace() || c.is_control());
    let words: Vec<&str> = words.filter(|it| !it.is_empty()).take(LONGEST).collect();
    let text = words.join(" ").replace('（', " (").replace('）', ")");
    text.replace("  ", " ").nfc().take(LONGEST).collect()
}

/// `mass (g)`, `mass [g]`, `T, K`, `t / s`, `time in s`.
fn split_unit(text: &str) -> Option<(&str, &str)> {
    let Some(inner) = text.strip_suffix([')', ']']) else {
        let mut splits = [",", " / ", " in "]
            .iter()
            .filter_map(|it| text.split_once(it));
        let (stem, unit) = splits.find(|it| !it.0.is_empty() && units::is_unit(it.1.trim()))?;
        return Some((stem.trim(), unit.trim()));
    };
    let mut depth = 1;
    let open = inner.rfind(|c| {
        depth += i32::from(c == ')' || c == ']') - i32::from(c == '(' || c == '[');
        depth == 0
    })?;
    let (stem, unit) = (&inner[..open], inner[open + 1..].trim());
    // In `log(P)`, `f(x)` and `u(m)` the brackets hold an argument.
    let is_function = ["ln", "lg", "log10", "log2"].contains(&stem)
        || sa_laws::is_reserved(stem) && stem != "lambda"
        || error_bars::is_error_word(stem) && !unit.contains('/');
    let is_unit =
        stem.ends_with(' ') || text.ends_with(']') || units::is_unit(unit) && !is_function;
    let stem = stem.trim_end_matches([' ', ',', '_', '/']);
    (is_unit && !stem.is_empty()).then_some((stem, unit))
}

/// A name that a formula can use; none if `stem` has no letter or digit.
pub fn identifier(stem: &str) -> Option<String> {
    let unsigned = stem.strip_prefix('±').map(str::trim);
    let stem = unsigned
        .filter(|it| error_bars::is_error_word(it))
        .unwrap_or(stem);
    let stem = fold(stem).replace('±', " error ").replace('%', " percent ");
    let stem = stem
        .strip_prefix("1/")
        .map_or(stem.clone(), |it| format!("inverse {it}"));
    let words = stem
        .split(|c| c == '·' || !is_xid_continue(c))
        .filter(|it| !it.is_empty());
    let name = words.collect::<Vec<_>>().join("_");
    let first = name.chars().next()?;
    Some(if first != '_' && !is_xid_start(first) {
        format!("x_{name}")
    } else if sa_laws::is_reserved(&name) {
        format!("{name}_")
    } else {
        name
    })
}
