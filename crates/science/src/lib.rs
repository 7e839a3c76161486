//! The built-in capabilities, their plots and the report.
//!
//! Nothing here touches a file: a capability sees only its [`sa_record::JobContext`].

mod analysis;
mod built_in;
mod columns;
mod data;
mod evaluation;
mod knowledge;
mod law;
mod plot;
mod report;
mod sample;
mod script;
mod text;
mod toy;

pub use law::{describe, predict};
pub use report::{ReportFile, report};
pub use script::inference_source;

use built_in::provider;

/// Every capability that runs in process, with the plugin that provides it.
pub fn built_ins() -> Vec<sa_record::Provider> {
    vec![
        provider::<data::Profile>("core.data"),
        provider::<data::Transform>("core.data"),
        provider::<analysis::Statistics>("core.analysis"),
        provider::<analysis::FitFormula>("core.analysis"),
        provider::<analysis::DrawPlot>("core.analysis"),
        // The first provider of a capability is its default.
        provider::<analysis::SearchLaws>("ml.law_search"),
        provider::<analysis::SearchPolynomials>("ml.polynomial"),
        provider::<evaluation::Regression>("core.evaluation"),
        provider::<evaluation::Classification>("core.evaluation"),
        provider::<knowledge::Record>("core.knowledge"),
        provider::<knowledge::Search>("core.knowledge"),
        provider::<report::InterimReport>("core.reporting"),
        provider::<toy::Toy>("toy"),
    ]
}
