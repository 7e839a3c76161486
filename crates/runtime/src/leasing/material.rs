//! The artifacts that a run begins with, held until its folder exists.

use std::fs::File;
use std::path::PathBuf;
use std::thread;

use sa_record::{Artifact, ArtifactId, Code, Problem, Visibility};
use sa_store::{Blob, Hashed, OrProblem, RunFolder};
use sa_tables::Table;

/// How many are stored side by side, so that one is formatted while another waits for the disk.
const AT_ONCE: usize = 3;

#[derive(Default)]
pub(super) struct Material(Vec<Item>);

pub(super) struct Item {
    pub name: String,
    pub kind: &'static str,
    pub visibility: Visibility,
    pub content: Content,
    pub made_from: Vec<ArtifactId>,
}

pub(super) enum Content {
    Bytes(Hashed),
    /// Written out only if the run starts, which a preview does not.
    Table(Table),
    /// Too large, perhaps, to hold in memory; it must still be this blob when it is copied.
    File(PathBuf, Blob),
}

impl Material {
    pub fn add(&mut self, item: Item) -> ArtifactId {
        self.0.push(item);
        ArtifactId(self.0.len())
    }

    /// How many public artifacts of a type there are.
    pub fn public(&self, kind: &str) -> usize {
        let items = self.0.iter();
        items
            .filter(|it| it.kind == kind && it.visibility == Visibility::Public)
            .count()
    }

    pub fn store(self, folder: &RunFolder) -> Result<Vec<Artifact>, Problem> {
        let store = |item: &Item, n| {
            let blob = item.content.store(folder, item.visibility)?;
            Ok(Artifact {
                id: ArtifactId(n),
                name: item.name.clone(),
                kind: item.kind.to_owned(),
                sha256: blob.sha256,
                size: blob.size,
                visibility: item.visibility,
                job: None,
                inputs: item.made_from.clone(),
            })
        };
        let mut artifacts = Vec::new();
        for items in self.0.chunks(AT_ONCE) {
            let numbered = items.iter().zip(artifacts.len() + 1..);
            artifacts.extend(thread::scope(|scope| {
                let threads = numbered.map(|(item, n)| scope.spawn(move || store(item, n)));
                let ends = Vec::from_iter(threads).into_iter().map(|it| it.join());
                let panicked = |_| Err(Problem::internal("storing an input panicked"));
                ends.map(|it| it.unwrap_or_else(panicked))
                    .collect::<Result<Vec<_>, _>>()
            })?);
        }
        Ok(artifacts)
    }
}

impl Content {
    fn store(&self, folder: &RunFolder, visibility: Visibility) -> Result<Blob, Problem> {
        match self {
            Self::Bytes(bytes) => folder.put_hashed(visibility, bytes),
            Self::Table(table) => folder.put_written(visibility, |it| table.write_csv(it)),
            Self::File(path, expected) => {
                let mut file = File::open(path).or_cannot("read", path)?;
                let blob = folder.put(visibility, &mut file)?;
                (blob == *expected).then_some(blob).ok_or_else(|| {
                    let message = format!("{} changed while it was read.", path.display());
                    Problem::new(Code::InvalidInput, message, "Try again once it is saved.")
                })
            }
        }
    }
}
