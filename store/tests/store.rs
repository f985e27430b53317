//! The store, on RocksDB.

use sprouts_store::{FactRow, Folder, Standing, Store};

fn open(folder: &tempfile::TempDir) -> Store {
    Store::open(Folder::lock(folder.path()).unwrap().open(8 << 20).unwrap()).unwrap()
}

fn all_pages(store: &mut Store, rules: u8) -> Vec<(Vec<u8>, FactRow)> {
    let (mut found, mut cursor) = (Vec::new(), Some(Vec::new()));
    while let Some(from) = cursor {
        cursor = store
            .page(rules, &from, 3, &mut |key, row| {
                found.push((key.to_vec(), row))
            })
            .unwrap();
    }
    found
}

fn claim(cost: u8) -> FactRow {
    FactRow {
        nimber: 2,
        cost,
        standing: Standing::Claimed(300),
    }
}

#[test]
fn facts_survive_reopening_and_pages_give_each_once_with_the_costly_first() {
    let folder = tempfile::tempdir().unwrap();
    let mut store = open(&folder);
    (0..30).for_each(|cost| store.add_fact(255, &[255, cost], claim(cost)));
    store.add_fact(1, b"other rules", claim(40));
    store.commit().unwrap();
    drop(store);

    let mut store = open(&folder);
    assert_eq!(
        (store.fact(255, &[255, 7]).unwrap(), store.meta.claims),
        (Some(claim(7)), 31)
    );
    let costs: Vec<_> = all_pages(&mut store, 255)
        .iter()
        .map(|(_, row)| row.cost)
        .collect();
    assert_eq!(costs, (16..30).rev().chain(0..16).collect::<Vec<_>>());
}

#[test]
fn a_new_epoch_sets_claims_aside_and_keeps_what_is_proved() {
    let folder = tempfile::tempdir().unwrap();
    let proved = FactRow {
        standing: Standing::Proved(1),
        ..claim(20)
    };
    for mut store in [open(&folder), Store::default()] {
        store.add_fact(0, b"claimed", claim(20));
        store.add_fact(0, b"proved", proved);
        store.commit().unwrap();
        store.raise_epoch(1);
        assert_eq!(store.fact(0, b"claimed").unwrap(), None);
        assert_eq!(all_pages(&mut store, 0), [(b"proved".to_vec(), proved)]);
    }
}

#[test]
fn a_reader_sees_a_database_in_use_as_it_was_and_its_own_changes_reach_no_file() {
    let folder = tempfile::tempdir().unwrap();
    let read = || Store::open(Folder::read(folder.path(), 8 << 20).unwrap()).unwrap();
    let keys =
        |store: &mut Store| Vec::from_iter(all_pages(store, 0).iter().map(|(key, _)| key[0]));
    let add = |store: &mut Store, keys: &[u8]| {
        keys.iter()
            .for_each(|&key| store.add_fact(0, &[key], claim(1)));
        store.commit().unwrap();
    };
    let mut owner = open(&folder);
    add(&mut owner, &[2, 4, 6, 8]);
    let mut reader = read();
    add(&mut owner, &[7]);
    add(&mut reader, &[1, 4, 5, 9]);
    assert_eq!(keys(&mut reader), [1, 2, 4, 5, 6, 8, 9]);
    reader.raise_epoch(1);
    add(&mut reader, &[3]);
    assert_eq!(keys(&mut reader), [3]);
    assert_eq!(keys(&mut read()), [2, 4, 6, 7, 8]);
}
