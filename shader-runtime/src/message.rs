//! Turns the words that a shader reports into the text that the CPU would print.

mod argument;
mod placeholder;

use shader_abi::Message;

use self::argument::Argument;
use self::placeholder::Placeholder;

/// A message's text, for the values in `words`.
pub fn text(message: &Message, words: &[u32], strings: &[&str]) -> String {
    let arguments: Vec<_> = Argument::split(message.arguments.iter(), words, strings).collect();
    let slots: Vec<_> = message.slots.iter().map(|index| arguments[*index as usize]).collect();
    // rustc refuses a malformed string, but may not have seen that of a reloaded shader.
    formatted(message.format, &slots).unwrap_or_else(|| format!("<the malformed format string {:?}>", message.format))
}

fn formatted(mut format: &str, slots: &[Argument<'_>]) -> Option<String> {
    let mut text = String::new();
    while let Some(brace) = format.find(['{', '}']) {
        let (plain, rest) = format.split_at(brace);
        text += plain;
        if rest.starts_with("{{") || rest.starts_with("}}") {
            text += &rest[..1];
            format = &rest[2..];
        } else {
            let (placeholder, after) = Placeholder::parse(rest, slots)?;
            text += &placeholder.text();
            format = after;
        }
    }
    Some(text + format)
}

#[cfg(test)]
mod tests {
    use shader_abi::Shape;

    use super::*;

    /// Compares each format string's text with std's, for one value and the counts 9 and 3.
    macro_rules! assert_as_std {
        ($value:expr, $shape:expr, $words:expr; $($format:literal)*) => {$({
            let shapes = [$shape, Shape::Unsigned(32), Shape::Unsigned(32)];
            let words = [&$words[..], &[9, 3]].concat();
            let slots: Vec<_> = Argument::split(shapes.iter(), &words, &["a \"text\""]).collect();
            let format = concat!($format, "{1:1$}{2}");
            assert_eq!(formatted(format, &slots), Some(format!(concat!($format, "{1:1$}{2}"), $value, 9, 3)), "{format}");
        })*};
    }

    #[test]
    fn every_option_of_a_placeholder_is_as_stds() {
        assert_as_std!(-42, Shape::Signed(32), [-42i32 as u32];
            "{0}" "{{{0}}}" "{0:?}" "{0:7}" "{0:<7}" "{0:^7}" "{0:*>7}" "{0:é^+8}" "{0:}>7}" "{0:{<7}" "{0:0<7}" "{0:<<7}"
            "{0:07}" "{0:<07}" "{0:-7}" "{0:x}" "{0:#X}" "{0:#040b}" "{0:o}" "{0:e}" "{0:+.1E}" "{0:x?}" "{0:#X?}" "{0:1$}"
            "{0:01$}" "{0:_^+#1$.2$e}" "{0:7 }" "{0:0}"
        );
        assert_as_std!(2.5f32, Shape::Float(32), [2.5f32.to_bits()];
            "{0}" "{0:?}" "{0:.0}" "{0:+.3}" "{0:08.2}" "{0:>1$.2$}" "{0:.2$?}" "{0:e}" "{0:#^12.1E}"
        );
        assert_as_std!("a \"text\"", Shape::Str, [0]; "{0}" "{0:?}" "{0:12}" "{0:012}" "{0:.3}" "{0:->12.2$}");
        assert_as_std!([10u8, 11], Shape::Array(&Shape::Unsigned(8), 2), [10, 11];
            "{0:?}" "{0:#?}" "{0:02x?}" "{0:#06X?}" "{0:*<+5?}" "{0:.>#5?}"
        );
    }

    #[test]
    fn a_malformed_string_has_no_text() {
        let slots: Vec<_> = Argument::split([Shape::Bool].iter(), &[1], &[]).collect();
        for format in ["{", "}", "{0", "{1}", "{0:q}", "{0:.}", "{0:5$}", "{0:70000}", "{é}"] {
            assert_eq!(formatted(format, &slots), None, "{format}");
        }
    }
}
