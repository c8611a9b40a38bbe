use shader_runtime::prelude::*;

#[shader]
struct Token(u32);

#[shader]
fn refill(mut token: Token) -> u32 {
    let spend = || {
        token.0 += 1;
        let spent = token;
        spent.0
    };
    token = Token(5);
    spend() + token.0
}

fn main() {}
