//! What cannot be drawn is refused, with the option that would help.

use dendrank::{Axes, Cut, ErrorKind, PcoaOptions};

use super::*;
use crate::{Format, draw};

#[test]
fn a_wrong_value_names_its_option() {
    for words in [
        "figure=pie",
        "figure=",
        "layout=round",
        "leaves=1",
        "names=some",
        "plane=1,1",
        "plane=0,1",
        "size=180",
        "size=1x1mm",
        "size=NaNin",
        "dpi=0",
        "font-size=inf",
    ] {
        let (error, (name, _)) = (options(words).unwrap_err(), words.split_once('=').unwrap());
        assert_eq!(error.kind(), ErrorKind::Argument);
        assert!(error.remedy().contains(&format!("`--{name}`")), "{error}");
    }
    assert!(options("colur=x").unwrap_err().remedy().contains("`--color`"));
    assert!(options("hulls=TRUE font.size=9 axis_title=km size=18×12cm").is_ok());
}

#[test]
fn a_figure_says_what_it_lacks() {
    let (tree, metadata) = (amino_acids(), table(11));
    let fit = dendrank::pcoa(&tree, PcoaOptions::default(), &Context::default()).unwrap();
    let line = PcoaOptions { axes: Axes::Count(1), ..PcoaOptions::default() };
    let line = dendrank::pcoa(&tree, line, &Context::default()).unwrap();
    let (plain, other) = (of_tree(&tree), chain(11, |step| step));
    let (short, smaller) = (Table::new(vec![1.0, 2.0], 2, 1).unwrap(), chain(5, |step| step));
    for (subject, words, expected) in [
        (plain, "figure=heatmap", "needs a matrix"),
        (plain, "figure=table", "needs a table"),
        (plain, "figure=fit", "needs a comparison"),
        (plain, "figure=ordination hulls=true", "`--k`"),
        (plain, "figure=ordination plane=1,11", "11 objects have no axis 11"),
        (plain, "color=soil", "`--metadata`"),
        (plain, "color=cluster", "`--k`"),
        (Subject { ordination: Some(&fit), ..plain }, "plane=1,3", "`--axes`"),
        (Subject { ordination: Some(&line), ..plain }, "", "needs axis 2"),
        (
            Subject { ordination: Some(&fit), cut: Some(Cut::Count(2)), ..Subject::default() },
            "",
            "no dendrogram",
        ),
        (Subject { ordination: Some(&fit), ..of_tree(&smaller) }, "", "same objects"),
        (Subject { metadata: Some(&metadata), ..plain }, "", "`--color`"),
        (Subject { metadata: Some(&metadata), ..plain }, "color=1", "no metadata row's label"),
        (Subject { metadata: Some(&short), ..of_tree(&other) }, "", "rows is 2"),
        (Subject::default(), "", "needs a matrix"),
    ] {
        let error = try_page(subject, words).map(drop).expect_err(words);
        assert!(error.to_string().contains(expected), "{words}: {error}");
    }
}

#[test]
fn limits_are_refused_before_the_work() {
    let [vast, large, tall] = [200_001, 20_001, 3000].map(|n| chain(n, |step| step));
    let refusal = |tree, format| {
        draw(&of_tree(tree), &options("leaves=all").unwrap(), format, &Context::default())
            .unwrap_err()
    };
    assert!(refusal(&large, Format::Svg).cause().contains("limit of 20000"));
    assert!(refusal(&vast, Format::Html).cause().contains("limit of 200000"));
    assert!(refusal(&tall, Format::Png).remedy().contains("`--dpi`"));
}
