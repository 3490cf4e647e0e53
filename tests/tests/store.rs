//! Settings, bookmarks, the last view and links.

use std::collections::BTreeMap;
use std::fs;
use std::path::Path;

use proptest::prelude::*;
use serde::{Deserialize, Serialize};
use starlens::store::{Bookmarks, Folders, LastView, Record, Stored};
use starlens::view::{View, is_link, shipped_names};
use starlens_engine::files::{Assets, BadValue};

const AWKWARD_NAMES: [&str; 8] = [
    "Ori's \"belt\" \\ C:\\night",
    "すばる ☉ Łódź",
    "../../escape",
    "a/b=c&d,e+f%2C *?#",
    " two\r\nlines\n# end\n",
    "42",
    "\"quoted\"",
    "2027-08-02",
];

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(default, deny_unknown_fields)]
struct Settings {
    version: u32,
    vsync: bool,
    scale: f64,
    keys: BTreeMap<String, String>,
}

impl Default for Settings {
    fn default() -> Self {
        Self { version: Self::VERSION, vsync: true, scale: 1.0, keys: BTreeMap::new() }
    }
}

impl Record for Settings {
    const VERSION: u32 = 1;

    fn validate(&self) -> Result<(), BadValue> {
        BadValue::check_range("scale", self.scale, 0.5, 4.0)
    }
}

fn sound(path: &Path) -> Stored<Settings> {
    let (settings, problem) = Stored::open(path);
    assert_eq!(problem, None);
    settings
}

fn load(name: &str) -> Result<View, String> {
    View::load(&Assets::shipped(), name, &[]).map_err(|why| why.to_string())
}

fn protect(path: &Path) {
    let mut permissions = path.metadata().unwrap().permissions();
    permissions.set_readonly(true);
    fs::set_permissions(path, permissions).unwrap();
}

/// Opens settings that must give a message, and shows that saving then destroys nothing.
fn survives(path: &Path, message: &str) -> Settings {
    let before = fs::read(path).unwrap();
    let (mut settings, problem) = Stored::<Settings>::open(path);
    let (problem, opened) = (problem.expect(message).to_string(), (*settings).clone());
    assert!(problem.contains("settings.toml") && problem.contains(message), "{problem}");
    settings.scale = 3.0;
    assert!(settings.save().is_err() && !settings.has_changed());
    assert_eq!(fs::read(path).unwrap(), before);
    opened
}

#[test]
fn faulty_settings_give_a_message_keep_their_good_keys_and_are_never_replaced() {
    let folder = tempfile::tempdir().unwrap();
    let path = Folders::under(folder.path()).settings();
    let without_vsync = Settings { vsync: false, ..Settings::default() };
    for (line, message) in [
        ("scale = 0", ":2: `scale` is 0."),
        ("scale = -1", ":2: `scale` is -1."),
        ("scale = nan", ":2: `scale` is NaN."),
        ("skale = 2", "Did you mean `scale`?"),
    ] {
        fs::write(&path, format!("vsync = false\n{line}\n")).unwrap();
        assert_eq!(survives(&path, message), without_vsync);
    }
    fs::write(&path, "version = 2\nvsync = false\n").unwrap();
    assert_eq!(survives(&path, "newer Starlens"), Settings::default());
    fs::write(&path, b"\xff\xfe\0").unwrap();
    assert_eq!(survives(&path, "not UTF-8"), Settings::default());
    fs::write(&path, "vsync = false\n").unwrap();
    protect(&path);
    assert_eq!(survives(&path, "read-only"), without_vsync);
}

#[test]
fn settings_cut_short_at_any_byte_are_noticed() {
    let folder = tempfile::tempdir().unwrap();
    let path = folder.path().join("new/settings.toml");
    let mut settings = sound(&path);
    settings.scale = 1.25;
    settings.save().unwrap();
    let whole = fs::read(&path).unwrap();
    for length in 1..whole.len() - 1 {
        fs::write(&path, &whole[..length]).unwrap();
        assert!([1.0, 1.25].contains(&survives(&path, "cut short").scale));
    }
    fs::write(&path, "").unwrap();
    assert!(Stored::<Settings>::open(&path).1.unwrap().cause.contains("empty"));
}

#[test]
fn two_instances_keep_each_others_settings() {
    let folder = tempfile::tempdir().unwrap();
    let path = folder.path().join("settings.toml");
    fs::write(&path, "[keys]\nold = 'Q'").unwrap();
    std::thread::scope(|scope| {
        for (mut settings, name) in [(sound(&path), "a"), (sound(&path), "b")] {
            scope.spawn(move || {
                match name {
                    "a" => settings.vsync = false,
                    _ => drop(settings.keys.remove("old")),
                }
                for index in 0..10 {
                    settings.keys.insert(format!("{name}.{index}"), AWKWARD_NAMES[0].into());
                    settings.save().unwrap();
                }
            });
        }
    });
    let both = sound(&path);
    assert_eq!((both.keys.len(), both.keys.get("old"), both.vsync), (20, None, false));
}

#[test]
fn bookmarks_keep_the_whole_view_and_any_name() {
    let folder = tempfile::tempdir().unwrap();
    let path = Folders::under(&folder.path().join("すばる 'x'")).bookmarks();
    let (mut bookmarks, view) = (Bookmarks::open(&path).0, load("dark-sky").unwrap());
    for name in AWKWARD_NAMES {
        assert_eq!(bookmarks.add(name, &view).unwrap().path().parent(), Some(&*path));
    }
    bookmarks.rename(0, "Ωmega").unwrap();
    assert_eq!(bookmarks.remove(1).unwrap().name(), AWKWARD_NAMES[1]);

    let (reopened, problems) = Bookmarks::open(&path);
    assert_eq!((reopened.list(), problems), (bookmarks.list(), vec![]));
    let names: Vec<_> = reopened.list().iter().map(|bookmark| bookmark.name()).collect();
    assert_eq!(names, [&["Ωmega"], &AWKWARD_NAMES[2..]].concat());
    let as_a_file = load(reopened.list()[0].path().to_str().unwrap());
    assert_eq!(as_a_file, Ok(View { description: "Ωmega".into(), ..view }));
}

