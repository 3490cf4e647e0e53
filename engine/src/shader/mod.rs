//! GLSL to SPIR-V, and the structs that Rust and GLSL share.

mod structs;

pub use structs::{FieldLayout, ShaderStruct, ShaderType, StructLayout, ValueType};
