//! Comparison, ties, stability, constraints and leaf order.

use serde_json::json;

use super::{Folder, assert_close};

const DUNE: &str = "dune.csv --metric braycurtis";

#[test]
fn compare_scores_linkages_against_groups_from_a_column_or_any_file() {
    let folder = Folder::new();
    folder.write("t.csv", "id,x,kind\na,0,u\nb,10,v\nc,1,u\nd,12,v\ne,11,NA\n");
    folder.write("pairs.csv", "e,\nd,v\nc,u\nb,v\na,u\nz,w\n");
    folder.write("order.txt", "kind\n1\n2\n1\n2\nNA\n");
    folder.write(
        "r.txt",
        "\"depth\" \"kind\"\n\"e\" 1 NA\n\"d\" 2 7\n\"c\" 3 5\n\"b\" 4 7\n\"a\" 5 5\n",
    );
    let table = "compare t.csv --metric euclidean --methods minimedian,ward";
    let expected = folder.json(&format!("{table} --groups kind"));
    let row = &expected["methods"][0];
    assert_eq!(
        [&row["method"], &row["best_k"], &row["space"]],
        [&json!("minimedian"), &json!(2), &json!("conserving")]
    );
    assert_close(&json!([row["adjusted_rand"], row["below"], row["gamma"]]), &json!([1, 0, 1]));
    for groups in ["pairs.csv", "order.txt", "r.txt:kind"] {
        assert_eq!(
            folder.json(&format!("{table} --columns x --groups {groups}")),
            expected,
            "{groups}"
        );
    }
    folder.assert_fails(&format!("{table} --columns x --groups r.txt"), 1, "3 columns");
    folder.assert_fails("compare line.csv --groups t.csv:kind -o t.csv", 2, "replace the input");
    folder.text("compare line.csv -o fit.csv");
    assert!(folder.read("fit.csv").starts_with("method,pearson,spearman,gamma,best_k,"));
    assert_eq!(
        folder.text("compare line.csv").lines().filter(|line| line.contains("quantile")).count(),
        5
    );
}

#[test]
fn two_trees_are_compared_by_label() {
    let folder = Folder::new();
    folder.text("cluster line.csv -o line.json");
    folder.write("same.nwk", "(((b:0.5,a:0.5):0.5,c:1):2,d:3);");
    folder.write("other.nwk", "((a:1,c:1):1,(b:1,d:1):1);");
    folder.write("fewer.nwk", "(a:1,b:1,c:1);");
    let same = folder.json("compare line.json same.nwk");
    assert_close(&json!([same["robinson_foulds"], same["cophenetic"]]), &json!([0, 1]));
    assert!(
        folder.text("compare same.nwk other.nwk").contains("4 of at most 4 (2 without the roots)")
    );
    folder.assert_fails("compare fewer.nwk same.nwk", 1, "the second has \"d\"");
    folder.assert_fails("compare same.nwk", 1, "second tree");
}

#[test]
fn multifurcations_support_and_leaf_order_survive_saving() {
    let folder = Folder::new();
    folder.write("tied.csv", ",a,b,c,d\na,0,1,1,3\nb,1,0,1,3\nc,1,1,0,3\nd,3,3,3,0\n");
    folder.text("cluster tied.csv --ties merge -o tied.nwk");
    assert_eq!(folder.read("tied.nwk").matches('(').count(), 2);
    folder.assert_fails("cluster tied.csv --ties merge --method ward", 2, "--tie-check");

    let asked = [
        "tied.csv --ties merge --tie-check 9",
        &format!("{DUNE} --bootstrap 50 --optimal-order"),
        "line.csv --chronological",
    ];
    for input in asked {
        folder.text(&format!("cluster {input} --k 2 -o a.json -o a.nwk -o a.csv"));
        folder.text("cluster a.json --k 2 -o b.json -o b.nwk -o b.csv");
        for format in ["json", "nwk", "csv"] {
            assert_eq!(
                folder.read(&format!("a.{format}")),
                folder.read(&format!("b.{format}")),
                "{input}"
            );
        }
    }
    let [plain, ordered] =
        ["", " --optimal-order"].map(|more| folder.json(&format!("cluster {DUNE} --k 4{more}")));
    assert!(
        plain["clusters"] == ordered["clusters"] && plain["leaf_order"] != ordered["leaf_order"]
    );
    let shares = |more: &str| {
        folder.json(&format!("cluster {DUNE} --bootstrap 50 {more}"))["support"]["shares"].clone()
    };
    assert!(
        shares("--threads 1") == shares("--seed 0") && shares("--seed 0") != shares("--seed 1")
    );
    folder.assert_fails("cluster a.json --optimal-order", 2, "not a matrix");
}

