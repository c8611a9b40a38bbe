//! The examples and the end-to-end tests live beside this empty library.
