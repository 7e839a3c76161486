use sa_laws::{DEFAULT_MAX_DEGREE, DEFAULT_MAX_TERMS, Data, Search, r2, search_polynomial};

use crate::samples::{Random, assert_close, data, evenly, formula, on_threads, values};

const NAMES: [&str; 6] = ["x", "y", "z", "u", "v", "w"];

fn search(data: Data) -> Search {
    search_polynomial(data, DEFAULT_MAX_DEGREE, DEFAULT_MAX_TERMS, &|| false).expect("a result")
}

fn named(columns: &[Vec<f64>]) -> Vec<(&str, &[f64])> {
    NAMES
        .into_iter()
        .zip(columns.iter().map(Vec::as_slice))
        .collect()
}

/// The verdict on a small table: the whole search is repeated without each fold in turn.
fn is_accepted(columns: &[Vec<f64>], target: &[f64]) -> bool {
    let folds = target.len().min(10);
    let predictions = |fold: usize| {
        let others = |values: &[f64]| -> Vec<f64> {
            (0..values.len())
                .filter(|row| row % folds != fold)
                .map(|row| values[row])
                .collect()
        };
        let working: Vec<Vec<f64>> = columns.iter().map(|column| others(column)).collect();
        values(
            &search(data(&named(&working), &others(target))).best.formula,
            &named(columns),
        )
    };
    let by_fold: Vec<Vec<f64>> = (0..folds).map(predictions).collect();
    let pooled: Vec<f64> = (0..target.len())
        .map(|row| by_fold[row % folds][row])
        .collect();
    r2(target, &pooled, None) >= 0.5
}

#[test]
fn exact_polynomials_come_back_exactly() {
    for (text, features, low, high, rows) in [
        ("1 + 2*x", 1, 0.0, 5.0, 4),
        ("3 - 4*x + 0.5*x**2", 1, 0.0, 9.0, 4),
        ("2 + 3*x + 1.5*x**4", 1, 0.0, 100.0, 30),
        ("5.67e-8*x**4", 1, 290.0, 310.0, 20),
        ("1 - 2*z + 3*x**2*y", 3, 1.0, 5.0, 60),
        ("2*x**3 + 6*x**2*y + 6*x*y**2 + 2*y**3", 2, 1.0, 2.0, 40),
        ("4*x*y", 2, 1e-19, 5e-19, 12),
        ("0.1*v**2 - 2*w*x + 7*u*x*y*z", 6, 1.0, 3.0, 200),
        (
            "370 + 1.9*(x - 2000) + 0.013*(x - 2000)**2",
            1,
            1958.0,
            2024.0,
            50,
        ),
    ] {
        let mut random = Random::new(1);
        let columns: Vec<Vec<f64>> = (0..features)
            .map(|_| random.uniform(low, high, rows))
            .collect();
        let target = values(&formula(text), &named(&columns));
        assert_eq!(
            search(data(&named(&columns), &target))
                .best
                .formula
                .to_string(),
            text
        );
    }
}

#[test]
fn rounding_in_the_file_adds_no_terms() {
    let x = Random::new(2).uniform(0.1, 30.0, 300);
    let clean = values(&formula("4.905*x^2"), &[("x", &x)]);
    let saved: Vec<f64> = clean
        .iter()
        .map(|y| format!("{y:.5e}").parse().unwrap())
        .collect();
    assert_eq!(
        search(data(&[("x", &x)], &saved)).best.formula.to_string(),
        "4.905*x**2"
    );
}

#[test]
fn a_noisy_line_stays_a_line() {
    let curved = |seed: &u64| {
        let mut random = Random::new(*seed);
        let columns = [random.uniform(0.0, 10.0, 40), random.uniform(0.0, 10.0, 40)];
        let target: Vec<f64> = columns[0]
            .iter()
            .map(|x| (3.0 * x + 9.0) * (1.0 + 0.1 * random.normal()))
            .collect();
        search(data(&named(&columns), &target)).best.template != formula("c0 + c1*x")
    };
    assert!((0..100).filter(curved).count() <= 3);
}

#[test]
fn a_line_far_from_zero_keeps_its_constant_and_its_own_origin() {
    let year = evenly(1990.0, 2020.0, 31);
    let target = Random::new(3).blur(&year, 0.05);
    assert_eq!(
        search(data(&[("year", &year)], &target)).best.template,
        formula("c0 + c1*year")
    );
}

#[test]
fn small_lines_and_parabolas_are_accepted() {
    for text in ["2*x + 1", "x^2", "(x - 3)^2"] {
        for rows in 5..=8 {
            let columns = [evenly(1.0, 5.0, rows)];
            let clean = values(&formula(text), &named(&columns));
            assert!(is_accepted(&columns, &clean), "{text}, {rows} rows");
            assert!(
                is_accepted(&columns, &Random::new(4).blur(&clean, 0.01)),
                "{text}, {rows} rows"
            );
        }
    }
}

