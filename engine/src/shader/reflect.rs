//! Reads a shader's bindings from its SPIR-V, and gives them their slot numbers.

use glam::UVec3;
use rspirv::binary::Assemble;
use rspirv::dr::{self, Instruction, Operand};
use rspirv::spirv::{
    Capability, Decoration, Dim, ExecutionMode, ImageFormat, Op, StorageClass, Word,
};
use rustc_hash::{FxHashMap, FxHashSet};

use super::types::{ReflectedField, ReflectedType};
use crate::gpu::{DescriptorKind, Limits, ViewKind};

/// An image or block that a shader declares.
#[derive(Clone, Debug)]
pub struct Binding {
    /// The variable's name, or for a nameless block its first member's.
    pub name: String,
    pub kind: DescriptorKind,
    /// Whether any instruction touches it.
    pub is_used: bool,
    pub is_read_only: bool,
    pub image: Option<ImageType>,
    /// What a block holds.
    pub contents: Option<ReflectedType>,
    variable: Word,
}

#[derive(Clone, Debug)]
pub struct ImageType {
    pub view: ViewKind,
    pub is_integer: bool,
    pub is_multisampled: bool,
    /// A storage image's format qualifier, if it has one.
    pub qualifier: Option<String>,
}

/// One compiled stage.
pub struct Module {
    spirv: dr::Module,
    pub bindings: Vec<Binding>,
    pub workgroup_size: UVec3,
    shared_bytes: u64,
}

impl Module {
    /// Fails, with a cause, on a binding of a kind that the graph does not offer.
    pub fn reflect(words: &[u32]) -> Result<Self, String> {
        let spirv =
            dr::load_words(words).map_err(|error| format!("its SPIR-V cannot be read: {error}"))?;
        let tables = Tables::new(&spirv);
        let variables =
            spirv.types_global_values.iter().filter(|value| value.class.opcode == Op::Variable);
        let is_shared = |variable: &&Instruction| {
            variable.operands[0] == Operand::StorageClass(StorageClass::Workgroup)
        };
        let pointees =
            variables.clone().filter(is_shared).filter_map(|variable| variable.result_type);
        let shared_bytes = pointees
            .map(|pointer| tables.packed_bytes(tables.follow(tables.definitions[&pointer], 1)))
            .fold(0, u64::saturating_add);
        let bindings = variables
            .filter_map(|variable| tables.binding(variable).transpose())
            .collect::<Result<_, _>>()?;
        let workgroup_size =
            spirv.execution_modes.iter().find_map(|mode| match &mode.operands[1..] {
                [Operand::ExecutionMode(ExecutionMode::LocalSize), x, y, z] => {
                    Some([x, y, z].map(Operand::unwrap_literal_bit32).into())
                }
                _ => None,
            });
        Ok(Self {
            spirv,
            bindings,
            shared_bytes,
            workgroup_size: workgroup_size.unwrap_or(UVec3::ONE),
        })
    }

    /// Says what the shader needs that a device with these limits lacks.
    pub fn check_fits(&self, limits: &Limits) -> Result<(), String> {
        for capability in
            self.spirv.capabilities.iter().map(|line| line.operands[0].unwrap_capability())
        {
            use Capability::*;
            let is_offered = match capability {
                Float16 => limits.has_float16,
                Int8 | Int16 | StorageBuffer8BitAccess | StorageBuffer16BitAccess => {
                    limits.has_small_integers
                }
                Int64Atomics => limits.has_int64_atomics,
                Shader | Int64 | ImageQuery | ImageGatherExtended | DerivativeControl
                | DrawParameters | SampleRateShading => true,
                StorageImageExtendedFormats | StorageImageWriteWithoutFormat => true,
                GroupNonUniform
                | GroupNonUniformVote
                | GroupNonUniformArithmetic
                | GroupNonUniformBallot => true,
                GroupNonUniformShuffle | GroupNonUniformShuffleRelative | GroupNonUniformQuad => {
                    true
                }
                _ => false,
            };
            if !is_offered {
                return Err(format!(
                    "it needs the SPIR-V capability {capability:?}, which is not on offer"
                ));
            }
        }
        let (size, (most, most_by_axis)) = (self.workgroup_size, limits.max_invocations);
        if size.cmpgt(most_by_axis.into()).any()
            || size.as_u64vec3().element_product() > most.into()
        {
            return Err(format!(
                "its workgroup is {size}, and the most is {most} invocations within {most_by_axis:?}"
            ));
        }
        match self.shared_bytes <= limits.max_shared_bytes {
            true => Ok(()),
            false => Err(format!(
                "it shares {} bytes, and the most is {}",
                self.shared_bytes, limits.max_shared_bytes
            )),
        }
    }

