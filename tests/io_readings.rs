//! A table is read in the one way that fits it, or refused with options that read it rightly.

use rand::{RngExt, SeedableRng};
use rand_xoshiro::Xoshiro256PlusPlus;
use thermodularity::io::{Format, Reader, Remedy};
use thermodularity::{Error, Result, generate};

/// The numbers of nodes and edges, and the total weight.
fn size(reader: &Reader, file: &str) -> Result<String> {
    let graph = reader.read(file.as_bytes(), "file")?.graph;
    Ok(format!("{}/{}/{}", graph.node_count(), graph.edge_count(), graph.total_weight()))
}

fn follow(remedy: &Remedy) -> Reader {
    remedy.settings.iter().fold(Reader::new(), |reader, setting| {
        match (&*setting.option, setting.value.as_deref().unwrap_or_default()) {
            ("columns", both) => both.split_once(',').map(|(a, b)| reader.columns(a, b)).unwrap(),
            ("weight", name) => reader.weight(name),
            ("unweighted", _) => reader.unweighted(),
            ("header", value) => reader.header(value == "yes"),
            ("two_mode", _) => reader.two_mode(),
            ("format", "matrix") => reader.format(Format::Matrix),
            ("format", "edge-list") => reader.format(Format::EdgeList),
            ("format", "adjacency-list") => reader.format(Format::AdjacencyList),
            ("format", "sif") => reader.format(Format::Sif),
            ("format", "metis") => reader.format(Format::Metis),
            other => panic!("{other:?}"),
        }
    })
}

/// The file with each separator and line end, and below a title. `_` is a space within a name.
fn spellings(file: &str) -> Vec<String> {
    let lines = |separator: &str, end| {
        file.replace(',', separator).replace('_', " ").replace('/', end) + end
    };
    let titled = format!("Survey of May\n\n{}", lines(",", "\n"));
    vec![lines(",", "\n"), lines(";", "\r\n"), lines("\t", "\r"), titled]
}

fn assert_read(cases: &[(&str, &str)]) {
    let mut faults = Vec::new();
    for &(file, right) in cases {
        for file in spellings(file) {
            let found = size(&Reader::new(), &file).unwrap_or_else(|error| error.to_string());
            faults.extend((found != right).then(|| format!("{file:?} is {right}, not {found}")));
        }
    }
    assert!(faults.is_empty(), "{}", faults.join("\n"));
}

fn assert_offered(cases: &[(&str, &str)]) {
    let mut faults = Vec::new();
    for &(file, right) in cases {
        for file in spellings(file) {
            match size(&Reader::new(), &file) {
                Err(Error::File(error)) => {
                    let mut sizes = error.remedies().iter().map(|it| size(&follow(it), &file));
                    let helps = sizes.any(|size| size.is_ok_and(|size| size == right));
                    assert!(!error.first_rows().is_empty() && !error.to_string().contains("--"));
                    faults.extend((!helps).then(|| format!("{file:?} is {right}: {error}")));
                }
                other => faults.push(format!("{file:?} is {right}, not {other:?}")),
            }
        }
    }
    assert!(faults.is_empty(), "{}", faults.join("\n"));
}

