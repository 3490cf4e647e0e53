//! Decodes planet maps away from the main thread, and keeps them.

use std::sync::Arc;
use std::sync::mpsc::{self, Receiver, Sender};

use glam::UVec2;
use rustc_hash::FxHashMap;
use starlens_engine::files::{Assets, Problem};
use starlens_engine::scene::bodies::{Map, MapKind, Maps};

use crate::universe::MapNames;

/// What a frame does about a map that is not decoded yet.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Loading {
    /// Goes on without it.
    Background,
    /// Waits, so that the first frame is the finished picture.
    Blocking,
    /// Never asks for it, for frames that are planned or warmed but not shown.
    Never,
}

type Arrival = (MapKind, String, Result<Map, Problem>);

pub struct MapLibrary {
    assets: Assets,
    loading: Loading,
    /// By kind and name. `None` is on its way, or has failed.
    maps: [FxHashMap<String, Option<Arc<Map>>>; MapKind::ALL.len()],
    awaited: usize,
    problems: Vec<Problem>,
    channel: (Sender<Arrival>, Receiver<Arrival>),
}

impl MapLibrary {
    pub fn new(assets: &Assets, loading: Loading) -> Self {
        Self {
            assets: assets.clone(),
            loading,
            maps: Default::default(),
            awaited: 0,
            problems: Vec::new(),
            channel: mpsc::channel(),
        }
    }

    /// Those of a body's maps that are ready. The rest are sent for.
    pub fn maps(&mut self, names: &MapNames) -> Maps {
        if self.loading == Loading::Never {
            return Maps::default();
        }
        let names = names.by_key().map(|(_, name)| name);
        for (kind, name) in MapKind::ALL.into_iter().zip(names) {
            if let Some(name) = name.filter(|name| !self.maps[kind as usize].contains_key(*name)) {
                self.send_for(kind, name.to_owned());
            }
        }
        self.collect();
        MapKind::ALL.map(|kind| self.maps[kind as usize].get(names[kind as usize]?)?.clone())
    }

    /// Takes in the maps that have been decoded.
    pub fn collect(&mut self) {
        while self.awaited > 0 {
            let arrival = match self.loading {
                Loading::Background | Loading::Never => self.channel.1.try_recv().ok(),
                Loading::Blocking => self.channel.1.recv().ok(),
            };
            let Some((kind, name, decoded)) = arrival else { return };
            self.awaited -= 1;
            match decoded {
                Ok(map) => _ = self.maps[kind as usize].insert(name, Some(Arc::new(map))),
                Err(problem) => self.problems.push(problem),
            }
        }
    }

    pub fn is_settled(&self) -> bool {
        self.awaited == 0
    }

    pub fn take_problem(&mut self) -> Option<Problem> {
        self.problems.pop()
    }

    fn send_for(&mut self, kind: MapKind, name: String) {
        self.maps[kind as usize].insert(name.clone(), None);
        self.awaited += 1;
        let (assets, arrivals) = (self.assets.clone(), self.channel.0.clone());
        std::thread::spawn(move || {
            let decoded = decode(&assets, kind, &name);
            // Sending fails only if the library has gone, and with it the need.
            _ = arrivals.send((kind, name, decoded));
        });
    }
}

fn decode(assets: &Assets, kind: MapKind, name: &str) -> Result<Map, Problem> {
    let image = MapNames::decode(assets, name)?;
    let size = UVec2::new(image.width(), image.height());
    let texels = match kind.channels() {
        1 => image.into_luma8().into_raw(),
        _ => image.into_rgba8().into_raw(),
    };
    Ok(Map::new(kind, size, texels))
}
