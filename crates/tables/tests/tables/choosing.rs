use sa_record::{Code, Problem, Study, TableStudy};

use crate::{filled, generated, prepared, strings, target};

/// `y ~ a b ± dy`.
fn roles(header: &str, study: &Study) -> Result<String, Problem> {
    let study = prepared(filled(header), study)?.study;
    let features: Vec<&str> = study.features.iter().map(|it| &*it.name).collect();
    let bars = study.uncertainty.map(|it| format!(" ± {}", it.name));
    Ok(format!(
        "{} ~ {}{}",
        study.target.name,
        features.join(" "),
        bars.unwrap_or_default()
    ))
}

fn asking(goal: &str) -> Study {
    Study {
        goal: goal.to_owned(),
        ..Study::default()
    }
}

fn fitting(formula: &str) -> Study {
    Study {
        formula: Some(formula.to_owned()),
        ..Study::default()
    }
}

fn reasons(study: &TableStudy) -> Vec<String> {
    let columns = study.left_out_columns.iter();
    columns
        .map(|it| format!("{}: {}", it.column, it.reason))
        .collect()
}

#[test]
fn requests_name_the_target_and_features() {
    let requests = [
        ("How does y depend on x?", "y ~ x"),
        ("how does Y depend on a and x", "y ~ a x"),
        ("How does a depend on x?", "a ~ x"),
        (
            "Here is a table. Find how y varies with x in this data. Thanks!",
            "y ~ x",
        ),
        ("Find y as a function of a", "y ~ a"),
        ("Find a formula for y", "y ~ a T t x"),
        ("Find a formula for y in terms of x, a", "y ~ x a"),
        ("Find a law for a", "a ~ T t x y"),
        ("Predict T from t", "T ~ t"),
        ("Can you model y using x?", "y ~ x"),
        ("Fit a model that explains y", "y ~ a T t x"),
        ("What is the effect of x on y?", "y ~ x"),
        ("How does x affect y?", "y ~ x"),
        ("What determines y?", "y ~ a T t x"),
        ("What does y depend on?", "y ~ a T t x"),
        ("Plot y vs. x", "y ~ x"),
        ("y = f(x, t)", "y ~ x t"),
        ("How does y depend on x and the weather?", "y ~ a T t x"),
        ("How does y depend on everything except a and t?", "y ~ T x"),
        ("How does y depend on a change in x?", "y ~ a T t x"),
    ];
    for (goal, expected) in requests {
        assert_eq!(
            roles("x;a;t;T;y", &asking(goal)).as_deref(),
            Ok(expected),
            "{goal}"
        );
    }
}

#[test]
fn requests_may_use_part_of_a_header() {
    let header = "Orbital period (days);distance_au;Body Mass (g);T, K;Conc.";
    let requests = [
        (
            "Find how the period depends on the distance",
            "Orbital_period ~ distance_au",
        ),
        (
            "How does a planet's body mass depend on T, K?",
            "Body_Mass ~ T",
        ),
        (
            "How does the mass of a planet scale with its period?",
            "Body_Mass ~ Orbital_period",
        ),
        (
            "How does Conc. depend on `Body Mass (g)`?",
            "Conc ~ Body_Mass",
        ),
    ];
    for (goal, expected) in requests {
        assert_eq!(
            roles(header, &asking(goal)).as_deref(),
            Ok(expected),
            "{goal}"
        );
    }
}

#[test]
fn an_unclear_target_is_asked_for() {
    for goal in ["", "Find a law", "What is the relation between x and a?"] {
        let problem = roles("x;a", &asking(goal)).unwrap_err();
        assert!(problem.hint.ends_with("`x`, `a`."), "{goal}");
        assert_eq!(problem.fixes.len(), 2);
    }
    let problem = roles("x;period", &target("perod")).unwrap_err();
    assert_eq!(problem.hint, "Did you mean `period`?");
    assert_eq!(
        roles("ab;AB;x", &target("Ab")).unwrap_err().code,
        Code::AmbiguousTable
    );
}

