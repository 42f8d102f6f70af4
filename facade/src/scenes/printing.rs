//! Laying JSON out as a person would: on one line where that fits.

use super::data::Data;

const WIDTH: usize = 100;

pub(super) fn print(data: &Data) -> String {
    laid_out(data, 0, 0) + "\n"
}

/// `column` is where on its first line the value starts.
fn laid_out(data: &Data, indent: usize, column: usize) -> String {
    let inner = indent + 2;
    let item = |data| laid_out(data, inner, inner);
    let is_key = |key: &Data| matches!(key, Data::Text(_) | Data::Integer(_));
    let (open, items, close): (_, Vec<_>, _) = match data {
        Data::List(items) => ("[", items.iter().map(item).collect(), "]"),
        Data::Map(entries) if entries.iter().all(|it| is_key(&it.0)) => {
            let entries = entries.iter().map(|(key, value)| {
                let key =
                    if key.text().is_some() { word(key) } else { format!("\"{}\"", word(key)) };
                format!("{key}: {}", laid_out(value, inner, inner + key.len() + 2))
            });
            ("{", entries.collect(), "}")
        }
        Data::Map(entries) => {
            let pairs =
                entries.iter().map(|(key, value)| format!("[{}, {}]", item(key), item(value)));
            ("[", pairs.collect(), "]")
        }
        plain => return word(plain),
    };
    let space = if open == "{" && !items.is_empty() { " " } else { "" };
    let line = format!("{open}{space}{}{space}{close}", items.join(", "));
    let is_numbers = items.iter().all(|it| it.parse::<f64>().is_ok());
    if is_numbers || column + line.len() < WIDTH && !line.contains('\n') {
        return line;
    }
    let (outer, inner) = (" ".repeat(indent), " ".repeat(inner));
    format!("{open}\n{inner}{}\n{outer}{close}", items.join(&format!(",\n{inner}")))
}

fn word(data: &Data) -> String {
    match data {
        Data::Float(number) if number.is_infinite() => {
            format!("\"{}infinity\"", if *number < 0.0 { "-" } else { "" })
        }
        Data::Float(number)
            if number.fract() == 0.0
                && number.abs() < 1e15
                && number.to_bits() != (-0.0f64).to_bits() =>
        {
            number.to_string()
        }
        _ => serde_json::to_string(data).unwrap_or_default(),
    }
}
