use sa_record::{Code, ColumnKind, DecimalMark, Study};
use sa_tables::{is_table, read};

use crate::{cells, cleaned, filled, generated, prepared, strings, target};

const CLEAN: &str = "t,y\n0.5,1200\n1.5,-3.25\n2,0.004\n";

#[test]
fn every_way_of_saving_gives_the_clean_table() {
    let long_preamble = generated("Logger export", 60, |it| format!("Setting {it},{it}")) + CLEAN;
    let spoken_preamble = generated("Logger export", 60, |it| format!("Gain: {it}")) + CLEAN;
    let files = [
        CLEAN,
        &long_preamble,
        &spoken_preamble,
        "\u{feff}t,y\r\n0.5,1200\r\n1.5,-3.25\r\n2,0.004",
        "t,y\r0.5,1200\r1.5,-3.25\r2,0.004\r",
        "t;y\n0,5;1.200\n1,5;-3,25\n2;0,004\n",
        "sep=;\nt;y;\n0,5;1 200;\n1,5;−3,25;\n2;4E-3;\n;;\n",
        "t,y\n\"0,5\",1200\n\"1,5\",\"-3,25\"\n2,\"0,004\"\n",
        "t\ty\n0.5\t1,200\n\n1.5\t-3.25\n2\t0.004\n",
        "t\t\ty\n0.5\t\t1200\n1.5\t-3.25\n2\t\t\t0.004\n",
        "t y\n0.5\t1200\n1.5\t-3.25\n2\t0.004\n",
        "  t      y\n -----  -----\n  0.5   1.2D+03\n  1.5  -3.25  # checked\n  2     4.0d-3\n",
        "t y\n0,5 1200\n1,5 -3,25\n2 0,004\n",
        "# Run 7, \"cold\n# t y\n5e-1 1.2e3\n1.5 -3.25\n2 0.004\n",
        "# t y\n0.5,1200\n1.5,-3.25\n2,0.004\n",
        "% columns: t [s], y [m]\n0.5 1200\n1.5 -3.25\n2 0.004\n",
        "# t y\n# s m\n0.5 1200\n1.5 -3.25\n2 0.004\n",
        "Cooling run\nt (s)  y (m)\n0.5 1200\n1.5 -3.25\n2 0.004\nEnd of the file\n",
        "Cooling run,\nOperator,Kim\n,\nt,y\ns,mV\n0.5,1200\n1.5,-3.25\n2,0.004\n",
        "t,y\ns,cells/mL\n0.5,1200\n1.5,-3.25\n2,0.004\n",
        "t,y\n[s],[furlong]\n0.5,1200\n1.5,-3.25\n2,0.004\n",
        "t,y\n0.5,1200\n1.5,-3.25\n2,0.004\nTotal,1196.754\nMax,1200\n\nSource: the lab\n",
        "t,y\n0.5,1200\nt,y\n1.5,-3.25\n#1.7,8\n2,0.004\n",
        "\"t\", \"y\"\n\"0.5\", \"1,200.0\"\n\"1.5\", \"-3.25\"\n\"2\", \"0.004\"\n",
        "| t | y |\n|---|---|\n| 0.5 | 1.2×10³ |\n| 1.5 | -3.25 |\n| 2 | 4x10^-3 |\n",
        "t,y\n0.5 s,1200%\n1.5 s,-3.25%\n2s,0.004 %\n",
    ];
    for file in files {
        assert_eq!(
            cleaned(file, &Study::default()).as_deref(),
            Ok(CLEAN),
            "{file}"
        );
    }
}

#[test]
fn encodings_give_the_same_headers() {
    let text = "Länge (µm),T (°C)\n1,2\n3,4\n";
    let units = || "\u{feff}".encode_utf16().chain(text.encode_utf16());
    let files: [Vec<u8>; 4] = [
        text.replace('ä', "a\u{308}").into(),
        units().flat_map(u16::to_le_bytes).collect(),
        units().flat_map(u16::to_be_bytes).collect(),
        text.chars().map(|it| it as u8).collect(),
    ];
    for file in files {
        let outline = read("a", &file, &Study::default()).unwrap().outline("a");
        let labels: Vec<_> = outline
            .columns
            .iter()
            .map(|it| &*it.variable.label)
            .collect();
        assert_eq!(labels, ["Länge (µm)", "T (°C)"]);
    }
}

