//! Measuring and cutting text in tokens, without the model's tokenizer.

const GAP: &str = " […] ";

/// On the high side for prose and code, and right for digits, which many models take one by one.
pub(crate) fn tokens(text: &str) -> usize {
    text.chars().map(quarters).sum::<usize>().div_ceil(4)
}

/// At most `most` tokens of the text. Its end is kept too, since errors come last.
pub(crate) fn clip(text: &str, most: usize) -> String {
    if bytes_within(text.chars(), most) == text.len() {
        return text.to_owned();
    }
    let Some(kept) = most.checked_sub(tokens(GAP)) else {
        return String::new();
    };
    let head = bytes_within(text.chars(), kept - kept / 2);
    let tail = bytes_within(text.chars().rev(), kept / 2);
    [&text[..head], GAP, &text[text.len() - tail..]].concat()
}

fn bytes_within(characters: impl Iterator<Item = char>, tokens: usize) -> usize {
    let mut used = 0;
    let fitting = characters.take_while(|&it| {
        used += quarters(it);
        used <= 4 * tokens
    });
    fitting.map(char::len_utf8).sum()
}

fn quarters(character: char) -> usize {
    match character {
        'a'..='z' | ' ' => 1,
        'A'..='Z' => 3,
        other => 4 * other.len_utf8(),
    }
}
