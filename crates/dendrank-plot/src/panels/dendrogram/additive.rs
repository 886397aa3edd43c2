//! Cuadras and Oller's additive tree of the classes, in parallel form.

use dendrank::{Axes, Class, Error, Ordination, Result, Source, Structure, Tree};

use super::TreePanel;
use crate::font;
use crate::panels::{Panel, Room};
use crate::scene::Scene;
use crate::subject::{Material, ordinate};
use crate::tree::Shape;

/// In ems. A class whose members take more is named by the first.
const LONGEST_NAME: f64 = 15.0;

pub struct Additive<'a> {
    material: &'a Material<'a>,
    tree: Tree,
    /// Of each class.
    names: Vec<String>,
}

impl<'a> Additive<'a> {
    pub fn new(material: &'a Material<'a>) -> Result<Self> {
        let (structure, objects) = (structure(material)?, material.subject.objects()?);
        let name = |class: &Class| {
            let labels = class.members.iter().filter_map(|&object| Some(objects?.label(object)));
            let labels: Vec<_> = labels.take(LONGEST_NAME as usize).collect();
            let all = labels.join(", ");
            let fits =
                labels.len() == class.members.len() && font::width(&all, 1.0) <= LONGEST_NAME;
            if fits || labels.len() == 1 { all } else { format!("{}, …", labels[0]) }
        };
        Ok(Self {
            material,
            tree: structure.additive_tree()?,
            names: structure.classes().iter().map(name).collect(),
        })
    }
}

fn structure(material: &Material<'_>) -> Result<Structure> {
    let subject = material.subject;
    let of_fit = |fit: &Ordination| fit.blocks().map(|(structure, _)| structure);
    let mut found = subject.spectrum.and_then(|spectrum| spectrum.structure.clone());
    found = found.or_else(|| subject.ordination.and_then(of_fit));
    if let (None, Some(source)) =
        (&found, subject.dendrogram.map(Source::from).or(subject.source()))
    {
        found = of_fit(&ordinate(source, Axes::Count(1), subject.ordination, material.context)?);
    }
    found.ok_or_else(|| {
        Error::data(
            "only an ultrametric has an additive tree of classes",
            "Cluster first, as with `--method average`.",
        )
    })
}

impl Panel for Additive<'_> {
    fn draw(&self, room: Room) -> Result<Scene> {
        let mut shape = Shape::of_tree(&self.tree, false, None);
        shape
            .nodes
            .iter_mut()
            .zip(&self.names)
            .for_each(|(tip, name)| tip.name = Some(name.into()));
        let panel =
            TreePanel::new(self.material, shape, "Squared distance on X₀, from the root".into());
        TreePanel { column: None, ..panel }.draw(room)
    }
}