#[test]
fn matrices_are_read_whatever_their_headings() {
    assert_read(&[
        (",V1,V2,V3,V4/1,0,1,0,0/2,1,0,1,0/3,0,1,0,1/4,0,0,1,0", "4/3/3"),
        ("V1,V2,V3/0,1,0/1,0,2/0,2,0", "3/2/3"),
        ("V1,V2,V3/1,0,1,0/2,1,0,2/3,0,2,0", "3/2/3"),
        ("X1,X2,X3/0,1,0/0,0,2/0,0,0", "3/2/3"),
        (",0,1,2/0,0,1,0/1,1,0,2/2,0,2,0", "3/2/3"),
        (",1,2,3/1,0,1,0/2,1,0,2/3,0,2,0", "3/2/3"),
        ("node1,node2,node3/0,1,0/1,0,2/0,2,0", "3/2/3"),
        ("i,j,k/0,1,0/1,0,2/0,2,0", "3/2/3"),
        (",u,v,w/u,0,1,0/v,1,0,2/w,0,2,0", "3/2/3"),
        (",from,to/from,0,3/to,3,0", "2/1/3"),
        ("id,7,8,9/7,0,1,0/8,1,0,2/9,0,2,0", "3/2/3"),
        ("name,Ann.Lee,Bo,Cy/Ann_Lee,0,1,0/Bo,1,0,2/Cy,0,2,0", "3/2/3"),
        (",p,q,r/p,FALSE,TRUE,FALSE/q,TRUE,FALSE,TRUE/r,FALSE,TRUE,FALSE", "3/2/2"),
        ("False,True,False/True,False,True/False,True,False", "3/2/2"),
        ("id1,id2,id3,id4,id5/1,1,0,0,0/0,0,1,0,0/0,0,0,1,0/0,0,0,0,1/0,0,0,0,0", "5/5/5"),
    ]);
    assert_offered(&[
        ("0/1,0/0,1,0/1,0,1,0/0,0,1,1,0", "5/6/6"),
        (",a,b,c/a,0/b,1,0/c,0,2,0", "3/2/3"),
        (",V1,V2,V3/Ann,0,1,0/Bo,1,0,2/Cy,0,2,0", "3/2/3"),
        (",1,2,3/Ann,0,1,0/Bo,0,0,2/Cy,0,0,0", "3/2/3"),
        ("V1,V2,V3/1,1,0/1,1,1/0,1,1", "3/5/5"),
        (",V1,V2,V3,V4/1,1,1,0,0/2,0,0,1,0/3,0,0,0,1/4,0,0,0,0", "4/4/4"),
    ]);
}

#[test]
fn two_kinds_of_node_are_kept_apart() {
    assert_read(&[
        (",Bee_one,Bee_two,Fly/Plant_A,2,1,0/Plant_B,0,1,3", "5/4/7"),
        ("plant,bee,fly,moth/rose,2,0,0/iris,0,1,3", "5/3/6"),
        (",E1,E2,E3/Ann,1,1,0/Bo,0,1,0/Cy,0,0,1/Di,1,0,1", "7/6/6"),
        (",x,y,z/a,1,1,0/b,0,1,0/c,0,0,1", "6/4/4"),
        (",2001,2002,2003/Ann,1,1,0/Bo,0,1,0", "5/3/3"),
        ("id,a,b,c,d/1,1,1,0,0/2,0,1,0,1", "6/4/4"),
        ("user,item/ann,tea/bo,tea", "3/2/2"),
        ("userId,itemId/1,101/2,101", "3/2/2"),
    ]);
    assert_offered(&[
        ("userId,itemId,rating/1,1,5/1,2,3/2,1,4/2,3,1/3,3,2", "6/5/15"),
        ("user,movie/1,2/2,3/3,1", "6/3/3"),
        ("Kunde,Ware/1,1/1,2/2,1", "4/3/3"),
        ("uid,iid/1,2/2,3/3,1", "6/3/3"),
        ("voter,bill/1,2/1,4/2,1/2,5/3,4/1,3", "8/6/6"),
        ("customer,Ware,weight/1,1,2/2,1,3", "3/2/5"),
        ("1,1,5,881250949/1,2,3,891717742/2,1,2,878887116", "4/3/10"),
        ("1,0,0,1,0/0,1,1,0,0/0,0,1,0,1", "8/6/6"),
        ("1,0,0/0,1,1/0,0,1/1,1,0/0,1,0", "8/7/7"),
        (",V1,V2,V3,V4/1,1,0,0,1/2,0,1,1,0", "6/4/4"),
        ("bee,fly,moth,ant/1,0,0,1/0,1,1,0", "6/4/4"),
        (",bee,fly/1,1,0/2,0,1/3,1,1", "5/4/4"),
        ("plant,bee,fly/rose,2,1/iris,1,3/lily,4,4", "5/6/15"),
    ]);
}