#[test]
fn listed_features_may_be_headers_with_a_comma() {
    let study = Study {
        features: strings(&["T", "K", "X"]),
        ..target("body mass")
    };
    assert_eq!(
        roles("x;z;T, K;Body Mass (g)", &study).unwrap(),
        "Body_Mass ~ T x"
    );
}

#[test]
fn formulas_name_their_columns() {
    let cases = [
        ("t;V;dV", "A*exp(-t/tau)", "V ~ t ± dV"),
        ("t;V;sigma", "A*exp(-t/tau)", "V ~ t ± sigma"),
        ("t;a;V", "V = A*exp(-t/tau)", "V ~ t"),
        ("T;V", "c*t", "V ~ T"),
        ("Time (s);V", "y = c*time", "V ~ Time"),
        ("lambda;n", "A + B/lambda**2", "n ~ lambda_"),
        (
            "Body Mass (g);rate",
            "c*`Body Mass (g)`**k",
            "rate ~ Body_Mass",
        ),
    ];
    for (header, formula, expected) in cases {
        assert_eq!(
            roles(header, &fitting(formula)).as_deref(),
            Ok(expected),
            "{formula}"
        );
    }
    let study = prepared(filled("T;V"), &fitting("V = c*t")).unwrap().study;
    assert_eq!(study.formula.as_deref(), Some("c*T"));
    for formula in [
        "V = c*V*T",
        "V = c*x",
        "V = c*(T",
        "log(V) = c*T",
        "V = A*t",
    ] {
        let problem = roles("T;a;V", &fitting(formula)).unwrap_err();
        assert_eq!(problem.code, Code::InvalidFormula, "{formula}");
    }
    let start = [("tua".to_owned(), 2.0)].into();
    let problem = roles(
        "t;V",
        &Study {
            start,
            ..fitting("exp(-t/tau)")
        },
    )
    .unwrap_err();
    assert!(problem.hint.contains("`tau`"));
}

#[test]
fn error_bars_are_found_by_name_and_are_never_features() {
    let names = [
        "y_err",
        "yerr",
        "sigma_y",
        "dy",
        "u(y)",
        "Δy",
        "y error",
        "Error in y",
        "e_y",
        "y SD",
    ];
    for name in names {
        let found = roles(&format!("{name};x;dx;y"), &target("y")).unwrap();
        assert!(found.starts_with("y ~ x ± "), "{name}: {found}");
    }
    let cases = [
        ("x;err;y;err", "y ~ x ± err_2"),
        ("x;y;±", "y ~ x ± error"),
        ("x;y;± error", "y ~ x ± error"),
        ("x;y;+/- SD", "y ~ x ± SD"),
        ("x;y;Error bars", "y ~ x ± Error_bars"),
        ("x;sigma;y", "y ~ sigma x"),
        ("x;sex;y;dY", "y ~ dY sex x"),
        ("x;y;y_err_lo;y_err_hi", "y ~ x"),
    ];
    for (header, expected) in cases {
        assert_eq!(roles(header, &target("y")).as_deref(), Ok(expected));
    }
    let weighted = asking("How does y depend on x, weighted by dy?");
    assert_eq!(roles("x;y;dy", &weighted).unwrap(), "y ~ x ± dy");
    let with = |name: &str| Study {
        uncertainty: Some(name.to_owned()),
        ..target("y")
    };
    assert_eq!(roles("x;y;dy", &with("none")).unwrap(), "y ~ x");
    assert_eq!(roles("x;y;w", &with("w")).unwrap(), "y ~ x ± w");
    assert_eq!(
        roles("x;y;y_sd;y_sem", &target("y"))
            .unwrap_err()
            .fixes
            .len(),
        3
    );
    assert!(roles("x;y (V);dy (mV)", &target("y")).is_err());
}

