//! ASCII, for `u8` and `char`, and the parts of `char` that need no Unicode table.

impl u8 {
    fn is_ascii(&self) -> bool { *self < 0x80 }
    fn is_ascii_uppercase(&self) -> bool { (*self as char).is_ascii_uppercase() }
    fn is_ascii_lowercase(&self) -> bool { (*self as char).is_ascii_lowercase() }
    fn is_ascii_alphabetic(&self) -> bool { (*self as char).is_ascii_alphabetic() }
    fn is_ascii_alphanumeric(&self) -> bool { (*self as char).is_ascii_alphanumeric() }
    fn is_ascii_digit(&self) -> bool { (*self as char).is_ascii_digit() }
    fn is_ascii_hexdigit(&self) -> bool { (*self as char).is_ascii_hexdigit() }
    fn is_ascii_graphic(&self) -> bool { (*self as char).is_ascii_graphic() }
    fn is_ascii_punctuation(&self) -> bool { (*self as char).is_ascii_punctuation() }
    fn is_ascii_whitespace(&self) -> bool { (*self as char).is_ascii_whitespace() }
    fn is_ascii_control(&self) -> bool { (*self as char).is_ascii_control() }
    fn to_ascii_uppercase(&self) -> u8 { (*self as char).to_ascii_uppercase() as u8 }
    fn to_ascii_lowercase(&self) -> u8 { (*self as char).to_ascii_lowercase() as u8 }
    fn make_ascii_uppercase(&mut self) { *self = self.to_ascii_uppercase(); }
    fn make_ascii_lowercase(&mut self) { *self = self.to_ascii_lowercase(); }
    fn eq_ignore_ascii_case(&self, other: &u8) -> bool { self.to_ascii_lowercase() == other.to_ascii_lowercase() }
}

impl [u8] {
    fn is_ascii(&self) -> bool { self.iter().all(u8::is_ascii) }
    fn make_ascii_uppercase(&mut self) { self.iter_mut().for_each(u8::make_ascii_uppercase) }
    fn make_ascii_lowercase(&mut self) { self.iter_mut().for_each(u8::make_ascii_lowercase) }
    fn eq_ignore_ascii_case(&self, other: &[u8]) -> bool {
        self.len() == other.len() && self.iter().zip(other).all(|(a, b)| a.eq_ignore_ascii_case(b))
    }
    fn trim_ascii(&self) -> &[u8] { self.trim_ascii_start().trim_ascii_end() }
    fn trim_ascii_start(&self) -> &[u8] {
        part(self, self.iter().position(|byte| !byte.is_ascii_whitespace()).unwrap_or(self.len()), self.len())
    }
    fn trim_ascii_end(&self) -> &[u8] {
        part(self, 0, self.iter().rposition(|byte| !byte.is_ascii_whitespace()).map_or(0, |last| gpu_add(last, 1)))
    }
}

impl char {
    const MIN: char = '\0';
    const MAX: char = '\u{10FFFF}';
    const REPLACEMENT_CHARACTER: char = '\u{FFFD}';
    const MAX_LEN_UTF8: usize = 4;
    const MAX_LEN_UTF16: usize = 2;

    fn from_u32_unchecked(i: u32) -> char { gpu_convert(i) }
    fn from_u32(i: u32) -> Option<char> {
        if i < 0xD800 || (i > 0xDFFF && i <= 0x10_FFFF) { Some(char::from_u32_unchecked(i)) } else { None }
    }
    fn from_digit(num: u32, radix: u32) -> Option<char> {
        assert!(radix <= 36, "from_digit: radix is too high (maximum 36)");
        let code = gpu_add(num, gpu_select(num < 10, '0' as u32, 'a' as u32 - 10));
        if num < radix { Some(char::from_u32_unchecked(code)) } else { None }
    }
    fn to_digit(self, radix: u32) -> Option<u32> {
        assert!(radix >= 2 && radix <= 36, "to_digit: invalid radix -- radix must be in the range 2 to 36 inclusive");
        let zero = gpu_select(self.is_ascii_digit(), '0' as u32, 'a' as u32 - 10);
        let digit = gpu_sub(self.to_ascii_lowercase() as u32, zero);
        if self.is_ascii_alphanumeric() && digit < radix { Some(digit) } else { None }
    }
    fn is_digit(self, radix: u32) -> bool { self.to_digit(radix).is_some() }
    fn len_utf8(self) -> usize {
        gpu_select(self < '\u{800}', gpu_select(self.is_ascii(), 1, 2), gpu_select(self < '\u{10000}', 3, 4))
    }
    fn len_utf16(self) -> usize { gpu_select(self < '\u{10000}', 1, 2) }
    fn is_control(self) -> bool { self < ' ' || char_between(self, '\u{7F}', '\u{9F}') }
    fn is_whitespace(self) -> bool {
        let latin = char_between(self, '\t', '\r') | (self == ' ') | (self == '\u{85}') | (self == '\u{A0}');
        let spaces = char_between(self, '\u{2000}', '\u{200A}') | (self == '\u{202F}') | (self == '\u{205F}');
        latin | spaces | char_between(self, '\u{2028}', '\u{2029}') | (self == '\u{1680}') | (self == '\u{3000}')
    }

