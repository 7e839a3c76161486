//! A file as read: typed, named columns that remember their lines.

use std::path::Path;

use rayon::prelude::*;
use sa_record::{
    Code, ColumnKind, ColumnOutline, DecimalMark, LeftOutRows, Problem, Study, TableOutline,
    suggest,
};

use crate::cell::Missing;
use crate::delimited::Delimited;
use crate::field::{FaultKind, Field, Marks, Source};
use crate::grid::Block;
use crate::layout::Layout;
use crate::names::{self, Header, fold};
use crate::{Column, Table, Values, categories, faults, left_out_rows, limits, listed, workbook};

pub struct Sheet {
    pub(crate) file: String,
    pub(crate) fields: Vec<Field>,
    /// Each row's line in the file.
    pub(crate) lines: Vec<usize>,
    pub left_out: Vec<LeftOutRows>,
    pub(crate) notes: Vec<String>,
}

pub fn is_table(file_name: &str) -> bool {
    const KNOWN: [&str; 9] = [
        "csv", "tsv", "tab", "dat", "txt", "xlsx", "xlsm", "xls", "ods",
    ];
    let extension = Path::new(file_name).extension();
    extension.is_none_or(|it| KNOWN.iter().any(|known| it.eq_ignore_ascii_case(known)))
}

/// Its errors never quote a cell. A bad cell is raised later, and only if its column is used.
pub fn read(file_name: &str, bytes: &[u8], study: &Study) -> Result<Sheet, Problem> {
    limits::BYTES.check(file_name, bytes.len())?;
    if !workbook::is_workbook(bytes) {
        let text = Delimited::decode(file_name, bytes)?;
        return Sheet::of(file_name, &text.split(file_name)?, Some(&text), study);
    }
    let (block, name) = workbook::read(file_name, bytes, study.sheet.as_deref())?;
    let mut sheet = Sheet::of(file_name, &[block], None, study)?;
    let note = name.map(|name| format!("The data is on the sheet {name}."));
    sheet.notes.splice(..0, note);
    Ok(sheet)
}

impl Sheet {
    pub fn outline(&self, input: &str) -> TableOutline {
        let columns = self.fields.iter().map(|it| ColumnOutline {
            variable: it.variable.clone(),
            kind: it.kind,
            missing: it.missing,
        });
        TableOutline {
            input: input.to_owned(),
            rows: self.lines.len(),
            columns: columns.collect(),
        }
    }

    /// Every column that is not ignored, with dates as text.
    pub fn into_table(self, study: &Study) -> Result<Table, Problem> {
        let ignored = self.find_all(&study.ignore)?;
        let fields = self.fields.iter().enumerate();
        let numeric = fields.filter(|(at, it)| it.is_number() && !ignored.contains(at));
        let numeric: Vec<&Field> = numeric.map(|it| it.1).collect();
        faults::check(&self, &numeric, study, faults::Quote::Cells)?;
        let fields = self.fields.into_iter().enumerate();
        let kept = fields.filter(|it| !ignored.contains(&it.0));
        let columns = kept.map(|(_, it)| Column {
            name: it.variable.name,
            values: match it.kind {
                ColumnKind::Number => Values::Numbers(it.numbers),
                ColumnKind::Date | ColumnKind::Text => Values::Text(it.texts),
            },
        });
        Ok(Table {
            columns: columns.collect(),
        })
    }

