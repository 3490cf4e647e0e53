//! The layout that a shader gives its blocks, compared with Rust's.

use super::{StructLayout, ValueType};

/// A type inside a block, as the SPIR-V lays it out.
#[derive(Clone, Debug, PartialEq)]
pub enum ReflectedType {
    BuiltIn(String),
    Struct { name: String, fields: Vec<ReflectedField> },
    Array { element: Box<Self>, length: Option<usize>, stride_bytes: usize },
}

#[derive(Clone, Debug, PartialEq)]
pub struct ReflectedField {
    pub name: String,
    pub offset_bytes: usize,
    pub value_type: ReflectedType,
}

impl ReflectedType {
    /// Checks that this is `layout`, field for field, or says where they first differ.
    pub fn check_is(&self, layout: &StructLayout) -> Result<(), String> {
        let Self::Struct { fields, .. } = self else {
            return Err(format!("the shader has no struct where Rust has `{}`", layout.name));
        };
        for (found, wanted) in fields.iter().zip(layout.fields) {
            let field = format!("`{}.{}`", layout.name, wanted.name);
            if found.name != wanted.name {
                return Err(format!("the shader has `{}` where Rust has {field}", found.name));
            }
            if found.offset_bytes != wanted.offset_bytes {
                let (found, wanted) = (found.offset_bytes, wanted.offset_bytes);
                return Err(format!(
                    "{field} is at byte {found} in the shader but {wanted} in Rust"
                ));
            }
            found.value_type.check_value(&wanted.value_type, &field)?;
        }
        match fields.len() == layout.fields.len() {
            true => Ok(()),
            false => Err(format!(
                "`{}` has {} fields in the shader but {} in Rust",
                layout.name,
                fields.len(),
                layout.fields.len()
            )),
        }
    }

    /// Checks every struct inside this type that shares a name with one of `layouts`.
    pub fn check_contents(&self, layouts: &[&'static StructLayout]) -> Result<(), String> {
        match (self, self.twin(layouts)) {
            (_, Some(layout)) => self.check_is(layout),
            (Self::BuiltIn(_), _) => Ok(()),
            (Self::Struct { fields, .. }, _) => {
                fields.iter().try_for_each(|field| field.value_type.check_contents(layouts))
            }
            (Self::Array { element, stride_bytes, .. }, _) => match element.twin(layouts) {
                Some(StructLayout { name, size_bytes, .. }) if size_bytes != stride_bytes => {
                    Err(format!(
                        "`{name}` takes {stride_bytes} bytes in the shader but {size_bytes} in Rust"
                    ))
                }
                _ => element.check_contents(layouts),
            },
        }
    }

    fn twin(&self, layouts: &[&'static StructLayout]) -> Option<&'static StructLayout> {
        let Self::Struct { name, .. } = self else { return None };
        layouts.iter().copied().find(|layout| layout.name == name)
    }

    fn check_value(&self, wanted: &ValueType, field: &str) -> Result<(), String> {
        match (self, wanted) {
            (Self::BuiltIn(found), ValueType::BuiltIn(wanted, _)) if found == wanted => Ok(()),
            (Self::Struct { .. }, ValueType::Struct(layout)) => self.check_is(layout),
            (Self::Array { element, length, stride_bytes }, ValueType::Array(inner, count))
                if *length == Some(*count) && *stride_bytes == inner.size_bytes() =>
            {
                element.check_value(inner, field)
            }
            _ => Err(format!("{field} has another type or size in the shader than in Rust")),
        }
    }
}
