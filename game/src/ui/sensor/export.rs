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
use crate::options::{GlobalOptions, MOST_PIXELS_A_SIDE};
use crate::photo::{self, Format, Progress, Request};
use crate::ui::notices::{Notice, card};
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
}

struct Job {
    thread: Option<JoinHandle<anyhow::Result<String>>>,
    reports: Receiver<Progress>,
    progress: Progress,
}

impl Export {
    pub fn show(&mut self, ui: &mut Ui, view: &View, around: &Surroundings<'_>) {
        ui.add_enabled_ui(!self.is_busy(), |ui| {
            choice(ui, &mut self.format, &FORMATS);
            self.size_row(ui, around.display_size);
            let hint = "File name, or the next free one in Pictures";
            ui.add(
                TextEdit::singleline(&mut self.typed_path)
                    .hint_text(hint)
                    .desired_width(f32::INFINITY),
            );
            if ui.button("Take photo").clicked() {
                self.take(view, around);
            }
        });
    }

    /// Takes a photo as the panel is set, unless one is being taken.
    pub fn take(&mut self, view: &View, around: &Surroundings<'_>) {
        if !self.is_busy() {
            let request = self.request(view, around);
            self.stage = match photo::is_taken(&request.path) {
                true => Stage::Asking(Box::new(request)),
                false => Stage::start(request, around.options),
            };
        }
    }

    pub fn is_busy(&self) -> bool {
        !matches!(self.stage, Stage::Idle)
    }

    /// Shows the question or the progress of a photo, and returns what to say once it is over.
    pub fn show_progress(&mut self, ui: &mut Ui, options: &GlobalOptions) -> Option<Notice> {
        match &mut self.stage {
            Stage::Idle => {}
            Stage::Asking(request) => {
                let ask =
                    |ui: &mut Ui| ["Replace it", "Cancel"].map(|text| ui.button(text).clicked());
                match card(ui, &format!("{} exists.", request.path.display()), None, ask) {
                    [true, _] => {
                        self.stage =
                            Stage::start(Request { replace: true, ..*request.clone() }, options)
                    }
                    [_, true] => self.stage = Stage::Idle,
                    _ => {}
                }
            }
            Stage::Working(job) => {
                job.progress = job.reports.try_iter().last().unwrap_or(job.progress);
                ui.ctx().request_repaint_after(PROGRESS_INTERVAL);
                let bar =
                    ProgressBar::new(job.progress.share).desired_width(160.0).desired_height(6.0);
                card(ui, job.progress.task, None, |ui| ui.add(bar));
                let thread = job.thread.take_if(|thread| thread.is_finished())?;
                self.stage = Stage::Idle;
                return Some(match thread.join() {
                    Ok(Ok(receipt)) => Notice::news(receipt),
                    Ok(Err(error)) => Notice::problem(format!("{error:#}")),
                    Err(_) => Notice::problem("The export crashed."),
                });
            }
        }
        None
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
    fn start(request: Request, options: &GlobalOptions) -> Self {
        let (options, (reporter, reports)) = (options.clone(), mpsc::channel());
        let thread = thread::spawn(move || {
            // Nobody listens once the window has closed; the photo is finished all the same.
            photo::export(&options, &request, &mut |progress| _ = reporter.send(progress))?;
            Ok(request.receipt())
        });
        Self::Working(Job { thread: Some(thread), reports, progress: Progress::STARTING })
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
