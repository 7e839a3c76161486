use sa_laws::{
    Formula, FormulaError, format_measurement, format_number, is_reserved, name_in_latex,
    split_equation,
};
use std::assert_matches;

use crate::samples::{assert_close, evenly, formula, values};

#[test]
fn formulas_are_read_as_scientists_write_them() {
    for (typed, python) in [
        ("a*x^2 + b", "a*x**2 + b"),
        ("A·np.exp(−t÷τ) × π", "A*exp(-t/τ)*pi"),
        (
            "Exp[x] + LN(x) + math.arctan(x)",
            "exp(x) + log(x) + atan(x)",
        ),
        ("x² + s⁻¹ + √x + T₀", "x**2 + s**-1 + sqrt(x) + T0"),
        ("1e-3*x + .5 + 2.E−7", "0.001*x + 0.5 + 2e-7"),
        ("log10(x) + log2(x)", "log(x)/log(10) + log(x)/log(2)"),
        ("exp(-lambda*t)", "exp(-lambda_*t)"),
        ("E*I*N*S*gamma*beta", "E*I*N*S*gamma*beta"),
        (
            "2x + 3(x + 1) + (x - 1)(x + 1)",
            "2*x + 3*(x + 1) + (x - 1)*(x + 1)",
        ),
        ("A sin(2πf*t)", "A*sin(2*pi*f*t)"),
        ("a.*x.^2", "a*x**2"),
        ("a + -2*x - -b", "a - 2*x + b"),
        ("((a*b))/(c*d) - (e - f)", "a*b/(c*d) - (e - f)"),
        (
            "-x^2 + (-x)^2 + 2^3^x + (2^3)^x",
            "-x**2 + (-x)**2 + 2**3**x + (2**3)**x",
        ),
    ] {
        assert_eq!(formula(typed).to_string(), python);
    }
}

#[test]
fn mistakes_are_named_with_their_place_and_fix() {
    for (typed, message, hint) in [
        (" ", "empty", "such as"),
        (
            "a(x+1)",
            "`a` at character 1 is not a known function",
            "a*(…)",
        ),
        ("1/2x", "between `2` and `x` at character 4", "2*x"),
        ("e^2x", "between `2` and `x`", "exponent"),
        ("body mass", "between `body` and `mass`", "body*mass"),
        ("τ*1,5", "',' (character 4)", "point"),
        ("sin^2(x)", "`sin` at character 1", "sin(x)^2"),
        ("a*(x + 1", "`(` at character 3", "Close"),
        ("x)", "`)` at character 2", "Close"),
        ("a*x +", "missing at character 6", "both sides"),
        ("1.2.3", "`1.2.3`", "0.5"),
        ("1e999", "`1e999`", "1e308"),
    ] {
        let error = Formula::parse(typed).unwrap_err();
        assert!(error.to_string().contains(message), "{typed}: {error}");
        assert!(error.hint().contains(hint), "{typed}: {}", error.hint());
    }
}

#[test]
fn size_and_depth_are_bounded() {
    let error = |text: String| Formula::parse(&text).unwrap_err();
    assert_eq!(error("x".repeat(20_001)), FormulaError::TooLong);
    assert_eq!(error("x+".repeat(5_000) + "x"), FormulaError::TooLarge);
    assert_eq!(
        error("sinh(".repeat(40) + "x" + &")".repeat(40)),
        FormulaError::TooLarge
    );
    for opener in ["(", "-", "x^", "√", "exp("] {
        assert_matches!(error(opener.repeat(4_000)), FormulaError::TooDeep { .. });
    }
    let longest = formula(&("x+".repeat(499) + "x"));
    assert_eq!(values(&longest, &[("x", &[1.0])]), [500.0]);
    assert_eq!(formula(&longest.to_string()), longest);
    assert_eq!(longest.latex(3).matches('x').count(), 500);
}

#[test]
fn e_is_eulers_number_only_as_a_base_that_is_no_feature() {
    let resolved = |text, features: &[&str]| formula(text).resolve_e(features).to_string();
    assert_eq!(resolved("A*e^(-x) + e**2", &["x"]), "A*exp(-x) + exp(2)");
    assert_eq!(resolved("e^x", &["x", "e"]), "e**x");
    assert_eq!(
        resolved("(1 - e^2)/(1 + e*cos(x))", &["x"]),
        "(1 - e**2)/(1 + e*cos(x))"
    );
    assert_eq!(values(&formula("e^x"), &[("x", &[2.0])]), [2f64.exp()]);
}

