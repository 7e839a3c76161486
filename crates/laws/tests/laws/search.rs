//! The promises of the law search.

use std::sync::atomic::{AtomicU64, Ordering::Relaxed};

use sa_laws::{
    DEFAULT_MAX_DEGREE, DEFAULT_MAX_TERMS, Data, Fit, LawSearch, Observer, r2, search_law,
    search_polynomial,
};

use crate::samples::*;

type Features<'a> = &'a [(&'a str, &'a [f64])];

fn search(features: Features, target: &[f64]) -> LawSearch {
    search_law(data(features, target), 0, Some(6000), &()).expect("a formula")
}

/// A table that no short formula fits, so that the search goes on.
fn rugged(rows: usize) -> [Vec<f64>; 3] {
    let mut random = Random::new(4);
    let (a, b) = (
        random.uniform(-2.0, 2.0, rows),
        random.uniform(0.5, 3.0, rows),
    );
    let height = |(a, b): (&f64, &f64)| (a * b).floor() + (a - 0.3).abs().sqrt() * b.min(2.0);
    let target = a.iter().zip(&b).map(height).collect();
    [a, b, target]
}

#[test]
fn exact_laws_are_found_among_unused_columns_and_hold_beyond_the_data() {
    let laws = [
        "3.7*a**1.31/b**0.42",
        "2.2*a*b/(0.8 + a + 3.1*b)",
        "41*a*exp(-2.6/b)",
        "0.4 + 1.9*s*log(a/b)",
        "a*sin(s)/sqrt(1 + 0.3*b**2)",
        "5.5/(1 + 2.4*exp(-1.7*s))",
    ];
    let mut random = Random::new(1);
    let mut draw = |reach: f64| {
        let ranges = [(0.1, reach), (0.5, reach), (-reach, reach), (1.0, 2.0)];
        ranges.map(|(low, high)| random.uniform(low, high, 300))
    };
    let (near, far) = (draw(4.0), draw(12.0));
    let [near, far] = [&near, &far]
        .map(|[a, b, s, unused]| [("a", &a[..]), ("b", b), ("s", s), ("unused", unused)]);
    for law in laws.map(formula) {
        let result = search(&near, &values(&law, &near));
        let found = &result.found.best.formula;
        assert!(result.is_complete, "{law}");
        assert!(found.complexity() <= law.complexity() + 6, "{law}: {found}");
        assert!(
            r2(&values(&law, &far), &values(found, &far), None) > 1.0 - 1e-12,
            "{law}: {found}"
        );
    }
}

#[test]
fn constants_are_rounded_only_where_the_data_allow() {
    let mut random = Random::new(2);
    let (l, g) = (
        random.uniform(0.2, 3.0, 200),
        random.uniform(1.0, 25.0, 200),
    );
    let features = [("l", &l[..]), ("g", &g[..])];
    let exact = |law: &str| {
        search(&features, &values(&formula(law), &features))
            .found
            .best
            .formula
            .to_string()
    };
    assert_eq!(exact("2*pi*sqrt(l/g)"), "2*pi*sqrt(l)/sqrt(g)");
    assert_eq!(exact("6.283*l**0.501*g"), "6.283*l**0.501*g");

    let noisy = random.blur(&values(&formula("2*pi*l**0.54*g"), &features), 0.002);
    let best = search(&features, &noisy).found.best;
    assert_eq!(best.template.to_string(), "c0*l**c1*g");
    for (parameter, truth) in best.parameters.iter().zip([std::f64::consts::TAU, 0.54]) {
        let error = parameter.error.unwrap();
        assert!((parameter.value - truth).abs() < 4.0 * error && error < 0.01 * truth);
    }
}

#[test]
fn six_planets_give_keplers_law() {
    // Semi-major axes in AU and periods in days, to four digits.
    let a = [0.3871, 0.7233, 1.0, 1.524, 5.203, 9.537];
    let period = [87.97, 224.7, 365.3, 687.0, 4333.0, 10760.0];
    let best = search(&[("a", &a)], &period).found.best;
    assert_eq!(best.template.to_string(), "c0*a**1.5");
}

