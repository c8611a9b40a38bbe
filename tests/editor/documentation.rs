//! The pages that rustdoc writes for a user's crate.

use std::fs;

use crate::internal_in;
use crate::rustc::Rustc;

const FIXTURE: &str = include_str!("fixture.rs");

fn html(rustc: &Rustc, page: &str) -> String {
    fs::read_to_string(rustc.folder.join(format!("doc/library/{page}.html"))).unwrap()
}

/// What a reader sees of a page, down to the implementations that every type has.
fn text(rustc: &Rustc, page: &str) -> String {
    let html = html(rustc, page);
    let own = html.split("id=\"main-content\"").nth(1).unwrap().split("id=\"synthetic-implementations\"").next();
    let text: String = own.unwrap().split('<').filter_map(|tag| Some(tag.split_once('>')?.1)).collect();
    text.replace("&lt;", "<").replace("&gt;", ">").replace("&amp;", "&").replace("&#39;", "'")
}

#[test]
fn a_shader_has_one_page_without_internals() {
    let rustc = Rustc::new("pages");
    let more = "pub type Out<'a> = &'a mut [u32];
        #[shader(compute, workgroup_size(1))] pub fn aliased(data: Out, #[each] own: Out) { data[0] = own[0]; }
        #[shader] pub struct Uncopied { pub name: String }
        pub const SIZES: [u8; saxpy::WORKGROUP_SIZE.len()] = [0; 3];";
    // Cargo passes a version after the file.
    rustc.document(&format!("{FIXTURE}{more}"), &["-Dwarnings", "--crate-version", "0.1.0"]).unwrap();
    let pages = [
        (
            "saxpy",
            &[
                "Scales and adds.",
                "fn dispatch",
                "y: &'a mut Buffer<f32>",
                "fn saxpy(#[builtin(global_invocation_id)] id: UVec3, a",
            ][..],
        ),
        ("unchecked", &["unsafe fn dispatch"]),
        ("pick", &["bias: Option<&'a Buffer<f32>>", "a tuple of its fields"]),
        ("advance", &["Instance<Site>", "for advance<u32>"]),
        ("aliased", &["data: &'a mut Buffer<DataItem>"]),
        ("place", &["VertexCall<'a, Varyings>"]),
        ("paint", &["fn draw", "Vec<Option<Vec4>>"]),
        ("choose", &["TaskCall<'a, f32>"]),
        ("triangle", &["MeshCall<'a, f32, Vec4>"]),
        ("Varyings", &["DeviceCopy for Varyings"]),
        ("Matrix", &["numbers"]),
    ];
    let index = html(&rustc, "index");
    for (name, phrases) in pages {
        let page = text(&rustc, &format!("struct.{name}"));
        assert_eq!(internal_in(&page), None, "{page}");
        for phrase in phrases {
            assert!(page.contains(phrase), "{phrase}: {page}");
        }
        assert_eq!(index.matches(&format!(".{name}.html")).count(), 1, "{name}");
    }
    assert_eq!(internal_in(&text(&rustc, "index")), None);
}

#[test]
fn links_lead_to_a_shaders_page() {
    let rustc = Rustc::new("links");
    let library = "//! [`kernel`], [`struct@kernel`], [`kernel::dispatch`], [`kernel::SPIRV`], and [`kernel()`].
        pub use inner::kernel;
        mod inner {
            /// Call [`kernel::dispatch`].
            #[shader_runtime::shader(compute, workgroup_size(1))]
            pub fn kernel(data: &mut [u32]) {
                //! It stores a one.
                data[0] = 1;
            }
        }";
    rustc.document(library, &["-Dwarnings"]).unwrap();
    let index = html(&rustc, "index");
    // Beside the comment's links, the index has the `use` and the struct.
    for (target, count) in [("\"", 4), ("#method.dispatch", 2), ("#associatedconstant.SPIRV", 1)] {
        assert_eq!(index.matches(&format!("href=\"struct.kernel.html{target}")).count(), count, "{target}: {index}");
    }
    assert!(!index.contains("fn.kernel.html"), "{index}");
    assert!(text(&rustc, "struct.kernel").contains("It stores a one."));
}

#[test]
fn an_example_in_a_shaders_comment_is_one_test() {
    let library = "/// ```\n/// assert!(true);\n/// ```
        #[shader_runtime::shader(compute, workgroup_size(1))] pub fn kernel(data: &mut [u32]) { data[0] = 1; }";
    let listed = Rustc::new("examples").document(library, &["--test", "--test-args=--list"]).unwrap();
    assert_eq!(listed.matches(": test").count(), 1, "{listed}");
}

#[test]
fn the_examples_of_the_attribute_and_the_derive_run() {
    let comments = include_str!("../../shader-macro/src/lib.rs").lines().filter(|line| line.starts_with("///"));
    let library = comments.chain(["mod documented {}"]).collect::<Vec<_>>().join("\n");
    let report = Rustc::new("attribute").document(&library, &["--test"]).unwrap();
    assert_eq!(report.matches("... ok").count(), 2, "{report}");
}
