//! The controls for the resource on show: channel, range, and the value under the pointer.

use egui::{DragValue, Ui};
use starlens_engine::graph::{Graph, PlanReport};
use starlens_engine::inspect::{Inspection, Probe};

pub fn show(ui: &mut Ui, shown: &mut Option<Inspection>, plan: &PlanReport, graph: &Graph) {
    let Some(inspection) = shown else { return };
    let resource = plan.resources.iter().rfind(|resource| resource.name == inspection.resource);
    let heading = ui.horizontal(|ui| {
        let closes = ui.button("Close").on_hover_text("Show the picture again").clicked();
        ui.strong(inspection.resource);
        ui.weak(resource.map_or("is not in this frame", |resource| &resource.shape));
        closes
    });
    let desc = resource.and_then(|resource| resource.image);
    if let Some(desc) = desc {
        ui.horizontal(|ui| {
            ui.selectable_value(&mut inspection.channel, None, "Colour");
            for (channel, label) in (0..desc.format.channels()).zip(["R", "G", "B", "A"]) {
                ui.selectable_value(&mut inspection.channel, Some(channel), label);
            }
            let layers = desc.layers.max(desc.size.z).max(desc.samples);
            for (value, count, label) in [
                (&mut inspection.mip, desc.mips, "mip "),
                (&mut inspection.layer, layers, "layer "),
            ] {
                if count > 1 {
                    ui.add(DragValue::new(value).range(0..=count - 1).speed(0.05).prefix(label));
                }
            }
        });
        ui.horizontal(|ui| {
            let speed = (inspection.range[1] - inspection.range[0]).abs().max(1e-12) / 100.0;
            for (value, label) in inspection.range.iter_mut().zip(["Black", "White"]) {
                ui.label(label);
                ui.add(
                    DragValue::new(value)
                        .speed(speed)
                        .max_decimals(20)
                        .custom_formatter(|value, _| number(value as f32)),
                );
            }
            ui.checkbox(&mut inspection.is_logarithmic, "Logarithmic");
        });
    }
    match Probe::latest(graph).filter(|probe| probe.word_count > 0) {
        Some(probe) if desc.is_some() => texel(ui, &probe),
        Some(probe) => words(ui, &probe),
        None => _ = ui.weak("No pass writes it in this frame."),
    }
    ui.separator();
    if heading.inner {
        *shown = None;
    }
}

fn texel(ui: &mut Ui, probe: &Probe) {
    let text = |&word: &u32| {
        if probe.is_integer == 1 { word.to_string() } else { number(f32::from_bits(word)) }
    };
    let channels: Vec<_> = probe.words[..probe.word_count as usize].iter().map(text).collect();
    ui.monospace(format!("({}, {}) = {}", probe.texel.x, probe.texel.y, channels.join("  ")));
}

/// A buffer has no type, so each word is shown as a float unless it is a small whole number.
fn words(ui: &mut Ui, probe: &Probe) {
    for (row, words) in probe.words[..probe.word_count as usize].chunks(4).enumerate() {
        let text = |&word: &u32| {
            if f32::from_bits(word).is_normal() {
                number(f32::from_bits(word))
            } else {
                word.to_string()
            }
        };
        let cells: String = words.iter().map(|word| format!("{:>12}", text(word))).collect();
        ui.monospace(format!("byte {:>3}{cells}", 16 * row));
    }
}

fn number(value: f32) -> String {
    if value == 0.0 || (0.01..1e5).contains(&value.abs()) {
        format!("{value:.4}")
    } else {
        format!("{value:.3e}")
    }
}