#[test]
fn times_are_taken_for_neither_nodes_nor_weights() {
    assert_read(&[
        ("source,target,time/a,b,0/a,b,20/b,c,40", "3/2/3"),
        ("source,target,start,end/1,2,1,2/2,3,2,3", "3/2/2"),
        ("start_time,start_stop,end_stop/1,a,b/2,b,c", "3/2/2"),
        ("t,i,j/20,1,2/40,2,3", "3/2/2"),
    ]);
    assert_offered(&[
        ("20,5,6,RED,RED/20,6,7,RED,BLU/40,5,6,RED,RED", "3/2/3"),
        ("20,5,6/20,6,7/40,5,6/60,7,5", "3/3/4"),
        ("1,1,2/1,1,3/2,1,2/2,2,3/3,3,1", "3/3/5"),
        ("20,1,7/20,1,8/40,1,7/60,2,8", "4/3/4"),
        ("1,7,8/2,8,9/3,9,7/4,7,6/5,6,8", "4/5/5"),
        ("5,20,6/6,20,7/5,40,6/7,60,5", "3/3/4"),
        ("5,6,300/6,7,320/5,6,340", "3/2/3"),
        ("0.5,1,2/1.5,2,3/2.5,3,1", "3/3/3"),
        ("1217567877,1,2/1217567801,2,3/1217567899,3,1", "3/3/3"),
        ("start_time,end_time,start_stop,end_stop/1,2,a,b/2,3,b,c", "3/2/2"),
        ("start,end,one,other/1,2,7,8/2,3,8,9/3,4,7,8", "3/2/3"),
        ("start_time,end_time,send_col,receive_col/0.5,0.5,1,2/1.5,1.5,2,3/3.5,3.5,1,2", "3/2/3"),
    ]);
}

#[test]
fn other_columns_are_accounted_for() {
    assert_read(&[
        ("V1,V2,V3/a,b,2/b,c,3", "3/2/5"),
        (",V1,V2,V3/1,1,2,5/2,2,3,6/3,3,4,1/4,1,4,1", "4/4/13"),
        (",0,1/0,a,b/1,b,c", "3/2/2"),
        ("person,friend,city/a,b,Rome/b,c,Oslo", "3/2/2"),
        ("user_id,friend_id/1,2/2,3", "3/2/2"),
        ("from_user_id,to_user_id/1,1/1,2", "2/2/2"),
        ("hero1,hero2/1,1/1,2", "2/2/2"),
        ("Von,Nach/1,2/1,3/2,3/3,4", "4/4/4"),
        ("3,0,2/3,1,3/4,0,2/4,2,3/5,1,2", "6/5/12"),
        ("paper_id,ref_id,weight/1,1,2/1,2,3", "2/2/5"),
        ("SUID,name,score,shared_name/7,a_(pp)_b,2,a_(pp)_b/8,b_(pp)_c,3,b_(pp)_c", "3/2/5"),
        ("from,to/99999,1e+05/100000,100001/100001,99999.0", "3/3/3"),
        ("1,2,1/1,3,1/1,4,2/2,3,1/2,4,2/3,4,3", "4/6/10"),
    ]);
    assert_offered(&[
        ("ego,alter,advice/1,1,0/1,2,1/2,1,0/2,3,1/3,1,0", "3/2/2"),
        ("from,to,linked/a,b,TRUE/a,c,FALSE/b,c,TRUE", "3/2/2"),
        ("room,asks,tells,to_all,from_all/7,1,2,0,0/7,2,3,1,0/7,3,4,0,1", "4/3/3"),
        ("sender,receiver,to,cc/1,2,1,0/2,3,0,1/3,4,1,0", "4/3/3"),
        ("one,other,to,from/1,2,1,0/2,3,0,1/3,4,1,0", "4/3/3"),
        ("person1,person2,from,to/a,b,1990,1995/b,c,1995,1999", "3/2/2"),
        ("id,who,whom/1,a,b/2,b,c", "3/2/2"),
        ("1,a,b/2,b,c/3,c,d", "4/3/3"),
        ("a,likes,b/b,likes,c", "3/2/2"),
        ("id,Friend1,Friend2,Friend3/1,2,3,4/2,3,5,/3,4,,", "5/6/6"),
        ("name,friend1,friend2/a,b,c/b,c,d/c,a,NA", "4/4/5"),
        ("a,b,c,d/b,c/c,d/d", "4/5/5"),
        ("1,2/2,3,4/3,1/4,1", "4/5/5"),
    ]);
}

