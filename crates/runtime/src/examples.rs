//! The example studies that are compiled in.

use rust_embed::Embed;
use sa_record::{Code, Problem, Study, suggest};
use serde::Serialize;
use utoipa::ToSchema;

use crate::Runtime;
use crate::study_file::parse_study;

#[derive(Embed)]
#[folder = "../../examples/studies"]
struct Files;

/// Each part but the goal comes from a line of the comment that opens the study file.
#[derive(Clone, Debug, Serialize, ToSchema)]
pub struct Example {
    pub id: String,
    pub title: String,
    pub goal: String,
    pub description: String,
    /// Whose measurements these are.
    pub credit: String,
}

impl Runtime {
    pub fn examples(&self) -> Result<Vec<Example>, Problem> {
        let describe = |id: String| {
            let bytes = file(&format!("{id}.yaml"))?;
            let text = String::from_utf8_lossy(&bytes);
            let mut comments = text.lines().map_while(|line| line.strip_prefix("# "));
            let mut next = || comments.next().unwrap_or_default().to_owned();
            Ok(Example {
                goal: parse_study(&id, &bytes[..])?.goal,
                title: next(),
                description: next(),
                credit: next(),
                id,
            })
        };
        ids().into_iter().map(describe).collect()
    }

    /// An example's study, with its data attached.
    pub fn example(&self, id: &str) -> Result<Study, Problem> {
        let ids = ids();
        if !ids.iter().any(|known| known == id) {
            let hint = suggest(id, ids.iter().map(String::as_str));
            let message = format!("There is no example `{id}`.");
            return Err(Problem::new(Code::NotFound, message, hint));
        }
        let mut study = parse_study(id, &file(&format!("{id}.yaml"))?[..])?;
        for input in study.inputs.values_mut() {
            if let Some(path) = input.path.take() {
                let name = path.to_string_lossy();
                input.attachment = Some(self.attach(&name, &mut &*file(&name)?)?.id);
            }
        }
        Ok(study)
    }
}

fn ids() -> Vec<String> {
    let id = |name: &str| name.strip_suffix(".yaml").map(str::to_owned);
    let mut ids: Vec<String> = Files::iter().filter_map(|name| id(&name)).collect();
    ids.sort();
    ids
}

fn file(name: &str) -> Result<Vec<u8>, Problem> {
    let file = Files::get(name).map(|file| file.data.into_owned());
    file.ok_or_else(|| Problem::internal(format_args!("{name} is not compiled in")))
}