#[test]
fn headers_that_are_absent_short_or_odd_lose_no_row() {
    let files = [
        ("1 2\n3 4\n5 6\n", "x1,x2\n1,2\n3,4\n5,6\n"),
        ("0,1\n3,4\n", "x1,x2\n0,1\n3,4\n"),
        ("1,\n1,2\n3,4\n5,6\n", "x1,x2\n1,\n1,2\n3,4\n5,6\n"),
        (
            "My results\n1.5 2 3\n4.5 5 6\n",
            "x1,x2,x3\n1.5,2,3\n4.5,5,6\n",
        ),
        (
            "\"a\" \"b\"\n\"1\" 2 3\n\"4\" 5 6\n",
            "x1,a,b\n1,2,3\n4,5,6\n",
        ),
        (
            "a,b\nFiat 128,2,3\nVolvo,5,6\n",
            "\"x1\",a,b\n\"Fiat 128\",2,3\n\"Volvo\",5,6\n",
        ),
        (",0,1\n0,2.5,3\n1,5,6\n", "x1,x_0,x_1\n0,2.5,3\n1,5,6\n"),
        (
            "nm,400,500\n1,2,3\n4,5,6\n7,8,9\n",
            "nm,x_400,x_500\n1,2,3\n4,5,6\n7,8,9\n",
        ),
        ("# two words\nm,V\n1,2\n3,4\n", "m,V\n1,2\n3,4\n"),
        (
            "site,2019,2020\nA,1,2\nB,3,4\n",
            "\"site\",x_2019,x_2020\n\"A\",1,2\n\"B\",3,4\n",
        ),
        ("Na,K\n1,2\n3,4\n", "Na,K\n1,2\n3,4\n"),
        ("y,y\n1,2\n3,4\n", "y_1,y_2\n1,2\n3,4\n"),
        ("x,y\n#N/A,2\n3,-\n5,6\n", "x,y\n,2\n3,\n5,6\n"),
        ("id,x\n#1,2\n#2,4\n", "\"id\",x\n\"#1\",2\n\"#2\",4\n"),
        ("who,x\nAl,2\nMax,4\n", "\"who\",x\n\"Al\",2\n\"Max\",4\n"),
        (
            "who,x\nAl,2\nBo,3\nCy,NA\n",
            "\"who\",x\n\"Al\",2\n\"Bo\",3\n\"Cy\",\n",
        ),
        (
            "a,b\nx,y\nz,w\nq,r\n",
            "\"a\",\"b\"\n\"x\",\"y\"\n\"z\",\"w\"\n\"q\",\"r\"\n",
        ),
        ("x\n1\n2\n", "x\n1\n2\n"),
    ];
    for (file, clean) in files {
        assert_eq!(
            cleaned(file, &Study::default()).as_deref(),
            Ok(clean),
            "{file}"
        );
    }
}

#[test]
fn headers_become_safe_names_with_units() {
    let expected = [
        ("Body Mass (g)", "Body_Mass", Some("g")),
        ("T, K", "T", Some("K")),
        ("t / s", "t", Some("s")),
        ("a (AU)", "a", Some("AU")),
        ("v[m/s]", "v", Some("m/s")),
        ("E", "E", None),
        ("lambda", "lambda_", None),
        ("log(T)", "log_T", None),
        ("1/T", "inverse_T", None),
        ("R²", "R2", None),
        ("θ", "θ", None),
        ("p (Pa)", "p_Pa", Some("Pa")),
        ("p (bar)", "p_bar", Some("bar")),
    ];
    let file = filled(&expected.map(|it| it.0).join(";"));
    let outline = read("a", file.as_bytes(), &Study::default())
        .unwrap()
        .outline("a");
    let found = outline.columns.iter().map(|it| &it.variable);
    let found: Vec<_> = found
        .map(|it| (&*it.label, &*it.name, it.unit.as_deref()))
        .collect();
    assert_eq!(found, expected);
}

#[test]
fn error_bars_in_cells_become_a_column() {
    let cells = [
        "1.23 ± 0.04",
        "1.23+/-0.04",
        "1.23(4)",
        "(123 ± 4)e-2",
        "12.3(4)e-1",
    ];
    let file = generated("x y", 5, |row| format!("1 {}", cells[row]));
    let clean = generated("x,y,y_error", 5, |_| "1,1.23,0.04".to_owned());
    assert_eq!(cleaned(file, &Study::default()).unwrap(), clean);
}

#[test]
fn an_open_decimal_mark_is_asked_about() {
    let file = "x\ty\n1\t1,234\n2\t5,678\n";
    let problem = cleaned(file, &Study::default()).unwrap_err();
    assert_eq!(problem.code, Code::AmbiguousTable);
    assert!(
        problem
            .message
            .starts_with("Line 2 of data.csv, column `y`: `1,234`")
    );
    assert_eq!(problem.fixes[0].key, "decimal");
    let with = |mark| Study {
        decimal: Some(mark),
        ..Study::default()
    };
    assert_eq!(
        cleaned(file, &with(DecimalMark::Point)).unwrap(),
        "x,y\n1,1234\n2,5678\n"
    );
    assert_eq!(
        cleaned(file, &with(DecimalMark::Comma)).unwrap(),
        "x,y\n1,1.234\n2,5.678\n"
    );
    assert!(cleaned("x;y\n1;850\n2;1.200\n", &Study::default()).is_err());
}

