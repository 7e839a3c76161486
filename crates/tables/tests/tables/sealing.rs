use std::collections::BTreeSet;

use sa_record::{Holdout, HoldoutRequest, Problem, ReasonerKind, Study};
use sa_tables::{Prepared, Sealed, Table, prepare, read};

use crate::{generated, prepared, strings, target};

fn curve(rows: usize) -> String {
    generated("x,y", rows, |row| format!("{row},{}", row * row + 1))
}

fn holding(holdout: HoldoutRequest) -> Study {
    Study {
        holdout,
        ..target("y")
    }
}

fn sealed(prepared: &Prepared) -> &Table {
    match &prepared.sealed {
        Sealed::Rows(table) => table,
        Sealed::Folds(_) => panic!("the study is cross-validated"),
    }
}

fn values(table: &Table, column: &str) -> BTreeSet<i64> {
    let numbers = table.numbers(column).expect("the column holds numbers");
    numbers.iter().map(|&it| it as i64).collect()
}

fn against(file: &str, answers: &str) -> Result<Prepared, Problem> {
    let study = target("y");
    let answers = read("answers.csv", answers.as_bytes(), &study)?;
    let sheet = read("data.csv", file.as_bytes(), &study)?;
    prepare(&study, "data", &sheet, Some(("answers", &answers)))
}

/// Looks are counted by the digest, so a change here gives every table a fresh chance.
#[test]
fn the_digest_and_split_stay_the_same_between_releases() {
    let found = prepared(curve(50), &target("y")).unwrap();
    assert_eq!(
        found.study.sha256.to_string(),
        "4d5c1e4885042cbf82da7a102b05c5b17ac6a46e078cf0fb1202074e93120140"
    );
    assert_eq!(
        Vec::from_iter(values(sealed(&found), "x")),
        [11, 13, 19, 26, 29, 30, 32, 33, 36, 45]
    );
}

#[test]
fn the_order_of_rows_and_columns_changes_nothing() {
    // A square grid, so `a` and `b` hold the same values.
    let cells = |row: usize| (row / 8, row % 8, 3 * (row / 8) + (row % 8).pow(2));
    let plain = generated("a,b,y", 64, |row| {
        let (a, b, y) = cells(row);
        format!("{a},{b},{y}")
    });
    let shuffled = generated(";y;b;a", 64, |row| {
        let (a, b, y) = cells(row * 27 % 64);
        format!("{row};{y},0;{b};{a}")
    });
    let [first, second] = [&plain, &shuffled].map(|it| prepared(it, &target("y")).unwrap());
    assert_eq!(first.study.sha256, second.study.sha256);
    assert_eq!(
        (&first.working, &first.sealed),
        (&second.working, &second.sealed)
    );
    let renamed = prepared(plain.replace("a,b,y", "q,p,z"), &target("p")).unwrap();
    assert_eq!(renamed.study.sha256, first.study.sha256);
    let changed = prepared(plain.replace("\n0,1,1\n", "\n1,0,1\n"), &target("y")).unwrap();
    assert_ne!(changed.study.sha256, first.study.sha256);
    let reseeded = prepared(
        &plain,
        &Study {
            seed: 1,
            ..target("y")
        },
    )
    .unwrap();
    assert_ne!(reseeded.sealed, first.sealed);
}

#[test]
fn few_rows_are_cross_validated_only_by_auto() {
    let found = prepared(curve(26), &target("y")).unwrap();
    let Sealed::Folds(folds) = &found.sealed else {
        panic!("no folds")
    };
    let sizes = (0..10).map(|fold| folds.iter().filter(|&&it| it == fold).count());
    assert_eq!(sizes.collect::<Vec<_>>(), [3, 3, 3, 3, 3, 3, 2, 2, 2, 2]);
    let replicates = generated("x,y", 200, |row| format!("{},{row}", row % 5));
    let holdout = prepared(replicates, &target("y")).unwrap().study.holdout;
    assert_eq!(
        holdout,
        Holdout::CrossValidation {
            folds: 5,
            group_by: None
        }
    );
    let mut planned = target("y");
    planned.reasoner.provider = ReasonerKind::Plan;
    let share = |share| {
        holding(HoldoutRequest {
            share: Some(share),
            ..Default::default()
        })
    };
    for (study, sizes) in [
        (planned, (3, 2)),
        (share(0.01), (3, 2)),
        (share(0.99), (3, 2)),
    ] {
        let rows = prepared(curve(5), &study).unwrap().study.rows;
        assert_eq!((rows.working, rows.sealed), sizes);
    }
    assert!(prepared(curve(60), &share(20.0)).is_err());
}

