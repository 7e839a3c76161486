use sa_laws::Formula;
use sa_record::{Candidate, Law, Parameter};
use sa_science::{describe, predict};
use sa_tables::Table;

use crate::bench::*;

fn candidate(formula: &str) -> Candidate {
    Candidate {
        formula: formula.to_owned(),
        ..Candidate::default()
    }
}

fn law(candidate: &Candidate, rows: &Table) -> Law {
    let law = describe(candidate, &study(rows), rows).unwrap();
    let stored = serde_json::to_string(&law).unwrap();
    assert_eq!(serde_json::from_str::<Law>(&stored).unwrap(), law);
    law
}

#[test]
fn a_prediction_is_finite_or_fails_without_saying_where() {
    let features = table(&[("x", &[4.0, -8642.0])]);
    assert_eq!(
        predict(&candidate("2*x"), &features, 2).unwrap(),
        [8.0, -17284.0]
    );
    assert_eq!(
        predict(&candidate("3"), &table(&[]), 2).unwrap(),
        [3.0, 3.0]
    );
    for formula in ["sqrt(x)", "y"] {
        let problem = predict(&candidate(formula), &features, 2).unwrap_err();
        assert!(
            !format!("{problem:?}").contains(char::is_numeric),
            "{problem}"
        );
    }
}

#[test]
fn a_law_is_measured_on_the_working_rows() {
    let mut line = candidate("0.500090909*x + 3.000090909");
    line.rivals = vec!["log(x - 9)".to_owned(), "not a (formula".to_owned()];
    let law = law(&line, &anscombe());
    near(law.best.working_r2, 0.666542460);
    assert_eq!(law.best.typeset.text, "y = 0.5001*x + 3");
    assert_eq!((law.domain[0].min, law.domain[0].max), (4.0, 14.0));
    assert_eq!((law.is_constant, law.structure), (false, None));
    assert_eq!((law.rivals.len(), law.rivals[0].working_r2), (1, None));
}

#[test]
fn a_line_through_a_parabola_shows_structure() {
    let x: Vec<f64> = (0..40).map(f64::from).collect();
    let y: Vec<f64> = x.iter().map(|x| x * x).collect();
    let law = law(&candidate("39*x - 247"), &table(&[("x", &x), ("y", &y)]));
    assert_eq!(law.structure.unwrap(), "a pattern along x");
}

#[test]
fn terms_that_cancel_are_printed_with_the_digits_that_they_need() {
    let x = X.map(|x| x + 2000.0);
    let rows = table(&[("x", &x), ("y", &x.map(|x| 1.234567 * x - 2470.0))]);
    let law = law(&candidate("1.234567*x - 2470"), &rows);
    let shown = Formula::parse(&law.best.typeset.text["y = ".len()..]).unwrap();
    let at_2010 = shown.evaluate(&[("x", &[2010.0])], 1).unwrap()[0];
    assert!((at_2010 - 11.47967).abs() < 0.01, "{shown}");
}

#[test]
fn parameters_that_are_not_the_formulas_are_dropped() {
    let claiming = |value| Candidate {
        template: Some("a*x".to_owned()),
        parameters: vec![Parameter {
            name: "a".to_owned(),
            value,
            error: Some(0.03),
            text: "proven".to_owned(),
        }],
        ..candidate("0.8*x")
    };
    assert_eq!(
        law(&claiming(0.8), &anscombe()).parameters[0].text,
        "0.80 ± 0.03"
    );
    assert_eq!(law(&claiming(0.9), &anscombe()).parameters, []);
}

#[test]
fn a_formula_that_is_undefined_on_some_rows_can_still_be_stored() {
    let rows = table(&[("x", &X), ("y", &Y), ("sigma", &[1.0; 11])]);
    let law = law(&candidate("1/(x - 9)"), &rows);
    assert_eq!((law.best.working_r2, law.chi2_per_dof), (None, None));
}
