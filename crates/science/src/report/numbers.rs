//! Numbers as the report prints them.

use sa_laws::format_number;

/// To four digits.
pub fn number(value: f64) -> String {
    printed(&format_number(value, 4))
}

/// A score whose best value is 1, with enough digits to show how far from 1 it is.
pub fn share(value: f64) -> String {
    printed(&plain_share(value))
}

/// A value beside a threshold. Rounding never carries it across.
pub fn judged(value: f64, is_share: bool, meets: impl Fn(f64) -> bool) -> String {
    let usual = if is_share {
        plain_share(value)
    } else {
        format_number(value, 4)
    };
    let mut forms = [usual]
        .into_iter()
        .chain((5..=17).map(|digits| format_number(value, digits)));
    let faithful = forms.find(|form| form.parse().is_ok_and(|read| meets(read) == meets(value)));
    printed(&faithful.unwrap_or_default())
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

/// With real minus signs and powers of ten: `-2e-7` becomes `−2×10⁻⁷`.
pub fn printed(numbers: &str) -> String {
    let raised = |character: char| match character.to_digit(10) {
        Some(digit) => "⁰¹²³⁴⁵⁶⁷⁸⁹".chars().nth(digit as usize),
        None => Some('⁻'),
    };
    let words = numbers.split(' ').map(|word| match word.split_once('e') {
        Some((mantissa, power)) if power.parse::<i32>().is_ok() => {
            format!(
                "{mantissa}×10{}",
                String::from_iter(power.chars().filter_map(raised))
            )
        }
        _ => word.to_owned(),
    });
    words.collect::<Vec<_>>().join(" ").replace('-', "−")
}

fn plain_share(value: f64) -> String {
    match 1.0 - value {
        gap if gap.abs() < 1e-12 => "1.000".to_owned(),
        gap if !(0.0..10.0).contains(&gap) => format_number(value, 4),
        // No sign before a zero.
        _ if value.abs() < 5e-4 => "0.000".to_owned(),
        gap => {
            let decimals = (1.0 - gap.log10().floor()).max(3.0) as usize;
            format!("{value:.decimals$}")
        }
    }
}
