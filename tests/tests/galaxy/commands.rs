//! `starlens galaxy`, run as a user would.

use std::collections::BTreeMap;
use std::fs;
use std::process::Output;

use serde_json::Value;
use starlens_tests::binary;

use crate::{assert_near, edited_text};

fn galaxy(arguments: &[&str]) -> Output {
    binary("starlens")
        .args(["galaxy", arguments[0], "--set", "galaxy.field=v4"])
        .args(&arguments[1..])
        .output()
        .unwrap()
}

fn json(output: &Output) -> Value {
    serde_json::from_slice(&output.stdout).unwrap_or_else(|_| panic!("{output:?}"))
}

#[test]
fn ray_and_sample_report_figures_and_manifest() {
    let mean = ["--json", "--set", "galaxy.noise=false"];
    let ray =
        json(&galaxy(&[&["ray", "--from=-8178,20.8,0", "--toward", "0,-5"], &mean[..]].concat()));
    assert_near(ray["radiance_v_nw"].as_f64().unwrap(), 2840.9, 1e-4);
    let depth_v = ray["optical_depth_v"].as_f64().unwrap();
    assert_near(ray["transmittance_rgb"][1].as_f64().unwrap(), (-depth_v).exp(), 1e-12);

    let sample = json(&galaxy(&[&["sample", "--at", "[-4000, 50, -2500]"], &mean[..]].concat()));
    assert_near(sample["stars_per_pc3"].as_f64().unwrap(), 0.53452, 1e-4);
    assert_eq!(sample["populations"][3]["name"], "bar");
    assert_eq!(sample["field"]["version"], 4);
    assert_eq!(sample["field"], ray["field"]);
}

#[test]
fn wrong_usage_exits_2_and_a_refused_value_1() {
    for toward in ["0", "0,91", "nan,0"] {
        assert_eq!(galaxy(&["ray", "--toward", toward]).status.code(), Some(2));
    }
    assert_eq!(galaxy(&["sample", "--set", "camera.position_pc=[0,0,0]"]).status.code(), Some(1));
    assert_eq!(galaxy(&["sample", "--set", "galaxy.dust_scale=9"]).status.code(), Some(1));
}

#[test]
fn calibrate_passes_v4_and_fails_a_field_twice_as_bright() {
    let passed = galaxy(&["calibrate"]);
    assert!(passed.status.success() && !String::from_utf8_lossy(&passed.stdout).contains("MISS"));

    let folder = tempfile::tempdir().unwrap();
    let path = folder.path().join("bright.toml");
    fs::write(&path, edited_text(&[("solar = 0.214", "solar = 0.428")])).unwrap();
    let failed =
        galaxy(&["calibrate", "--json", "--set", &format!("galaxy.field='{}'", path.display())]);
    assert_eq!((failed.status.code(), &json(&failed)["passed"]), (Some(1), &Value::Bool(false)));
    assert!(String::from_utf8_lossy(&failed.stderr).contains("Aquila, V"));
}

#[test]
fn plates_are_identical_at_any_thread_count() {
    let [alone, together] = ["1", "5"].map(|threads| {
        let folder = tempfile::tempdir().unwrap();
        let mut command = binary("starlens");
        command
            .args(["galaxy", "plates", "--set", "galaxy.field=v4", "--size", "16x8", "-o"])
            .arg(folder.path());
        assert!(command.env("RAYON_NUM_THREADS", threads).output().unwrap().status.success());
        let files = fs::read_dir(folder.path()).unwrap().map(Result::unwrap);
        files
            .map(|file| (file.file_name().into_string().unwrap(), fs::read(file.path()).unwrap()))
            .collect::<BTreeMap<_, _>>()
    });
    assert!(alone == together);
    assert_eq!(image::load_from_memory(&alone["all-sky.png"]).unwrap().width(), 16);

    let total = |plate: &str| {
        let (values, _) = alone[&format!("{plate}.f64")].as_chunks();
        values.iter().map(|&bytes| f64::from_le_bytes(bytes)).sum::<f64>()
    };
    let parts =
        ["thin", "thick", "young", "bar", "halo"].map(|name| total(&format!("face-on-{name}")));
    assert_near(parts.iter().sum(), total("face-on"), 1e-12);
}