#[test]
fn a_short_noisy_line_stays_a_line_and_noise_is_no_law() {
    let (mut lines, mut laws) = (0, 0);
    for seed in 0..40 {
        let mut random = Random::new(seed);
        let x = random.uniform(0.0, 2.0, 24);
        let features = [("x", &x[..])];
        let line = random.blur(&values(&formula("3 + 2*x"), &features), 0.12);
        let best = search(&features, &line).found.best;
        lines += usize::from(best.template.to_string() == "c0 + c1*x");
        let noise: Vec<f64> = x.iter().map(|_| random.normal()).collect();
        let result = search(&features, &noise);
        laws += usize::from(!result.found.best.formula.names().is_empty());
        assert!(result.work < 1000);
    }
    assert!(lines >= 37 && laws <= 2, "{lines} lines, {laws} laws");
}

#[test]
fn errors_count_as_relative_when_the_target_spans_decades() {
    let mut random = Random::new(3);
    let t = random.uniform(250.0, 600.0, 150);
    let features = [("t", &t[..])];
    let truth = values(&formula("5e6*exp(-7000/t)"), &features);
    let target: Vec<f64> = truth
        .iter()
        .map(|y| y * (1.0 + 0.03 * random.normal()))
        .collect();
    let best = search(&features, &target).found.best;
    assert_eq!(best.template.to_string(), "c0*exp(-c1/t)");
    for (found, truth) in values(&best.formula, &features).iter().zip(truth) {
        assert_close(*found, truth, 0.03);
    }
}

#[test]
fn error_bars_weight_the_rows() {
    let mut random = Random::new(5);
    let x = random.uniform(0.1, 10.0, 120);
    let features = [("x", &x[..])];
    let sigma: Vec<f64> = (0..120)
        .map(|row| if row % 2 == 0 { 0.005 } else { 5.0 })
        .collect();
    let mut target = values(&formula("4.2*x/(x + 1.3)"), &features);
    target
        .iter_mut()
        .zip(&sigma)
        .for_each(|(y, sigma)| *y += sigma * random.normal());
    let data = Data {
        sigma: Some(&sigma),
        ..data(&features, &target)
    };
    let best = search_law(data, 0, None, &()).unwrap().found.best;
    assert_eq!(best.template.to_string(), "c0*x/(x + c1)");
    assert_close(best.parameters[1].value, 1.3, 0.01);
    assert_close(best.chi2_per_dof.unwrap(), 1.0, 0.4);
}

struct Impatient {
    /// How many more times it will say that there is time.
    polls: AtomicU64,
    fronts: AtomicU64,
}

impl Observer for Impatient {
    fn is_time_up(&self) -> bool {
        self.polls
            .try_update(Relaxed, Relaxed, |left| left.checked_sub(1))
            .is_err()
    }

    fn see(&self, _: u64, front: &dyn Fn() -> Vec<Fit>) {
        self.fronts.fetch_add(front().len() as u64, Relaxed);
    }
}

#[test]
fn a_search_cut_short_is_repeated_by_its_work_on_any_number_of_threads() {
    let [a, b, target] = rugged(400);
    let features = [("a", &a[..]), ("b", &b[..])];
    let data = data(&features, &target);
    for polls in [0, 45, 900] {
        let observer = Impatient {
            polls: polls.into(),
            fronts: 0.into(),
        };
        let cut = on_threads(2, || search_law(data, 7, None, &observer).unwrap());
        assert!(!cut.is_complete && cut.work <= polls + 32);
        assert_eq!(observer.fronts.into_inner() > 0, polls > 0);
        for threads in [1, 5] {
            assert_eq!(
                on_threads(threads, || search_law(data, 7, Some(cut.work), &())
                    .unwrap()),
                cut
            );
        }
    }
}