#[test]
fn neighbours_are_read_as_people_save_them() {
    let folder = Folder::new();
    let files = [
        "a,d\nd,b\nb,c\n",
        "Sites along the river,\nfrom,to\na,d\nd,b\nb,c\n",
        "from\tto\tweight\r\nd\ta\t1\r\nd\tb\t0.5\r\nb\tc\t1\r\nc\tb\t1\r\n",
        "\"\",\"V1\",\"V2\"\n\"1\",\"a\",\"d\"\n\"2\",\"d\",\"b\"\n\"3\",\"b\",\"c\"\n",
        "# the river\n\"V1\" \"V2\"\n\"1\" \"a\" \"d\"\n\"2\" \"d\" \"b\"\n\"3\" \"b\" \"c\"\n",
    ];
    for file in files {
        folder.write("edges.txt", file);
        let merges =
            &folder.json("cluster line.csv --method average --neighbors edges.txt")["merges"];
        assert_close(merges, &json!([[1, 2, 2, 2], [3, 4, 5, 3], [0, 5, 11.0 / 3.0, 4]]));
    }
    folder.write("edges.txt", "a,b\nb,x\n");
    folder.assert_fails("cluster line.csv --neighbors edges.txt", 1, "line 2: \"x\" is none");
    folder.write("edges.txt", "a b\nb c d\n");
    folder.assert_fails("cluster line.csv --neighbors edges.txt", 1, "more than two columns");
    folder.write("edges.txt", "a,b\nc,d\n");
    folder.assert_fails("cluster line.csv --neighbors edges.txt", 1, "2 separate groups");
    folder.assert_fails("pcoa line.csv --chronological", 2, "--method");
}

#[test]
fn pandas_default_header_is_never_taken_for_a_pair() {
    let folder = Folder::new();
    folder.write("t.csv", "x,y\n0,0\n1,0\n5,0\n9,0\n");
    let command = "cluster t.csv --metric euclidean --labels none --neighbors edges.csv";
    let first_merge = |edges: &str| {
        folder.write("edges.csv", edges);
        folder.json(command)["merges"][0].clone()
    };
    for edges in ["0,1\n0,3\n1,2\n2,3\n", "0,1,2\n0,3,0.5\n1,2,0.5\n2,3,0.5\n"] {
        folder.write("edges.csv", edges);
        folder.assert_fails(command, 1, "line 1: 0 and 1 could be a pair, or pandas' header");
    }
    assert_eq!(first_merge("from,to\n0,3\n1,2\n2,3\n")[2], 4.0);
    for start in ["from,to\n0,1", "1,0", "0,1\n1,0", ",0,1\n7,0,1"] {
        let number = if start.starts_with(',') { "8," } else { "" };
        let edges = format!("{start}\n{number}0,3\n{number}1,2\n{number}2,3\n");
        assert_eq!(first_merge(&edges)[2], 1.0, "{edges}");
    }
}

#[test]
fn completions_name_the_options() {
    assert!(Folder::new().text("completions bash").contains("--chronological"));
}

#[test]
fn values_for_the_objects_never_slip_by_a_row() {
    let folder = Folder::new();
    folder.write("t.csv", "id,x,y\n1,9,1\n2,0,0\n3,8,1\n4,1,9\n5,1,7\n");
    folder.write("order.txt", "a\nb\na\nb\nb\n");
    folder.write("six.txt", "1\n2\n3\n4\n5\n6\n7\n");
    folder.write("other.csv", "id,z,kind\nS1,0,a\nS3,0,a\nS4,0,b\nS5,0,b\n");
    folder.write("own.txt", "a\nb\nc\nd\ne\n");
    folder.write("twice.csv", "1,a\n1,b\n");
    let table = "t.csv --metric braycurtis --drop-empty";
    assert_eq!(
        folder.json(&format!("compare {table} --groups order.txt"))["methods"][4]["adjusted_rand"],
        1.0
    );
    folder.assert_fails(
        &format!("cluster {table} --method ward --weights six.txt"),
        1,
        "number of weights is 7",
    );
    folder.assert_fails(&format!("compare {table} --groups other.csv:kind"), 1, "no group's label");
    folder.assert_fails(&format!("compare {table} --groups own.txt"), 1, "each by itself");
    folder.assert_fails(
        &format!("compare {table} --groups twice.csv"),
        1,
        "error: twice.csv: two groups",
    );

    folder.write("slip.txt", "wet\ndry\nWet\ndry\ndry\n");
    folder.assert_fails(&format!("compare {table} --groups slip.txt"), 1, "look like one");

    folder.write("star.csv", "id,from,to\n1,5,1\n3,5,3\n4,5,4\n");
    folder.write("plain.csv", "5,1\n5,3\n5,4\n");
    folder.write("vague.csv", "id,a,b\n1,5,1\n3,5,3\n4,5,4\n");
    let [star, plain] = ["star", "plain"]
        .map(|name| folder.json(&format!("cluster {table} --neighbors {name}.csv")));
    assert_eq!(star, plain);
    folder.assert_fails(
        &format!("cluster {table} --neighbors vague.csv"),
        1,
        "more than two columns",
    );
}

#[test]
fn coordinates_are_not_neighbours() {
    let folder = Folder::new();
    folder.write("xy.txt", "x\ty\na\t0.2\t0.1\nb\t1\t0.1\nc\t1.2\t0.3\nd\t1.4\t0.5\n");
    folder.assert_fails(
        "cluster line.csv --neighbors xy.txt",
        1,
        "line 2: \"0.2\" is none of the objects, and looks like a coordinate",
    );
}
