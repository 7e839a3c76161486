use sa_laws::{Data, Residuals, examine_residuals, fit, r2};

use crate::samples::{Random, assert_close, data, evenly, formula, values};

fn after_fitting(text: &str, data: Data) -> Residuals {
    let found = fit(&formula(text), data, &[], &|| false).expect("a fit");
    examine_residuals(
        data,
        &values(&found.formula, data.features),
        found.parameters.len(),
    )
}

fn along(name: &str) -> Residuals {
    Residuals::Structured {
        along: Some(name.into()),
    }
}

#[test]
fn a_right_formula_seldom_raises_an_alarm() {
    for rows in [8, 30, 1000] {
        for (repeats, grows) in [(false, false), (true, false), (false, true), (true, true)] {
            let alarm = |seed: &u64| {
                let mut random = Random::new(*seed);
                let x = if repeats {
                    (0..rows).map(|row| (row % 5 + 1) as f64).collect()
                } else {
                    random.uniform(0.0, 10.0, rows)
                };
                let y: Vec<f64> = x
                    .iter()
                    .map(|x| 2.0 * x + random.normal() * if grows { 0.1 * x } else { 1.0 })
                    .collect();
                after_fitting("a*x + b", data(&[("x", &x)], &y)) != Residuals::Noise
            };
            let alarms = (0..300).filter(alarm).count();
            assert!(
                alarms <= 6,
                "{alarms} of 300 at {rows} rows, repeats {repeats}, grows {grows}"
            );
        }
    }
}

#[test]
fn a_missed_pattern_is_traced_to_its_feature() {
    for (truth, rows) in [
        ("x + z^2", 12),
        ("x + z + sin(9*z)", 300),
        ("x + z + exp(-(20*(z - 4))^2)", 3000),
    ] {
        let mut random = Random::new(1);
        let (x, z) = (random.uniform(0.0, 10.0, rows), evenly(0.0, 10.0, rows));
        let features = [("x", &x[..]), ("z", &z[..])];
        let y = random.blur(&values(&formula(truth), &features), 0.003);
        assert_eq!(
            after_fitting("a*x + b*z + c", data(&features, &y)),
            along("z"),
            "{truth}"
        );
    }
}

#[test]
fn a_missed_interaction_shows_along_the_prediction() {
    let mut random = Random::new(2);
    let (x, z) = (random.uniform(1.0, 3.0, 200), random.uniform(1.0, 3.0, 200));
    let features = [("x", &x[..]), ("z", &z[..])];
    let y = values(&formula("x*z"), &features);
    assert_eq!(
        after_fitting("a*x + b*z + c", data(&features, &y)),
        Residuals::Structured { along: None }
    );
}

#[test]
fn rounding_is_noise() {
    let x = evenly(0.0, 1.0, 2000);
    let features = [("x", &x[..])];
    let exact = values(&formula("3.3*x + 0.7"), &features);
    let rounded: Vec<f64> = exact
        .iter()
        .map(|y| format!("{y:.1}").parse().unwrap())
        .collect();
    assert_eq!(
        after_fitting("a*x + b", data(&features, &exact)),
        Residuals::Noise
    );
    assert_eq!(
        after_fitting("a*x + b", data(&features, &rounded)),
        Residuals::Noise
    );
    let step: Vec<f64> = x.iter().map(|x| x.round()).collect();
    assert_eq!(after_fitting("a*x + b", data(&features, &step)), along("x"));
}

#[test]
fn scatter_far_beyond_the_error_bars_is_not_noise() {
    let x = evenly(0.0, 10.0, 30);
    let y = Random::new(3).blur(&x, 0.01);
    let with_bars = |sigma| {
        after_fitting(
            "a*x + b",
            Data {
                features: &[("x", &x)],
                target: &y,
                sigma: Some(&[sigma; 30]),
            },
        )
    };
    assert_eq!(with_bars(0.1), Residuals::Noise);
    assert_eq!(with_bars(0.02), Residuals::Structured { along: None });
}

#[test]
fn r2_is_weighted_and_free_of_units() {
    for unit in [1.0, 1e-200, 1e200] {
        let (target, predicted) = (
            [0.0, 2.0, 4.0].map(|y| y * unit),
            [0.0, 2.0, 3.0].map(|y| y * unit),
        );
        assert_close(r2(&target, &predicted, None), 7.0 / 8.0, 1e-12);
        assert_close(
            r2(&target, &predicted, Some(&[unit, unit, 2.0 * unit])),
            1.0 - 0.25 / 4.0,
            1e-12,
        );
    }
    assert_eq!(r2(&[0.1; 3], &[0.1; 3], None), 1.0);
    assert_eq!(r2(&[0.1; 3], &[0.2; 3], None), 0.0);
    assert!(r2(&[1.0, 2.0], &[1.0, f64::NAN], None).is_nan());
}
