//! A study's attachments: each is read once, and the table is cleaned and sealed on the way in.

use std::path::Path;

use sa_record::{
    ArtifactId, Input, ModelCard, Problem, Solver, Study, TableOutline, TableStudy, Visibility,
    kinds,
};
use sa_store::{Hashed, Store};
use sa_tables::{Column, Sealed, Sheet, Table, Values};

use super::material::{Content, Item, Material};
use super::roles::{is_about_a_table, take_holdout, take_studied};
use super::source::{Loaded, Source};
use super::{applying, invalid};
use crate::execution::sealed::{FOLD, SEALED_FOLDS, SEALED_ROWS};

/// The attachments, with the studied table and any holdout file first.
pub(super) struct Inputs {
    studied: Option<(Loaded, Sheet)>,
    holdout: Option<(Loaded, Sheet)>,
    others: Vec<Source>,
}

impl Inputs {
    pub fn read(study: &Study, store: &Store) -> Result<Self, Problem> {
        let sources = study.inputs.iter();
        let sources = sources.map(|(name, source)| Source::locate(name, source, store));
        let mut others = sources.collect::<Result<Vec<_>, _>>()?;
        let (mut studied, mut holdout) = (None, None);
        if is_about_a_table(study, &others) {
            let sealed = take_holdout(study, &mut others)?;
            studied = Some(take_studied(&mut others)?.read_table(study)?);
            holdout = sealed.map(|source| source.read_table(study)).transpose()?;
        }
        Ok(Self {
            studied,
            holdout,
            others,
        })
    }

    /// The files that no code may read.
    pub fn private_paths(&self) -> Vec<&Path> {
        let sealed = self
            .studied
            .iter()
            .chain(&self.holdout)
            .map(|(loaded, _)| &*loaded.path);
        let private = self
            .others
            .iter()
            .filter(|it| it.visibility == Visibility::EvaluatorPrivate);
        sealed.chain(private.map(|it| &*it.path)).collect()
    }

    pub fn outline(&self) -> Option<TableOutline> {
        let (loaded, sheet) = self.studied.as_ref()?;
        Some(sheet.outline(&loaded.input.name))
    }

    /// `card` is that of the predictor that the study applies.
    pub fn prepare(self, study: &Study, card: Option<&ModelCard>) -> Result<Intake, Problem> {
        let mut intake = Intake::default();
        if let Some(studied) = self.studied {
            intake.table = Some(intake.seal(study, studied, self.holdout)?);
        }
        for source in self.others {
            match card {
                Some(card) => intake.add_for_predictor(study, source, card)?,
                None => intake.add_other(study, source)?,
            }
        }
        intake.check_nothing_private_is_public()?;
        Ok(intake)
    }
}

/// What the contract is to say of the attachments, and the artifacts that hold them.
#[derive(Default)]
pub(super) struct Intake {
    pub inputs: Vec<Input>,
    pub table: Option<TableStudy>,
    /// By input name.
    pub solvers: Vec<(String, Solver)>,
    pub material: Material,
}

impl Intake {
    fn seal(
        &mut self,
        study: &Study,
        (mut loaded, sheet): (Loaded, Sheet),
        holdout: Option<(Loaded, Sheet)>,
    ) -> Result<TableStudy, Problem> {
        let name = loaded.input.name.clone();
        let sealed_file = holdout.as_ref().map(|(it, sheet)| (&*it.input.name, sheet));
        let prepared = sa_tables::prepare(study, &name, &sheet, sealed_file)?;
        // The original holds the sealed rows.
        loaded.input.visibility = Visibility::EvaluatorPrivate;
        let file_name = loaded.input.file_name.clone();
        let original = self.add_file(file_name, kinds::FILE, loaded);
        let sealed_from = holdout.map_or(original, |(it, _)| {
            self.add_file(it.input.file_name.clone(), kinds::FILE, it)
        });
        let (sealed_name, sealed) = match prepared.sealed {
            Sealed::Rows(rows) => (SEALED_ROWS, rows),
            Sealed::Folds(folds) => {
                let values = Values::Numbers(folds.into_iter().map(|it| it as f64).collect());
                let columns = vec![Column {
                    name: FOLD.to_owned(),
                    values,
                }];
                (SEALED_FOLDS, Table { columns })
            }
        };
        self.add_table(
            sealed_name,
            sealed,
            Visibility::EvaluatorPrivate,
            sealed_from,
        );
        self.add_table(&name, prepared.working, Visibility::Public, original);
        Ok(prepared.study)
    }

    fn add_for_predictor(
        &mut self,
        study: &Study,
        source: Source,
        card: &ModelCard,
    ) -> Result<(), Problem> {
        let (mut loaded, sheet) = source.read_table(study)?;
        let (features, written) = (sheet.features(card, study)?, sheet.as_written()?);
        loaded.input.left_out_rows = sheet.left_out;
        let original = self.add_file(source.file_name, kinds::FILE, loaded);
        self.add_table(&source.name, features, source.visibility, original);
        self.material.add(Item {
            name: applying::as_written(&source.name),
            kind: kinds::FILE,
            visibility: source.visibility,
            content: Content::Bytes(Hashed::new(written)),
            made_from: vec![original],
        });
        Ok(())
    }

    /// A table is kept both as it came and clean; the clean one takes the input's name.
    fn add_other(&mut self, study: &Study, source: Source) -> Result<(), Problem> {
        let (name, visibility) = (source.name.clone(), source.visibility);
        if let Some((loaded, solver)) = source.read_solver(study)? {
            self.add_file(name.clone(), kinds::SOLVER_BUNDLE, loaded);
            self.solvers.push((name, solver));
        } else if source.holds_a_table(study) {
            let (mut loaded, sheet) = source.read_table(study)?;
            loaded.input.left_out_rows = sheet.left_out.clone();
            let table = sheet.into_table(study)?;
            let original = self.add_file(source.file_name, kinds::FILE, loaded);
            self.add_table(&name, table, visibility, original);
        } else {
            let is_prose = source.ends_in(&["txt", "md", "rst", "tex"]);
            self.add_file(
                name,
                if is_prose { kinds::TEXT } else { kinds::FILE },
                source.digest()?,
            );
        }
        Ok(())
    }

    fn add_file(
        &mut self,
        name: String,
        kind: &'static str,
        Loaded { input, content, .. }: Loaded,
    ) -> ArtifactId {
        let visibility = input.visibility;
        self.inputs.push(input);
        self.material.add(Item {
            name,
            kind,
            visibility,
            content,
            made_from: Vec::new(),
        })
    }

    fn add_table(&mut self, name: &str, table: Table, visibility: Visibility, from: ArtifactId) {
        self.material.add(Item {
            name: name.to_owned(),
            kind: kinds::TABLE,
            visibility,
            content: Content::Table(table),
            made_from: vec![from],
        });
    }

    fn check_nothing_private_is_public(&self) -> Result<(), Problem> {
        let with = |visibility| {
            self.inputs
                .iter()
                .filter(move |it| it.visibility == visibility)
        };
        for private in with(Visibility::EvaluatorPrivate) {
            if let Some(copy) = with(Visibility::Public).find(|it| it.sha256 == private.sha256) {
                let (copy, private) = (&copy.name, &private.name);
                let message =
                    format!("The input `{copy}` is a copy of `{private}`, which is private.");
                return Err(invalid(message, "Attach it once."));
            }
        }
        Ok(())
    }
}
