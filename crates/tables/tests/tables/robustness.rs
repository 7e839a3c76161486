use proptest::collection::vec;
use proptest::prelude::*;
use sa_record::{Code, Study};
use sa_tables::{Column, Table, Values};

use crate::{cleaned, filled, prepared, target};

const PIECES: [&str; 36] = [
    ",",
    ",",
    ";",
    "\t",
    " ",
    "\n",
    "\n",
    "\n",
    "\r",
    "\"",
    "#",
    "1",
    "2",
    "30",
    "0.5",
    "-",
    ".",
    "e",
    "±",
    "(",
    ")",
    "x",
    "y",
    "d",
    "NA",
    "Total",
    "2024-01-05",
    "1:2:3",
    "/",
    "é",
    "×10",
    "³",
    "m",
    "\0",
    "\u{feff}",
    "sep=;",
];

fn jumble(most: usize) -> impl Strategy<Value = String> {
    vec(proptest::sample::select(&PIECES[..]), 0..most).prop_map(|it| it.concat())
}

/// A study is refused with advice, or has only finite numbers.
fn check(bytes: &[u8], study: &Study) -> Result<(), TestCaseError> {
    match prepared(bytes, study) {
        Err(problem) => prop_assert!(!problem.hint.is_empty()),
        Ok(found) => {
            for variable in found.study.features.iter().chain([&found.study.target]) {
                let numbers = found.working.numbers(&variable.name)?;
                prop_assert!(numbers.iter().all(|it| it.is_finite()));
            }
        }
    }
    Ok(())
}

proptest! {
    #![proptest_config(ProptestConfig { failure_persistence: None, ..ProptestConfig::default() })]

    #[test]
    fn no_bytes_panic(bytes in vec(any::<u8>(), 0..200), text in jumble(80)) {
        for bytes in [&bytes, text.as_bytes()] {
            check(bytes, &target("y"))?;
            let _ = Table::from_csv(bytes);
        }
    }

    #[test]
    fn no_damage_to_a_table_panics(at in 0..130usize, damage in jumble(6), goal in jumble(6)) {
        let mut file = filled("x;y;dy");
        file.insert_str(at.min(file.len()), &damage);
        let goal = format!("How does y depend on {goal}");
        check(file.as_bytes(), &Study { goal, ..Study::default() })?;
    }

    #[test]
    fn the_stored_form_is_exact(rows in vec((any::<f64>(), jumble(4)), 0..9), width in 1..3usize) {
        let (numbers, texts) = rows.into_iter().unzip();
        let columns = [("x", Values::Numbers(numbers)), ("note", Values::Text(texts))];
        let columns = columns.map(|(name, values)| Column { name: name.to_owned(), values });
        let table = Table { columns: columns[..width].to_vec() };
        prop_assert_eq!(Table::from_csv(&table.to_csv())?, table);
    }
}

#[test]
fn stored_text_is_inert_and_keeps_its_type() {
    let texts = ["=1+1", "'quoted", "007", ""].map(str::to_owned).to_vec();
    let (name, values) = ("note".to_owned(), Values::Text(texts));
    let table = Table {
        columns: vec![Column { name, values }],
    };
    assert_eq!(
        table.to_csv(),
        b"\"note\"\n\"'=1+1\"\n\"''quoted\"\n\"007\"\n\"\"\n"
    );
    assert_eq!(Table::from_csv(&table.to_csv()).unwrap(), table);
    assert!(
        !Table::from_csv(b"x\nsecret\n")
            .unwrap_err()
            .message
            .contains("secret")
    );
}

#[test]
fn tables_past_a_limit_are_refused() {
    for file in ["1,".repeat(2001) + "\n", "1\n".repeat(5_000_001)] {
        assert_eq!(
            cleaned(file, &Study::default()).unwrap_err().code,
            Code::TooLarge
        );
    }
}
