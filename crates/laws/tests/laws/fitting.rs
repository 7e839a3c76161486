use std::assert_matches;
use std::sync::atomic::{AtomicUsize, Ordering};

use sa_laws::{Data, Fit, FitError, fit, r2};

use crate::samples::{Random, assert_close, data, evenly, formula, on_threads, values};

fn try_fit(text: &str, x: &[f64], y: &[f64]) -> Result<Fit, FitError> {
    fit(&formula(text), data(&[("x", x)], y), &[], &|| false)
}

/// A formula, the range and number of rows, and each parameter's true value with the powers of the
/// units of x and y that it carries.
type Case = (&'static str, f64, f64, usize, &'static [(f64, i32, i32)]);

#[rustfmt::skip]
const CASES: &[Case] = &[
    ("a*x + b", 1990.0, 2020.0, 5, &[(2.0, -1, 1), (-3000.0, 0, 1)]),
    ("A*exp(-x/tau) + B", 0.0, 10.0, 12, &[(3.0, 0, 1), (2.5, 1, 0), (-1.0, 0, 1)]),
    ("A*e^(k*x)", 1960.0, 2020.0, 12, &[(1e-40, 0, 1), (0.05, -1, 0)]),
    ("A*exp(-x/s) + B*exp(-x/t)", 0.0, 10.0, 40, &[(3.0, 0, 1), (0.4, 1, 0), (1.0, 0, 1), (4.0, 1, 0)]),
    ("A*exp(-(x - m)^2/(2*s^2)) + b*x + c", 400.0, 700.0, 1000, &[(2.0, 0, 1), (656.3, 1, 0), (0.5, 1, 0), (0.02, -1, 1), (1.0, 0, 1)]),
    ("A*exp(-((x - m)/s)^2) + B*exp(-((x - n)/t)^2)", 0.0, 100.0, 200, &[(1.0, 0, 1), (20.0, 1, 0), (2.0, 1, 0), (4.0, 0, 1), (70.0, 1, 0), (6.0, 1, 0)]),
    ("A*g^2/((x - m)^2 + g^2) + c", 9000.0, 9100.0, 400, &[(-2.0, 0, 1), (0.4, 1, 0), (9031.0, 1, 0), (5.0, 0, 1)]),
    ("A*sin(w*x + p) + c", 0.0, 10.0, 200, &[(2.0, 0, 1), (47.0, -1, 0), (-2.9, 0, 0), (1.0, 0, 1)]),
    ("A*sin(w*x)", 100.0, 110.0, 50, &[(2.0, 0, 1), (6.5, -1, 0)]),
    ("A*exp(-x/tau)*cos(2*pi*x/T + p)", 0.0, 10.0, 300, &[(2.0, 0, 1), (3.0, 1, 0), (0.21, 1, 0), (2.0, 0, 0)]),
    ("A*cos(w*x + p)^2", 0.0, 10.0, 60, &[(2.0, 0, 1), (1.7, -1, 0), (-1.1, 0, 0)]),
    ("L/(1 + exp(-k*(x - m)))", 1900.0, 2020.0, 25, &[(5.0, 0, 1), (0.1, -1, 0), (1970.0, 1, 0)]),
    ("V*x^n/(K^n + x^n)", 0.0, 10.0, 15, &[(4.0, 0, 1), (2.8, 0, 0), (3.0, 1, 0)]),
    ("V*x/(K + x)", 0.0, 10.0, 7, &[(4.0, 0, 1), (1.5, 1, 0)]),
    ("A*exp(-E/(8.314*x))", 290.0, 350.0, 7, &[(1e13, 0, 1), (8e4, 1, 0)]),
    ("A/(x^5*(exp(b/x) - 1))", 0.2, 3.0, 20, &[(3.0, 5, 1), (2.5, 1, 0)]),
    ("x/(a + b*x)", 0.5, 10.0, 10, &[(2.0, 1, -1), (0.5, 0, -1)]),
];

