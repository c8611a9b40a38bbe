//! Chooses, of a twin's modules, the best that the device takes.

use std::borrow::Cow;
use std::fmt::Display;

use ash::vk;

use super::pipeline::stage_flags;
use super::{capabilities, module};
use crate::Error;
use crate::twin::{Twin, TwinVariant, VariantKind};
use crate::vulkan::driver::Context;

/// Also returns its words. The error is that of the module which asks for least.
pub fn choose(
    context: &Context,
    twin: &Twin,
    is_silent: bool,
    subject: &dyn Display,
) -> Result<(TwinVariant, Cow<'static, [u32]>), Error> {
    let Twin { words, silent_words, workgroup_bytes, nesting, .. } = *twin;
    let mut variants = vec![TwinVariant { kind: VariantKind::Plain, words, silent_words, workgroup_bytes, nesting }];
    variants.extend(twin.variants);
    variants.sort_by_key(|variant| variant.kind);

    let floats = &context.adapter.v12;
    let preserves = |width| match width {
        16 => floats.shader_signed_zero_inf_nan_preserve_float16 == vk::TRUE,
        32 => floats.shader_signed_zero_inf_nan_preserve_float32 == vk::TRUE,
        _ => floats.shader_signed_zero_inf_nan_preserve_float64 == vk::TRUE,
    };
    let mut attempts = variants.into_iter().map(|variant| {
        let words = variant.silent_words.filter(|_| is_silent).unwrap_or(variant.words);
        let words = module::without_float_preservation(words, preserves);
        capabilities::check(context, &words, stage_flags(twin.layout.stage), subject).map(|()| (variant, words))
    });
    let mut chosen = attempts.next().expect("the twin's own module is among them");
    while chosen.is_err()
        && let Some(next) = attempts.next()
    {
        chosen = next;
    }
    chosen
}
