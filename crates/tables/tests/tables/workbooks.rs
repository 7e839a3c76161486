use rust_xlsxwriter::{ExcelDateTime, Format, Workbook, XlsxError};
use sa_record::{Code, DecimalMark, Study};

use crate::cleaned;

fn add_data(book: &mut Workbook, name: &str, first: f64) -> Result<(), XlsxError> {
    let sheet = book.add_worksheet().set_name(name)?;
    sheet
        .write(1, 1, "Cooling")?
        .write_row(3, 1, ["t (s)", "y", "day"])?;
    sheet.write_column(4, 1, [first, 2.125, 3.0])?;
    sheet.write_column(4, 2, ["1,5", "2,25", "#N/A"])?;
    let format = Format::new().set_num_format("dd/mm/yyyy");
    for day in 1..=3 {
        let date = ExcelDateTime::from_ymd(2024, 2, day)?;
        sheet.write_with_format(3 + u32::from(day), 3, &date, &format)?;
    }
    Ok(())
}

#[test]
fn the_data_sheet_is_found_among_notes() -> Result<(), XlsxError> {
    let mut book = Workbook::new();
    book.add_worksheet()
        .write_row(0, 0, ["Measured in", "2024"])?;
    add_data(&mut book, "Run 1", 1.234)?;
    let study = Study {
        decimal: Some(DecimalMark::Comma),
        ..Study::default()
    };
    let clean =
        "t,y,\"day\"\n1.234,1.5,\"2024-02-01\"\n2.125,2.25,\"2024-02-02\"\n3,,\"2024-02-03\"\n";
    assert_eq!(cleaned(book.save_to_buffer()?, &study).unwrap(), clean);
    Ok(())
}

#[test]
fn several_data_sheets_are_asked_about() -> Result<(), XlsxError> {
    let mut book = Workbook::new();
    add_data(&mut book, "Run 1", 1.0)?;
    add_data(&mut book, "Run 2", 7.0)?;
    let bytes = book.save_to_buffer()?;
    let problem = cleaned(&bytes, &Study::default()).unwrap_err();
    assert_eq!(problem.code, Code::AmbiguousTable);
    assert_eq!(problem.fixes[1].values, ["Run 2"]);
    let study = Study {
        sheet: Some("run 2".to_owned()),
        ..Study::default()
    };
    assert!(cleaned(&bytes, &study).unwrap().contains("\n7,1.5,"));
    let cut = cleaned(&bytes[..bytes.len() / 2], &study).unwrap_err();
    assert!(cut.message.contains("cannot be read as a workbook"));
    Ok(())
}

#[test]
fn a_far_off_cell_is_refused_without_filling_the_sheet() -> Result<(), XlsxError> {
    let mut book = Workbook::new();
    book.add_worksheet()
        .write(0, 0, 1)?
        .write(1_000_000, 16_000, 2)?;
    let problem = cleaned(book.save_to_buffer()?, &Study::default()).unwrap_err();
    assert_eq!(problem.code, Code::TooLarge);
    Ok(())
}
