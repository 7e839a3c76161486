//! Numbers as the report prints them.

use sa_laws::format_number;
use sa_record::format_metric;

pub fn metric(value: f64) -> String {
    printed(&format_metric(value))
}

/// A metric beside a threshold. Rounding never carries it across.
pub fn judged(value: f64, meets: impl Fn(f64) -> bool) -> String {
    let longer = (5..=17).map(|digits| format_number(value, digits));
    let mut forms = [format_metric(value)].into_iter().chain(longer);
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