#[test]
fn identical_features_and_groups_stay_on_one_side() {
    let file = generated("x,site,y", 240, |row| {
        format!("{},{},{row}", row / 3, row / 8)
    });
    for group_by in [None, Some("site".to_owned())] {
        for seed in 0..20 {
            let holdout = HoldoutRequest {
                group_by: group_by.clone(),
                ..Default::default()
            };
            let study = Study {
                seed,
                features: strings(&["x"]),
                ..holding(holdout)
            };
            let found = prepared(&file, &study).unwrap();
            assert_eq!(found.study.rows.sealed, 48);
            for column in group_by.iter().map(|it| &**it).chain(["x"]) {
                assert!(
                    values(&found.working, column).is_disjoint(&values(sealed(&found), column))
                );
            }
        }
    }
}

#[test]
fn order_seals_the_last_rows_with_their_ties() {
    let file = generated("day,x,y", 21, |row| {
        format!("2024-01-{},{row},{}", 20 - row / 3, row * row)
    });
    let order_by = Some("day".to_owned());
    let found = prepared(
        file,
        &holding(HoldoutRequest {
            order_by,
            ..Default::default()
        }),
    )
    .unwrap();
    assert_eq!(Vec::from_iter(values(sealed(&found), "x")), [0, 1, 2]);
    assert!(!format!("{:?}", found.study).contains("2024-"));
}

#[test]
fn a_holdout_file_is_matched_by_name_and_its_copies_are_left_out() {
    let found = against(&curve(8), "Y;X\n10;3\n401;20\n;30\n").unwrap();
    assert_eq!(Vec::from_iter(values(sealed(&found), "y")), [10, 401]);
    assert!(!values(&found.working, "x").contains(&3));
    let reasons: Vec<&str> = found
        .study
        .left_out_rows
        .iter()
        .map(|it| &*it.reason)
        .collect();
    assert_eq!(reasons, ["also in answers", "no value for Y in answers"]);
}

#[test]
fn errors_about_a_holdout_file_quote_none_of_it() {
    let files = [
        ("x,y\n1,2\n3,<777\n5,6\n", "Line 3"),
        ("x,y\n1,2\n3,\"1,777\"\n", "Line 3"),
        ("x,y\n1,2\n3,-999\n5,6\n", "line 3"),
        ("x,y\n1,2\n3,4,777\n5,6\n", "Line 3"),
        ("x,y777\n1,2\n3,4\n", "no column `y`"),
        ("x,y\n1,777\n3,777\n", "the same in all sealed rows"),
    ];
    for (answers, cause) in files {
        let shown = format!("{:?}", against(&curve(8), answers).unwrap_err());
        assert!(shown.contains(cause), "{shown}");
        assert!(!shown.contains("777") && !shown.contains("999"), "{shown}");
    }
}

#[test]
fn subjects_measured_at_the_same_times_are_parted_by_subject() {
    let text = generated("subject,t,y", 60, |n| {
        format!("{},{},{}", n / 6, n % 6, n * n % 17)
    });
    let mut study = target("y");
    study.holdout.group_by = Some("subject".to_owned());
    let found = prepared(text, &study).unwrap();
    assert_eq!(found.study.rows.sealed, 12);
    assert!(values(&found.working, "subject").is_disjoint(&values(sealed(&found), "subject")));
}
