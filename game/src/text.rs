//! What people leave round the text of a position.

/// The longest line, and the longest text of one position.
pub const MAX_LINE_BYTES: usize = 64 << 10;

/// White space, and the invisible characters that editors and web pages leave behind.
pub fn is_blank(c: char) -> bool {
    c.is_whitespace() || matches!(c, '\u{feff}' | '\u{200b}' | '\u{1a}')
}

/// The text without outer blanks, and without one pair of quotes round the whole of it.
pub fn unquote(text: &str) -> &str {
    const QUOTES: [(char, char); 5] =
        [('"', '"'), ('\'', '\''), ('`', '`'), ('“', '”'), ('‘', '’')];
    let text = text.trim_matches(is_blank);
    let inside = |&(open, close): &(char, char)| {
        let inner = text.strip_prefix(open)?.strip_suffix(close)?;
        (!inner.contains(close)).then_some(inner)
    };
    QUOTES
        .iter()
        .find_map(inside)
        .map_or(text, |inner| inner.trim_matches(is_blank))
}

/// The text before its last word, and that word, if it is a number such as `2` or `2.0`.
pub fn split_number(text: &str) -> Option<(&str, &str)> {
    let (head, word) = text.rsplit_once(is_blank)?;
    let digits = word.strip_suffix(".0").unwrap_or(word);
    let is_number = !digits.is_empty() && digits.bytes().all(|byte| byte.is_ascii_digit());
    is_number.then(|| (head.trim_end_matches(is_blank), word))
}
