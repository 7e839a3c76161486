//! One attachment: where it is, whether it is a table, and reading it.

use std::fs::File;
use std::io::{self, Read};
use std::path::{Path, PathBuf};

use sa_plugins::Files;
use sa_record::{Code, ColumnKind, Input, InputSource, Problem, Solver, Study, Visibility};
use sa_store::{Attachment, Blob, Hashed, MAX_ATTACHMENT_BYTES, Store};
use sa_tables::Sheet;
use sa_tools::solver;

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

    pub fn may_be_a_solver(&self) -> bool {
        self.visibility == Visibility::Public && (self.path.is_dir() || self.ends_in(&["zip"]))
    }

    /// A folder, packed; or a ZIP, if it holds a program and its documentation. Any other ZIP is
    /// just a file, unless the study is to publish it.
    pub fn read_solver(&self, study: &Study) -> Result<Option<(Loaded, Solver)>, Problem> {
        if !self.may_be_a_solver() {
            return Ok(None);
        }
        let read = || {
            // A ZIP is packed anew, so that its hidden files are never published.
            let zip = solver::pack(match self.path.is_dir() {
                true => Files::read(&self.path)?,
                false => Files::unzip(&self.head(Files::MAX_ZIP_BYTES + 1)?[..])?,
            })?;
            let solver = solver::profile(&zip)?;
            let lacks = match (
                solver.executables.is_empty(),
                solver.readme.trim().is_empty(),
            ) {
                (false, false) => return Ok((self.in_memory(zip), solver)),
                (true, _) => "no native program (ELF, PE or Mach-O)",
                (_, true) => "no README or usage notes in plain text",
            };
            let message = format!(
                "{} is not a solver's folder: it has {lacks}.",
                self.file_name
            );
            Err(invalid(
                message,
                "Add that, or attach its files one by one.",
            ))
        };
        match read() {
            Err(_) if !self.path.is_dir() && !study.permissions.publish_plugins => Ok(None),
            read => read.map(Some),
        }
    }

    pub fn holds_a_table(&self, study: &Study) -> bool {
        self.is_plainly_a_table()
            || sa_tables::is_table(&self.file_name)
                && self.read_table(study).is_ok_and(|it| has_numbers(&it.1))
    }

    pub fn read_table(&self, study: &Study) -> Result<(Loaded, Sheet), Problem> {
        let too_large = || {
            let limit = sa_tables::MAX_BYTES >> 20;
            let message = format!("{} is over {limit} MiB.", self.file_name);
            Problem::new(Code::TooLarge, message, "Attach a sample of its rows.")
        };
        if self.size() > sa_tables::MAX_BYTES {
            return Err(too_large());
        }
        let bytes = self.head(sa_tables::MAX_BYTES + 1)?;
        if bytes.len() as u64 > sa_tables::MAX_BYTES {
            return Err(too_large());
        }
        let sheet = sa_tables::read(&self.file_name, &bytes, study)?;
        Ok((self.in_memory(bytes), sheet))
    }

    pub fn digest(&self) -> Result<Loaded, Problem> {
        // It is read twice, which a pipe or a device cannot be.
        if self.path.metadata().is_ok_and(|it| !it.is_file()) {
            let message = format!("{} is not an ordinary file.", self.path.display());
            return Err(invalid(
                message,
                "Save its content as a file, and attach that.",
            ));
        }
        if self.size() > MAX_ATTACHMENT_BYTES {
            return Err(Attachment::too_large(&self.file_name));
        }
        let blob = File::open(&self.path).and_then(|mut file| Blob::of(&mut file));
        let blob = blob.map_err(|error| self.unreadable(&error))?;
        Ok(self.loaded(blob, Content::File(self.path.clone(), blob)))
    }

    /// Nothing, for a pipe.
    fn size(&self) -> u64 {
        self.path.metadata().map_or(0, |it| it.len())
    }

    fn head(&self, most: u64) -> Result<Vec<u8>, Problem> {
        let mut bytes = Vec::with_capacity(self.size().min(most) as usize);
        let read = File::open(&self.path).and_then(|it| it.take(most).read_to_end(&mut bytes));
        read.map(|_| bytes).map_err(|error| self.unreadable(&error))
    }

    fn in_memory(&self, bytes: Vec<u8>) -> Loaded {
        let bytes = Hashed::new(bytes);
        self.loaded(bytes.blob(), Content::Bytes(bytes))
    }

    fn loaded(&self, Blob { sha256, size }: Blob, content: Content) -> Loaded {
        let input = Input {
            name: self.name.clone(),
            file_name: self.file_name.clone(),
            sha256,
            size,
            visibility: self.visibility,
            left_out_rows: Vec::new(),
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