#[test]
fn a_first_row_that_may_be_headings_is_no_edge() {
    assert_offered(&[
        ("Von,Nach/Ann,Bo/Bo,Cy/Cy,Ann", "3/3/3"),
        ("Di,Ed/Ann,Bo/Bo,Cy/Cy,Ann", "5/4/4"),
        ("hero1,hero2/Ann,Bo/Bo,Cy", "3/2/2"),
        ("cited2020,citing2020/p10,p20/p20,p30", "3/2/2"),
    ]);
    assert_read(&[
        ("a,b/c,d/d,e/e,c", "5/4/4"),
        ("TP53,MDM2/CDK12,CCNK/CCNK,CDK13/CDK12,CDK13", "5/4/4"),
        ("Ann,Bo/Cy,Di/Ed,Flo", "6/3/3"),
    ]);
    let path: String = (0..12).map(|node| format!("{node},{}\n", node + 1)).collect();
    assert_eq!(size(&Reader::new(), &path).unwrap(), "13/12/12");
    let from_pandas = format!("0,1\n{path}");
    let Err(Error::File(error)) = size(&Reader::new(), &from_pandas) else { panic!() };
    assert_eq!(size(&follow(&error.remedies()[0]), &from_pandas).unwrap(), "13/12/12");
}

#[test]
fn row_numbers_and_dates_are_no_nodes() {
    assert_read(&[
        (r#""from","to"/"1",1,2/"2",2,3/"3",3,1"#, "3/3/3"),
        (r#""from","to","weight"/"7",1,2,5/"2",2,3,1/"4",3,1,1"#, "3/3/7"),
        (",,0/a,a,0.0/a,b,2.0/b,a,2.0/b,c,1.0/c,b,1.0", "3/2/3"),
        ("0,0,1,0,0/1,1,0,2,0/2,0,2,0,1/3,0,0,1,0", "4/3/4"),
    ]);
    assert_offered(&[
        ("0,0,1/1,0,2/2,0,3/3,1,2/4,1,3/5,2,3/6,2,0/7,3,1", "4/6/8"),
        ("2020-01-01,1,2/2020-01-02,2,3/2020-01-03,1,2", "3/2/3"),
    ]);
    assert_eq!(size(&Reader::new(), "from to\n7 1 2\n4 2 3\n9 3 1\n").unwrap(), "3/3/3");
    assert!(size(&Reader::new(), "from to\n3 1 8\n1 2 9\n2 3 8\n").is_err());
}

#[test]
fn a_matrix_may_lack_its_diagonal_or_some_rows_and_columns() {
    assert_read(&[(",0.5,0.25,0.125/0.5,,1.5,2.5/0.25,1.5,,3.5/0.125,2.5,3.5,", "4/6/8.375")]);
    assert_offered(&[
        ("source,b,c,d/a,1,1,0/b,0,2,0/c,0,0,1", "4/4/5"),
        ("von,1,2,3,4/0,1,1,0,0/1,0,1,0,1/2,0,0,1,0", "5/5/5"),
        (",b,c/b,0,1/c,0,0/a,1,1", "3/3/3"),
    ]);
}

#[test]
fn lists_of_neighbours_are_not_taken_for_edges_or_split_within_names() {
    let stamped = |rows| format!("#script.py\n# GMT Sat Jan  2 13:09:25 2027\n# \n{rows}");
    assert_eq!(size(&Reader::new(), &stamped("0 1 2\n1 2 3\n2\n3\n")).unwrap(), "4/4/4");
    let faults = [
        (stamped("Ann Lee Bo Cy\nBo Cy\nCy\n"), "separator"),
        (stamped("0 1\n1 {}\n1 0\n"), "multi-line"),
        ("Ann Lee Bo\nBo Cy\nCy Ann Lee\n".into(), "spaces"),
        ("name,friends\nann,\"bo, cy\"\nbo,cy\ncy,ann\n".into(), "several nodes"),
    ];
    for (file, cause) in faults {
        let error = size(&Reader::new(), &file).unwrap_err();
        assert!(error.to_string().contains(cause), "{error}");
    }
    let lists = Reader::new().format(Format::AdjacencyList);
    assert_eq!(size(&lists, "hub a b\nb 7 8\nc 8 9\n").unwrap(), "7/6/6");
}

#[test]
fn other_formats_without_their_extension_are_offered() {
    for (file, right) in [
        ("4 3\n2\n1 3\n2 4\n3\n", "4/3/3"),
        ("a pp b c\nb pd c\nc pp d\n", "4/4/4"),
        ("a b c d\nc d\nd e\n", "5/5/5"),
        ("a: b, c, d\nb: c\nc: d\nd:\n", "4/5/5"),
    ] {
        let Err(Error::File(error)) = size(&Reader::new(), file) else { panic!("{file:?}") };
        let mut sizes = error.remedies().iter().filter_map(|it| size(&follow(it), file).ok());
        assert!(sizes.any(|size| size == right), "{error}");
    }
}

#[test]
fn totals_and_missing_values_are_no_nodes() {
    let faults = [
        (",bee,fly\nrose,2,0\niris,1,3\nTotal,3,3\n", "totals"),
        (",a,b,Sum\na,0,2,2\nb,2,0,2\nSum,2,2,4\n", "totals"),
        (",a,b\na,0,1\nb,NA,0\n", "line 3"),
        ("from,to\n1,2\n2,NA\n", "line 3"),
    ];
    for (file, cause) in faults {
        let Err(Error::File(error)) = size(&Reader::new(), file) else { panic!("{file:?}") };
        assert!(error.to_string().contains(cause), "{error}");
    }
    assert_read(&[(",oil,gas/Shell,2,1/Total,0,1", "4/3/4"), ("from,to/ZA,NA/NA,BW", "3/2/2")]);
}

#[test]
fn networkx_tuples_are_names_and_its_other_keys_are_announced() {
    for file in ["(0, 0) (1, 0) {}\n(0, 0) (0, 1) {}\n", "(0, 0),(1, 0)\n(0, 0),(0, 1)\n"] {
        let graph = Reader::new().read(file.as_bytes(), "file").unwrap().graph;
        assert_eq!(graph.names().collect::<Vec<_>>(), ["(0, 0)", "(1, 0)", "(0, 1)"]);
    }
    let file = "a b {'minutes': 2}\nb c {'minutes': 3}\n";
    let summary = Reader::new().read(file.as_bytes(), "file").unwrap().summary;
    assert_eq!(size(&follow(&summary.alternatives[0]), file).unwrap(), "3/2/5");
}

#[test]
fn plain_lists_need_no_option_in_any_order() {
    for seed in 0..60 {
        let nodes = 6 + seed * seed / 8;
        let graph =
            generate::erdos_renyi(nodes, nodes * (1 + seed % 7).min(nodes / 3), seed as u64)
                .unwrap();
        let weight = |i: usize, j: usize| 1 + (7 * i + 13 * j) % (1 + seed);
        let mut edges: Vec<_> = graph.edges().map(|(i, j, _)| [i, j, weight(i, j)]).collect();
        let total: usize = edges.iter().map(|edge| edge[2]).sum();
        for column in 0..3 {
            edges.sort_by_key(|edge| edge[column]);
            let file: String = edges.iter().map(|[i, j, w]| format!("{i} {j} {w}\n")).collect();
            let network =
                Reader::new().read(file.as_bytes(), "file").unwrap_or_else(|it| panic!("{it}"));
            assert_eq!(network.graph.total_weight(), total as f64);
        }
    }
}

#[test]
fn no_small_table_causes_a_panic() {
    let cells =
        ["", "0", "1", "2", "0.5", "a", "b", "V1", "V2", "id", "from", "to", "NA", "(", "{}", "#"];
    let network = Reader::new().read(&b"1 a\n2 b\n"[..], "graph").unwrap();
    let readers = [
        Reader::new(),
        Reader::new().header(true).two_mode(),
        Reader::new().format(Format::Matrix),
        Reader::new().format(Format::Matrix).header(true).two_mode(),
        Reader::new().format(Format::AdjacencyList),
        Reader::new().columns("2", "1").label_column("2"),
    ];
    let mut random = Xoshiro256PlusPlus::seed_from_u64(0);
    for _ in 0..3000 {
        let (separator, kinds) =
            ([",", " "][random.random_range(0..2)], random.random_range(3..=cells.len()));
        let (width, mut file) = (random.random_range(1..6), String::new());
        for _ in 0..random.random_range(1..6) {
            let row = 0..width + usize::from(random.random_bool(0.1));
            let row: Vec<_> = row.map(|_| cells[random.random_range(0..kinds)]).collect();
            file += &(row.join(separator) + "\n");
        }
        for reader in &readers {
            let outcome = std::panic::catch_unwind(|| {
                (
                    size(reader, &file).is_ok(),
                    reader.read_labels(file.as_bytes(), "", &network).is_ok(),
                )
            });
            assert!(outcome.is_ok(), "{file:?} {reader:?}");
        }
    }
}