#[test]
fn two_instances_lose_no_bookmark_and_a_damaged_one_costs_only_itself() {
    let folder = tempfile::tempdir().unwrap();
    std::thread::scope(|scope| {
        for mut bookmarks in [(); 2].map(|()| Bookmarks::open(folder.path()).0) {
            scope.spawn(move || {
                for _ in 0..15 {
                    bookmarks.add("Same", &View::default()).unwrap();
                }
            });
        }
    });
    let mut bookmarks = Bookmarks::open(folder.path()).0;
    assert_eq!(bookmarks.list().len(), 30);
    let damaged = bookmarks.list()[3].path().to_owned();
    let half = fs::read(&damaged).unwrap()[..200].to_vec();
    fs::write(&damaged, &half).unwrap();
    assert!(bookmarks.rename(3, "Other").is_err());
    assert_eq!((bookmarks.refresh().len(), bookmarks.list().len()), (1, 29));
    assert_eq!(fs::read(&damaged).unwrap(), half);
}

#[test]
fn the_last_view_comes_back_and_an_unreadable_one_is_left_alone() {
    let folder = tempfile::tempdir().unwrap();
    let (path, assets) = (Folders::under(folder.path()).last_view(), Assets::shipped());
    let (last, view) = (LastView::at(&path), load("saturn-rings").unwrap());
    assert_eq!(last.load(&assets), Ok(None));
    last.save(&view).unwrap();
    let impossible = View { journey: Some(f64::NAN), ..View::default() };
    assert!(last.save(&impossible).unwrap_err().cause.contains("`journey` is NaN"));
    assert_eq!(last.load(&assets), Ok(Some(view.clone())));
    fs::write(&path, "version = 2").unwrap();
    assert!(last.load(&assets).is_err() && last.save(&view).is_err());
    assert_eq!(fs::read_to_string(&path).unwrap(), "version = 2");
}

#[test]
fn every_shipped_view_and_any_name_survives_a_link_that_needs_no_quoting() {
    let named = AWKWARD_NAMES.map(|name| View { description: name.into(), ..View::default() });
    let shipped = shipped_names(&Assets::shipped()).into_iter().map(|name| load(&name).unwrap());
    for view in shipped.chain(named) {
        let link = view.to_link();
        assert!(link.chars().all(|it| it.is_ascii_alphanumeric() || "/:=.,_-+%".contains(it)));
        assert_eq!(load(&link), Ok(view), "{link}");
    }
}

#[test]
fn a_link_opens_as_mail_delivers_it_and_is_refused_when_cut_short() {
    let view = load("first-light").unwrap();
    let link = view.to_link();
    let (head, tail) = link.split_at(50);
    for sent in [format!("<{link}>."), format!("{link}/\r\n"), format!("“{head}\n  {tail}”")] {
        assert!(is_link(&sent));
        assert_eq!(load(&sent).as_ref(), Ok(&view));
    }
    for length in "starlens:".len()..link.len() {
        assert!(load(&link[..length]).unwrap_err().starts_with("the link: it is cut short"));
    }
    for (keys, message) in [
        ("lens.fov_deg=0/v1", "`lens.fov_deg` is 0."),
        ("camera.position_pc=1,nan,3/v1", "`camera.position_pc` is NaN."),
        ("lens.iso=100/lens.iso=200/v1", "`lens.iso=200` is not KEY=VALUE, or repeats"),
        ("galaxy.field=..%2Fmine.toml/v1", "`galaxy.field` names a file."),
        ("warp=9/v2", "`version` is 2, but"),
    ] {
        let refusal = load(&format!("starlens://view/{keys}")).unwrap_err();
        assert!(refusal.starts_with(&format!("the link: {message}")), "{refusal}");
    }
}

#[test]
fn another_seed_is_obeyed_another_generator_is_not_and_both_are_explained() {
    let present = View::default().galaxy;
    assert_eq!(present.clone().take_over_from(&present), None);
    let link = "starlens://view/galaxy.seed=77/galaxy.generator=99/v1";
    let mut galaxy = load(link).unwrap().galaxy;
    let notice = galaxy.take_over_from(&present).unwrap();
    assert!(notice.contains("seed 77") && notice.contains("generator 99"), "{notice}");
    assert_eq!((galaxy.seed, galaxy.generator), (77, present.generator));
}

proptest! {
    #![proptest_config(ProptestConfig {
        rng_seed: proptest::test_runner::RngSeed::Fixed(10),
        ..ProptestConfig::default()
    })]

    #[test]
    fn a_link_keeps_every_bit(
        description in "(?s).{0,12}|[\"'\\\\\r\n 0-9.e\\[\\]{}=-]{0,8}",
        position_pc in prop::array::uniform3(-1e6..1e6),
        seconds in -1e10..1e10,
        seed in 0..=i64::MAX as u64,
    ) {
        let mut view = View { description, ..View::default() };
        (view.time, view.galaxy.seed) = (view.time.after_s(seconds), seed);
        view.camera.position_pc = Some(position_pc.into());
        prop_assert_eq!(load(&view.to_link()), Ok(view));
    }
}
