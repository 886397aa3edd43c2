//! A spectrum, in the terms of Cuadras and Oller.

use dendrank::{Kind, Node, Objects, Spectrum, Structure, Tree, View};
use dendrank_io::to_newick;

use super::{
    MAX_ROWS, advice, counted, label, listed, percent, printable, short_number, strings, table,
};

/// The most objects for which the ladder's clusters and the additive tree are spelt out.
const SMALL: usize = 24;

pub fn spectrum(description: &str, spectrum: &Spectrum, views: Option<[View; 2]>) -> String {
    let count = spectrum.eigenvalues.len();
    let text = format!(
        "Read {description}.\n{}; shares are of their sum, the trace, {}.\n\n",
        counted(count, "eigenvalue"),
        short_number(spectrum.trace)
    );
    let share =
        |value: f64| percent(if spectrum.trace > 0.0 { value / spectrum.trace } else { 0.0 });
    let Some(structure) = &spectrum.structure else {
        let rows = (1..).zip(&spectrum.eigenvalues).map(|(axis, &value): (usize, _)| {
            vec![axis.to_string(), short_number(value), share(value)]
        });
        return text + &table(">", strings(["axis", "eigenvalue", "share"]), rows, count);
    };

    let names = |objects: &[usize]| {
        listed(objects.iter().map(|&object| label(&spectrum.objects.label(object))), 4)
    };
    let mut next_axis = 1;
    let rows = spectrum.origins.iter().map(|origin| {
        let first = next_axis;
        next_axis += origin.multiplicity;
        let axes = if origin.multiplicity == 1 {
            first.to_string()
        } else {
            format!("{first}–{}", next_axis - 1)
        };
        let kind = match &origin.kind {
            Kind::Within(class) => {
                format!("λ within E{}: {}", class + 1, names(&structure.classes()[*class].members))
            }
            Kind::Between(classes) => format!(
                "μ̃ between {}",
                listed(classes.iter().map(|class| format!("E{}", class + 1)), 6)
            ),
            Kind::Other => "μ".into(),
        };
        vec![
            axes,
            short_number(origin.value),
            origin.multiplicity.to_string(),
            share(origin.value),
            kind,
        ]
    });
    let mut text = text
        + &table(
            ">>>><",
            strings(["axis", "eigenvalue", "times", "share", "kind"]),
            rows,
            spectrum.origins.len(),
        );

    let rows = (1..).zip(structure.classes()).map(|(number, class): (usize, _)| {
        let height =
            if class.members.len() > 1 { short_number(class.height) } else { String::new() };
        vec![format!("E{number}"), class.members.len().to_string(), height, names(&class.members)]
    });
    text +=
        "\nClasses of equidistant objects. The μ axes place the classes, and each λ spreads one.\n";
    text += &table(
        "<>><",
        strings(["class", "size", "height", "members"]),
        rows,
        structure.classes().len(),
    );
    text += "\nThe ladder. Each rung gathers the equidistant clusters of the one before.\n";
    text += &ladder(spectrum, structure);
    if let Some(tree) =
        (spectrum.objects.count() <= SMALL).then(|| structure.additive_tree().ok()).flatten()
    {
        text += &format!(
            "\nThe additive tree of the classes; -o writes it as .nwk.\n{}\n",
            printable(&to_newick(&rounded(&tree)))
        );
    }
    text.extend(views.map(|views| format!("\n{}", advice(views))));
    text
}

/// A tree with its lengths as short as the other numbers shown.
fn rounded(tree: &Tree) -> Tree {
    let round = |node: &Node| Node {
        length: short_number(node.length).parse().unwrap_or(node.length),
        ..*node
    };
    Tree::new(
        Objects::clone(tree.objects()),
        tree.nodes().iter().map(round).collect(),
        Default::default(),
    )
    .expect("only lengths changed")
}

fn ladder(spectrum: &Spectrum, structure: &Structure) -> String {
    let (sequence, mut clusters) = (structure.sequence(), spectrum.objects.count());
    let rows = sequence.chunk_by(|a, b| a.rung == b.rung).take(MAX_ROWS).map(|terms| {
        let rung = terms[0].rung + 1;
        clusters -= terms.iter().map(|term| term.multiplicity).sum::<usize>();
        let mut row = vec![
            format!("C{rung}"),
            clusters.to_string(),
            listed(terms.iter().map(|term| short_number(term.value)), 6),
        ];
        if spectrum.objects.count() <= SMALL {
            let mut members = vec![Vec::new(); clusters];
            structure.rung(rung).iter().enumerate().for_each(|(object, cluster)| {
                members[cluster - 1].push(label(&spectrum.objects.label(object)))
            });
            row.push(
                members
                    .iter()
                    .map(|members| format!("[{}]", members.join(" ")))
                    .collect::<Vec<_>>()
                    .join(" "),
            );
        }
        row
    });
    let mut header = strings(["rung", "size", "h²/2, ascending"]);
    header.extend((spectrum.objects.count() <= SMALL).then(|| "its clusters".into()));
    table("<><", header, rows, structure.top_rung())
}