#[test]
fn an_approximation_beats_the_polynomial_and_leads_its_front() {
    let [a, b, target] = rugged(400);
    let features = [("a", &a[..]), ("b", &b[..])];
    let data = data(&features, &target);
    let polynomial = search_polynomial(data, DEFAULT_MAX_DEGREE, DEFAULT_MAX_TERMS, &|| false)
        .unwrap()
        .best;
    for work in [64, 1000] {
        let found = search_law(data, 1, Some(work), &()).unwrap().found;
        assert!(found.best.r2 >= polynomial.r2, "{}", found.best.formula);
        assert!(found.front.contains(&found.best) && found.front.len() > 3);
        assert!(found.front.is_sorted_by_key(|fit| fit.formula.complexity()));
    }
}

#[test]
fn no_pole_lies_in_a_gap_of_the_data() {
    let mut random = Random::new(6);
    let x = [random.uniform(0.0, 1.8, 60), random.uniform(2.2, 4.0, 60)].concat();
    let features = [("x", &x[..])];
    let target = random.blur(&values(&formula("1/(x - 2)"), &features), 0.005);
    let best = search_law(data(&features, &target), 0, Some(1500), &())
        .unwrap()
        .found
        .best;
    let between = values(&best.formula, &[("x", &evenly(0.1, 3.9, 100_001))]);
    assert!(
        best.r2 > 0.9 && between.iter().all(|y| y.abs() < 100.0),
        "{}",
        best.formula
    );
}

#[test]
fn a_million_rows_all_count_in_the_constants() {
    let mut random = Random::new(7);
    let (a, b) = (
        random.uniform(1.0, 5.0, 1_000_000),
        random.uniform(1.0, 5.0, 1_000_000),
    );
    let features = [("a", &a[..]), ("b", &b[..])];
    let target = random.blur(&values(&formula("2.7*a**2/b"), &features), 0.01);
    let best = search(&features, &target).found.best;
    assert_eq!(
        (best.template.to_string().as_str(), best.dof),
        ("c0*a**2/b", 999_999)
    );
    assert_close(best.parameters[0].value, 2.7, 3e-4);
}

#[test]
fn three_columns_are_picked_from_fifty() {
    let mut random = Random::new(8);
    let names: Vec<String> = (0..50).map(|i| format!("x{i}")).collect();
    let columns: Vec<Vec<f64>> = names
        .iter()
        .map(|_| random.uniform(1.0, 5.0, 500))
        .collect();
    let features: Vec<_> = names
        .iter()
        .zip(&columns)
        .map(|(name, it)| (&name[..], &it[..]))
        .collect();
    let target = values(&formula("1.7*x41*exp(-0.6*x7/x23)"), &features);
    assert_eq!(
        search(&features, &target).found.best.formula.to_string(),
        "1.7*x41*exp(-0.6*x7/x23)"
    );
}

#[test]
fn degenerate_tables_get_an_answer() {
    let x = evenly(1.0, 9.0, 30);
    let best = |features: Features, target: &[f64]| search(features, target).found.best;
    assert_eq!(best(&[("x", &x)], &[2.5; 30]).formula.to_string(), "2.5");
    assert_eq!(best(&[("x", &x)], &[0.0; 30]).formula.to_string(), "0");
    assert_close(
        values(&best(&[("x", &[1.0; 30])], &x).formula, &[("x", &x)])[0],
        5.0,
        1e-9,
    );
    assert!(best(&[], &x).formula.names().is_empty());
    assert!(best(&[("x", &x[..2])], &[1.0, 7.0]).r2.is_finite());
    for unit in [1e-120, 1e120] {
        let target: Vec<f64> = x.iter().map(|x| unit * x.powf(1.3)).collect();
        assert_eq!(
            best(&[("c0", &x), ("twin", &x)], &target).parameters.len(),
            2,
            "{unit}"
        );
    }
}