    fn of(
        file: &str,
        blocks: &[Block],
        text: Option<&Delimited>,
        study: &Study,
    ) -> Result<Self, Problem> {
        let mut rows = Vec::with_capacity(blocks.iter().map(|it| it.rows().len()).sum());
        blocks.iter().for_each(|it| rows.extend(it.rows()));
        let widths = rows
            .iter()
            .filter(|it| !it.is_comment())
            .map(|it| it.width());
        limits::COLUMNS.check(file, widths.max().unwrap_or(0))?;
        let missing = Missing::of(study);
        let mut layout = Layout::find(file, rows, text, &missing)?;
        let rows = &layout.body;
        let Some(width) = rows.iter().map(|it| it.width()).max() else {
            return Err(Problem::new(
                Code::InvalidTable,
                format!("{file} has no rows of data."),
                "A table needs a row of column names, and a row for each measurement below it.",
            ));
        };
        let width = width.max(layout.names.len());
        limits::CELLS.check(file, width.saturating_mul(rows.len()))?;
        let surveyed = (0..width).into_par_iter().map(|column| {
            let missing = &missing;
            let source = Source {
                rows,
                column,
                missing,
            };
            let kind = source.kind();
            let marks = (kind == ColumnKind::Number).then(|| source.marks());
            (source, kind, marks.unwrap_or_default())
        });
        let surveyed: Vec<_> = surveyed.collect();
        let decimals = Decimals {
            asked: study.decimal,
            separator: text.map(|it| it.dialect.separator),
            has_points: surveyed.iter().any(|it| it.2.points > it.2.commas),
            has_commas: surveyed.iter().any(|it| it.2.commas > it.2.points),
        };
        let fields = surveyed.par_iter().flat_map_iter(|(source, kind, marks)| {
            let header = Header::new(&layout.names, &layout.units, source.column);
            let mut fields = match kind {
                ColumnKind::Text => vec![source.text(header)],
                ColumnKind::Date => vec![source.dates(header)],
                ColumnKind::Number => decimals.read(*source, marks, header),
            };
            let is_stray = *kind == ColumnKind::Number && fields[0].fault.is_some();
            if is_stray && study.wants_a_predictor() && categories::are_codes(*source) {
                let header = Header::new(&layout.names, &layout.units, source.column);
                fields = vec![Field {
                    holds_codes: true,
                    ..source.text(header)
                }];
            }
            if study.applied_tool().is_some() {
                fields[0].written = (0..rows.len())
                    .map(|row| source.cell(row).to_owned())
                    .collect();
            }
            fields
        });
        let mut fields: Vec<Field> = fields.collect();
        fields.retain(|it| !(it.header.text.is_empty() && it.is_empty()));
        join_plus_minus(&mut fields);
        let mut lines: Vec<usize> = rows.iter().map(|it| it.line()).collect();
        let totals: Vec<bool> = fields.iter().filter_map(Field::ends_in_total).collect();
        if totals.len() >= 2 && !totals.contains(&false) {
            fields.iter_mut().for_each(Field::drop_last_row);
            let reason = "the totals of the rows above".to_owned();
            layout
                .left_out
                .extend(left_out_rows(reason, Vec::from_iter(lines.pop())));
        }
        let variables = names::variables(&fields.iter().map(|it| &it.header).collect::<Vec<_>>());
        for (field, variable) in fields.iter_mut().zip(variables) {
            field.variable = variable;
        }
        let codes = fields.iter().filter(|it| it.holds_codes);
        let note = |it: &Field| format!("{} holds codes, and is read as categories.", it.label());
        layout.notes.extend(codes.map(note));
        if decimals.has_commas || study.decimal == Some(DecimalMark::Comma) {
            layout
                .notes
                .push("A comma is read as the decimal mark.".to_owned());
        }
        Ok(Self {
            file: file.to_owned(),
            fields,
            lines,
            left_out: layout.left_out,
            notes: layout.notes,
        })
    }

    /// The columns that best answer to `wanted`: by name, header or header without its unit.
    pub(crate) fn matches(&self, wanted: &str, any_case: bool) -> Vec<usize> {
        let ways: [fn(&Field) -> &str; 4] = [
            Field::name,
            |it| &it.header.text,
            Field::label,
            |it| &it.header.stem,
        ];
        let forms: [fn(&str) -> String; 3] = [
            fold,
            |it| fold(it).to_lowercase(),
            |it| fold(it).to_lowercase().replace([' ', '_'], ""),
        ];
        for form in &forms[..if any_case { 3 } else { 1 }] {
            let wanted = form(wanted);
            let found = |way: &fn(&Field) -> &str| {
                let is_it = |&it: &usize| form(way(&self.fields[it])) == wanted;
                (0..self.fields.len()).filter(is_it).collect::<Vec<_>>()
            };
            if let Some(found) = ways.iter().map(found).find(|it| !it.is_empty()) {
                return if wanted.is_empty() { Vec::new() } else { found };
            }
        }
        Vec::new()
    }

