//! The contract in plain words, the same in the preview, the terminal and the report.

use serde::Serialize;
use utoipa::ToSchema;

use crate::narration::amounts;
use crate::{
    Compute, Contract, Holdout, LeftOutRows, Limits, ReasonerKind, ReasonerSpec, TableStudy,
    ToolTask, Visibility, count,
};

#[derive(Clone, Debug, PartialEq, Serialize, ToSchema)]
pub struct Term {
    pub title: String,
    /// Plain text, never markup.
    pub lines: Vec<String>,
}

impl Contract {
    pub fn terms(&self) -> Vec<Term> {
        let table = self.table.as_ref();
        let terms = [
            ("Data", self.data_terms()),
            ("Columns", table.map(columns).unwrap_or_default()),
            ("Left out", self.left_out_terms()),
            ("Sealed", table.map(sealing).unwrap_or_default()),
            ("Success", self.success_terms()),
            ("Tool", self.tool_terms()),
            ("Capabilities", self.capability_terms()),
            ("Reasoner", self.reasoner_terms()),
            ("Cluster", self.compute.iter().flat_map(cluster).collect()),
            ("Budget", vec![self.budget_term()]),
            ("Permissions", self.permission_terms()),
        ];
        let present = terms.into_iter().filter(|(_, lines)| !lines.is_empty());
        let term = |(title, lines): (&str, _)| Term {
            title: title.to_owned(),
            lines,
        };
        present.map(term).collect()
    }

    fn data_terms(&self) -> Vec<String> {
        let files = self.inputs.iter().map(|input| match input.visibility {
            Visibility::Public => input.file_name.clone(),
            Visibility::EvaluatorPrivate => format!("{}, kept private", input.file_name),
        });
        let notes = self.table.iter().flat_map(|table| table.notes.clone());
        files.chain(notes).collect()
    }

    fn left_out_terms(&self) -> Vec<String> {
        let columns = self.table.iter().flat_map(|it| &it.left_out_columns);
        let columns = columns.map(|it| format!("Column {}: {}", it.column, it.reason));
        let rows = self.table.iter().flat_map(|it| &it.left_out_rows);
        let elsewhere = self.inputs.iter().flat_map(|input| {
            let rows = input.left_out_rows.iter();
            rows.map(|it| format!("In {}, {}", input.file_name, left_out(it)))
        });
        columns.chain(rows.map(left_out)).chain(elsewhere).collect()
    }

    fn success_terms(&self) -> Vec<String> {
        if self.acceptance.is_empty() {
            return vec!["The work finishes. Nothing is independently scored.".to_owned()];
        }
        if matches!(self.tool, Some(ToolTask::SolverAdapter { .. })) {
            let check = "Control finds that the package holds just the solver, the adapter and \
                its passed smoke test. The solver's results are not judged.";
            return vec![check.to_owned()];
        }
        let rows = self.table.as_ref().map_or("", |_| " on sealed rows");
        let criteria = self.acceptance.iter();
        criteria
            .map(|it| format!("{it}{rows}, as measured by {}", it.capability))
            .collect()
    }

    fn tool_terms(&self) -> Vec<String> {
        let line = match (&self.tool, self.permissions.publish_plugins) {
            (None, false) => return Vec::new(),
            (None | Some(ToolTask::Predictor | ToolTask::SolverAdapter { .. }), _)
                if self.reproduces.is_some() =>
            {
                "None is published by a reproduction."
            }
            (None, true) => "None is published: the request does not ask for a reusable one.",
            (Some(ToolTask::Predictor), false) => {
                "None is published: the request asks for one, but publishing is not allowed."
            }
            (Some(ToolTask::Predictor), true) => {
                "An accepted result is published as a plugin, and enabled for later studies."
            }
            (Some(ToolTask::Apply { plugin }), _) => {
                return vec![format!(
                    "{plugin} predicts each row, and flags those outside its validity domain."
                )];
            }
            (Some(ToolTask::SolverAdapter { solver, .. }), _) => {
                let found = solver.executables.iter().map(|it| {
                    let foreign = if it.runs_here {
                        ""
                    } else {
                        ", which cannot run here"
                    };
                    format!("{}: a program for {}{foreign}", it.path, it.platform)
                });
                let caution = "An adapter for the solver is published as a plugin. The solver \
                    will be run, and nothing checks whether it is safe.";
                return [caution.to_owned()].into_iter().chain(found).collect();
            }
        };
        vec![line.to_owned()]
    }

    fn capability_terms(&self) -> Vec<String> {
        let leases = self.capabilities.iter();
        leases
            .map(|it| format!("{} from {} {}", it.name, it.provider, it.version))
            .collect()
    }

    fn reasoner_terms(&self) -> Vec<String> {
        let reasoner = &self.reasoner;
        let how = match reasoner.provider {
            ReasonerKind::Auto => "Built-in rules".to_owned(),
            ReasonerKind::Plan => format!("A plan of {}", count(reasoner.steps.len(), "step")),
            ReasonerKind::Plugin => "The plugin's own reasoner".to_owned(),
            ReasonerKind::Replay => {
                let original = self.reproduces.map(|it| it.to_string()).unwrap_or_default();
                format!("The recorded actions of run {original}")
            }
            ReasonerKind::External => {
                let how =
                    "An outside agent. It sees the public part of the run, never a sealed row";
                return vec![format!("{how}; seed {}.", self.seed)];
            }
            _ => return self.model_terms(),
        };
        vec![format!(
            "{how}, seed {}. Nothing is sent to a model.",
            self.seed
        )]
    }

