//! A tour as numbered pictures.
//!
//! Each frame is a photo of its own, converged from a cut. Any range therefore gives the same files
//! on its own as within the whole, and a film can be shared among machines or resumed.

use std::collections::VecDeque;
use std::ops::Range;
use std::path::{Path, PathBuf};
use std::thread::{self, ScopedJoinHandle};

use glam::UVec2;
use starlens_engine::files::Problem;

use super::export::{check_destination, check_writable, expose};
use super::{Format, Request, is_taken, stored_view};
use crate::options::GlobalOptions;
use crate::planetarium::Planetarium;
use crate::tour::Tour;

const USUAL_DIGITS: usize = 5;
/// Frames are compressed while the next are drawn, this many at once.
const MOST_BEING_SAVED: usize = 4;

/// How a film's files are named.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct FrameNames {
    folder: PathBuf,
    before: String,
    digits: usize,
    after: String,
}

impl FrameNames {
    /// The number replaces `####` or `%04d` in the file's name, or else goes before its extension.
    /// A name with no extension is a folder of PNGs.
    pub fn like(path: &Path) -> Self {
        let name = path.file_name().unwrap_or_default().to_string_lossy();
        let folder = path.parent().unwrap_or(Path::new(""));
        let hashes = || {
            let (head, after) = name.rsplit_once('#')?;
            let before = head.trim_end_matches('#');
            // No file's name is longer, and `format!` panics at a width past 65,535.
            let digits = (head.len() - before.len() + 1).min(usize::from(u8::MAX));
            Some((before.to_owned(), digits, after.to_owned()))
        };
        let percent = || {
            let (before, rest) = name.rsplit_once('%')?;
            let (width, after) = rest.split_once('d')?;
            let digits = if width.is_empty() { 1 } else { width.parse::<u8>().ok()? };
            Some((before.to_owned(), digits.into(), after.to_owned()))
        };
        let plain = || {
            let (stem, extension) = name.rsplit_once('.').filter(|_| !path.is_dir())?;
            Some((format!("{stem}-"), USUAL_DIGITS, format!(".{extension}")))
        };
        match hashes().or_else(percent).or_else(plain) {
            Some((before, digits, after)) => Self { folder: folder.into(), before, digits, after },
            None => {
                let (before, after) = (String::new(), ".png".to_owned());
                Self { folder: path.into(), before, digits: USUAL_DIGITS, after }
            }
        }
    }

    /// One frame's file.
    pub fn path(&self, frame: u32) -> PathBuf {
        let Self { folder, before, digits, after } = self;
        folder.join(format!("{before}{frame:0digits$}{after}"))
    }
}

/// A film to make.
#[derive(Clone, Debug)]
pub struct Film {
    /// What it shows.
    pub tour: Tour,
    /// Frames to a second.
    pub fps: f64,
    /// Each frame's size in pixels.
    pub size: UVec2,
    /// Each frame's kind.
    pub format: Format,
    /// Where the frames go.
    pub names: FrameNames,
    /// Whether other pictures already there may be replaced, and finished frames drawn again.
    pub replace: bool,
}

impl Film {
    /// How many frames it has. The first is of the tour's start, and the last of its end.
    pub fn frames(&self) -> u32 {
        ((self.tour.duration_s() * self.fps).round() as u32).saturating_add(1)
    }

    /// Draws and saves some frames, and gives how many of them an earlier run had finished.
    /// `progress` is told of each.
    pub fn shoot(
        &self,
        options: &GlobalOptions,
        frames: Range<u32>,
        mut progress: impl FnMut(),
    ) -> anyhow::Result<u32> {
        check_writable(&self.names.path(frames.start))?;
        let mut planetarium = Planetarium::new(options)?;
        let join = |saver: ScopedJoinHandle<'_, anyhow::Result<()>>| {
            saver.join().unwrap_or_else(|panic| std::panic::resume_unwind(panic))
        };
        thread::scope(|scope| {
            let (mut savers, mut finished) = (VecDeque::new(), 0);
            for frame in frames {
                let (request, text) = self.set_up(frame, &mut planetarium)?;
                if self.is_finished(&request.path, &text) {
                    finished += 1;
                } else {
                    check_destination(&request)?;
                    planetarium.forget_sky();
                    let negative = expose(&mut planetarium, &request, &mut |_| {})?;
                    savers.push_back(scope.spawn(move || negative.save(&request, &text)));
                }
                if savers.len() > MOST_BEING_SAVED {
                    savers.pop_front().map(join).transpose()?;
                }
                progress();
            }
            savers.into_iter().try_for_each(join).map(|()| finished)
        })
    }

    /// A frame's photo, and the text that it stores: its view, under all else that shapes it.
    fn set_up(
        &self,
        frame: u32,
        planetarium: &mut Planetarium,
    ) -> Result<(Request, String), Problem> {
        let (seconds, stage) = (f64::from(frame) / self.fps, &mut planetarium.stage);
        let view = self.tour.view_at(seconds, &mut stage.observatory)?;
        stage.caption = self.tour.caption_at(seconds);
        let Self { size, format, replace, .. } = *self;
        let text = format!(
            "# A frame of a film: {}x{}, {format:?}, caption {:?} at {}\n{}",
            size.x,
            size.y,
            stage.caption.text,
            stage.caption.opacity,
            view.to_toml()
        );
        Ok((Request { view, size, format, path: self.names.path(frame), replace }, text))
    }

    /// Files are written whole or not at all, so one that stores this text is this frame.
    fn is_finished(&self, path: &Path, text: &str) -> bool {
        let stored = || stored_view(path).ok().flatten();
        !self.replace && is_taken(path) && stored().is_some_and(|file| file.text() == text)
    }
}
