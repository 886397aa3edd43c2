//! Tables of observations, and weights.

use dendrank::{Context, Dissimilarities, MatrixOptions, Method, Result, Table, TableOptions};
use dendrank_io::{LabelColumn, ReadOptions, Source, read_table, read_weights};

use crate::assert_refused;

fn arranged(text: &str, read: &ReadOptions, options: &TableOptions) -> Result<Table<'static>> {
    read_table(Source::Bytes(text.as_bytes()), read, &Context::default())?
        .arranged(options, &mut Vec::new())
}

/// The row labels, the column labels and the values, with bars between.
fn table_with(text: &str, options: &ReadOptions) -> Result<String> {
    let file = read_table(Source::Bytes(text.as_bytes()), options, &Context::default())?;
    let table = file.table().clone();
    file.arranged(&TableOptions::default(), &mut Vec::new())?;
    let cell = |(index, value): (usize, &f64)| match table.categories(index % table.columns()) {
        Some(names) if !value.is_nan() => names[*value as usize].clone(),
        _ => value.to_string(),
    };
    let cells: Vec<String> = table.values().iter().enumerate().map(cell).collect();
    let parts =
        [table.row_labels().unwrap_or_default(), table.column_labels().unwrap_or_default(), &cells];
    Ok(parts.map(|part| part.join(" ")).join("|"))
}

fn table(text: &str) -> Result<String> {
    table_with(text, &ReadOptions::default())
}

#[track_caller]
fn assert_tables(expected: &str, texts: &[&str]) {
    for text in texts {
        assert_eq!(
            table(text).unwrap_or_else(|error| panic!("{text:?}: {error}")),
            expected,
            "{text:?}"
        );
    }
}

#[test]
fn every_layout_gives_one_table() {
    assert_tables(
        "a b c|x y|1.5 2 3 4 5 6",
        &[
            ",x,y\na,1.5,2\nb,3,4\nc,5,6\n",
            "plot\tx\ty\r\na\t1.5\t2\r\nb\t3\t4\r\nc\t5\t6",
            "\"x\" \"y\"\n\"a\" 1.5 2\n\"b\" 3 4\n\"c\" 5 6\n",
            "     x  y\na  1.5  2\nb    3\t4\nc    5  6\n",
            "\u{feff}Plots of 1987;;\n;;\n;x;y;\na;1,5;2;\n\n b ; 3;4;\nc;5;6;\n;;;\n",
            "x,y,\na,1.5,2\nb,3,4\nc,5,6\n",
            "#SampleID\tx\ty\n#q2:types\tnumeric\tnumeric\na\t1.5\t2\nb\t3\t4\nc\t5\t6\n",
            "x,y,name\n1.5,2,a\n3,4,b\n5,6,c\n",
            ",,x,y\n,a,1.5,2\n,b,3,4\n,c,5,6\n",
            ",x,y,Total\na,1.5,2,3.5\nb,3,4,7\nc,5,6,11\nTotal,9.5,12,21.5\n",
            "# Constructed from biom file\n#OTU ID\tx\ty\ttaxonomy\na\t1.5\t2\tk__A; p__B\nb\t3\t4\tk__A\nc\t5\t6\t\n",
            "label\tGroup\tnumOtus\tx\ty\n0.03\ta\t2\t1.5\t2\n0.03\tb\t2\t3\t4\n0.03\tc\t2\t5\t6\n",
            ",Sizes,\nplot,x,y\na,1.5,2\nb,3,4\nc,5,6\n",
        ],
    );
    assert_tables(
        "01 2 3|x y|1 2 3 4 5 6",
        &[
            "x\ty\n01\t1\t2\n2\t3\t4\n3\t5\t6\n",
            ",x,y\n01,1,2\n2,3,4\n3,5,6\n",
            "Sample ID,x,y\n01,1,2\n2,3,4\n3,5,6\n",
            "x,y,\n1,2,01\n3,4,2\n5,6,3\n",
            "x,y,\n01,1,2\n2,3,4\n3,5,6\n",
        ],
    );
    assert_tables(
        "|x y|1 2 3 4",
        &["x,y\n1,2\n3,4\n", "# x,y\n1,2\n3,4\n", "Points\nx y\n1 2\n3 4\n"],
    );
    assert_tables(
        "||1 2 3 4",
        &["1 2\n3 4\n", "Two points\n1,2\n3,4\n", "# two points of a line\n1 2\n3 4\n"],
    );
    assert_tables(
        "a b|7 5|1 2 3 4",
        &[",7,5\na,1,2\nb,3,4\n", "7 5\na 1 2\nb 3 4\n", "id,7,5\na,1,2\nb,3,4\n"],
    );
    assert_tables("a b||1 2 3 4", &["a,1,2\nb,3,4\n"]);
    assert_tables("||3 1 7", &["3\n1\n7\n"]);
    assert_tables("|x|3 1 7", &["x\n3\n1\n7\n"]);
    assert_tables("1 2|x|3 7", &["x\n1 3\n2 7\n"]);
    assert_tables("||1 2 3 0.1 0.1 0.1", &["1,2,3\n.1,.1,.1\n"]);
}