#[test]
fn a_stray_cell_stops_only_a_study_that_uses_it() {
    for stray in ["<0.01", "1.2.3", "inf", "n.d.", "5 mg", "(2.5)", "1e999"] {
        for place in [0, 3, 7] {
            let z = |row| {
                if row == place {
                    stray.to_owned()
                } else {
                    format!("{row}.5")
                }
            };
            let file = generated("z,x,y", 8, |row| format!("{},{row},{}", z(row), row * row));
            let problem = prepared(&file, &target("y")).unwrap_err();
            let start = format!("Line {} of data.csv, column `z`: `{stray}`", place + 2);
            assert!(problem.message.starts_with(&start), "{problem}");
            let ignoring = Study {
                ignore: strings(&["z"]),
                ..target("y")
            };
            assert_eq!(prepared(&file, &ignoring).unwrap().working.rows(), 8);
            let missing = Study {
                missing: cells(&[stray]),
                ..target("y")
            };
            assert_eq!(prepared(&file, &missing).unwrap().working.rows(), 7);
        }
    }
}

#[test]
fn rows_that_would_shift_or_vanish_are_refused() {
    let files = [
        ("x,y\n1,2\n3,4,5\n6,7\n", "Line 3"),
        ("x,y\n1,5,2\n3,5,4\n6,5,7\n", "Line 2"),
        ("x y z\n1 2 3\n4 6\n7 8 9\n", "Line 3"),
        (
            "x,note\r\n\r\n1,\"a\r\nb\"\r\n2,\"open\r\n3,c\r\n",
            "line 5",
        ),
        ("x,note\n1,same\n2,\"\n3,\"\n4,other\n", "line 3"),
        ("x,y\n1,2\n3,4\n\na,b\n5,6\n7,8\n", "Line 5"),
    ];
    for (file, place) in files {
        let problem = cleaned(file, &Study::default()).unwrap_err();
        assert!(problem.message.contains(place), "{file}: {problem}");
    }
}

#[test]
fn suspected_codes_are_raised_together_and_can_be_settled() {
    let file = generated("days,sdev,y", 30, |row| match row {
        0..5 => format!("-1,-9.99,{row}"),
        _ => format!("{row},0.{row},{row}"),
    });
    let problem = cleaned(&file, &Study::default()).unwrap_err();
    assert!(
        problem
            .message
            .contains("-1 in `days` (5 cells, from line 2); -9.99 in `sdev`")
    );
    assert_eq!(problem.fixes[0].values, ["-1", "-9.99"]);
    let study = Study {
        missing: cells(&["-9.990"]),
        not_missing: cells(&["-1"]),
        ..Study::default()
    };
    assert!(
        cleaned(&file, &study)
            .unwrap()
            .starts_with("days,sdev,y\n-1,,0\n")
    );
}

#[test]
fn only_values_that_stand_apart_are_suspected() {
    let is_suspected = |values: &str| {
        let file = format!("x\n{}\n", values.replace(' ', "\n"));
        cleaned(file, &Study::default()).is_err()
    };
    for codes in [
        "3 -999 5 8",
        "-20 -999 15 3",
        "21.5 9999 19 20",
        "31 -1 35 40",
        "-999 -999 4",
    ] {
        assert!(is_suspected(codes), "{codes}");
    }
    for real in [
        "-1 0 1 2 3",
        "-1 1 -1 1",
        "-1 0 1 -1 0 1",
        "97 98 99 96",
        "-1000 -999 -998",
    ] {
        assert!(!is_suspected(real), "{real}");
    }
}

#[test]
fn dates_count_days_however_they_are_written() {
    let ways: [fn(usize) -> String; 8] = [
        |day| format!("2024-03-{day} 12:00:00"),
        |day| format!("2024-03-{day}T14:00:00+02:00"),
        |day| format!("{day}/03/2024 12:00"),
        |day| format!("3/{day}/24 12:00 PM"),
        |day| format!("{day}.03.2024 12:00"),
        |day| format!("{day} Mar 2024 12:00"),
        |day| format!("2024/03/{day} 12:00"),
        |day| format!("{}.5", 45_351 + day),
    ];
    for way in ways {
        let file = generated("date,y", 6, |row| format!("{},{row}", way(10 + row)));
        let working = prepared(&file, &target("y")).unwrap().working;
        let days: Vec<f64> = working
            .numbers("y")
            .unwrap()
            .iter()
            .map(|it| it + 0.5)
            .collect();
        assert_eq!(working.numbers("date").unwrap(), days, "{file}");
    }
    let open = generated("date,y", 6, |row| format!("0{}/03/2024,{row}", row + 1));
    assert_eq!(
        prepared(&open, &target("y")).unwrap_err().code,
        Code::AmbiguousTable
    );
    let outline = read("a", open.as_bytes(), &Study::default())
        .unwrap()
        .outline("a");
    assert_eq!(outline.columns[0].kind, ColumnKind::Date);
}

#[test]
fn lines_are_counted_across_blocks_and_quoted_line_ends() {
    let note = format!("\"{}\nmore\"", "long ".repeat(40));
    let file = generated("x,note", 12_000, |row| format!("{row},{note}")) + "1.2.3,a\n4,b\n";
    let problem = cleaned(file, &Study::default()).unwrap_err();
    assert!(problem.message.starts_with("Line 24002 "), "{problem}");
}

#[test]
fn tables_are_known_by_extension() {
    assert!(["a.CSV", "a.b.xlsx", "readings"].into_iter().all(is_table));
    assert!(!is_table("paper.pdf"));
}
