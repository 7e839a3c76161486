//! One attachment: where it is, whether it is a table, and reading it.

use std::fs::File;
use std::io::{self, Read};
use std::path::{Path, PathBuf};

use sa_record::{Code, ColumnKind, Digest, Input, InputSource, Problem, Study, Visibility};
use sa_store::{Blob, Store};
use sa_tables::Sheet;

use super::invalid;
use super::material::Content;

/// An attachment that is not yet read.
pub(super) struct Source {
    pub name: String,
    pub file_name: String,
    pub path: PathBuf,
    pub visibility: Visibility,
}

pub(super) struct Loaded {
    pub path: PathBuf,
    pub input: Input,
    pub content: Content,
}

impl Source {
    pub fn locate(name: &str, source: &InputSource, store: &Store) -> Result<Self, Problem> {
        let (file_name, path) = match (&source.path, &source.attachment) {
            (Some(path), None) => {
                let file_name = path.file_name().unwrap_or(path.as_os_str());
                (file_name.to_string_lossy().into_owned(), path.clone())
            }
            (None, Some(id)) => store
                .attachment(id)
                .map(|(name, path)| (name.to_owned(), path))?,
            _ => {
                let message =
                    format!("The input `{name}` needs either a `path` or an `attachment`.");
                return Err(invalid(message, "Write it as `name: path/to/file.csv`."));
            }
        };
        Ok(Self {
            name: name.to_owned(),
            file_name,
            path,
            visibility: source.visibility,
        })
    }

    /// By its ending; a `.txt` or `.dat` file may be anything.
    pub fn is_plainly_a_table(&self) -> bool {
        self.ends_in(&["csv", "tsv", "tab", "xlsx", "xlsm", "xls", "ods"])
    }

    pub fn ends_in(&self, endings: &[&str]) -> bool {
        let ending = Path::new(&self.file_name).extension().unwrap_or_default();
        endings.iter().any(|it| ending.eq_ignore_ascii_case(it))
    }

    pub fn holds_a_table(&self, study: &Study) -> bool {
        self.is_plainly_a_table()
            || sa_tables::is_table(&self.file_name)
                && self.read_table(study).is_ok_and(|it| has_numbers(&it.1))
    }

    pub fn read_table(&self, study: &Study) -> Result<(Loaded, Sheet), Problem> {
        let file = File::open(&self.path).map_err(|error| self.unreadable(&error))?;
        let too_large = || {
            let limit = sa_tables::MAX_BYTES >> 20;
            let message = format!("{} is over {limit} MiB.", self.file_name);
            Problem::new(Code::TooLarge, message, "Attach a sample of its rows.")
        };
        let size = file.metadata().map_or(0, |it| it.len());
        if size > sa_tables::MAX_BYTES {
            return Err(too_large());
        }
        let mut bytes = Vec::with_capacity(size as usize);
        let read = file.take(sa_tables::MAX_BYTES + 1).read_to_end(&mut bytes);
        let size = read.map_err(|error| self.unreadable(&error))? as u64;
        if size > sa_tables::MAX_BYTES {
            return Err(too_large());
        }
        let sheet = sa_tables::read(&self.file_name, &bytes, study)?;
        let sha256 = Digest::of(&bytes);
        Ok((
            self.loaded(Blob { sha256, size }, Content::Bytes(bytes)),
            sheet,
        ))
    }

    pub fn digest(&self) -> Result<Loaded, Problem> {
        let blob = File::open(&self.path).and_then(|mut file| Blob::of(&mut file));
        let blob = blob.map_err(|error| self.unreadable(&error))?;
        Ok(self.loaded(blob, Content::File(self.path.clone(), blob)))
    }

    fn loaded(&self, Blob { sha256, size }: Blob, content: Content) -> Loaded {
        let input = Input {
            name: self.name.clone(),
            file_name: self.file_name.clone(),
            sha256,
            size,
            visibility: self.visibility,
        };
        Loaded {
            path: self.path.clone(),
            input,
            content,
        }
    }

    fn unreadable(&self, error: &io::Error) -> Problem {
        let message = format!("Cannot read {}: {error}.", self.path.display());
        let hint = "Check the path. In a study file, paths start from the file's own folder.";
        Problem::new(Code::InvalidInput, message, hint)
    }
}

/// Prose can be read as a table of text, and is none.
fn has_numbers(sheet: &Sheet) -> bool {
    let outline = sheet.outline("");
    outline.rows > 1
        && outline
            .columns
            .iter()
            .any(|it| it.kind == ColumnKind::Number)
}