#[test]
fn words_are_categories_and_gaps_are_missing() {
    assert_tables(
        "a b c|mass soil wet gram|1 None 1 + NaN 2 0 - NaN NaN NaN NaN",
        &[",mass,soil,wet,gram\na,1,None,TRUE,+\nb,NA,2,false,-\nc,-,NA,,\n"],
    );
    assert_tables(
        "|soil x|peat 1 peat 2 clay 3 clay 4",
        &["soil,x\npeat,1\npeat,2\nclay,3\nclay,4\n"],
    );
    assert_tables("a b|soil|limé limé", &[",soil\na,limé\nb,lime\u{301}\n"]);
    assert_tables("a b|Kim Lee|p q p r", &["card,Kim,Lee\na,p,q\nb,p,r\n"]);
}

#[test]
fn an_ambiguous_table_names_the_option_that_settles_it() {
    let numbered = "plot,x\n11,5\n12,5\n14,6\n15,7\n19,8\n";
    assert_refused(table(numbered), &["first column", "--labels first"]);
    let with_labels = |labels| ReadOptions { labels: Some(labels), ..ReadOptions::default() };
    assert_eq!(
        table_with(numbered, &with_labels(LabelColumn::First)).unwrap(),
        "11 12 14 15 19|x|5 5 6 7 8"
    );
    assert!(
        table_with(numbered, &with_labels(LabelColumn::None)).unwrap().starts_with("|plot x|11 5")
    );
    assert_eq!(
        table_with("x,code\n1,1.10\n2,1.1\n", &with_labels("code".into())).unwrap(),
        "1.10 1.1|x|1 2"
    );

    let commas = "mass\n1,5\n3,25\n";
    assert_refused(table(commas), &["one column", "--decimal comma"]);
    let decimal = Some(dendrank_io::Decimal::Comma);
    assert_eq!(
        table_with(commas, &ReadOptions { decimal, ..ReadOptions::default() }).unwrap(),
        "|mass|1.5 3.25"
    );

    let years = "land,1990,1991\na,1,2\nb,3,4\n";
    for text in [years, "0,1,2,3\n5,1,2,2\n", "x,2,3\n1,2,3\n4,5,6\n"] {
        assert_refused(table(text), &["line 1", "--header yes"]);
    }
    let with_header = |header| ReadOptions { header: Some(header), ..ReadOptions::default() };
    assert_eq!(table_with(years, &with_header(true)).unwrap(), "a b|1990 1991|1 2 3 4");
    assert_eq!(table_with(years, &with_header(false)).unwrap(), "land a b||1990 1991 1 2 3 4");
}

