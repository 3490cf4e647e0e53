//! Input past every limit, links out of a mods folder, and saves that cannot finish.

use std::fs;
use std::os::unix::fs::symlink;
use std::path::Path;
use std::process::Command;

use starlens::store::{Bookmarks, Folders, LastView};
use starlens::view::View;
use starlens_engine::files::Assets;
use starlens_tests::binary;

use crate::{fits, outcome, small_render};

/// A command under a shell's `ulimit` and `trap`.
fn under(limits: &str, command: &Command) -> Command {
    let mut shell = Command::new("sh");
    shell.args(["-c", &format!("{limits}; exec \"$0\" \"$@\"")]).arg(command.get_program());
    shell.args(command.get_args());
    shell.envs(command.get_envs().filter_map(|(key, value)| Some((key, value?))));
    shell
}

/// The kernel kills what takes more than 2 GB, or more than a second of processor time.
#[test]
fn huge_and_deep_input_is_refused_within_a_second_and_two_gigabytes() {
    let deep =
        |open: &str, close: &str| format!("a = {}1{}", open.repeat(500_000), close.repeat(500_000));
    let stars = |header: &str, body: &[u8]| {
        let header = format!("starlens-stars 1\n{{\"prefix\":\"A\",\"notice\":\"\",{header}}}\n");
        fits::gzip(&[header.as_bytes(), body].concat())
    };
    let huge_cube =
        fits::hdu("SIMPLE=T;BITPIX=-32;NAXIS=3;NAXIS1=99999;NAXIS2=99999;NAXIS3=99999", &[]);
    let shouted = format!("# {}\n{}", "-".repeat(3 << 20), "[[KEYFRAME]]\n".repeat(50));
    let (check, locate) = ("starlens check a.toml", "starlens where Vega --mods .");
    let cases: [(&str, &str, Vec<u8>); 13] = [
        (check, "a.toml", deep("[", "]").into()),
        (check, "a.toml", deep("{a=", "}").into()),
        (check, "a.toml", format!("[{}a]", "a.".repeat(1_000_000)).into()),
        (check, "a.toml", format!("{} = 1", "a".repeat(4_000_000)).into()),
        (check, "a.toml", "[[keyframe]]\n".repeat(300_000).into()),
        (check, "a.toml", shouted.into()),
        (check, "a.toml", vec![b' '; 5 << 20]),
        ("starlens check /dev/zero", "unused", Vec::new()),
        ("starlens profile --against a.json", "a.json", "[".repeat(4_000_000).into()),
        (locate, "data/stars/a.stars", stars(r#""stars":50000000,"names":0,"duplicates":0"#, &[])),
        (locate, "data/stars/a.stars", fits::gzip(&vec![b'['; 20 << 20])),
        ("starlens-tools import-stars a.csv --mods m", "a.csv", vec![b'"'; 20 << 20]),
        ("starlens-tools import-dust a.fits --mods m", "a.fits", huge_cube),
    ];
    let long_link = format!("starlens views starlens://view/{}v1", "a=1/".repeat(25_000));
    let deep_set = format!("starlens views journey --set journey={}", "[".repeat(100_000));
    let typed = [&long_link, &deep_set].map(|line| (&**line, "unused", Vec::new()));
    let mut failures = Vec::new();
    for (index, (line, name, bytes)) in cases.into_iter().chain(typed).enumerate() {
        let folder = tempfile::tempdir().unwrap();
        fs::create_dir_all(folder.path().join(name).parent().unwrap()).unwrap();
        fs::write(folder.path().join(name), bytes).unwrap();
        let (program, arguments) = line.split_once(' ').unwrap();
        let limits = "ulimit -v 2000000; ulimit -t 1";
        let mut command = under(limits, binary(program).args(arguments.split(' ')));
        let (code, said) = outcome(command.current_dir(&folder));
        if code != Some(1) || said.len() > 10_000 {
            failures
                .push(format!("case {index} gave {code:?} and {} bytes: {said:.200}", said.len()));
        }
    }
    assert!(failures.is_empty(), "{failures:#?}");
}

#[test]
fn a_mod_cannot_reach_outside_its_folder() {
    const SECRET: &str = "hunter2";
    let attempt = |files: &[(&str, &str)], links: &[(&str, &str)], line: &str| {
        let folder = tempfile::tempdir().unwrap();
        let place = |name: &str| {
            let path = folder.path().join(name);
            fs::create_dir_all(path.parent().unwrap()).unwrap();
            path
        };
        let outside = place("outside/secret.toml");
        fs::write(&outside, format!("{SECRET} = 1")).unwrap();
        fs::write(place("a.csv"), "id,ra,dec,vmag\n1,100,10,9\n").unwrap();
        for (name, text) in files {
            fs::write(place(name), text.replace("SECRET", outside.to_str().unwrap())).unwrap();
        }
        links.iter().for_each(|(name, target)| symlink(place(target), place(name)).unwrap());
        let (program, arguments) = line.split_once(' ').unwrap();
        let mut command = binary(program);
        command.current_dir(&folder).args(arguments.split(' ')).args(["--mods", "m"]);
        let (code, said) = outcome(&mut command);
        assert!(!said.contains(SECRET), "{said}");
        assert_eq!(
            fs::read_dir(outside.parent().unwrap()).unwrap().count(),
            1,
            "{line} wrote there"
        );
        (code, said)
    };
    let refused = |(code, said): (Option<i32>, String), message: &str| {
        assert!(code == Some(1) && said.contains(message), "{message}: {said}");
    };
    let open = "starlens views secret";
    for link in [
        ("m/data/views/secret.toml", "outside/secret.toml"),
        ("m/data/views", "outside"),
        ("m/data", "outside"),
        ("m/data/views/loop", "m/data"),
    ] {
        refused(attempt(&[], &[link], open), "it is a link");
    }
    let import = "starlens-tools import-stars a.csv";
    refused(attempt(&[], &[("m/data/stars", "outside")], import), "it is a link");
    let inside = [("m/data/views/secret.toml", "m/mine.txt")];
    assert_eq!(attempt(&[("m/mine.txt", "journey = 1")], &inside, open).0, Some(0));

    let view = ("m/data/views/secret.toml", "galaxy.field = 'SECRET'");
    refused(attempt(&[view], &[], "starlens graph secret"), "`galaxy.field` names a file");
    let tour = ("m/data/tours/mine.toml", "[[keyframe]]\nview = 'SECRET'");
    refused(attempt(&[tour], &[], "starlens tours mine"), "no view's name and no link");
    let pass = |shader: &str| format!("shader = '{shader}'\nat = 'scene'");
    let check = &format!("starlens {}", small_render("a.png").join(" "));
    for name in ["SECRET", "../../outside/secret.toml"] {
        refused(attempt(&[("m/data/passes/a.toml", &pass(name))], &[], check), "secret.toml");
        let shader = format!("#version 460\n#include \"{name}\"\nvoid main() {{}}");
        let files =
            [("m/data/passes/a.toml", &*pass("a.comp")), ("m/shaders-glsl/a.comp", &shader)];
        refused(attempt(&files, &[], check), "secret.toml");
    }
}

/// No file may grow past one block. A write beyond it fails as on a full disk, or else kills.
const FULL_DISK_THEN_KILL: [(&str, bool); 2] =
    [("trap '' XFSZ; ulimit -f 1", false), ("ulimit -c 0; ulimit -f 1", true)];

/// This test runs itself again under the limit, and that run does the saving.
#[test]
fn a_full_disk_or_a_kill_in_mid_save_loses_nothing_stored() {
    const CHILD: &str = "STARLENS_TEST_SAVES_IN";
    let stores = |folder: &Path| {
        let folders = Folders::under(folder);
        (LastView::at(folders.last_view()), Bookmarks::open(folders.bookmarks()))
    };
    if let Some(folder) = std::env::var_os(CHILD) {
        let (last, (mut bookmarks, _)) = stores(folder.as_ref());
        let long = View { description: "é".repeat(1500), ..View::default() };
        let renamed = bookmarks.rename(0, &long.description);
        let added = bookmarks.add(&long.description, &long).map(drop);
        for saved in [renamed, added, last.save(&long)] {
            assert!(saved.unwrap_err().cause.contains("cannot be written"));
        }
        return;
    }
    let folder = tempfile::tempdir().unwrap();
    let (last, (mut bookmarks, _)) = stores(folder.path());
    last.save(&View::default()).unwrap();
    bookmarks.add("Kept", &View::default()).unwrap();
    for (limits, is_killed) in FULL_DISK_THEN_KILL {
        let mut again = Command::new(std::env::current_exe().unwrap());
        again.arg("a_full_disk_or_a_kill_in_mid_save").env(CHILD, folder.path());
        let (code, said) = outcome(&mut under(limits, &again));
        assert!(if is_killed { code.is_none() } else { said.contains("1 passed") }, "{said}");
        let (last, (reopened, problems)) = stores(folder.path());
        assert_eq!(last.load(&Assets::shipped()), Ok(Some(View::default())));
        assert_eq!((reopened.list(), problems), (bookmarks.list(), vec![]));
    }
}
