//! Taking a photo from the panel, on a thread of its own so that the window stays live.

use std::path::{Path, PathBuf};
use std::sync::mpsc::{self, Receiver};
use std::thread::{self, JoinHandle};
use std::time::Duration;

use egui::{DragValue, ProgressBar, TextEdit, Ui};
use glam::UVec2;
use starlens_engine::sensor::Assist;
use starlens_engine::upscale::{Edges, Picture};

use super::{Surroundings, choice};
use crate::cli::MOST_PIXELS_A_SIDE;
use crate::photo::{self, Format, Progress, Request};
use crate::view::View;

const FORMATS: [(Format, &str, &str); 5] = [
    (Format::Png, "PNG", "As displayed, 8 bits a channel."),
    (Format::Png16, "PNG 16", "As displayed, 16 bits a channel."),
    (Format::Jpeg, "JPEG", "As displayed, small."),
    (Format::Exr, "EXR", "Physical light in cd/m², before the optics."),
    (Format::Fits, "FITS", "V radiance with sky coordinates, before the optics."),
];

/// A still window draws nothing unless it is asked to.
const PROGRESS_INTERVAL: Duration = Duration::from_millis(200);

#[derive(Default)]
pub struct Export {
    format: Format,
    /// `None` follows the window.
    size: Option<UVec2>,
    /// Empty for the next free name in the pictures folder.
    typed_path: String,
    stage: Stage,
}

#[derive(Default)]
enum Stage {
    #[default]
    Idle,
    /// The file exists, and the player must say what to do.
    Asking(Box<Request>),
    Working(Job),
    Finished(Result<String, String>),
}

struct Job {
    thread: Option<JoinHandle<anyhow::Result<String>>>,
    reports: Receiver<Progress>,
    progress: Progress,
}

impl Export {
    pub fn show(&mut self, ui: &mut Ui, view: &View, around: &Surroundings<'_>) {
        let is_free = matches!(self.stage, Stage::Idle | Stage::Finished(_));
        ui.add_enabled_ui(is_free, |ui| {
            choice(ui, &mut self.format, &FORMATS);
            self.size_row(ui, around.display_size);
            let hint = "File name, or the next free one in Pictures";
            ui.add(
                TextEdit::singleline(&mut self.typed_path)
                    .hint_text(hint)
                    .desired_width(f32::INFINITY),
            );
            if ui.button("Take photo").clicked() {
                let request = self.request(view, around);
                self.stage = match photo::is_taken(&request.path) {
                    true => Stage::Asking(Box::new(request)),
                    false => Stage::start(request, around),
                };
            }
        });
        self.stage = std::mem::take(&mut self.stage).show(ui, around);
    }

    fn size_row(&mut self, ui: &mut Ui, window: UVec2) {
        ui.horizontal(|ui| {
            let mut size = self.size.unwrap_or(window);
            let side =
                |ui: &mut Ui, px| ui.add(DragValue::new(px).range(1..=MOST_PIXELS_A_SIDE).speed(8));
            if (side(ui, &mut size.x) | ui.label("×") | side(ui, &mut size.y)).changed() {
                self.size = Some(size);
            }
            ui.selectable_value(&mut self.size, None, "Window");
            for (times, name) in [(2, "2×"), (4, "4×")] {
                if window.max_element() * times <= MOST_PIXELS_A_SIDE {
                    ui.selectable_value(&mut self.size, Some(window * times), name);
                }
            }
        });
    }

    fn request(&self, view: &View, around: &Surroundings<'_>) -> Request {
        let mut view = (around.snapshot)(view);
        let settings = &mut view.sensor;
        settings.assist = Assist::Off;
        // A held exposure came from an earlier scene, so the photo cannot meter it again.
        if settings.adaptation_rate() == 0.0 {
            settings.held_ev = around.reading.map(|reading| reading.adapted_ev);
        }
        let folders = directories::UserDirs::new();
        let home = folders.as_ref().map_or(Path::new("."), |folders| folders.home_dir());
        let pictures = folders.as_ref().and_then(|folders| folders.picture_dir()).unwrap_or(home);
        let (path, format) = destination(&self.typed_path, self.format, home, pictures);
        // Upscaling, chosen to keep the window fluid, would spoil photometry.
        if format.is_physical() && view.picture.edges != Edges::Supersample {
            view.picture = Picture::default();
        }
        Request {
            view,
            size: self.size.unwrap_or(around.display_size),
            format,
            path,
            replace: false,
        }
    }
}