#[test]
fn error_bars_are_found_by_their_sign() {
    for (header, sign) in [("x,y", " ± "), ("x,y,err", ",±"), ("x,y,,", ",±,")] {
        let file = generated(header, 8, |row| format!("{row},{}{sign}0.25", row * row));
        let found = prepared(file, &target("y")).unwrap();
        let bars = found.study.uncertainty.unwrap();
        assert_eq!(found.working.numbers(&bars.name).unwrap(), [0.25; 8]);
        assert_eq!(found.study.features.len(), 1);
    }
}

#[test]
fn the_target_is_never_offered_to_be_left_out() {
    let file = filled("x;y") + "9;n.d.\n";
    let fixes = |name| prepared(&file, &target(name)).unwrap_err().fixes;
    assert!(fixes("x").iter().any(|it| it.key == "ignore"));
    assert!(fixes("y").iter().all(|it| it.key == "missing"));
}

#[test]
fn error_bars_must_be_positive() {
    let file = generated("x,y,y_err", 8, |row| {
        format!("{row},{},{}", row * row, row % 3)
    });
    let problem = prepared(file, &target("y")).unwrap_err();
    assert!(problem.message.starts_with("Line 2 "), "{problem}");
    let slopes = generated("x,y,dy", 8, |row| {
        format!("{row},{},{}.5", row * row, 3 - row as i32)
    });
    assert_eq!(
        prepared(slopes, &target("y")).unwrap().study.features.len(),
        2
    );
}

#[test]
fn columns_and_rows_are_left_out_with_a_reason() {
    let file = generated(",who,day,g,copy,rare,x,y", 12, |row| {
        let y = row * row + 3;
        let rare = if row % 2 == 0 {
            format!("{row}")
        } else {
            String::new()
        };
        let x = if row == 4 {
            "NA".to_owned()
        } else {
            format!("{row}.5")
        };
        format!("{row},n{row},2024-01-{},9.81,{y},{rare},{x},{y}", row + 10)
    });
    let found = prepared(file, &target("y")).unwrap();
    let expected = [
        "x1: it only numbers the rows",
        "who: it holds text",
        "day: it holds dates",
        "g: it is constant",
        "copy: it repeats the target's values",
        "rare: over a fifth of its values are missing",
    ];
    assert_eq!(reasons(&found.study), expected);
    let rows = &found.study.left_out_rows[0];
    assert_eq!(
        (&*rows.reason, &rows.lines[..]),
        ("no value for x", &[6][..])
    );
    let names: Vec<&str> = found.working.columns.iter().map(|it| &*it.name).collect();
    assert_eq!(names, ["x", "y", "who"]);
}

#[test]
fn tables_that_allow_no_study_are_refused() {
    let files = [
        (
            generated("x,y", 4, |it| format!("{it},{}", it * it)),
            "4 usable rows",
        ),
        (generated("x,y", 9, |it| format!("{it},7")), "is constant"),
        (
            generated("x,y", 9, |it| format!("{it},kind{it}")),
            "holds text",
        ),
        (
            generated("x,y", 9, |it| format!("7,{it}")),
            "no column to explain",
        ),
        (
            generated("x,y", 9, |it| format!("{},{it}", it % 2)),
            "2 distinct settings",
        ),
    ];
    for (file, cause) in files {
        let problem = prepared(file, &target("y")).unwrap_err();
        assert!(problem.message.contains(cause), "{problem}");
    }
}

#[test]
fn identifiers_and_an_unlabelled_row_of_totals_are_left_out() {
    let rows = generated("Sample Number,x,y", 9, |n| {
        format!("{},{n},{}", n % 4, n * n)
    });
    let found = prepared(rows + ",36,204\n", &target("y")).unwrap().study;
    assert_eq!((found.features.len(), found.rows.working), (1, 9));
    assert_eq!(found.left_out_columns[0].reason, "it is an identifier");
    assert_eq!(
        found.left_out_rows[0].reason,
        "the totals of the rows above"
    );
}
