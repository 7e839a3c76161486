//! Writes numbers for people to read.

/// `value` to `digits` significant digits, without trailing zeros, and in exponent form below 1e-4
/// and from 1e6.
pub fn format_number(value: f64, digits: usize) -> String {
    if value == 0.0 || !value.is_finite() {
        return (value + 0.0).to_string();
    }
    let (mantissa, exponent) = scientific(value, digits.clamp(1, 17));
    let trimmed = if mantissa.contains('.') {
        mantissa.trim_end_matches('0').trim_end_matches('.')
    } else {
        &mantissa
    };
    let text = format!("{trimmed}e{exponent}");
    match text.parse::<f64>() {
        Ok(rounded) if PLAIN.contains(&exponent) => rounded.to_string(),
        _ => text,
    }
}

/// `2.503 ± 0.012` or `(6.63 ± 0.04)e-34`. The error keeps two digits if it starts with 1, else
/// one, and the value is rounded to the same place.
pub fn format_measurement(value: f64, error: f64) -> String {
    if !(value.is_finite() && error.is_finite() && error > 0.0) {
        return format!("{} ± {}", format_number(value, 12), format_number(error, 2));
    }
    let exponent = scientific(value.abs().max(error), 15).1;
    let (leading, error_exponent) = scientific(error, 2);
    let last_place = error_exponent - i32::from(leading.starts_with('1'));
    // An error this small is floating-point rounding, and so are the value's last digits.
    if exponent - last_place >= 14 {
        return format!("{} ± {}", format_number(value, 12), format_number(error, 1));
    }
    let shift = if PLAIN.contains(&exponent) {
        0
    } else {
        exponent
    };
    let write = |number: f64| {
        let (mantissa, exponent) = scientific(number, 17);
        let shifted: f64 = format!("{mantissa}e{}", exponent - shift)
            .parse()
            .unwrap_or(number);
        let step = 10f64.powi(last_place - shift);
        let decimals = (shift - last_place).max(0) as usize;
        format!("{:.decimals$}", (shifted / step).round() * step + 0.0)
    };
    match shift {
        0 => format!("{} ± {}", write(value), write(error)),
        _ => format!("({} ± {})e{shift}", write(value), write(error)),
    }
}

/// The number with the fewest digits that is within `tolerance` of `value`.
pub(crate) fn roundest(value: f64, tolerance: f64) -> f64 {
    let mut roundings = (0..16).filter_map(|decimals| format!("{value:.decimals$e}").parse().ok());
    roundings
        .find(|rounded: &f64| (rounded - value).abs() <= tolerance)
        .unwrap_or(value)
}

/// The powers of ten that are written without an exponent.
const PLAIN: std::ops::Range<i32> = -4..6;

fn scientific(value: f64, digits: usize) -> (String, i32) {
    let text = format!("{value:.*e}", digits - 1);
    let (mantissa, exponent) = text.split_once('e').unwrap_or((&text, "0"));
    (mantissa.into(), exponent.parse().unwrap_or(0))
}
