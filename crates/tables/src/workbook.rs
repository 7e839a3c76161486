//! Workbooks: finds the sheet that holds the data, and takes its cells.

use std::io::{self, Cursor, Read};
use std::panic::catch_unwind;

use calamine::{Data, Reader, SheetType, SheetVisible, Sheets};
use sa_record::{Code, Problem, suggest};

use crate::cell::{Missing, Shape};
use crate::grid::{Block, Row};
use crate::{limits, listed};

/// By content, since instruments write text files named `.xls`.
pub fn is_workbook(bytes: &[u8]) -> bool {
    bytes.starts_with(b"PK\x03\x04") || bytes.starts_with(b"\xd0\xcf\x11\xe0")
}

/// The cells of the `wanted` sheet or the only one with data, and its name if there are others.
pub fn read(
    file: &str,
    bytes: &[u8],
    wanted: Option<&str>,
) -> Result<(Block<'static>, Option<String>), Problem> {
    check_expansion(file, bytes)?;
    // The parsers index into what they read, and a damaged file can take them out of bounds.
    catch_unwind(|| choose(file, bytes, wanted)).unwrap_or_else(|_| Err(unreadable(file)))
}

fn choose(
    file: &str,
    bytes: &[u8],
    wanted: Option<&str>,
) -> Result<(Block<'static>, Option<String>), Problem> {
    let book = calamine::open_workbook_auto_from_rs(Cursor::new(bytes));
    let mut book = book.map_err(|_| unreadable(file))?;
    let mut sheets = book.sheets_metadata().to_vec();
    sheets.retain(|it| it.typ == SheetType::WorkSheet);
    let several = sheets.len() > 1;
    if let Some(wanted) = wanted {
        let names = sheets.iter().map(|it| &*it.name);
        let alike = |name: &&str| name.trim().to_lowercase() == wanted.trim().to_lowercase();
        let name = names.clone().find(alike).ok_or_else(|| {
            let message = format!("{file} has no sheet `{wanted}`.");
            Problem::new(Code::InvalidStudy, message, suggest(wanted, names))
        })?;
        return Ok((cells(file, &mut book, name)?, Some(name.to_owned())));
    }
    let (mut best, mut with_data) = (None, Vec::new());
    for sheet in sheets
        .iter()
        .filter(|it| it.visible == SheetVisible::Visible)
    {
        let block = cells(file, &mut book, &sheet.name)?;
        let merit = (rows_with_values(&block, 2), rows_with_values(&block, 1));
        if merit.0 >= 3 {
            with_data.push(&*sheet.name);
        }
        let merit = (merit, block.cells());
        if best.as_ref().is_none_or(|(most, _, _)| merit > *most) {
            best = Some((merit, block, &sheet.name));
        }
    }
    if with_data.len() > 1 {
        let problem = Problem::new(
            Code::AmbiguousTable,
            format!("{file} has data on several sheets: {}.", listed(&with_data)),
            "Choose one with `--sheet NAME` (in a study file, `sheet`).",
        );
        return Err(with_data.iter().fold(problem, |problem, &name| {
            problem.with_fix(format!("Use {name}"), "sheet", vec![name.to_owned()])
        }));
    }
    let found = best.map(|(_, block, name)| (block, several.then(|| name.clone())));
    Ok(found.unwrap_or_default())
}

/// Counts up to three rows that hold at least `least` numbers or dates.
fn rows_with_values(block: &Block, least: usize) -> usize {
    let missing = Missing::default();
    let is_value = |cell: &&str| matches!(missing.shape(cell), Shape::Value | Shape::WithUnit);
    let holds = |row: &Row| row.cells().filter(is_value).count() >= least;
    block.rows().filter(holds).take(3).count()
}

