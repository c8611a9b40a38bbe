//! Build, print, read, reflect and specialize SPIR-V modules.
