//! Newick and Nexus trees.

use dendrank::Result;
use dendrank_io::{Input, ReadOptions, TreeOptions, parse_newick, to_newick};

use crate::read_bytes;

fn rewritten(text: &str, options: TreeOptions) -> Result<String> {
    let Input::Tree(tree) =
        read_bytes(text.as_bytes(), &ReadOptions { tree: options, ..ReadOptions::default() })?
    else {
        panic!("not a tree")
    };
    Ok(to_newick(&tree))
}

#[test]
fn awkward_trees_are_read_exactly() {
    let cases = [
        ("(p_1:1,q_2:2);", "(p_1:1,q_2:2);"),
        ("('p;(x):y':1,'o''k':2);", "('p;(x):y':1,'o''k':2);"),
        ("[a [b]] (p[&r={1,2}]:1,q:[&x=1]2)[&R];\r\n", "(p:1,q:2);"),
        ("(((p:1):1):1,q:1)root:7;", "(((p:1):1):1,q:1)root;"),
        ("(:1,:2,tip_1:3);", "(tip_1_:1,tip_2:2,tip_1:3);"),
        ("( Homo sapiens : 1e-1 ,\n\tPan: 0 )", "('Homo sapiens':0.1,Pan:0);"),
        (
            "#nexus\nbegin data; matrix a 'x;y'; end;\nBEGIN TREES; Translate 1 p, 2 'q r';\nTREE * t [x=1] = [&R] (1:1,2:2);\nEND;",
            "(p:1,'q r':2);",
        ),
        (
            "#NEXUS begin taxa; taxlabels p q; end; begin trees; utree 1=(2:1,p:2); end;",
            "(q:1,p:2);",
        ),
    ];
    for (text, expected) in cases {
        assert_eq!(rewritten(text, TreeOptions::default()).unwrap(), expected);
    }
}

#[test]
fn a_bad_tree_is_refused_with_its_place() {
    let cases = [
        ("(p,q,r);", "column 3: a branch has no length"),
        ("(p:1,q,r:2);", "--default-length"),
        ("(p:-3,q:1);", "--clamp-negative"),
        ("(p:1:9,q:1);", "line 1, column 5"),
        ("((p:1,q:2);", "line 1, column 11"),
        ("(p:1,q:2));", "line 1, column 10"),
        ("(p:1,q:2);junk", "line 1, column 11"),
        ("(p:1,\nq:nan);", "line 2, column 3"),
        ("(p:1,p:2);", "both labelled \"p\""),
        ("(p:1,'q:2);", "never ends"),
        (
            "#NEXUS begin trees; translate 1 p; tree t = (1:1,2:1); end;",
            "no taxon has the number 2",
        ),
        ("(p:1,q:2);\n(p:3,q:4);", "2 trees. Choose one"),
    ];
    for (text, part) in cases {
        let message = rewritten(text, TreeOptions::default()).unwrap_err().to_string();
        assert!(message.contains(part), "{text}: {message}");
    }
    let lenient = TreeOptions { default_length: Some(5.0), clamp_negative: true, number: Some(2) };
    assert_eq!(rewritten("(a:1,b:1);(p:-3,q);", lenient).unwrap(), "(p:0,q:5);");
}

#[test]
fn a_chain_of_a_million_tips_is_read_cut_and_written() {
    let n = 1_000_000;
    let text = "(".repeat(n - 1)
        + "t0"
        + &(1..n).map(|tip| format!(":1,t{tip}:{tip})")).collect::<String>()
        + ";";
    let tree = parse_newick(&text, TreeOptions::default()).unwrap();
    assert!(to_newick(&tree) == text);
    let clusters = tree.to_dendrogram().unwrap().0.cut(dendrank::Cut::Count(2)).unwrap();
    assert_eq!(clusters.membership[n - 2..], [2, 1]);
}