#[test]
fn common_laws_are_found_in_any_units_and_in_their_conventional_form() {
    for (text, low, high, rows, truth) in CASES {
        for (x_unit, y_unit) in [(1.0_f64, 1.0_f64), (1e-9, 1e-12), (1e9, 1e15)] {
            let template = formula(text).resolve_e(&[]);
            let names: Vec<String> = template
                .names()
                .into_iter()
                .filter(|name| name != "x")
                .collect();
            let scaled = truth
                .iter()
                .map(|(value, x, y)| value * x_unit.powi(*x) * y_unit.powi(*y));
            let truth: Vec<(&str, f64)> = names.iter().map(String::as_str).zip(scaled).collect();
            let x = evenly(low * x_unit, high * x_unit, *rows);
            let clean = values(&template.substitute(&truth), &[("x", &x)]);

            let exact = try_fit(text, &x, &clean).unwrap();
            for (found, (_, value)) in exact.parameters.iter().zip(&truth) {
                assert!(
                    (found.value / value - 1.0).abs() < 1e-7,
                    "{text}: {}",
                    exact.formula
                );
            }
            let noisy = Random::new(1).blur(&clean, 0.02);
            let found = try_fit(text, &x, &noisy).unwrap();
            assert!(
                found.r2 >= r2(&noisy, &clean, None),
                "{text}: {}",
                found.formula
            );
        }
    }
}

#[test]
fn power_laws_are_fitted_over_several_features() {
    let mut random = Random::new(2);
    let (m, r) = (
        random.uniform(1e24, 1e30, 30),
        random.uniform(1e9, 1e12, 30),
    );
    let features = [("r", &r[..]), ("unused", &r[..]), ("m", &m[..])];
    let y = values(&formula("7.7e5*r^1.5*m^-0.5"), &features);
    let found = fit(&formula("c*r^a*m^b"), data(&features, &y), &[], &|| false).unwrap();
    assert_eq!(found.formula.rounded(5), "770000*r**1.5*m**-0.5");
}

#[test]
fn errors_of_a_line_match_the_textbook() {
    let (x, y) = ([0.0, 1.0, 2.0, 3.0], [1.0, 2.0, 2.0, 4.0]);
    let line = try_fit("a*x + b", &x, &y).unwrap();
    // Sxx is 5, and the squared residuals add up to 0.7.
    assert_close(line.parameters[0].value, 0.9, 1e-12);
    assert_close(
        line.parameters[0].error.unwrap(),
        (0.35_f64 / 5.0).sqrt(),
        1e-12,
    );
    assert_close(line.rmse, (0.7_f64 / 4.0).sqrt(), 1e-12);
    assert_eq!((line.dof, line.chi2_per_dof), (2, None));

    let features = [("x", &x[..])];
    let with_bars = Data {
        sigma: Some(&[2.0; 4]),
        ..data(&features, &y)
    };
    let line = fit(&line.template, with_bars, &[], &|| false).unwrap();
    assert_close(line.parameters[0].error.unwrap(), 2.0 / 5_f64.sqrt(), 1e-12);
    assert_close(line.chi2_per_dof.unwrap(), 0.35 / 4.0, 1e-12);
}

#[test]
fn error_bars_cover_the_truth_as_often_as_they_claim() {
    let x = evenly(0.0, 10.0, 30);
    let features = [("x", &x[..])];
    let clean = values(&formula("5*exp(-x/3) + 1"), &features);
    let sigma: Vec<f64> = clean.iter().map(|y| 0.03 * y).collect();
    let covers = |seed: &u64| {
        let mut random = Random::new(*seed);
        let y: Vec<f64> = clean
            .iter()
            .zip(&sigma)
            .map(|(y, sigma)| y + sigma * random.normal())
            .collect();
        let data = Data {
            sigma: Some(&sigma),
            ..data(&features, &y)
        };
        let tau = &fit(&formula("A*exp(-x/tau) + B"), data, &[], &|| false)
            .unwrap()
            .parameters[1];
        (tau.value - 3.0).abs() < tau.error.unwrap()
    };
    let covered = (0..400).filter(covers).count();
    assert!((245..300).contains(&covered), "{covered} of 400");
}

#[test]
fn redundant_parameters_have_no_error() {
    let x = evenly(1.0, 5.0, 20);
    let y = Random::new(3).blur(&values(&formula("2*exp(x/3) + 1"), &[("x", &x)]), 0.01);
    for (text, determined) in [
        ("a*b*x + c", vec![false, false, true]),
        ("a + b + c*x", vec![false, false, true]),
        ("a*exp(k*x + b) + c", vec![false, true, false, true]),
    ] {
        let found = try_fit(text, &x, &y).unwrap();
        let has_error: Vec<bool> = found.parameters.iter().map(|p| p.error.is_some()).collect();
        assert_eq!(has_error, determined, "{text}");
        assert!(found.r2 > 0.9);
    }
}

