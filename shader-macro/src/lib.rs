//! The shader attribute, which shader-runtime re-exports.