    pub(crate) fn find(&self, wanted: &str) -> Result<usize, Problem> {
        match self.matches(wanted, true)[..] {
            [only] => Ok(only),
            [] => Err(Problem::new(
                Code::InvalidStudy,
                format!("{} has no column `{wanted}`.", self.file),
                suggest(wanted, self.fields.iter().map(Field::label)),
            )),
            ref several => Err(Problem::new(
                Code::AmbiguousTable,
                format!("`{wanted}` fits several columns of {}.", self.file),
                format!("Use one of these names: {}.", self.names(several)),
            )),
        }
    }

    /// Also takes `T, K` after a command line has split it at the comma.
    pub(crate) fn find_all(&self, wanted: &[String]) -> Result<Vec<usize>, Problem> {
        let (mut found, mut rest) = (Vec::new(), wanted);
        while let [first, others @ ..] = rest {
            let joined = others
                .first()
                .map(|next| format!("{first}, {}", next.trim()));
            let joined = joined.and_then(|it| self.find(&it).ok());
            let column = joined.map_or_else(|| self.find(first), Ok)?;
            rest = &others[usize::from(joined.is_some())..];
            if !found.contains(&column) {
                found.push(column);
            }
        }
        Ok(found)
    }

    pub(crate) fn names(&self, columns: &[usize]) -> String {
        listed(
            &columns
                .iter()
                .map(|&it| self.fields[it].name())
                .collect::<Vec<_>>(),
        )
    }
}

/// Reads `1.23`, `±`, `0.04` in three columns as it would in one cell.
fn join_plus_minus(fields: &mut Vec<Field>) {
    for sign in (2..fields.len()).rev().map(|it| it - 1) {
        let texts = &fields[sign].texts;
        let is_sign = !texts.is_empty() && texts.iter().all(|it| ["±", "+/-", ""].contains(&&**it));
        if is_sign && fields[sign - 1].is_number() && fields[sign + 1].is_number() {
            fields.remove(sign);
            fields[sign].is_plus_minus = true;
        }
    }
}

impl std::fmt::Debug for Sheet {
    fn fmt(&self, f: &mut std::fmt::Formatter) -> std::fmt::Result {
        self.outline(&self.file).fmt(f)
    }
}

/// What the person and the whole file say about the decimal mark.
struct Decimals {
    asked: Option<DecimalMark>,
    separator: Option<u8>,
    has_points: bool,
    has_commas: bool,
}

impl Decimals {
    fn read(&self, source: Source, marks: &Marks, header: Header) -> Vec<Field> {
        let mark = self.mark(source, marks);
        let mut fields = source.numbers(header, mark.unwrap_or(DecimalMark::Point));
        if mark.is_none() {
            fields[0].fault = source.fault(FaultKind::DecimalMark, marks.open.as_slice());
        }
        fields
    }

    /// A column's own cells decide; then the person; then the other columns.
    fn mark(&self, source: Source, marks: &Marks) -> Option<DecimalMark> {
        use DecimalMark::{Comma, Point};
        let commoner = if marks.commas > marks.points {
            Comma
        } else {
            Point
        };
        let open = match (marks.points, marks.commas, marks.open) {
            (0, 0, Some(row)) if self.asked.is_none() => source.cell(row),
            (0, 1.., _) | (1.., 0, _) => return Some(commoner),
            _ => return self.asked.or(Some(commoner)),
        };
        let has_comma = open.contains(',');
        match (self.has_points, self.has_commas) {
            (true, false) => Some(Point),
            (false, true) if has_comma || self.separator != Some(b',') => Some(Comma),
            // Semicolons come from the places where `1.234` is over a thousand.
            (false, false) if !has_comma && self.separator != Some(b';') => Some(Point),
            _ => None,
        }
    }
}