#[test]
fn a_formula_without_parameters_is_scored() {
    let found = try_fit("2*x", &[1.0, 2.0, 3.0], &[2.0, 4.0, 7.0]).unwrap();
    assert_eq!((found.parameters.len(), found.dof), (0, 3));
    assert_close(found.r2, 1.0 - 3.0 / 38.0, 1e-12);
}

#[test]
fn a_start_chooses_among_equal_fits_but_cannot_spoil_one() {
    let x = evenly(0.0, 10.0, 30);
    let features = [("x", &x[..])];
    let y = values(&formula("2*exp(-(x/3)^2)"), &features);
    let from = |start: &[(&str, f64)]| {
        fit(
            &formula("A*exp(-(x/s)^2)"),
            data(&features, &y),
            start,
            &|| false,
        )
    };
    assert_close(
        from(&[("s", -2.0)]).unwrap().parameters[1].value,
        -3.0,
        1e-9,
    );
    assert_close(from(&[("s", 1e-9)]).unwrap().parameters[1].value, 3.0, 1e-9);
    assert_eq!(
        from(&[("z", 1.0)]).unwrap_err().hint(),
        "The parameters are A, s."
    );
}

#[test]
fn hopeless_fits_say_why() {
    let x = [-1.0, 0.0, 1.0];
    assert_eq!(
        try_fit("a*x^2 + b*x + c", &x, &x),
        Err(FitError::TooFewRows {
            rows: 3,
            parameters: 3
        })
    );
    assert_eq!(
        try_fit("a*log(x)", &x, &x),
        Err(FitError::Undefined {
            undefined: 2,
            rows: 3
        })
    );
    assert_eq!(
        try_fit("exp(a*x)/x", &x, &x),
        Err(FitError::Undefined {
            undefined: 1,
            rows: 3
        })
    );
    assert_matches!(
        try_fit("a*x", &x, &[1.0, f64::NAN, 2.0]),
        Err(FitError::BadData(_))
    );
}

#[test]
fn an_amplitude_beyond_floating_point_is_refused_with_the_fix() {
    for (origin, text) in [
        (2000.0, "A*exp(-x/tau) + B"),
        (1.7e9, "A*exp(-x/tau) + B"),
        (2000.0, "A*exp(k*x)"),
    ] {
        let x = evenly(origin, origin + 20.0, 21);
        let y: Vec<f64> = x.iter().map(|x| ((origin - x) / 2.0).exp()).collect();
        let error = try_fit(text, &x, &y).unwrap_err();
        assert_eq!(
            error.hint(),
            format!("Write (x - {origin}) in the place of x.")
        );
        let mended = text
            .replace("x/", &format!("(x - {origin})/"))
            .replace("*x", &format!("*(x - {origin})"));
        assert_close(
            try_fit(&mended, &x, &y).unwrap().parameters[0].value,
            1.0,
            1e-9,
        );
    }
}

#[test]
fn a_narrow_peak_in_a_long_table_is_found_alike_on_any_number_of_threads() {
    let x = evenly(0.0, 1000.0, 100_000);
    let y = Random::new(4).blur(
        &values(&formula("exp(-((x - 321)/0.1)^2)"), &[("x", &x)]),
        0.05,
    );
    let [one, three] = [1, 3].map(|threads| {
        on_threads(threads, || {
            try_fit("A*exp(-((x - m)/s)^2) + c", &x, &y).unwrap()
        })
    });
    assert_close(one.parameters[1].value, 321.0, 1e-4);
    assert_eq!(one, three);
}

#[test]
fn a_stopped_fit_ends_at_once() {
    let x = evenly(0.0, 10.0, 100);
    let asked = AtomicUsize::new(0);
    let stop = || asked.fetch_add(1, Ordering::Relaxed) >= 5;
    let found = fit(
        &formula("A*sin(w*x + p)"),
        data(&[("x", &x)], &x),
        &[],
        &stop,
    )
    .unwrap();
    assert!(found.r2.is_finite());
    assert!(asked.into_inner() < 30);
}
