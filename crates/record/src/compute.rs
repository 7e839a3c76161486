//! Where a study's heavy jobs run.

use serde::{Deserialize, Serialize};
use utoipa::ToSchema;

use crate::CellText;

/// Each setting that is left out is the cluster's default. All apply to each job.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize, ToSchema)]
#[serde(default, deny_unknown_fields)]
pub struct Compute {
    pub kind: ComputeKind,
    pub partition: Option<String>,
    pub account: Option<String>,
    pub cpus: Option<u32>,
    /// As Slurm writes it: `4G`.
    pub memory: Option<CellText>,
    /// As Slurm writes it: minutes, or `1:30:00`.
    pub time: Option<CellText>,
    /// A folder that this machine and the nodes both see at this path.
    pub work_dir: Option<String>,
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize, ToSchema)]
#[serde(rename_all = "snake_case")]
pub enum ComputeKind {
    #[default]
    Local,
    Slurm,
}

impl Compute {
    /// The settings that are given, each under its name in `sbatch`.
    pub fn options(&self) -> Vec<(&'static str, String)> {
        let text = |it: &Option<CellText>| it.clone().map(|it| it.0);
        let options = [
            ("partition", self.partition.clone()),
            ("account", self.account.clone()),
            ("cpus-per-task", self.cpus.map(|it| it.to_string())),
            ("mem", text(&self.memory)),
            ("time", text(&self.time)),
        ];
        options
            .into_iter()
            .filter_map(|it| Some((it.0, it.1?)))
            .collect()
    }
}
