//! Shorthands for nojson.
//!
//! serde_json won't do. The feature `reload` links this crate into programs, and there its `impl PartialEq<Value> for
//! u32` would leave rustc unable to infer a comparison such as `total == numbers.iter().sum()`.

use nojson::RawJsonValue;

pub trait Members: Sized {
    fn member(self, name: &str) -> Option<Self>;

    /// `None` if the member is missing, or is no `T`.
    fn read<T: TryFrom<Self>>(self, name: &str) -> Option<T> {
        self.member(name)?.try_into().ok()
    }

    /// The elements of a member, each as `read` makes it.
    fn read_each<T>(self, name: &str, read: impl FnMut(Self) -> Option<T>) -> Option<Vec<T>>
    where
        Vec<Self>: TryFrom<Self>,
    {
        self.read::<Vec<Self>>(name)?.into_iter().map(read).collect()
    }
}

impl Members for RawJsonValue<'_, '_> {
    fn member(self, name: &str) -> Option<Self> {
        self.to_member(name).ok()?.optional()
    }
}

/// An object with these members, which can be displayed or be a member itself.
macro_rules! object {
    ($($name:ident: $value:expr),* $(,)?) => {
        nojson::object(move |object| {
            $(object.member(stringify!($name), $value)?;)*
            Ok(())
        })
    };
}
pub(crate) use object;