#[test]
fn noise_is_seldom_accepted() {
    for (rows, seeds, allowed) in [(6, 600, 15), (30, 60, 0)] {
        let accepted = |seed: &u64| {
            let mut random = Random::new(*seed);
            let columns: Vec<Vec<f64>> = (0..=seed % 3)
                .map(|_| random.uniform(0.0, 10.0, rows))
                .collect();
            let noise = |_| {
                if seed.is_multiple_of(2) {
                    random.normal()
                } else {
                    random.between(0.0, 1.0)
                }
            };
            is_accepted(&columns, &(0..rows).map(noise).collect::<Vec<f64>>())
        };
        let accepted = (0..seeds).filter(accepted).count();
        assert!(accepted <= allowed, "{accepted} of {seeds} at {rows} rows");
    }
}

#[test]
fn nothing_significant_gives_the_mean() {
    let mut random = Random::new(5);
    let (x, target) = (random.uniform(0.0, 1.0, 200), random.uniform(4.0, 6.0, 200));
    for features in [&[("x", &x[..])][..], &[("x", &[1.0; 200][..])], &[]] {
        let found = search(data(features, &target));
        assert_eq!(found.best.template, formula("c0"));
        assert_close(found.best.parameters[0].value, 5.0, 0.03);
        assert!(found.rivals.is_empty());
    }
}

#[test]
fn error_bars_weight_the_rows() {
    let x = evenly(0.0, 9.0, 10);
    let (mut target, mut sigma) = (values(&formula("5 + 2*x"), &[("x", &x)]), vec![0.1; 10]);
    target = Random::new(6).blur(&target, 0.005);
    (target[9], sigma[9]) = (500.0, 1000.0);
    let best = search(Data {
        features: &[("c1", &x)],
        target: &target,
        sigma: Some(&sigma),
    })
    .best;
    assert_eq!(best.template, formula("c0 + c2*c1"));
    assert_close(best.parameters[1].value, 2.0, 0.02);
    assert_close(best.parameters[1].error.unwrap(), 0.1 / 60_f64.sqrt(), 1e-3);
}

#[test]
fn a_narrow_range_leaves_rivals() {
    let x = evenly(10.0, 13.0, 12);
    let found = search(data(&[("x", &x)], &Random::new(7).blur(&x, 0.1)));
    assert_eq!(found.best.template, formula("c0 + c1*x"));
    assert_eq!(found.rivals[0].template, formula("c0 + c1*x^2"));
}

#[test]
fn the_result_depends_on_neither_threads_nor_column_order() {
    let mut random = Random::new(8);
    let columns: Vec<Vec<f64>> = (0..3).map(|_| random.uniform(1.0, 3.0, 30_000)).collect();
    let mut features = named(&columns);
    let target = random.blur(&values(&formula("exp(x)*sin(y) + 1/z"), &features), 0.01);
    let first = on_threads(1, || search(data(&features, &target)));
    features.reverse();
    assert_eq!(on_threads(3, || search(data(&features, &target))), first);

    assert!(first.best.r2 > 0.99 && first.best.parameters.len() <= DEFAULT_MAX_TERMS + 1);
    assert!(first.front.contains(&first.best));
    assert!(
        first
            .front
            .is_sorted_by(|a, b| a.r2 < b.r2 && a.formula.complexity() < b.formula.complexity())
    );
}

#[test]
fn fifty_columns_still_reach_higher_degrees() {
    let mut random = Random::new(9);
    let columns: Vec<(String, Vec<f64>)> = (0..50)
        .map(|i| (format!("x{i}"), random.uniform(1.0, 3.0, 300)))
        .collect();
    let features: Vec<(&str, &[f64])> = columns
        .iter()
        .map(|(name, values)| (&name[..], &values[..]))
        .collect();
    let truth = formula("-2*x9 + 3*x7**2 + 5*x1*x2*x3");
    assert_eq!(
        search(data(&features, &values(&truth, &features)))
            .best
            .formula,
        truth
    );
}

#[test]
fn limits_and_stops_give_the_best_within_them() {
    let x = evenly(-1.0, 3.0, 40);
    let features = [("x", &x[..])];
    let target = values(&formula("x^3 + x"), &features);
    let within = |degree, terms, stop: bool| {
        search_polynomial(data(&features, &target), degree, terms, &|| stop)
            .unwrap()
            .best
    };
    assert!(!within(1, 12, false).template.to_string().contains("**"));
    assert_eq!(
        within(4, 1, false)
            .template
            .to_string()
            .matches('x')
            .count(),
        1
    );
    assert_eq!(within(0, 0, false).template, formula("c0"));
    assert!(within(4, 12, true).r2 > 0.9);
}
