//! Structs written once, in Rust, whose GLSL is generated.

use glam::{IVec2, IVec3, IVec4, Mat3, Mat4, UVec2, UVec3, UVec4, Vec2, Vec3, Vec4};

/// The GLSL type of a field.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum ValueType {
    /// A scalar, vector or matrix, by its GLSL name, and its size in bytes.
    BuiltIn(&'static str, usize),
    /// Another shared struct.
    Struct(&'static StructLayout),
    /// A fixed number of elements.
    Array(&'static ValueType, usize),
}

impl ValueType {
    /// Its size in Rust.
    pub fn size_bytes(&self) -> usize {
        match self {
            Self::BuiltIn(_, bytes) => *bytes,
            Self::Struct(layout) => layout.size_bytes,
            Self::Array(element, length) => element.size_bytes() * length,
        }
    }
}

/// One field of a shared struct.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct FieldLayout {
    /// Its name in both languages.
    pub name: &'static str,
    /// Its type.
    pub value_type: ValueType,
    /// Where Rust puts it.
    pub offset_bytes: usize,
}

/// How Rust lays out a shared struct. Every compiled shader is checked against it.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct StructLayout {
    /// Its name in both languages.
    pub name: &'static str,
    /// Its fields, in order.
    pub fields: &'static [FieldLayout],
    /// Its size in Rust.
    pub size_bytes: usize,
}

/// A Rust type with a GLSL twin of the same scalar layout.
pub trait ShaderType: bytemuck::Pod {
    /// The twin.
    const VALUE_TYPE: ValueType;
}

/// A struct declared with [`shader_struct!`](crate::shader_struct).
pub trait ShaderStruct: ShaderType {
    /// Its fields and their offsets.
    const LAYOUT: &'static StructLayout;
}

macro_rules! built_in {
    ($($rust:ty => $glsl:literal),*) => {$(
        impl ShaderType for $rust {
            const VALUE_TYPE: ValueType = ValueType::BuiltIn($glsl, size_of::<$rust>());
        }
    )*};
}

built_in!(f32 => "float", Vec2 => "vec2", Vec3 => "vec3", Vec4 => "vec4", Mat3 => "mat3", Mat4 => "mat4");
built_in!(u32 => "uint", UVec2 => "uvec2", UVec3 => "uvec3", UVec4 => "uvec4");
built_in!(i32 => "int", IVec2 => "ivec2", IVec3 => "ivec3", IVec4 => "ivec4");

impl<T: ShaderType, const N: usize> ShaderType for [T; N]
where
    [T; N]: bytemuck::Pod,
{
    const VALUE_TYPE: ValueType = ValueType::Array(&T::VALUE_TYPE, N);
}

/// Declares a struct for both Rust and GLSL.
///
/// Shaders use scalar layout, which is C's, so fields need no padding. `Vec4` and `Mat4` are
/// 16-aligned in Rust; an order that would leave a gap does not compile.
///
/// ```
/// starlens_engine::shader_struct! {
///     /// How hard to blur.
///     pub struct BlurParams { pub direction: glam::Vec2, pub taps: u32 }
/// }
/// ```
#[macro_export]
macro_rules! shader_struct {
    ($(
        $(#[$about:meta])*
        $visibility:vis struct $name:ident {
            $($(#[$field_about:meta])* $field_visibility:vis $field:ident: $field_type:ty),* $(,)?
        }
    )*) => {$(
        $(#[$about])*
        #[repr(C)]
        #[derive(Clone, Copy, Debug, PartialEq, ::bytemuck::Pod, ::bytemuck::Zeroable)]
        $visibility struct $name {
            $($(#[$field_about])* $field_visibility $field: $field_type),*
        }

        impl $crate::shader::ShaderType for $name {
            const VALUE_TYPE: $crate::shader::ValueType =
                $crate::shader::ValueType::Struct(<Self as $crate::shader::ShaderStruct>::LAYOUT);
        }

        impl $crate::shader::ShaderStruct for $name {
            const LAYOUT: &'static $crate::shader::StructLayout = &$crate::shader::StructLayout {
                name: stringify!($name),
                fields: &[$($crate::shader::FieldLayout {
                    name: stringify!($field),
                    value_type: <$field_type as $crate::shader::ShaderType>::VALUE_TYPE,
                    offset_bytes: ::std::mem::offset_of!($name, $field),
                }),*],
                size_bytes: size_of::<$name>(),
            };
        }
    )*};
}
