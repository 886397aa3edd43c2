//! Damaged files, and the limits.

use dendrank::Context;
use dendrank_io::{Input, ReadOptions, Source, read_table};

use crate::{assert_refused, matrix, read_bytes};

#[test]
fn no_damage_to_a_file_causes_a_panic() {
    let samples = [
        "title\n,a,b,c\na,0,1,3\nb,1,0,2\nc,3,2,0\n",
        "3\nOne name  0 1\n 3\nb         1 0 2\nc         3 2 0\n",
        "from,to,km\na,b,1\n\"a\",c,3\nb,c,2\n",
        "#NEXUS begin distances; dimensions ntax=2; format interleave; matrix a 0\nb 1 0; end;",
        "# note\n#OTU ID\tx\ty\ttaxonomy\n7\t1\t2\tk;p\n9\t3\t-\tk\nTotal\t4\t2\t\n",
        "é\n2;1,5\n3;3;2\n",
        "#NEXUS begin trees; translate 1 'é''s', 2 q; tree t = ((1:1[c],2:1)x:1,r:2); end;",
        r#"{"format_version":1,"labels":["a","b","c"],"merges":[[0,1,1,2],[2,3,2,3]],"ties":[[0,1]]}"#,
    ];
    let mut refused = 0;
    for sample in samples.map(str::as_bytes) {
        for at in 0..sample.len() {
            let insertions = [&b""[..], b",", b"\n", b"'", b"9", b"("]
                .map(|bytes| [&sample[..at], bytes, &sample[at + 1..]].concat());
            for damaged in
                insertions.iter().map(Vec::as_slice).chain([&sample[..at], &sample[at..]])
            {
                let _ = read_table(
                    Source::Bytes(damaged),
                    &ReadOptions::default(),
                    &Context::default(),
                );
                refused += usize::from(match read_bytes(damaged, &ReadOptions::default()) {
                    Ok(Input::Matrix(_)) => matrix(damaged).is_err(),
                    other => other.is_err(),
                });
            }
        }
    }
    assert!(refused > 1000, "only {refused} were refused");
}

#[test]
fn claims_and_sizes_beyond_the_limits_are_refused() {
    assert_refused(matrix("1000000000\na 0 1\n"), &["1000000000 objects", "100000000"]);
    assert_refused(matrix("99999999999999999999999\na 0 1\n"), &["claims"]);
    assert_refused(matrix("90000000\na 0 1\n"), &["90000000 objects needs", "bytes"]);
    assert_refused(
        matrix("#NEXUS begin distances; dimensions ntax=1000000000; matrix a 0; end;"),
        &["claims"],
    );
    assert_refused(matrix(b"\x93NUMPY\x02\x00\xff\xff\xff\xff{"), &["header claims"]);
    let long = "x".repeat(10_001);
    for text in [format!("{long}\nb,1\n"), format!("{long} b 1\n"), format!("({long}:1,b:1);")] {
        assert_refused(
            read_bytes(text.as_bytes(), &ReadOptions::default()),
            &["limit of 10000 bytes"],
        );
    }
    assert_refused(matrix("0.5,1\n".repeat(200_000)), &["over 100002 rows", "--metric"]);
    assert_refused(matrix("0,".repeat(5_000_001)), &["line 1", "5000000 cells"]);
}

#[test]
fn a_bar_is_never_a_delimiter() {
    assert_eq!(matrix(",ac/ |4\nac/ |4,0\n").unwrap(), ("ac/ |4".into(), vec![]));
    assert_eq!(matrix("gi|1|x,gi|2|y,0.5\n").unwrap(), ("gi|1|x gi|2|y".into(), vec![0.5]));
}
