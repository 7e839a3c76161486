//! One table, laid out at random in the ways that people and instruments do, then damaged at
//! random.

use proptest::collection::vec;
use proptest::prelude::*;
use proptest::sample::{Index, select};
use sa_record::{Code, HoldoutRequest, Study};

use crate::{cleaned, prepared, target};

const NAMES: [&str; 5] = ["speed", "load", "depth", "flow", "strain"];
const ABOVE: [&str; 6] = [
    "",
    "# measured on the second rig\n",
    "Cooling experiment\n\n",
    "% gain = 10\n% offset = 0.5\n",
    "Operator: A\nDate: 2024-01-05\n\n",
    "\u{feff}",
];
const BELOW: [&str; 4] = ["", "\n\n", "# end\n", "\nSource: the lab book\n"];
const DAMAGE: [&str; 20] = [
    "",
    ",",
    ";",
    "\t",
    " ",
    "\n",
    "\r",
    "\"",
    "#",
    "-",
    ".",
    "±",
    "(",
    "NA",
    "Total",
    "é",
    "\0",
    "1e999",
    "12/11/2024",
    "-9999",
];

#[derive(Clone, Debug)]
struct Layout {
    separator: &'static str,
    decimal_comma: bool,
    quoted: bool,
    trailing_separator: bool,
    newline: &'static str,
    above: &'static str,
    below: &'static str,
}

impl Layout {
    const CLEAN: Self = Self {
        separator: ",",
        decimal_comma: false,
        quoted: false,
        trailing_separator: false,
        newline: "\n",
        above: "",
        below: "",
    };

    fn write(&self, rows: &[Vec<f64>]) -> String {
        let number = |it: &f64| match self.decimal_comma {
            true => format!("{it:.2}").replace('.', ","),
            false => format!("{it:.2}"),
        };
        let line = |cells: Vec<String>| {
            let quoted = |it: &String| {
                self.quoted
                    || it.contains(self.separator.trim_end()) && self.separator.starts_with(',')
            };
            let cells = cells.iter().map(|it| match quoted(it) {
                true => format!("\"{it}\""),
                false => it.clone(),
            });
            let last = self.trailing_separator.then(String::new);
            Vec::from_iter(cells.chain(last)).join(self.separator) + "\n"
        };
        let header = line(crate::strings(&NAMES[..rows[0].len()]));
        let body = rows
            .iter()
            .map(|row| line(row.iter().map(number).collect()));
        let text = [self.above, &header, &body.collect::<String>(), self.below].concat();
        text.replace('\n', self.newline)
    }
}

prop_compose! {
    fn layout()(
        separator in select(&[",", ", ", ";", "\t", "|", " ", "   "][..]),
        (decimal_comma, quoted, trailing_separator) in any::<(bool, bool, bool)>(),
        newline in select(&["\n", "\r\n", "\r"][..]),
        above in select(&ABOVE[..]),
        below in select(&BELOW[..]),
    ) -> Layout {
        Layout { separator, decimal_comma, quoted, trailing_separator, newline, above, below }
    }
}

fn rows() -> impl Strategy<Value = Vec<Vec<f64>>> {
    let cell = || (-80_000..80_000).prop_map(|it| f64::from(it) / 100.0);
    (2..=NAMES.len()).prop_flat_map(move |width| vec(vec(cell(), width), 6..40))
}

#[test]
fn decimal_commas_between_spaces_are_not_thousands() {
    let read = |text| cleaned(text, &Study::default()).unwrap();
    assert_eq!(
        read("t T\n0,5 273,15\n1,5 274,25\n"),
        "t,T\n0.5,273.15\n1.5,274.25\n"
    );
    assert_eq!(
        read("a,b,c\n1,5 273,15\n2,5 274,25\n"),
        "a,b,c\n1,5273,15\n2,5274,25\n"
    );
}

proptest! {
    #![proptest_config(crate::seed::seeded())]

    #[test]
    fn every_layout_gives_the_clean_table(rows in rows(), layout in layout()) {
        let read = |text| cleaned(text, &Study::default()).map_err(|it| it.code);
        let text = layout.write(&rows);
        prop_assert_eq!(read(&text), read(&Layout::CLEAN.write(&rows)), "{}", text);
    }

    #[test]
    fn a_damaged_one_is_read_or_refused_with_advice(
        rows in rows(),
        layout in layout(),
        damage in vec((any::<Index>(), 0..12usize, select(&DAMAGE[..])), 1..6),
        (predictor, grouped, ordered) in any::<(bool, bool, bool)>(),
    ) {
        let mut bytes = layout.write(&rows).into_bytes();
        for (at, length, piece) in damage {
            let at = at.index(bytes.len() + 1);
            bytes.splice(at..bytes.len().min(at + length), piece.bytes());
        }
        let by = |is_set: bool| is_set.then(|| NAMES[1].to_owned());
        let holdout = HoldoutRequest { group_by: by(grouped), order_by: by(ordered && !grouped), ..Default::default() };
        let study = Study { predictor: Some(predictor), holdout, ..target(NAMES[0]) };
        for problem in [cleaned(&bytes, &study).err(), prepared(&bytes, &study).err()].into_iter().flatten() {
            prop_assert!(problem.code != Code::Internal && !problem.hint.is_empty(), "{problem:?}");
        }
    }
}
