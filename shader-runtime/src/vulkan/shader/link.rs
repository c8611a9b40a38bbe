//! Checks that the stages of a draw fit together, where their types can't say.

use super::Call;
use crate::vulkan::driver::Number;
use crate::{Components, Error, Stage};

pub fn check(calls: &[Call<'_>]) -> Result<(), Error> {
    let [.., before, fragment] = calls else { return Ok(()) };
    if fragment.twin.layout.stage != Stage::Fragment {
        return Ok(());
    }
    let (given, taken) = (before.twin.link, fragment.twin.link);
    let refuse = |what: String, instead: &str| {
        Err(Error::argument(format_args!("shader {} takes {what} shader {} {instead}", fragment.name(), before.name())))
    };
    for (location, wanted) in taken.varyings {
        let found = given.varyings.iter().find(|(at, _)| at == location).map(|(_, components)| components);
        if found != Some(wanted) {
            let found = found.map_or("nothing".into(), describe);
            let what = format!("{} at location {location}, where", describe(wanted));
            return refuse(what, &format!("gives {found}; make them agree"));
        }
    }
    if taken.clip_distances > given.clip_distances {
        let what = format!("{} clip distances, and", taken.clip_distances);
        return refuse(what, &format!("gives {}; make them agree", given.clip_distances));
    }
    if taken.has_primitive_index && before.twin.layout.stage == Stage::Mesh {
        return refuse("`primitive_index`, which the mesh".into(), "can't give; pass a `#[flat]` varying");
    }
    Ok(())
}

fn describe(&Components { kind, bits, count, .. }: &Components) -> String {
    format!("{count} of {}", Number(kind, bits))
}
