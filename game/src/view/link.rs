//! A whole view as one line of text, such as `starlens://view/camera.body=Io/time=2027-05-22/v1`.
//!
//! Only keys that differ from their defaults are written. Nothing in a link needs quoting in a
//! shell, and the version comes last, so that a link which was cut short is known to be.

use starlens_engine::files::{Problem, TomlFile};
use toml::{Table, Value};

use super::View;
use super::keys::{insert_at, leaves, value_at};

const SCHEME: &str = "starlens:";
const NAME: &str = "the link";
const MOST_LINK_BYTES: usize = 64 << 10;
const MOST_KEY_DEPTH: usize = 4;
/// These are written even at their defaults, which a later build may change.
const ALWAYS_WRITTEN: [&[&str]; 2] = [&["time"], &["galaxy", "generator"]];

/// Whether text is meant as a link, even if it is a broken one.
pub fn is_link(text: &str) -> bool {
    without_wrapping(text).get(..SCHEME.len()).is_some_and(|it| it.eq_ignore_ascii_case(SCHEME))
}

/// Mail and chat put brackets, quotes and punctuation around a link.
fn without_wrapping(text: &str) -> &str {
    text.trim_matches(|letter: char| letter.is_whitespace() || "<>()\"'`“”.,/".contains(letter))
}

impl View {
    /// A link that opens as exactly this view.
    pub fn to_link(&self) -> String {
        let [ours, defaults] = [self, &Self::default()].map(Self::to_table);
        let mut link = format!("{SCHEME}//view");
        for (keys, value) in leaves(&ours) {
            let is_default = value_at(&defaults, &keys) == Some(value);
            if keys != ["version"] && (!is_default || ALWAYS_WRITTEN.contains(&&*keys)) {
                link += &format!("/{}={}", keys.join("."), encoded(value));
            }
        }
        format!("{link}/v{}", self.version)
    }
}

/// The view file that a link stands for. Its lines mean nothing to the player.
pub(super) fn file_of(link: &str) -> Result<TomlFile, Problem> {
    let refuse = |cause: String| Problem::new(NAME, cause, "Copy the whole link again.");
    if link.len() > MOST_LINK_BYTES {
        return Err(refuse(format!("it is longer than {} KiB", MOST_LINK_BYTES >> 10)));
    }
    // Mail breaks long lines.
    let link: String = without_wrapping(link)[SCHEME.len()..].split_whitespace().collect();
    let mut parts = link.split('/').filter(|part| !part.is_empty());
    let version = parts.next_back().and_then(|last| last.strip_prefix(['v', 'V'])?.parse().ok());
    let (Some(version), true) =
        (version, parts.next().is_some_and(|first| first.eq_ignore_ascii_case("view")))
    else {
        let cause = "it is cut short: a link begins with starlens://view and ends with /v1";
        return Err(refuse(cause.into()));
    };
    let mut table = Table::from_iter([("version".to_owned(), Value::Integer(version))]);
    for part in parts {
        let inserted = part.split_once('=').and_then(|(key, value)| {
            let keys: Vec<&str> = key.splitn(MOST_KEY_DEPTH, '.').collect();
            value_at(&table, &keys).is_none().then_some(())?;
            insert_at(&mut table, &keys, decoded(value))
        });
        inserted.ok_or_else(|| refuse(format!("`{part}` is not KEY=VALUE, or repeats a key")))?;
    }
    Ok(TomlFile::new(NAME, table.to_string()))
}

fn encoded(value: &Value) -> String {
    let text = match value {
        Value::Array(items) => return items.iter().map(encoded).collect::<Vec<_>>().join(","),
        Value::String(text) if scalar(text).is_none() => text.clone(),
        other => other.to_string(),
    };
    let escaped: String = form_urlencoded::byte_serialize(text.as_bytes()).collect();
    // A colon is safe in a path, and a star is not in a shell.
    escaped.replace("%3A", ":").replace('*', "%2A")
}

fn decoded(text: &str) -> Value {
    if text.contains(',') {
        return Value::Array(text.split(',').map(decoded).collect());
    }
    let pair = format!("={}", text.replace('&', "%26"));
    let text: String = form_urlencoded::parse(pair.as_bytes()).map(|(_, value)| value).collect();
    scalar(&text).unwrap_or(Value::String(text))
}

/// The number, switch or quoted string that text spells. Anything else is a bare string.
fn scalar(text: &str) -> Option<Value> {
    text.parse().ok().filter(|value: &Value| {
        !matches!(value, Value::Datetime(_) | Value::Array(_) | Value::Table(_))
    })
}
