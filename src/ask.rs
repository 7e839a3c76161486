//! `ask`: a study file's keys, as flags.

use std::path::PathBuf;
use std::str::FromStr;

use clap::{Args, ValueEnum};
use sa_record::{CellText, DecimalMark, Goal, HoldoutRequest, Limits, Permissions, Study};

use crate::arguments::Start;

#[derive(Args)]
pub struct Ask {
    /// The question, such as "How does the period depend on the distance?"
    request: String,
    /// A table (CSV, TSV, whitespace-separated text or a spreadsheet), another file, or a solver's folder
    #[arg(long, value_name = "PATH")]
    attach: Vec<PathBuf>,
    /// Let this profile's language model run the study
    #[arg(long, value_name = "PROFILE")]
    model: Option<String>,
    #[command(flatten)]
    pub how: Start,
    #[command(flatten)]
    table: TableFlags,
    #[command(flatten)]
    sealing: SealingFlags,
    #[command(flatten)]
    limits: LimitFlags,
}

#[derive(Args)]
#[command(next_help_heading = "Table")]
struct TableFlags {
    /// The column to explain, if the request does not say
    #[arg(long, value_name = "COLUMN")]
    target: Option<String>,
    /// The columns to explain it from [default: those the request names, or all]
    #[arg(long, value_name = "COLUMNS", value_delimiter = ',')]
    features: Vec<String>,
    /// Columns to leave out
    #[arg(long, value_name = "COLUMNS", value_delimiter = ',')]
    ignore: Vec<String>,
    /// The column with the target's error bars, or `none`
    #[arg(long, value_name = "COLUMN")]
    uncertainty: Option<String>,
    /// Cells that mean "no value", such as -9.99
    #[arg(
        long,
        value_name = "VALUES",
        value_delimiter = ',',
        allow_hyphen_values = true
    )]
    missing: Vec<String>,
    /// Values that look like a code for "no value" but are real
    #[arg(
        long,
        value_name = "VALUES",
        value_delimiter = ',',
        allow_hyphen_values = true
    )]
    not_missing: Vec<String>,
    /// The spreadsheet's sheet
    #[arg(long, value_name = "NAME")]
    sheet: Option<String>,
    /// The decimal mark, where the file leaves it open
    #[arg(long, value_name = "MARK")]
    decimal: Option<Mark>,
    /// Fit this, such as "A*exp(-t/tau)+B", instead of searching
    #[arg(long, allow_hyphen_values = true)]
    formula: Option<String>,
    /// A parameter's starting value; found for you if left out
    #[arg(long, value_name = "NAME=VALUE", value_delimiter = ',', value_parser = pair::<f64>)]
    start: Vec<(String, f64)>,
    /// Train a predictor, which can use text and gaps, instead of searching for a formula
    #[arg(long)]
    predictor: bool,
    /// Leave the result behind as a plugin; needs --allow-publishing
    #[arg(long)]
    reusable: bool,
    /// Apply this published predictor to the table, or `none`
    #[arg(long, value_name = "PLUGIN")]
    tool: Option<String>,
}

#[derive(Args)]
#[command(next_help_heading = "Sealed rows and success")]
struct SealingFlags {
    /// The share of rows to seal [default: 0.2]
    #[arg(long, value_name = "SHARE")]
    holdout_share: Option<f64>,
    /// Seal whole groups of rows that share this column's value
    #[arg(long, value_name = "COLUMN")]
    group_by: Option<String>,
    /// Seal the last rows in this column's order
    #[arg(long, value_name = "COLUMN")]
    order_by: Option<String>,
    /// Score on this separate table, which is kept private
    #[arg(long, value_name = "PATH")]
    holdout_file: Option<PathBuf>,
    /// Accept only if a metric is at least this [default: r2=0.5]
    #[arg(long, value_name = "METRIC=VALUE", value_parser = pair::<f64>)]
    at_least: Vec<(String, f64)>,
    /// Accept only if a metric is at most this
    #[arg(long, value_name = "METRIC=VALUE", value_parser = pair::<f64>)]
    at_most: Vec<(String, f64)>,
    #[arg(
        long,
        default_value_t = 0,
        help = "Changes the split and any random search"
    )]
    seed: u64,
}

#[derive(Args)]
#[command(next_help_heading = "Budget, providers and permissions")]
struct LimitFlags {
    /// The time limit [default: 30; with a model, 4 hours]
    #[arg(long, value_name = "N")]
    max_seconds: Option<f64>,
    /// The most jobs to start [default: 50]
    #[arg(long, value_name = "N")]
    max_steps: Option<u32>,
    /// The most tokens that a model may use [default: 200000]
    #[arg(long, value_name = "N")]
    max_tokens: Option<u64>,
    /// The most that a model may cost; its prices must be known
    #[arg(long, value_name = "USD")]
    max_cost: Option<f64>,
    /// Take a capability from this plugin
    #[arg(long, value_name = "CAPABILITY=PLUGIN", value_parser = pair::<String>)]
    provider: Vec<(String, String)>,
    /// Let the study publish a reusable plugin
    #[arg(long)]
    allow_publishing: bool,
    /// Let the study's code use the network
    #[arg(long)]
    allow_network: bool,
    /// Let the study's code read this path
    #[arg(long, value_name = "PATH")]
    allow_read: Vec<String>,
    /// Let the study's code run where the system cannot confine it
    #[arg(long)]
    allow_unconfined_code: bool,
}

#[derive(Clone, Copy, ValueEnum)]
enum Mark {
    Point,
    Comma,
}

impl Ask {
    pub fn into_study(self) -> Study {
        let Self {
            table,
            sealing,
            limits,
            ..
        } = self;
        let cells = |values: Vec<String>| values.into_iter().map(CellText).collect();
        let mut study = Study {
            goal: self.request,
            providers: limits.provider.into_iter().collect(),
            target: table.target,
            features: table.features,
            ignore: table.ignore,
            uncertainty: table.uncertainty,
            missing: cells(table.missing),
            not_missing: cells(table.not_missing),
            sheet: table.sheet,
            decimal: table.decimal.map(|mark| match mark {
                Mark::Point => DecimalMark::Point,
                Mark::Comma => DecimalMark::Comma,
            }),
            formula: table.formula,
            start: table.start.into_iter().collect(),
            predictor: table.predictor.then_some(true),
            reusable: table.reusable.then_some(true),
            tool: table.tool,
            holdout: HoldoutRequest {
                share: sealing.holdout_share,
                group_by: sealing.group_by,
                order_by: sealing.order_by,
                input: None,
            },
            acceptance: Goal::bounds(sealing.at_least, sealing.at_most),
            budget: Limits {
                steps: limits.max_steps,
                seconds: limits.max_seconds,
                tokens: limits.max_tokens,
                cost_usd: limits.max_cost,
                evaluations: None,
            },
            permissions: Permissions {
                publish_plugins: limits.allow_publishing,
                network: limits.allow_network,
                read_paths: limits.allow_read,
                unconfined_code: limits.allow_unconfined_code,
            },
            seed: sealing.seed,
            ..Study::default()
        };
        study.reasoner.profile = self.model;
        for path in self.attach {
            study.attach(path);
        }
        study.holdout.input = sealing.holdout_file.map(|path| study.attach(path));
        study
    }
}

fn pair<T: FromStr>(text: &str) -> Result<(String, T), String> {
    let (name, value) = text.split_once('=').ok_or("it has no `=`")?;
    let value = value
        .trim()
        .parse()
        .map_err(|_| format!("`{value}` is not a number"))?;
    Ok((name.trim().to_owned(), value))
}
