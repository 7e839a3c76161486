//! Save as. The page names what it wants saved, and only the person says where.

use std::fs::File;
use std::io;
use std::path::{Path, PathBuf};

use rfd::AsyncFileDialog;
use sa_record::{Code, Problem};
use tauri::{State, Window};
use tempfile::NamedTempFile;

use crate::backend::{Backend, blocking};
use crate::files::cannot;

/// Where the copy went; none if the person cancelled.
type Saved = Result<Option<PathBuf>, Problem>;

/// Saves a public artifact, suggesting `name`.
#[tauri::command]
pub async fn save_artifact(
    window: Window,
    backend: State<'_, Backend>,
    run: String,
    artifact: String,
    name: String,
) -> Saved {
    let runtime = backend.runtime()?;
    let open = move || Ok(runtime.open_artifact(&run, &artifact)?.1);
    save_as(&window, &name, open).await
}

/// Saves a successful run's export.
#[tauri::command]
pub async fn save_export(window: Window, backend: State<'_, Backend>, run: String) -> Saved {
    let runtime = backend.runtime()?;
    let name = format!("{run}-export.zip");
    save_as(&window, &name, move || read(&runtime.export(&run)?)).await
}

/// Saves a copy of the listed backup of this name.
#[tauri::command]
pub async fn save_backup(window: Window, backend: State<'_, Backend>, name: String) -> Saved {
    let (runtime, wanted) = (backend.runtime()?, name.clone());
    let open = move || {
        let found = runtime.backups()?.into_iter().find(|it| it.name == wanted);
        let backup = found.ok_or_else(|| {
            let message = format!("There is no backup `{wanted}`.");
            Problem::new(Code::NotFound, message, "Choose one from the list.")
        })?;
        read(&backup.path)
    };
    save_as(&window, &name, open).await
}

async fn save_as(
    window: &Window,
    name: &str,
    open: impl FnOnce() -> Result<File, Problem> + Send + 'static,
) -> Saved {
    let dialog = AsyncFileDialog::new()
        .set_parent(window)
        .set_title("Save as")
        .set_file_name(name);
    let Some(path) = dialog.save_file().await.map(PathBuf::from) else {
        return Ok(None);
    };
    blocking(move || {
        let failed = |error| cannot("write", &path, &error, "Choose another folder.");
        write_whole(open()?, &path).map_err(failed)?;
        Ok(Some(path))
    })
    .await
}

fn read(path: &Path) -> Result<File, Problem> {
    File::open(path).map_err(|error| cannot("read", path, &error, "Check that it is still there."))
}

/// By a rename, so that a full disk leaves no half, and a backup saved over itself is not emptied.
fn write_whole(mut content: File, path: &Path) -> io::Result<()> {
    let mut copy = NamedTempFile::new_in(path.parent().unwrap_or(path))?;
    io::copy(&mut content, copy.as_file_mut())?;
    copy.as_file().sync_all()?;
    copy.persist(path)?;
    Ok(())
}
