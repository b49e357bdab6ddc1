//! Shortening JSON by cutting its lists between items.

use crate::json::split::{Node, Object, unquote};

/// A list that lost its end.
pub(super) struct Cut {
    /// A JSON pointer to it.
    pub(super) pointer: String,
    pub(super) returned: usize,
    pub(super) total: usize,
}

/// `json` within `room` bytes. `None` if emptying every list is not enough.
pub(super) fn fit(json: &str, room: usize, pointer: &str, cuts: &mut Vec<Cut>) -> Option<String> {
    if json.len() <= room {
        return Some(json.to_owned());
    }
    let spare = room.checked_sub(least(json))?;
    match Node::open(json) {
        Node::Scalar => None,
        Node::List(items) => {
            // Each item brings a comma, except one.
            let (mut returned, mut left) = (0, spare + 1);
            while let Some(rest) =
                items.get(returned).and_then(|item| left.checked_sub(item.len() + 1))
            {
                (returned, left) = (returned + 1, rest);
            }
            cuts.push(Cut { pointer: pointer.to_owned(), returned, total: items.len() });
            Some(format!("[{}]", items[..returned].join(",")))
        }
        Node::Object(members) => {
            let wants: Vec<usize> =
                members.iter().map(|(_, value)| value.len() - least(value)).collect();
            let each = fair_share(&wants, spare);
            let mut object = Object::new();
            for ((key, value), wanted) in members.into_iter().zip(wants) {
                let pointer =
                    format!("{pointer}/{}", unquote(key).replace('~', "~0").replace('/', "~1"));
                object.member(key, &fit(value, value.len() - wanted + each, &pointer, cuts)?);
            }
            Some(object.finish())
        }
    }
}

/// The most that any one may take for all to fit in `spare`, so that one long list cannot starve
/// the others.
fn fair_share(wants: &[usize], spare: usize) -> usize {
    let (mut fits, mut too_much) = (0, spare + 1);
    while too_much - fits > 1 {
        let each = fits.midpoint(too_much);
        if wants.iter().map(|wanted| each.min(*wanted)).sum::<usize>() <= spare {
            fits = each;
        } else {
            too_much = each;
        }
    }
    fits
}

/// The length of `json` with all its lists empty.
fn least(json: &str) -> usize {
    if json.starts_with('[') {
        return "[]".len();
    }
    match Node::open(json) {
        Node::Object(members) if !members.is_empty() => {
            1 + members
                .iter()
                .map(|(key, value)| key.len() + least(value) + ":,".len())
                .sum::<usize>()
        }
        _ => json.len(),
    }
}
