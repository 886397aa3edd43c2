use super::*;

const NA: f64 = f64::NAN;

fn strings(words: &str) -> Vec<String> {
    words.split_whitespace().map(String::from).collect()
}

fn sites() -> Table<'static> {
    let values = vec![1.0, 10.0, 2.0, 0.0, 0.0, 0.0, NA, 0.0, 5.0, 40.0, 0.0, 1.0];
    let table = Table::new(values, 3, 4).unwrap();
    let table = table.with_labels(Some(strings("a b c")), Some(strings("x y. z soil")));
    table.unwrap().with_categories(3, strings("peat clay"))
}

fn arranged(options: TableOptions) -> Result<(String, Vec<String>)> {
    let mut notes = Vec::new();
    let table = sites().arranged(&options, &mut notes)?;
    let labels =
        [table.row_labels(), table.column_labels()].map(|labels| labels.unwrap().join(" "));
    Ok((format!("{labels:?} {:?}", table.values()), notes))
}

fn declared(types: &str) -> TableOptions {
    let types = types.split(' ').map(|text| text.parse().unwrap()).collect();
    TableOptions { columns: strings("y. soil"), types, ..TableOptions::default() }
}

#[test]
fn columns_are_chosen_by_label_number_or_run() {
    for (columns, dropped) in [("x z", ""), ("3 1", ""), ("x..z", "y."), ("", "y...y. 4")] {
        let options = TableOptions {
            columns: strings(columns),
            drop_columns: strings(dropped),
            transpose: true,
            ..TableOptions::default()
        };
        assert_eq!(
            arranged(options).unwrap().0,
            r#"["x z", "a b c"] [1.0, 0.0, 5.0, 2.0, NaN, 0.0]"#
        );
    }
}

#[test]
fn empty_rows_go_before_columns_are_standardized() {
    let options = TableOptions {
        columns: strings("x y."),
        drop_empty: true,
        standardize: Some(Standardize::Range),
        ..TableOptions::default()
    };
    let (table, notes) = arranged(options).unwrap();
    assert_eq!(table, r#"["a c", "x y."] [0.0, 0.0, 1.0, 1.0]"#);
    assert_eq!(notes, [r#"The row "b" is empty, and left out."#]);
}

#[test]
fn standardizing_survives_offsets_and_extremes() {
    for (offset, unit) in [(0.0, 1.0), (1e15, 1.0), (0.0, 2f64.powi(900)), (0.0, 2f64.powi(-900))] {
        let column = [1.0, NA, 3.0, 5.0].map(|value| offset + unit * value);
        let map = Standardize::ZScore.fit(&sorted_values(column.into_iter()));
        assert_eq!([0, 2, 3].map(|row| map(column[row])), [-1.0, 0.0, 1.0]);
    }
    assert_eq!(Standardize::ZScore.fit(&[0.1; 3])(0.1), 0.0);
    assert_eq!(Standardize::Max.fit(&[-4.0, 2.0])(2.0), 0.5);
}

#[test]
fn ordinal_columns_become_their_levels_ranks() {
    let values = |types| arranged(declared(types)).unwrap().0;
    assert!(
        values("y.=ordinal soil=ordinal:clay<silt<peat")
            .ends_with("[1.0, 2.0, 0.0, 2.0, 2.0, 0.0]")
    );
    assert!(values("1=ordinal:40<20<10<0").ends_with("[2.0, 0.0, 3.0, 0.0, 0.0, 1.0]"));
}

#[test]
fn what_cannot_be_arranged_is_named() {
    let cases = [
        (
            TableOptions { columns: strings("w"), ..TableOptions::default() },
            "\"w\" is none of the 4",
        ),
        (TableOptions { columns: strings("z..x"), ..TableOptions::default() }, "\"z..x\""),
        (TableOptions { drop_columns: strings("1..4"), ..TableOptions::default() }, "3 by 0"),
        (TableOptions { transpose: true, ..TableOptions::default() }, "\"peat\" in row \"a\""),
        (declared("soil=numeric"), "\"soil\" holds text"),
        (declared("soil=ordinal:peat<silt"), "level \"clay\""),
        (declared("y.=ordinal:0<10"), "not among its levels"),
        (declared("y.=binary"), "more than two"),
        (declared("y.=asymmetric"), "other than 0 and 1"),
    ];
    for (options, part) in cases {
        let message = arranged(options).unwrap_err().to_string();
        assert!(message.contains(part), "{message}");
    }
    assert!("soil=factor".parse::<Declaration>().is_err());
}

#[test]
fn a_category_or_a_lowest_level_does_not_make_a_row_empty() {
    let (table, notes) =
        arranged(TableOptions { drop_empty: true, ..declared("y.=ordinal") }).unwrap();
    assert!(table.starts_with("[\"a b c\"") && notes.is_empty(), "{table}");
}

#[test]
fn a_column_that_is_set_aside_is_no_variable() {
    let weighted = |label: &str| TableOptions { weights: Some(label.into()), ..Default::default() };
    let table = sites().arranged(&weighted("x"), &mut Vec::new()).unwrap();
    assert_eq!(table.column_names(1), strings("y. z soil"));
    assert_eq!(table.aside.weights, Some(vec![1.0, 0.0, 5.0]));
    for (options, cause) in [
        (weighted("soil"), "holds text"),
        (weighted("1"), "no column of weights"),
        (TableOptions { transpose: true, ..weighted("x") }, "objects that are columns"),
    ] {
        assert!(arranged(options).unwrap_err().cause().contains(cause), "{cause}");
    }
}
