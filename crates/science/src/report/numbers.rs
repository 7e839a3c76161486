//! Numbers as the report prints them.

use sa_laws::format_number;

/// To four digits.
pub fn number(value: f64) -> String {
    printed(&format_number(value, 4))
}

/// A score whose best value is 1, with enough digits to show how far from 1 it is.
pub fn share(value: f64) -> String {
    match 1.0 - value {
        gap if gap.abs() < 1e-12 => "1.000".to_owned(),
        gap if !(0.0..10.0).contains(&gap) => number(value),
        gap => {
            let decimals = (1.0 - gap.log10().floor()).max(3.0) as usize;
            let decimals = if gap < 1e-6 { decimals - 1 } else { decimals };
            let zero = if value.abs() < 5e-4 { 0.0 } else { value };
            printed(&format!("{zero:.decimals$}"))
        }
    }
}

/// A range, with enough digits to tell its ends apart.
pub fn range(least: f64, most: f64) -> String {
    let hidden = (least.abs().max(most.abs()) / (most - least)).log10();
    let digits = if hidden.is_finite() {
        (hidden + 3.0).max(4.0) as usize
    } else {
        6
    };
    let [least, most] = [least, most].map(|end| printed(&format_number(end, digits)));
    format!("{least} to {most}")
}

pub fn duration(seconds: f64) -> String {
    match seconds {
        ..0.001 => "< 1 ms".to_owned(),
        ..0.9995 => format!("{:.0} ms", seconds * 1e3),
        ..120.0 => format!("{seconds:.1} s"),
        ..7200.0 => format!("{:.1} min", seconds / 60.0),
        _ => format!("{:.1} h", seconds / 3600.0),
    }
}

/// With real minus signs.
pub fn printed(number: &str) -> String {
    number.replace('-', "−")
}