    /// The SPIR-V with each used binding at its index in `slots`, and the unused ones gone.
    pub fn assemble(mut self, slots: &[&str]) -> Vec<u32> {
        for binding in &self.bindings {
            let variable = Operand::IdRef(binding.variable);
            let is_about =
                |instruction: &Instruction| instruction.operands.first() == Some(&variable);
            let Some(slot) = slots.iter().position(|&name| binding.is_used && name == binding.name)
            else {
                self.spirv.annotations.retain(|note| !is_about(note));
                self.spirv.debug_names.retain(|name| !is_about(name));
                self.spirv
                    .types_global_values
                    .retain(|value| value.result_id != Some(binding.variable));
                self.spirv.entry_points[0].operands.retain(|operand| *operand != variable);
                continue;
            };
            for note in self.spirv.annotations.iter_mut().filter(|note| is_about(note)) {
                match note.operands[1] {
                    Operand::Decoration(Decoration::Binding) => {
                        note.operands[2] = Operand::LiteralBit32(slot as u32)
                    }
                    Operand::Decoration(Decoration::DescriptorSet) => {
                        note.operands[2] = Operand::LiteralBit32(0)
                    }
                    _ => {}
                }
            }
        }
        self.spirv.assemble()
    }
}

/// An id, or one member of a struct.
type Subject = (Word, Option<u32>);

struct Tables<'a> {
    definitions: FxHashMap<Word, &'a Instruction>,
    names: FxHashMap<Subject, &'a str>,
    decorations: FxHashMap<(Subject, Decoration), usize>,
    used: FxHashSet<Word>,
}

