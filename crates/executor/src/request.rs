//! What a call asks for, and how the capability describes itself to whoever makes one.

use std::collections::{BTreeMap, BTreeSet};

use sa_record::{CapabilitySpec, CellText, Code, Fields, Problem, fields, names};
use serde::{Deserialize, Deserializer};
use serde_json::json;

const MOST_FILES: usize = 64;
const MOST_SOURCE_BYTES: usize = 4 << 20;
const MOST_OUTPUTS: usize = 32;
const MOST_REQUIREMENTS: usize = 256;
const MOST_NAME_BYTES: usize = 200;
const DEFAULT_SECONDS: f64 = 300.0;
const MOST_SECONDS: f64 = 86_400.0;

const DESCRIPTION: &str = "Runs your own program, usually Python, in a new folder that holds only \
    `files` and the artifacts that you pass, each under a file name of your choice \
    (artifacts: {\"table.csv\": \"ARTIFACT NAME\"}). A table is UTF-8 CSV with one header row of \
    column names; an empty cell is missing. An attachment under a name that does not end in .csv is \
    the file as it came. List every package that you import in `requirements`, \
    numpy too. You get back the last 4,000 bytes that it prints, and each file in `outputs` \
    becomes an artifact; nothing else is kept between calls. To hand in a formula for evaluation, \
    write formula.json as {\"formula\": \"2.5*x**2 + 0.1\"} and list it in `outputs`: only the \
    right-hand side, in feature names and fitted numbers, with + - * / ** sqrt exp log sin cos \
    tan tanh asin acos atan abs pi. The program has no input, no network and no other files, \
    unless the contract permits them.";

#[derive(Default, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Request {
    #[serde(default)]
    pub files: BTreeMap<String, String>,
    #[serde(deserialize_with = "words")]
    pub command: Vec<String>,
    #[serde(default)]
    pub outputs: Vec<String>,
    pub timeout_seconds: Option<f64>,
    #[serde(default)]
    pub requirements: Vec<String>,
}

pub(crate) fn spec() -> CapabilitySpec {
    let text = json!({"type": "string"});
    let schema = json!({
        "type": "object",
        "additionalProperties": false,
        "required": ["command"],
        "properties": {
            "files": {
                "description": "The text of each file to write first, by relative path.",
                "type": "object", "additionalProperties": text, "maxProperties": MOST_FILES,
            },
            "command": {
                "description": "The program and its arguments. No shell reads them.",
                "type": "array", "items": {"type": ["string", "number"]}, "minItems": 1,
            },
            "outputs": {
                "description": "Files that the program must write. A .csv, with a header row, \
                    becomes a table, and a .svg a plot.",
                "type": "array", "items": text, "maxItems": MOST_OUTPUTS,
            },
            "timeout_seconds": {
                "type": "number", "exclusiveMinimum": 0, "maximum": MOST_SECONDS,
                "default": DEFAULT_SECONDS,
            },
            "requirements": {
                "description": "PyPI packages, such as numpy or scikit-learn>=1.5.",
                "type": "array", "items": text, "maxItems": MOST_REQUIREMENTS,
            },
        },
    });
    let source = "import json, statistics\n\
        fit = statistics.linear_regression([1, 2, 3], [2.1, 3.9, 6.0])\n\
        print(fit)\n\
        with open('fit.json', 'w') as file:\n    json.dump(fit._asdict(), file)\n";
    let example = json!({
        "files": {"main.py": source},
        "command": ["python", "main.py"],
        "outputs": ["fit.json"],
    });
    CapabilitySpec {
        name: names::EXECUTE.to_owned(),
        description: DESCRIPTION.to_owned(),
        required_inputs: vec!["command".to_owned()],
        input_schema: fields(schema),
        artifact_inputs: [("*".to_owned(), "*".to_owned())].into(),
        example: fields(example),
        cost_hints: [("seconds".to_owned(), 2.0)].into(),
        tags: ["code", "python", "execution"].map(String::from).into(),
        ..CapabilitySpec::default()
    }
}

impl Request {
    /// Checks what the schema cannot.
    pub fn of(inputs: &Fields) -> Result<Self, Problem> {
        let request = Self::deserialize(inputs).map_err(Problem::internal)?;
        for path in request.files.keys().chain(&request.outputs) {
            check_path(path)?;
        }
        let mut seen = BTreeSet::new();
        let mut outputs = request.outputs.iter().map(|it| file_name(it));
        if let Some(twice) = outputs.find(|&it| !seen.insert(it)) {
            let message = format!("Two outputs are called `{twice}`.");
            return Err(invalid(message, "Give each a file name of its own."));
        }
        if request.files.values().map(String::len).sum::<usize>() > MOST_SOURCE_BYTES {
            let message = "`files` is over the limit of 4 MiB.";
            let hint = "Pass data as an artifact.";
            return Err(Problem::new(Code::TooLarge, message, hint));
        }
        Ok(request)
    }

    pub fn program(&self) -> &str {
        self.command.first().map_or("", String::as_str)
    }

    pub fn runs_python(&self) -> bool {
        matches!(self.program(), "python" | "python3")
    }

    pub fn seconds(&self) -> f64 {
        self.timeout_seconds.unwrap_or(DEFAULT_SECONDS)
    }
}

/// A sweep gives numbers.
fn words<'de, D: Deserializer<'de>>(deserializer: D) -> Result<Vec<String>, D::Error> {
    let words = Vec::<CellText>::deserialize(deserializer)?;
    Ok(words.into_iter().map(|it| it.0).collect())
}

/// The last part of a checked path.
pub(crate) fn file_name(path: &str) -> &str {
    path.rsplit('/').next().unwrap_or(path)
}

pub(crate) fn invalid(message: impl Into<String>, hint: impl Into<String>) -> Problem {
    Problem::new(Code::InvalidInput, message, hint)
}

/// The same paths pass on every system, so a study can be repeated on any.
fn check_path(path: &str) -> Result<(), Problem> {
    let is_odd = |c: char| c.is_control() || r#"\:*?"<>|"#.contains(c);
    let mut parts = path.strip_prefix("./").unwrap_or(path).split('/');
    let is_plain = |part: &str| !part.is_empty() && !part.ends_with(['.', ' ']);
    if path.len() <= MOST_NAME_BYTES && !path.contains(is_odd) && parts.all(is_plain) {
        return Ok(());
    }
    let shown = &path[..path.floor_char_boundary(MOST_NAME_BYTES)];
    Err(invalid(
        format!("{shown:?} is not a plain path inside the workspace."),
        "Use a short relative path without `..`, such as `main.py` or `results/fit.csv`.",
    ))
}
