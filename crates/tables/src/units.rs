//! Recognises units. Nothing is ever converted.

const PREFIXES: &str = "fpnuµμmcdhkMGT";
const SI: &str = "m g s A K mol Hz N Pa J W C V F Ω Ω ohm Ohm S Wb T H L l M eV bar Bq Gy Sv Da pc \
                  rad sr cal Wh Ah Jy yr Torr lx lm B";
const OTHERS: &str = "% ‰ ° °c °f ℃ ℉ å deg degc degf degree degrees au a.u. arb. ppm ppb rpm db atm \
                      psi mmhg h hr hrs hour hours min mins minute minutes sec secs msec second \
                      seconds d day days week weeks month months year years ft in inch inches lb \
                      lbs oz mi mph ha mag ly msun arcsec arcmin mas count counts cps volt volts \
                      amp amps meter meters metre metres gram grams kelvin celsius newton newtons \
                      watt watts joule joules percent usd eur € $ £ unitless dimensionless";

/// Whether `text` is made of known units, such as `kg`, `m/s^2` or `mol L-1`.
pub fn is_unit(text: &str) -> bool {
    let is_power = |c: char| c.is_numeric() || "^-−⁻".contains(c);
    let parts = text.split(['/', '*', '·', '⋅', ' ', '(', ')']);
    let parts = parts.map(|it| it.trim_end_matches(is_power));
    let mut parts = parts.filter(|it| !it.is_empty()).peekable();
    text.len() <= 30 && parts.peek().is_some() && parts.all(is_symbol)
}

/// Whether `text` can follow a number as its unit. `12m30` and `5-3 m` hold a second number.
pub fn is_suffix(text: &str) -> bool {
    let digits = text.bytes().filter(u8::is_ascii_digit).count();
    !text.starts_with(|c: char| c.is_numeric() || "-^(*".contains(c))
        && (digits <= 1 || text.contains(['/', '^', '-']))
        && is_unit(text)
}

/// A units row's cell without its brackets.
pub fn unbracketed(cell: &str) -> Option<&str> {
    let inner = cell.strip_prefix(['(', '['])?.strip_suffix([')', ']'])?;
    Some(inner.trim())
}

fn is_symbol(text: &str) -> bool {
    let is_si = |text: &str| SI.split(' ').any(|it| it == text);
    let lower = text.to_lowercase();
    is_si(text)
        || text
            .strip_prefix(|c| PREFIXES.contains(c))
            .is_some_and(is_si)
        || OTHERS.split(' ').any(|it| it == lower)
}
