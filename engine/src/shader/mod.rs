//! GLSL to SPIR-V, what the SPIR-V says of itself, and the structs that Rust and GLSL share.

mod compile;
mod generate;
mod reflect;
mod structs;
mod types;

pub use structs::{FieldLayout, ShaderStruct, ShaderType, StructLayout, ValueType};

pub(crate) use compile::{Compiler, Variant};
pub(crate) use generate::params_glsl;
pub(crate) use reflect::{Binding, Module};