impl<'a> Tables<'a> {
    fn new(spirv: &'a dr::Module) -> Self {
        let subject = |note: &'a Instruction| match &note.operands[..] {
            [Operand::IdRef(id), Operand::LiteralBit32(member), rest @ ..] => {
                Some(((*id, Some(*member)), rest))
            }
            [Operand::IdRef(id), rest @ ..] => Some(((*id, None), rest)),
            _ => None,
        };
        let names = spirv.debug_names.iter().filter_map(subject);
        let decorations =
            spirv.annotations.iter().filter_map(subject).filter_map(|(subject, rest)| match rest {
                [Operand::Decoration(kind), Operand::LiteralBit32(value)] => {
                    Some(((subject, *kind), *value as usize))
                }
                [Operand::Decoration(kind)] => Some(((subject, *kind), 0)),
                _ => None,
            });
        let code = spirv.functions.iter().flat_map(dr::Function::all_inst_iter);
        Self {
            definitions: spirv
                .types_global_values
                .iter()
                .filter_map(|value| Some((value.result_id?, value)))
                .collect(),
            names: names
                .map(|(subject, rest)| (subject, rest[0].unwrap_literal_string()))
                .collect(),
            decorations: decorations.collect(),
            used: code
                .flat_map(|instruction| &instruction.operands)
                .filter_map(Operand::id_ref_any)
                .collect(),
        }
    }

    /// The definition that an instruction's operand refers to.
    fn follow(&self, instruction: &Instruction, operand: usize) -> &'a Instruction {
        self.definitions[&instruction.operands[operand].unwrap_id_ref()]
    }

    fn name(&self, subject: Subject) -> String {
        self.names.get(&subject).copied().unwrap_or_default().to_owned()
    }

    fn decoration(&self, subject: Subject, kind: Decoration) -> Option<usize> {
        self.decorations.get(&(subject, kind)).copied()
    }

    fn binding(&self, declaration: &Instruction) -> Result<Option<Binding>, String> {
        let (Some(variable), Some(pointer)) = (declaration.result_id, declaration.result_type)
        else {
            return Ok(None);
        };
        let pointee = self.follow(self.definitions[&pointer], 1);
        let mut name = self.name((variable, None));
        let (kind, image) = match (
            declaration.operands[0].unwrap_storage_class(),
            pointee.class.opcode,
        ) {
            (StorageClass::UniformConstant, Op::TypeSampledImage) => {
                (DescriptorKind::SampledImage, Some(self.follow(pointee, 0)))
            }
            (StorageClass::UniformConstant, Op::TypeImage)
                if pointee.operands[5] == Operand::LiteralBit32(2) =>
            {
                (DescriptorKind::StorageImage, Some(pointee))
            }
            (StorageClass::Uniform, Op::TypeStruct) => (DescriptorKind::UniformBuffer, None),
            (StorageClass::StorageBuffer, Op::TypeStruct) => (DescriptorKind::StorageBuffer, None),
            (
                StorageClass::UniformConstant
                | StorageClass::Uniform
                | StorageClass::StorageBuffer
                | StorageClass::PushConstant,
                _,
            ) => {
                return Err(format!(
                    "`{name}` is an array of bindings, a lone texture or sampler, or a push constant"
                ));
            }
            _ => return Ok(None),
        };
        let mut contents = image.is_none().then(|| self.layout(pointee));
        if let Some(ReflectedType::Struct { fields, .. }) =
            contents.as_ref().filter(|_| name.is_empty())
        {
            name.clone_from(&fields[0].name);
            if let [only] = &fields[..] {
                contents = Some(only.value_type.clone());
            }
        }
        let is_read_only = |subject| self.decoration(subject, Decoration::NonWritable).is_some();
        let block = pointee.result_id.unwrap_or_default();
        let members_are_read_only =
            (0..pointee.operands.len() as u32).all(|member| is_read_only((block, Some(member))));
        Ok(Some(Binding {
            image: image
                .map(|image| {
                    self.image_type(image)
                        .ok_or(format!("`{name}` is not a 2D, array, cube or 3D image"))
                })
                .transpose()?,
            name,
            kind,
            is_used: self.used.contains(&variable),
            is_read_only: is_read_only((variable, None)) || members_are_read_only,
            contents,
            variable,
        }))
    }

    fn image_type(&self, image: &Instruction) -> Option<ImageType> {
        let flag = |operand: usize| image.operands[operand].unwrap_literal_bit32() == 1;
        let view = match (image.operands[1].unwrap_dim(), flag(3)) {
            (Dim::Dim2D, false) => ViewKind::Flat,
            (Dim::Dim2D, true) => ViewKind::Array,
            (Dim::DimCube, false) => ViewKind::Cube,
            (Dim::Dim3D, false) => ViewKind::Volume,
            _ => return None,
        };
        let qualifier = match image.operands[6].unwrap_image_format() {
            ImageFormat::Unknown => None,
            ImageFormat::R11fG11fB10f => Some("r11f_g11f_b10f".to_owned()),
            ImageFormat::Rgb10A2 => Some("rgb10_a2".to_owned()),
            other => Some(format!("{other:?}").replace("Snorm", "_snorm").to_lowercase()),
        };
        let is_integer = self.follow(image, 0).class.opcode == Op::TypeInt;
        Some(ImageType { view, is_integer, is_multisampled: flag(4), qualifier })
    }

    fn layout(&self, definition: &Instruction) -> ReflectedType {
        let id = definition.result_id.unwrap_or_default();
        match definition.class.opcode {
            Op::TypeStruct => {
                let field = |member: u32| ReflectedField {
                    name: self.name((id, Some(member))),
                    offset_bytes: self
                        .decoration((id, Some(member)), Decoration::Offset)
                        .unwrap_or_default(),
                    value_type: self.layout(self.follow(definition, member as usize)),
                };
                ReflectedType::Struct {
                    name: self.name((id, None)),
                    fields: (0..definition.operands.len() as u32).map(field).collect(),
                }
            }
            Op::TypeArray | Op::TypeRuntimeArray => ReflectedType::Array {
                element: Box::new(self.layout(self.follow(definition, 0))),
                length: self.array_length(definition),
                stride_bytes: self
                    .decoration((id, None), Decoration::ArrayStride)
                    .unwrap_or_default(),
            },
            _ => ReflectedType::BuiltIn(self.glsl_name(definition)),
        }
    }

    /// The size of a type with no padding, which is the least that it can take.
    fn packed_bytes(&self, definition: &Instruction) -> u64 {
        let inner = |operand| self.packed_bytes(self.follow(definition, operand));
        match (definition.class.opcode, &definition.operands[..]) {
            (Op::TypeFloat | Op::TypeInt, [Operand::LiteralBit32(bits), ..]) => u64::from(bits / 8),
            (Op::TypeVector | Op::TypeMatrix, [_, Operand::LiteralBit32(count)]) => {
                inner(0) * u64::from(*count)
            }
            (Op::TypeArray, _) => {
                inner(0).saturating_mul(self.array_length(definition).unwrap_or(1) as u64)
            }
            (Op::TypeStruct, members) => (0..members.len()).map(inner).fold(0, u64::saturating_add),
            _ => 4,
        }
    }

    fn array_length(&self, array: &Instruction) -> Option<usize> {
        match array.operands.get(1).map(|_| &self.follow(array, 1).operands[..])? {
            [Operand::LiteralBit32(length)] => Some(*length as usize),
            _ => None,
        }
    }

    /// Exact for the 32-bit types that `shader_struct!` offers, and unlike them for any other.
    fn glsl_name(&self, definition: &Instruction) -> String {
        use Operand::LiteralBit32 as Number;
        match (definition.class.opcode, &definition.operands[..]) {
            (Op::TypeFloat, [Number(32)]) => "float".into(),
            (Op::TypeInt, [Number(32), Number(0)]) => "uint".into(),
            (Op::TypeInt, [Number(32), _]) => "int".into(),
            (Op::TypeVector, [_, Number(count)]) => {
                let scalar = self.glsl_name(self.follow(definition, 0));
                format!("{}vec{count}", scalar[..1].trim_start_matches('f'))
            }
            (Op::TypeMatrix, [_, Number(count)])
                if self.glsl_name(self.follow(definition, 0)) == format!("vec{count}") =>
            {
                format!("mat{count}")
            }
            _ => "other".into(),
        }
    }
}
