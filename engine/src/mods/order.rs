//! Puts mod passes in an order in which each follows what it reads.

use super::{LayoutKind, ModPass};
use crate::files::{Problem, suggest};
use crate::scene::{DEPTH_ROW, Layout};

/// A pass that must come first, and the key that says so.
type Dependency = (usize, String);

/// The indices of the passes that run with a layout: by dependency, and otherwise by name.
pub fn of(passes: &[ModPass], layout: &Layout, kind: LayoutKind) -> Result<Vec<usize>, Problem> {
    let running: Vec<usize> = (0..passes.len())
        .filter(|&index| passes[index].record.layout.is_none_or(|only| only == kind))
        .collect();
    let context = Context { passes, running: &running, layout };
    let mut dependencies = vec![Vec::new(); passes.len()];
    for &index in &running {
        context.check_output(index)?;
        dependencies[index] = context.dependencies(index)?;
    }
    let mut order = Vec::new();
    for &index in &running {
        visit(passes, &dependencies, index, &mut Vec::new(), &mut order)?;
    }
    Ok(order)
}

fn visit(
    passes: &[ModPass],
    dependencies: &[Vec<Dependency>],
    index: usize,
    path: &mut Vec<usize>,
    order: &mut Vec<usize>,
) -> Result<(), Problem> {
    if order.contains(&index) {
        return Ok(());
    }
    path.push(index);
    for (earlier, key) in &dependencies[index] {
        if let Some(start) = path.iter().position(|step| step == earlier) {
            let names: Vec<_> =
                path[start..].iter().chain([earlier]).map(|&step| passes[step].name()).collect();
            let cause =
                format!("the passes wait for one another in a cycle: `{}`", names.join("` → `"));
            return Err(passes[index].file.problem_at(
                key,
                cause,
                "Take one of them out of `reads` or `after`.".into(),
            ));
        }
        visit(passes, dependencies, *earlier, path, order)?;
    }
    path.pop();
    order.push(index);
    Ok(())
}

struct Context<'a> {
    passes: &'a [ModPass],
    running: &'a [usize],
    layout: &'a Layout,
}

impl Context<'_> {
    fn output(&self, index: usize) -> Option<&str> {
        self.passes[index].record.writes.as_ref().map(|output| &*output.name)
    }

    fn writer_of(&self, name: &str) -> Option<usize> {
        self.running.iter().copied().find(|&index| self.output(index) == Some(name))
    }

    fn check_output(&self, index: usize) -> Result<(), Problem> {
        match self.output(index) {
            Some(name)
                if self.writer_of(name) != Some(index)
                    || self.layout.names().any(|row| row == name) =>
            {
                let cause = format!("there is already an image named `{name}`");
                Err(self.passes[index].file.problem_at(
                    "writes.name",
                    cause,
                    "Rename one of them.".into(),
                ))
            }
            _ => Ok(()),
        }
    }

    /// A missing row is the pass's fault if the name is a slip, and may be if only one layout has it.
    fn explain(&self, pass: &ModPass, name: &str, mut problem: Problem) -> Problem {
        let names = || {
            self.layout.names().chain(self.running.iter().filter_map(|&index| self.output(index)))
        };
        if names().any(|known| known == name) {
            return problem;
        }
        if let Some(near) = names().find(|known| strsim::damerau_levenshtein(known, name) == 1) {
            let cause = format!("there is no row or image named `{name}`");
            return pass.file.problem_at(
                &format!("reads.{name}"),
                cause,
                format!("Did you mean `{near}`?"),
            );
        }
        if pass.record.layout.is_none() {
            problem.remedy +=
                " Or keep the pass to the other layout, with the key `layout` in its file.";
        }
        problem
    }

    fn dependencies(&self, index: usize) -> Result<Vec<Dependency>, Problem> {
        let pass = &self.passes[index];
        let mut found = Vec::new();
        for (name, &channels) in &pass.record.reads {
            let key = format!("reads.{name}");
            let Some(writer) = self.writer_of(name) else {
                if name != DEPTH_ROW {
                    self.layout
                        .require(name, channels, pass.name())
                        .map_err(|problem| self.explain(pass, name, problem))?;
                }
                continue;
            };
            if let Some(output) = self.passes[writer]
                .record
                .writes
                .as_ref()
                .filter(|output| output.channels < channels)
            {
                let (has, reader, wanted) =
                    (output.channels.name(), pass.name(), channels.count_in_words());
                let cause =
                    format!("`{name}` has channels \"{has}\", but pass `{reader}` reads {wanted}");
                return Err(self.passes[writer].file.problem_at(
                    "writes.channels",
                    cause,
                    format!("Use channels = \"{}\".", channels.name()),
                ));
            }
            found.push((writer, key));
        }
        for (position, name) in pass.record.after.iter().enumerate() {
            let key = format!("after.{position}");
            let Some(earlier) = self.passes.iter().position(|other| other.name() == name) else {
                let remedy = suggest(
                    name,
                    self.passes.iter().map(ModPass::name).filter(|&other| other != pass.name()),
                );
                return Err(pass.file.problem_at(
                    &key,
                    format!("there is no pass named `{name}`"),
                    remedy,
                ));
            };
            found.extend(self.running.contains(&earlier).then_some((earlier, key)));
        }
        match found.iter().find(|(earlier, _)| self.passes[*earlier].point() > pass.point()) {
            Some((later, key)) => {
                let cause = format!(
                    "it waits for `{}`, which runs at a later point of the frame",
                    self.passes[*later].name()
                );
                Err(pass.file.problem_at(key, cause, "Give both the same `at`.".into()))
            }
            None => Ok(found),
        }
    }
}
