//! Dates and times, as seconds since 1970.

use jiff::civil::{Date, DateTime, Time};
use jiff::fmt::strtime::BrokenDownTime;
use jiff::fmt::temporal::Pieces;

#[derive(Clone, Copy, PartialEq)]
pub enum Order {
    DayFirst,
    MonthFirst,
}

pub const DAY: f64 = 86_400.0;

const EPOCH: DateTime = DateTime::constant(1970, 1, 1, 0, 0, 0, 0);
/// Two-digit years come first, since `%Y` would take them for the first century.
const DAY_FIRST: [&str; 4] = ["%d/%m/%y", "%d/%m/%Y", "%d-%m-%y", "%d-%m-%Y"];
const MONTH_FIRST: [&str; 4] = ["%m/%d/%y", "%m/%d/%Y", "%m-%d-%y", "%m-%d-%Y"];
const YEAR_FIRST: [&str; 3] = ["%Y-%m-%d", "%Y/%m/%d", "%Y.%m.%d"];
const NAMED: [&str; 7] = [
    "%d %b %Y",
    "%d %B %Y",
    "%d-%b-%y",
    "%d-%b-%Y",
    "%b %d, %Y",
    "%B %d, %Y",
    "%b %d %Y",
];
const TIMES: [&str; 4] = ["%H:%M:%S%.f", "%H:%M", "%I:%M:%S %p", "%I:%M %p"];

pub fn is_date(cell: &str) -> bool {
    read(cell, Order::DayFirst).is_some() || read(cell, Order::MonthFirst).is_some()
}

/// A time with no date counts from midnight, and a time with no offset as written.
pub fn read(cell: &str, order: Order) -> Option<f64> {
    let digits = |text: &str| text.bytes().take_while(u8::is_ascii_digit).count();
    if !(6..=50).contains(&cell.len()) || digits(cell) > 4 {
        return None;
    }
    let year_first = digits(cell) == 4;
    if year_first && let Ok(pieces) = Pieces::parse(cell) {
        let offset = pieces.to_numeric_offset().map_or(0, |it| it.seconds());
        return Some(seconds(pieces.date(), pieces.time()) - f64::from(offset));
    }
    let (date, time) = match cell.find(':') {
        None => (cell, None),
        Some(colon) => {
            let Some(gap) = cell[..colon].rfind([' ', 'T']) else {
                return elapsed(cell);
            };
            let time = cell[gap + 1..].trim_end_matches(" UTC");
            let time = TIMES.iter().find_map(|it| Time::strptime(it, time).ok())?;
            (cell[..gap].trim_end_matches([' ', ',']), Some(time))
        }
    };
    if year_first && date.len() == 7 && date.as_bytes()[4] == b'-' {
        return Some(seconds(format!("{date}-01").parse().ok()?, time));
    }
    let formats: &[&str] = match order {
        _ if !date.ends_with(|c: char| c.is_ascii_digit()) => return None,
        _ if year_first => &YEAR_FIRST,
        _ if date.contains(char::is_alphabetic) => &NAMED,
        _ if date.contains('.') && date.len() >= 8 => &["%d.%m.%y", "%d.%m.%Y"],
        Order::DayFirst => &DAY_FIRST,
        Order::MonthFirst => &MONTH_FIRST,
    };
    let parse = |format: &&str| BrokenDownTime::parse(format, date).ok()?.to_date().ok();
    let date = formats
        .iter()
        .find_map(parse)
        .filter(|it| it.year() > 999)?;
    Some(seconds(date, time))
}

/// `26:03:07.5`. With two parts it could be minutes or hours, so it stays text.
fn elapsed(cell: &str) -> Option<f64> {
    let (hours, rest) = cell.split_once(':')?;
    let rest = Time::strptime("%H:%M:%S%.f", format!("00:{rest}")).ok()?;
    Some(f64::from(hours.parse::<u16>().ok()?) * 3600.0 + seconds(EPOCH.date(), Some(rest)))
}

fn seconds(date: Date, time: Option<Time>) -> f64 {
    let moment = date.to_datetime(time.unwrap_or(Time::midnight()));
    moment.duration_since(EPOCH).as_secs_f64()
}
