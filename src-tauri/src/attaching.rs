//! Attaching what the person drops on the window, or the folder that they choose.

use std::fs::File;
use std::path::{Path, PathBuf};
use std::sync::Mutex;

use sa_api::Attached;
use sa_record::Problem;
use sa_runtime::{Attachment, Files, MAX_ATTACHMENT_BYTES, Runtime};
use tauri::{AppHandle, DragDropEvent, Manager, State, Window};

use crate::backend::{Backend, blocking};
use crate::choosing::choose_folder;
use crate::files::cannot;
use crate::page::{self, Signal, lock};

/// All that has been dropped. The page names a place in this list, and so never a path.
#[derive(Default)]
pub struct Drops(Mutex<Vec<PathBuf>>);

pub fn on_drag(app: &AppHandle, drag: &DragDropEvent) {
    let hover = |is_over| page::tell(app, Signal::Drag { is_over });
    match drag {
        // A dragged link arrives as a path too.
        DragDropEvent::Enter { paths, .. } => hover(paths.iter().any(|it| it.is_absolute())),
        DragDropEvent::Leave => hover(false),
        DragDropEvent::Drop { paths, .. } => {
            hover(false);
            let drops = app.state::<Drops>();
            let files = paths.iter().filter(|it| it.is_absolute());
            let ids = files.map(|path| drops.keep(path)).collect();
            page::tell(app, Signal::Drop { ids });
        }
        _ => {}
    }
}

#[tauri::command]
pub async fn attach_dropped(
    backend: State<'_, Backend>,
    drops: State<'_, Drops>,
    id: usize,
) -> Result<Attached, Problem> {
    let runtime = backend.runtime()?;
    let path = lock(&drops.0).get(id).cloned();
    let path = path.ok_or_else(|| Problem::internal("no such file was dropped"))?;
    blocking(move || attach(&runtime, &path)).await
}

/// None if the person cancels.
#[tauri::command]
pub async fn attach_folder(
    window: Window,
    backend: State<'_, Backend>,
) -> Result<Option<Attached>, Problem> {
    let runtime = backend.runtime()?;
    let Some(path) = choose_folder(window).await else {
        return Ok(None);
    };
    blocking(move || attach(&runtime, &path).map(Some)).await
}

impl Drops {
    fn keep(&self, path: &Path) -> usize {
        let mut paths = lock(&self.0);
        paths.push(path.to_owned());
        paths.len() - 1
    }
}

fn attach(runtime: &Runtime, path: &Path) -> Result<Attached, Problem> {
    let name = path.file_name().unwrap_or_default().to_string_lossy();
    let unreadable = |error| cannot("read", path, &error, "Choose a file that you may read.");
    let metadata = path.metadata().map_err(unreadable)?;
    let attachment = if metadata.is_dir() {
        runtime.attach_folder(&name, Files::read(path)?)?
    } else if metadata.len() > MAX_ATTACHMENT_BYTES {
        return Err(Attachment::too_large(&name));
    } else {
        runtime.attach(&name, &mut File::open(path).map_err(unreadable)?)?
    };
    Ok(attachment.into())
}