    fn model_terms(&self) -> Vec<String> {
        let ReasonerSpec {
            provider,
            model,
            base_url,
            ..
        } = &self.reasoner;
        let model = model.as_deref().unwrap_or("The default model");
        let place = base_url
            .as_ref()
            .map(|url| format!(" at {url}"))
            .unwrap_or_default();
        let data = match self.table {
            Some(_) => {
                "column names, and what its jobs find in the working rows. Sealed rows are never sent"
            }
            None if matches!(self.tool, Some(ToolTask::SolverAdapter { .. })) => {
                "the solver's README and file names, and what its jobs print"
            }
            None => "the names of public files, and what its jobs find in them",
        };
        let who = format!("{model}, through {provider}{place}; seed {}.", self.seed);
        let sent = format!("It is sent the question, your notes, {data}.");
        let proposed = self
            .proposal
            .iter()
            .map(|it| format!("It proposed these terms, in its own words: {}", it.reason));
        [who, sent].into_iter().chain(proposed).collect()
    }

    fn budget_term(&self) -> String {
        let evaluates = self
            .capabilities
            .iter()
            .any(|it| self.is_evaluator(&it.name));
        amounts(&Limits {
            steps: Some(self.budget.steps),
            seconds: Some(self.budget.seconds),
            evaluations: evaluates.then_some(self.budget.evaluations),
            tokens: self.budget.tokens,
            cost_usd: self.budget.cost_usd,
        })
    }

    fn permission_terms(&self) -> Vec<String> {
        let allowed = &self.permissions;
        let flags = [
            (allowed.publish_plugins, "May publish a reusable plugin"),
            (allowed.network, "Code may use the network"),
            (allowed.unconfined_code, "Code may run unconfined"),
        ];
        let flags = flags.iter().filter(|it| it.0).map(|it| it.1.to_owned());
        let paths = allowed.read_paths.iter();
        flags
            .chain(paths.map(|path| format!("Code may read {path}")))
            .collect()
    }
}

fn cluster(compute: &Compute) -> [String; 2] {
    let options = compute.options().into_iter();
    let options: String = options
        .map(|(name, value)| format!(" --{name}={value}"))
        .collect();
    let folder = compute.work_dir.as_deref().unwrap_or_default();
    [
        format!("Code and plugins' jobs run on Slurm: sbatch{options}"),
        format!("Their inputs pass through {folder}. No key or sealed row is sent."),
    ]
}

fn columns(table: &TableStudy) -> Vec<String> {
    let features: Vec<&str> = table.features.iter().map(|it| &*it.label).collect();
    let what = match (table.predictor, table.classify) {
        (false, _) => "",
        (true, false) => "A predictor of ",
        (true, true) => "A classifier of ",
    };
    let relation = format!("{what}{} from {}", table.target.label, features.join(", "));
    let weights = table.uncertainty.iter();
    let weights = weights.map(|it| format!("Weighted by the error bars in {}", it.label));
    let formula = table.formula.iter().map(|it| format!("Your formula: {it}"));
    [relation]
        .into_iter()
        .chain(weights)
        .chain(formula)
        .collect()
}

fn left_out(rows: &LeftOutRows) -> String {
    let lines: Vec<String> = rows.lines.iter().map(usize::to_string).collect();
    let word = if rows.count == 1 { "line" } else { "lines" };
    let more = if rows.count > lines.len() {
        ", …"
    } else {
        ""
    };
    let (how_many, lines) = (count(rows.count, "row"), lines.join(", "));
    format!("{how_many}: {} ({word} {lines}{more})", rows.reason)
}

fn sealing(table: &TableStudy) -> Vec<String> {
    let (sealed, working) = (table.rows.sealed, table.rows.working);
    let share = format!("{sealed} of {} rows", sealed + working);
    let how = match &table.holdout {
        Holdout::Random => format!("{share}, chosen at random"),
        Holdout::Group { column } => format!("{share}, in whole groups by {column}"),
        Holdout::Order { column } => format!("The last {share}, in order of {column}"),
        Holdout::File { input } => format!("The {sealed} rows of {input}; {working} are fitted"),
        Holdout::CrossValidation { folds, group_by } => {
            let by = group_by.as_ref().map(|column| format!(" by {column}"));
            format!(
                "Each of {folds} folds{} in turn, with the whole fit repeated on the rest. \
                 The final {} is then fitted on all {working} rows.",
                by.unwrap_or_default(),
                if table.predictor {
                    "predictor"
                } else {
                    "formula"
                }
            )
        }
    };
    let caution = table.is_provisional().then(|| {
        "One holdout of so few rows is partly luck, so the verdict is provisional.".to_owned()
    });
    [how].into_iter().chain(caution).collect()
}
