//! Figures and the report. What they look like is tested in dendrank-plot.

use super::*;

const DUNE: &str = "dune.csv --metric braycurtis";

#[test]
fn each_command_draws_its_own_result() {
    let folder = Folder::new();
    for (command, expected) in [
        (format!("cluster {DUNE} --k 3"), "Bray–Curtis dissimilarity (minimedian"),
        (format!("pcoa {DUNE} --k 3 --hulls"), "PCo 1 (39.9% of the trace)"),
        ("spectrum amino_acids.csv".into(), "λ: within a class"),
        (format!("dist {DUNE}"), "<image"),
        (format!("compare {DUNE}"), "Cophenetic correlation"),
    ] {
        folder.text(&format!("{command} -o figure.svg"));
        assert!(folder.read("figure.svg").contains(expected), "{command}");
    }
}

#[test]
fn figures_and_tables_are_written_together_or_not_at_all() {
    let folder = Folder::new();
    folder.text("cluster eurodist.csv --k 3 -o a.csv -o a.PNG -o a.pdf -o a.html");
    for (name, start) in [
        ("a.csv", &b"label"[..]),
        ("a.PNG", b"\x89PNG"),
        ("a.pdf", b"%PDF"),
        ("a.html", b"<!doctype"),
    ] {
        assert!(fs::read(folder.0.path().join(name)).unwrap().starts_with(start), "{name}");
    }
    folder.assert_fails(
        "cluster eurodist.csv --figure table -o b.csv -o b.svg",
        2,
        "needs a table",
    );
    // The figure can be drawn, but Newick needs the top of the scale.
    folder.write("alike.csv", ",a,b,c\na,,,\nb,0.9,,\nc,0.2,0.3,\n");
    folder.assert_fails("cluster alike.csv --similarity -o b.svg -o b.nwk", 1, "--similarity-max");
}

#[test]
fn a_figure_gets_the_axes_it_needs_and_the_tables_do_not() {
    let folder = Folder::new();
    let fit = folder.json("pcoa amino_acids.csv --plane 1,4 -o figure.svg");
    assert_eq!(fit["eigenvalues"].as_array().unwrap().len(), 2);
    assert!(folder.read("figure.svg").contains(">PCo 4 ("));
    folder.text("pcoa eurodist.csv --figure scree -o figure.svg");
    assert!(folder.read("figure.svg").contains(">Negative<"));
}

#[test]
fn metadata_colours_a_figure_and_is_never_written_over() {
    let folder = Folder::new();
    folder.write("sites.svg", "site,soil,pH\nd,peat,4.5\nc,sand,6.1\nb,sand,\na,clay,7.2\n");
    folder.text("pcoa line.csv --metadata sites.svg --color soil -o figure.svg");
    assert!(
        [">soil<", ">clay<", ">peat<"].iter().all(|key| folder.read("figure.svg").contains(key))
    );
    folder.assert_fails(
        "pcoa line.csv --metadata sites.svg --color Soil -o a.svg",
        1,
        "\"soil\", \"pH\"",
    );
    folder.assert_fails("pcoa line.csv --metadata sites.svg -o sites.svg", 2, "replace the input");
}

#[test]
fn options_that_would_do_nothing_are_refused() {
    let folder = Folder::new();
    folder.assert_fails("cluster line.csv --layout circular", 2, "-o figure.pdf");
    folder.assert_fails("pcoa line.csv --k 2 -o a.csv", 2, "-o figure.pdf");
    folder.assert_fails("cluster absent.csv --size big -o a.svg", 2, "`--size`");
    folder.assert_fails("report line.csv", 2, "-o report.html");
    folder.assert_fails("cluster line.csv -o a.jpg", 2, ".svg, .png or .pdf");
}

#[test]
fn a_report_takes_whatever_cluster_does() {
    let folder = Folder::new();
    folder.write("tree.nwk", "((a:1,b:1):2,c:3);");
    folder.write("weights.csv", "a,1\nb,2\nc,1\nd,5\n");
    for (input, has_heatmap) in [
        ("line.csv --weights weights.csv --method average", true),
        ("line.csv --chronological --height 1.5", true),
        ("tree.nwk", false),
    ] {
        folder.text(&format!("report {input} -o report.html"));
        assert_eq!(folder.read("report.html").contains("id=\"heatmap\""), has_heatmap, "{input}");
    }
}

#[test]
fn coordinates_of_a_dendrogram_or_a_tree_say_so() {
    let folder = Folder::new();
    folder.write("tree.nwk", "((a:1,b:1):2,c:3);");
    for (words, title) in [
        (format!("pcoa {DUNE} --method ward"), ">PCo 1 of the ward dendrogram ("),
        ("pcoa tree.nwk --k 2".into(), ">PCo 1 of the tree ("),
        ("cluster tree.nwk --figure ordination".into(), ">PCo 1 of the tree ("),
        // This matrix is an ultrametric, and so solved as a tree.
        ("pcoa amino_acids.csv --k 2".into(), ">PCo 1 ("),
        ("cluster amino_acids.csv --method ward --figure ordination".into(), ">PCo 1 ("),
    ] {
        folder.text(&format!("{words} -o figure.svg"));
        assert!(folder.read("figure.svg").contains(title), "{words}");
    }
    let text = folder.text(&format!("pcoa {DUNE} --method ward"));
    assert!(
        text.contains("of the ward dendrogram") && text.contains("cluster --figure ordination")
    );
    assert!(folder.text("pcoa tree.nwk").contains("are of the tree"));
    assert!(!folder.text(&format!("pcoa {DUNE}")).contains("The coordinates are"));
}

#[test]
fn a_dated_tree_is_cut_at_half_the_height_and_numbered_downwards() {
    let folder = Folder::new();
    folder.write("tree.nwk", "(((a:10,b:10):20,c:30):20,d:50);");
    folder.text("cluster tree.nwk --height 50 --figure tree -o figure.svg");
    let svg = folder.read("figure.svg");
    assert!(svg.contains(">Cut at age 25 (path length 50)<"));
    let y = |number: &str| -> f64 {
        let (before, _) = svg.split_once(&format!("\">{number}</text>")).unwrap();
        before.rsplit('"').next().unwrap().parse().unwrap()
    };
    assert!(["1", "2", "3"].map(y).is_sorted());
}
