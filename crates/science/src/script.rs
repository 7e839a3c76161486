//! A law as a Python script that needs nothing but Python.

use sa_record::{Law, TableStudy};

pub fn inference_source(law: &Law, table: &TableStudy) -> String {
    // A JSON string is a Python string, so a column's label stays text.
    let quoted = |text: &str| serde_json::Value::from(text).to_string();
    let used = law.domain.iter().map(|range| &range.variable);
    let names: Vec<&str> = used.map(|variable| &*variable.name).collect();
    let columns = law.domain.iter().map(|range| {
        let (label, name) = (quoted(&range.variable.label), quoted(&range.variable.name));
        format!("    ({label}, {name}, {:?}, {:?}),\n", range.min, range.max)
    });
    let parts = [
        format!("TARGET = {}\n", quoted(&table.target.name)),
        "# Each column's header, its short name, and the range that was fitted.\n".to_owned(),
        format!("COLUMNS = [\n{}]\n\n\n", columns.collect::<String>()),
        format!(
            "def predict({}):\n    return {}\n",
            names.join(", "),
            law.best.formula
        ),
    ];
    include_str!("predict.py.in").replacen("@MODEL@\n", &parts.concat(), 1)
}