/// A typed extension decides the format; without one, the chosen format's is added.
fn destination(typed: &str, chosen: Format, home: &Path, pictures: &Path) -> (PathBuf, Format) {
    let typed = Path::new(typed.trim().trim_matches('"'));
    let path = typed.strip_prefix("~").map_or(pictures.join(typed), |rest| home.join(rest));
    if path.is_dir() || path.as_os_str().to_string_lossy().ends_with(std::path::is_separator) {
        let numbered = |number| path.join(format!("starlens-{number:04}.{}", chosen.extension()));
        let taken = (1_u32..).take_while(|&number| numbered(number).exists()).count();
        return (numbered(taken as u32 + 1), chosen);
    }
    match Format::of(&path) {
        Some(named) if named.extension() == chosen.extension() => (path, chosen),
        Some(named) => (path, named),
        None => (path.with_added_extension(chosen.extension()), chosen),
    }
}

impl Stage {
    fn start(request: Request, around: &Surroundings<'_>) -> Self {
        let (options, (reporter, reports)) = (around.options.clone(), mpsc::channel());
        let thread = thread::spawn(move || {
            // Nobody listens once the window has closed; the photo is finished all the same.
            photo::export(&options, &request, &mut |progress| _ = reporter.send(progress))?;
            Ok(request.receipt())
        });
        Self::Working(Job { thread: Some(thread), reports, progress: Progress::STARTING })
    }

    /// Draws this stage and gives the next.
    fn show(mut self, ui: &mut Ui, around: &Surroundings<'_>) -> Self {
        match &mut self {
            Self::Idle => {}
            Self::Asking(request) => {
                ui.colored_label(
                    ui.visuals().warn_fg_color,
                    format!("{} exists.", request.path.display()),
                );
                let answers = ui.horizontal(|ui| {
                    ["Replace it", "Cancel"].map(|text| ui.button(text).clicked())
                });
                match answers.inner {
                    [true, _] => {
                        return Self::start(Request { replace: true, ..*request.clone() }, around);
                    }
                    [_, true] => return Self::Idle,
                    _ => {}
                }
            }
            Self::Working(job) => {
                job.progress = job.reports.try_iter().last().unwrap_or(job.progress);
                ui.ctx().request_repaint_after(PROGRESS_INTERVAL);
                ui.add(ProgressBar::new(job.progress.share).text(job.progress.task));
                if let Some(thread) = job.thread.take_if(|thread| thread.is_finished()) {
                    let outcome = thread
                        .join()
                        .unwrap_or_else(|_| Err(anyhow::anyhow!("The export crashed.")));
                    return Self::Finished(outcome.map_err(|error| format!("{error:#}")));
                }
            }
            Self::Finished(Ok(receipt)) => _ = ui.label(&*receipt),
            Self::Finished(Err(message)) => {
                _ = ui.colored_label(ui.visuals().error_fg_color, &*message)
            }
        }
        self
    }
}

/// Closing the window waits for a photo in progress, so that it is not lost.
impl Drop for Job {
    fn drop(&mut self) {
        if let Some(Ok(Err(error))) = self.thread.take().map(JoinHandle::join) {
            eprintln!("{error:#}");
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_typed_name_finds_its_folder_and_format() {
        let folder = tempfile::tempdir().unwrap();
        let (home, pictures) = (Path::new("/home"), folder.path());
        std::fs::write(pictures.join("starlens-0001.png"), "taken").unwrap();
        for (typed, path, format) in [
            ("", pictures.join("starlens-0002.png"), Format::Png16),
            ("new/", pictures.join("new/starlens-0001.png"), Format::Png16),
            ("f2.8", pictures.join("f2.8.png"), Format::Png16),
            ("orion.PNG", pictures.join("orion.PNG"), Format::Png16),
            (" \"~/orion.fits\" ", home.join("orion.fits"), Format::Fits),
        ] {
            assert_eq!(destination(typed, Format::Png16, home, pictures), (path, format));
        }
    }
}
