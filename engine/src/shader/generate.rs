//! The text of `#include <params>`.

use super::{StructLayout, ValueType};

/// Defines `structs`, then declares each of `blocks`: as a uniform block, while the device has room.
pub fn params_glsl(
    structs: &[&'static StructLayout],
    blocks: &[(&str, &'static StructLayout)],
    most_uniform: u32,
) -> String {
    let mut glsl = String::new();
    let mut defined = Vec::new();
    for layout in structs.iter().chain(blocks.iter().map(|(_, layout)| layout)) {
        define(layout, &mut defined, &mut glsl);
    }
    for (index, (name, layout)) in (0..).zip(blocks) {
        let storage = if index < most_uniform { "uniform" } else { "readonly buffer" };
        glsl += &format!("{storage} {name}_block {{ {} {name}; }};\n", layout.name);
    }
    glsl
}

fn define(
    layout: &'static StructLayout,
    defined: &mut Vec<&'static StructLayout>,
    glsl: &mut String,
) {
    if defined.contains(&layout) {
        return;
    }
    defined.push(layout);
    let mut fields = String::new();
    for field in layout.fields {
        let (mut element, mut lengths) = (field.value_type, String::new());
        let type_name = loop {
            match element {
                ValueType::BuiltIn(name, _) => break name,
                ValueType::Struct(inner) => {
                    define(inner, defined, glsl);
                    break inner.name;
                }
                ValueType::Array(inner, length) => {
                    lengths += &format!("[{length}]");
                    element = *inner;
                }
            }
        };
        fields += &format!("    {type_name} {}{lengths};\n", field.name);
    }
    *glsl += &format!("struct {} {{\n{fields}}};\n", layout.name);
}
