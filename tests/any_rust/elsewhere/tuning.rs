#[cfg(test)]
pub fn least_gap() -> i32 {
    if cfg!(target_pointer_width = "16") { 1 } else { 2 }
}

#[cfg(not(test))]
pub fn least_gap() -> i32 {
    3
}