#[test]
fn evaluation_covers_every_row_and_passes_undefined_values_through() {
    let x = evenly(-1.0, 1.0, 20_001);
    let result = values(&formula("log(x) + cosh(x) - sinh(x)"), &[("x", &x)]);
    assert!(result[0].is_nan());
    assert_eq!(result[10_000], f64::NEG_INFINITY);
    assert_close(result[20_000], (-1f64).exp(), 1e-14);
    assert_eq!(formula("2 + 3").evaluate(&[], 2).unwrap(), [5.0, 5.0]);
    let unknown = formula("x*y").evaluate(&[("x", &x)], 3).unwrap_err();
    assert_eq!(
        unknown.to_string(),
        "the formula uses `y`, which is not a column"
    );
    assert_matches!(
        formula("x").evaluate(&[("x", &[1.0])], 2),
        Err(FormulaError::ShortColumn { .. })
    );
}

#[test]
fn names_can_be_listed_swapped_and_filled_in() {
    let template = formula("b + a*x - exp(-x/tau) + a^x");
    assert_eq!(template.names(), ["b", "a", "x", "tau"]);
    assert_eq!(
        formula("a - b").rename(&[("a", "b"), ("b", "a")]),
        formula("b - a")
    );
    let filled = template.substitute(&[("a", -2.0), ("b", 0.1 + 0.2), ("tau", -1.23456e-9)]);
    assert_eq!(
        filled.to_string(),
        "0.30000000000000004 - 2*x - exp(x/1.23456e-9) + (-2)**x"
    );
    assert_eq!(filled.rounded(3), "0.3 - 2*x - exp(x/1.23e-9) + (-2)**x");
    assert_eq!(formula("1.2345*(t - 1987)").rounded(2), "1.2*(t - 1987)");
    assert_eq!(formula("a*x + b").complexity(), 5);
}

#[test]
fn equations_are_split_and_reserved_names_known() {
    for text in ["y = a*x", "y ~ a*x", "y(t) = a*x", " y(x, t)==a*x "] {
        assert_eq!(split_equation(text), (Some("y"), "a*x"));
    }
    assert_eq!(split_equation("a*x"), (None, "a*x"));
    assert_eq!(split_equation("log(y) = a*x").0, Some("log(y)"));
    assert_eq!(split_equation("Mass (g) = a*x").0, Some("Mass (g)"));
    assert!(
        ["lambda", "pi", "exp", "log10", "None"]
            .into_iter()
            .all(is_reserved)
    );
    assert!(
        !["E", "e", "gamma", "lambda_", "Log"]
            .into_iter()
            .any(is_reserved)
    );
}

#[test]
fn formulas_and_names_are_typeset() {
    for (text, latex) in [
        (
            "1.2e-5*exp(-t/tau)",
            r"1.2\times10^{-5}\,\exp\left(-\frac{t}{\tau}\right)",
        ),
        (
            "sqrt(x1)*2 + (a + b)^2",
            r"\sqrt{x_{1}} \cdot 2 + \left(a + b\right)^{2}",
        ),
        ("log10(mass)", r"\log_{10}\left(\mathrm{mass}\right)"),
    ] {
        assert_eq!(formula(text).latex(3), latex);
    }
    for (name, latex) in [
        ("lambda_", r"\lambda"),
        ("μ", r"\mu"),
        ("T_0", "T_{0}"),
        ("Δt", r"\Delta t"),
        ("omega_max", r"\omega_{\mathrm{max}}"),
        ("body_mass", r"\mathrm{body\_mass}"),
        (r"}\href{x", r"\mathrm{\_\_href\_x}"),
    ] {
        assert_eq!(name_in_latex(name), latex);
    }
}

#[test]
fn numbers_and_measurements_keep_their_meaningful_digits() {
    for (value, text) in [
        (0.0, "0"),
        (-2.5, "-2.5"),
        (1234.5, "1230"),
        (9.996, "10"),
        (6.626e-34, "6.63e-34"),
        (999_900.0, "1e6"),
    ] {
        assert_eq!(format_number(value, 3), text);
    }
    for (value, error, text) in [
        (2.5031, 0.0123, "2.503 ± 0.012"),
        (6.626e-34, 2.1e-36, "(6.63 ± 0.02)e-34"),
        (475.3, 41.0, "480 ± 40"),
        (-0.001, 0.5, "0.0 ± 0.5"),
        (1.0, 0.0996, "1.00 ± 0.10"),
        (2.9979e8, 3e5, "(2.998 ± 0.003)e8"),
        (3.0000000000000004, 2e-16, "3 ± 2e-16"),
        (3.0, 0.0, "3 ± 0"),
    ] {
        assert_eq!(format_measurement(value, error), text);
    }
}
