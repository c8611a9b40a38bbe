//! ASCII bytes, and `char`.

use crate::inputs::singles;

macro_rules! ascii {
    ($name:ident: $t:ident) => {
        compare! {
            $name(a, b, c: u8) in singles(0..=255), SINGLE, width 2;
            {
                let (x, other_case, next) = (a as $t, (a ^ 0x20) as $t, b as $t);
            }
            exact [
                x.is_ascii(), x.is_ascii_uppercase(), x.is_ascii_lowercase(), x.is_ascii_alphabetic(),
                x.is_ascii_alphanumeric(), x.is_ascii_digit(), x.is_ascii_hexdigit(), x.is_ascii_graphic(),
                x.is_ascii_punctuation(), x.is_ascii_whitespace(), x.is_ascii_control(), x.to_ascii_uppercase(),
                x.to_ascii_lowercase(), x.eq_ignore_ascii_case(&other_case), x.eq_ignore_ascii_case(&next),
                { let mut y = x; y.make_ascii_uppercase(); y },
                { let mut y = x; y.make_ascii_lowercase(); y },
            ]
        }
    };
}

ascii!(ascii_bytes: u8);
ascii!(ascii_chars: char);

const EDGES: [u32; 9] = [0xD7FF, 0xD800, 0xDFFF, 0xE000, 0xFFFF, 0x1_0000, 0x10_FFFF, 0x11_0000, u32::MAX];

compare! {
    chars(a, b, c: u32) in singles((0..0x3002).chain(EDGES)), SINGLE, width 3;
    {
        let x = char::from_u32(a).unwrap_or(char::REPLACEMENT_CHARACTER);
    }
    exact [
        (char::MIN, char::MAX, x), (char::MAX_LEN_UTF8, char::MAX_LEN_UTF16), char::from_u32(a),
        char::from_digit(a % 41, a % 37), x.to_digit(2), x.to_digit(16), x.to_digit(36), x.is_digit(10),
        x.len_utf8(), x.len_utf16(), x.is_control(), x.is_whitespace(), x.is_ascii_alphabetic(),
    ]
}