fn cells(
    file: &str,
    book: &mut Sheets<Cursor<&[u8]>>,
    name: &str,
) -> Result<Block<'static>, Problem> {
    let (mut block, mut current) = (Block::default(), 0);
    let mut add = |row: usize, column: usize, data: &Data| {
        if *data == Data::Empty {
            return Ok(());
        }
        if row > current {
            block.end_row(current + 1, false);
            current = row;
        }
        if row < current || column < block.open_cells() {
            return Err(unreadable(file));
        }
        limits::LINES.check(file, row + 1)?;
        limits::COLUMNS.check(file, column + 1)?;
        limits::CELLS.check(file, block.cells())?;
        limits::EXPANDED_BYTES.check(file, block.bytes())?;
        while block.open_cells() < column {
            block.push_stored("", f64::NAN);
        }
        push(&mut block, data);
        Ok(())
    };
    if let Sheets::Xlsx(book) = book {
        // Cell by cell: a range would fill in the whole rectangle up to one far-off cell.
        let reader = book.worksheet_cells_reader(name);
        let mut reader = reader.map_err(|_| unreadable(file))?;
        while let Some(cell) = reader.next_cell().map_err(|_| unreadable(file))? {
            let (row, column) = cell.get_position();
            add(
                row as usize,
                column as usize,
                &cell.get_value().clone().into(),
            )?;
        }
    } else {
        let range = book.worksheet_range(name).map_err(|_| unreadable(file))?;
        let (top, left) = range.start().unwrap_or_default();
        for (row, column, data) in range.used_cells() {
            add(top as usize + row, left as usize + column, data)?;
        }
    }
    block.end_row(current + 1, false);
    Ok(block)
}

fn push(block: &mut Block, data: &Data) {
    let mut number = |value: f64| {
        let mut buffer = zmij::Buffer::new();
        let text = buffer.format(value);
        block.push_stored(text.strip_suffix(".0").unwrap_or(text), value);
    };
    match data {
        Data::Float(value) => number(*value),
        Data::Int(value) => number(*value as f64),
        Data::DateTime(it) if it.is_duration() || it.as_f64() < 1.0 => {
            let millis = (it.as_f64() * 86_400e3).round();
            let (hours, minutes) = ((millis / 3_600e3).trunc(), (millis / 60e3).trunc() % 60.0);
            let seconds = millis % 60e3 / 1e3;
            block.push_stored(&format!("{hours}:{minutes:02}:{seconds:06.3}"), f64::NAN);
        }
        Data::DateTime(it) => {
            let (year, month, day, hour, minute, second, milli) = it.to_ymd_hms_milli();
            let date = format!("{year:04}-{month:02}-{day:02}");
            let text = format!("{date}T{hour:02}:{minute:02}:{second:02}.{milli:03}");
            let text = text.trim_end_matches(".000").trim_end_matches("T00:00:00");
            block.push_stored(text, f64::NAN);
        }
        Data::Error(_) => block.push_stored("#N/A", f64::NAN),
        other => block.push_stored(&other.to_string(), f64::NAN),
    }
}

/// Unpacks rather than trusting the sizes that the archive declares.
fn check_expansion(file: &str, bytes: &[u8]) -> Result<(), Problem> {
    let Ok(mut archive) = zip::ZipArchive::new(Cursor::new(bytes)) else {
        return Ok(());
    };
    let limit = &limits::EXPANDED_BYTES;
    let declared = archive.decompressed_size().unwrap_or(0);
    limit.check(file, declared.try_into().unwrap_or(usize::MAX))?;
    let mut total = 0;
    for index in 0..archive.len() {
        let entry = archive.by_index(index).map_err(|_| unreadable(file))?;
        let size = io::copy(&mut entry.take(limit.most as u64 + 1), &mut io::sink());
        total += size.map_err(|_| unreadable(file))? as usize;
        limit.check(file, total)?;
    }
    Ok(())
}

/// Leaves out the parser's own words, which can quote a sealed cell.
fn unreadable(file: &str) -> Problem {
    Problem::new(
        Code::InvalidTable,
        format!("{file} cannot be read as a workbook: it is damaged, locked or something else."),
        "Open it in a spreadsheet and save it again as .xlsx or CSV, without a password.",
    )
}
