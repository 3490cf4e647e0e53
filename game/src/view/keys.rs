//! TOML tables as flat lists of keys, which is how links, tours and settings change them.

use toml::{Table, Value};

/// Every value that is not a table, with the keys that lead to it.
pub fn leaves(table: &Table) -> Vec<(Vec<&str>, &Value)> {
    let mut found = Vec::new();
    for (key, value) in table {
        let inner = value.as_table().map_or_else(|| vec![(Vec::new(), value)], leaves);
        found.extend(inner.into_iter().map(|(rest, leaf)| ([vec![&**key], rest].concat(), leaf)));
    }
    found
}

/// The value that these keys lead to.
pub fn value_at<'a>(table: &'a Table, keys: &[&str]) -> Option<&'a Value> {
    let (first, rest) = keys.split_first()?;
    rest.iter().try_fold(table.get(*first)?, |value, key| value.get(key))
}

/// Sets a value, making tables on the way. Gives `None` if a value stands where one is needed.
pub fn insert_at(table: &mut Table, keys: &[&str], value: Value) -> Option<()> {
    let (last, tables) = keys.split_last()?;
    let table = tables.iter().try_fold(table, |table, key| {
        table.entry(*key).or_insert_with(|| Table::new().into()).as_table_mut()
    })?;
    table.insert((*last).to_owned(), value);
    Some(())
}

/// A key or a name in lower case, with `_` between its words.
pub fn folded(name: &str) -> String {
    name.trim().to_lowercase().replace(['-', ' '], "_")
}