#[test]
fn a_bad_table_is_refused_with_its_line() {
    let dirty = ",x,y\na,1,2\nb,3,about 4\nc,5,6\n";
    let cases: [(&str, &[&str]); 10] = [
        (",soil\na,peat\nb,clay\nc,Peat.\n", &["line 4", "\"Peat.\" is almost \"peat\""]),
        ("a,1\nb,1,2,3\nc,4,5,6\n", &["line 1", "2 cells"]),
        (dirty, &["line 3, column 3", "\"about 4\"", "--types"]),
        (",x,y\n,cm,kg\na,1,2\nb,3,4\n", &["line 2"]),
        (",x,y\na,1,2\nb,3\nc,5,6\n", &["line 3", "2 cells"]),
        (",x,y\na,1,2\nb,3,4,5\nc,5,6\n", &["line 3", "4 cells"]),
        (",x,y\na,1,2\nb,3,4\na,5,6\n", &["line 4", "both labelled \"a\"", "line 2"]),
        (";x\na;1.250\nb;3.100\n", &["line 2", "--decimal point"]),
        (",x,y\n", &["no rows"]),
        ("(a:1,b:1);", &["Newick", "--metric"]),
    ];
    for (text, parts) in cases {
        assert_refused(table(text), parts);
    }
    let dropped = TableOptions { drop_columns: vec!["y".into()], ..TableOptions::default() };
    assert_eq!(
        arranged(dirty, &ReadOptions::default(), &dropped).unwrap().values(),
        [1.0, 3.0, 5.0]
    );
}

#[test]
fn weights_go_by_label_or_by_position() {
    let context = Context::default();
    // Ward's height for two objects shows the harmonic mean of their weights, and the refusals which is which.
    let height = |text: &str| {
        let options =
            MatrixOptions { labels: Some(vec!["7".into(), "b".into()]), ..Default::default() };
        let weights =
            read_weights(Source::Bytes(text.as_bytes()), &ReadOptions::default(), &context)?;
        let matrix = weights.apply(Dissimilarities::condensed(&[5.0][..], options)?)?;
        dendrank::cluster(&matrix, Method::WardD, &context).map(|tree| tree.merges()[0].height)
    };
    for text in [
        "b,3\nother,9\n7,2\n",
        "who\tcount\n7\t2\nb\t3\n",
        "2\n3\n",
        "Sequence total x y\n7 2 1 1\nb 3 0 3\n",
    ] {
        assert_eq!(height(text).unwrap(), 12.0, "{text}");
    }
    assert_refused(height("b,0\nother,9\n7,2\n"), &["weight of \"b\" is 0"]);
    assert_refused(height("7,2\nc,3\n"), &["no weight for \"b\""]);
    assert_refused(height("7,2\nb,3\nb,4\n"), &["line 3"]);
}

/// The file is cut into pieces for the threads, which must never end inside quotes or a CRLF.
#[test]
fn a_long_table_keeps_its_rows_and_lines() {
    const ROWS: usize = 40_000;
    let row =
        |row: usize| format!("\"plot \"\"{row}\"\",\nnorth\",{row}.5,5\" pipe {}\r\n", row % 3);
    let text = ",x,kind\r\n".to_owned() + &(0..ROWS).map(row).collect::<String>();
    for threads in [1, 3] {
        let context = Context::default().with_threads(Some(threads));
        let file =
            read_table(Source::Bytes(text.as_bytes()), &ReadOptions::default(), &context).unwrap();
        let table = file.table();
        assert_eq!(table.row_labels().unwrap()[ROWS - 1], "plot \"39999\",\nnorth");
        assert_eq!(table.categories(1).unwrap(), ["5\" pipe 0", "5\" pipe 1", "5\" pipe 2"]);
        assert!(
            table
                .values()
                .iter()
                .copied()
                .eq((0..ROWS).flat_map(|row| [row as f64 + 0.5, (row % 3) as f64]))
        );
        let spoilt = text.clone() + "last,1,2,3\r\n";
        assert_refused(
            read_table(Source::Bytes(spoilt.as_bytes()), &ReadOptions::default(), &context),
            &["line 80002"],
        );
    }
}