    fn is_ascii(&self) -> bool { *self < '\u{80}' }
    fn is_ascii_uppercase(&self) -> bool { char_between(*self, 'A', 'Z') }
    fn is_ascii_lowercase(&self) -> bool { char_between(*self, 'a', 'z') }
    fn is_ascii_alphabetic(&self) -> bool { self.is_ascii_uppercase() | self.is_ascii_lowercase() }
    fn is_ascii_alphanumeric(&self) -> bool { self.is_ascii_alphabetic() | self.is_ascii_digit() }
    fn is_ascii_digit(&self) -> bool { char_between(*self, '0', '9') }
    fn is_ascii_hexdigit(&self) -> bool { self.is_ascii_digit() | char_between(self.to_ascii_lowercase(), 'a', 'f') }
    fn is_ascii_graphic(&self) -> bool { char_between(*self, '!', '~') }
    fn is_ascii_punctuation(&self) -> bool { self.is_ascii_graphic() & !self.is_ascii_alphanumeric() }
    fn is_ascii_whitespace(&self) -> bool { (*self == ' ') | (char_between(*self, '\t', '\r') & (*self != '\u{B}')) }
    fn is_ascii_control(&self) -> bool { (*self < ' ') | (*self == '\u{7F}') }
    fn to_ascii_uppercase(&self) -> char { flip_ascii_case(*self, self.is_ascii_lowercase()) }
    fn to_ascii_lowercase(&self) -> char { flip_ascii_case(*self, self.is_ascii_uppercase()) }
    fn make_ascii_uppercase(&mut self) { *self = self.to_ascii_uppercase(); }
    fn make_ascii_lowercase(&mut self) { *self = self.to_ascii_lowercase(); }
    fn eq_ignore_ascii_case(&self, other: &char) -> bool { self.to_ascii_lowercase() == other.to_ascii_lowercase() }

    fn is_alphabetic(self) -> bool {
        compile_error!("shaders have no Unicode tables; write `is_ascii_alphabetic` instead")
    }
    fn is_alphanumeric(self) -> bool {
        compile_error!("shaders have no Unicode tables; write `is_ascii_alphanumeric` instead")
    }
    fn is_numeric(self) -> bool { compile_error!("shaders have no Unicode tables; write `is_ascii_digit` instead") }
    fn is_lowercase(self) -> bool {
        compile_error!("shaders have no Unicode tables; write `is_ascii_lowercase` instead")
    }
    fn is_uppercase(self) -> bool {
        compile_error!("shaders have no Unicode tables; write `is_ascii_uppercase` instead")
    }
    fn to_lowercase(self) -> char {
        compile_error!("shaders have no Unicode tables; write `to_ascii_lowercase` instead")
    }
    fn to_uppercase(self) -> char {
        compile_error!("shaders have no Unicode tables; write `to_ascii_uppercase` instead")
    }
}

fn char_between(c: char, first: char, last: char) -> bool {
    gpu_sub(c as u32, first as u32) <= last as u32 - first as u32
}

fn flip_ascii_case(c: char, flip: bool) -> char { char::from_u32_unchecked(c as u32 ^ gpu_select(flip, 0x20u32, 0)) }
