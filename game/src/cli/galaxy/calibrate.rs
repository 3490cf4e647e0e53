//! `starlens galaxy calibrate`.

use starlens_engine::galaxy::Field;
use starlens_engine::galaxy::reference::calibration::{Calibration, Check, calibrate};

use crate::cli::{print, print_json};

pub(super) fn run(field: &Field, json: bool) -> anyhow::Result<()> {
    let report = calibrate(field);
    if json { print_json(&report) } else { print_table(&report) }?;
    let missed: Vec<&str> =
        report.checks.iter().filter(|check| !check.passed).map(|check| &*check.name).collect();
    anyhow::ensure!(missed.is_empty(), "The field misses its bounds: {}.", missed.join("; "));
    Ok(())
}

fn print_table(report: &Calibration) -> anyhow::Result<()> {
    print(format_args!("field {}\n", report.field))?;
    print(format_args!(
        "{:5}{:<25}{:>10}{:>10}{:11}{:>10}{:>8}",
        "", "check", "target", "value", "", "residual", "bound"
    ))?;
    for check in &report.checks {
        let Check { name, unit, target, value, residual, residual_unit, bound, passed } = check;
        let verdict = if *passed { "ok" } else { "MISS" };
        print(format_args!(
            "{verdict:<5}{name:<25}{target:>10.3}{value:>10.3} {unit:<10}\
             {residual:>+10.3}{bound:>8?} {residual_unit}"
        ))?;
    }
    print(format_args!("\n{:<30}{:>14}{:>16}", "population", "billion stars", "billion Suns, V"))?;
    let populations = report.populations.iter().map(|p| (&*p.name, p.stars, p.luminosity_solar));
    let all = ("all, before dust", report.stars, report.intrinsic_luminosity_solar);
    for (name, stars, suns) in populations.chain([all]) {
        print(format_args!("{name:<30}{:>14.4}{:>16.3}", stars / 1e9, suns / 1e9))?;
    }
    let face_on = report.face_on_luminosity_solar / 1e9;
    print(format_args!("{:<44}{face_on:>16.3}", "all, seen face-on"))
}
