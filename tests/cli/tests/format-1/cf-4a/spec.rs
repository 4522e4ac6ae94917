use judge::{Compare, Reader, Spec};

fn main() {
    Spec::new()
        .compare(Compare::AnyCase)
        .brute_force(try_each_cut)
        .cases("w", [1, 4, 100], |w| format!("{w}\n"))
        .generator(|draw| format!("{}\n", draw.int(1..=100)))
        .run();
}

fn try_each_cut(input: &mut Reader) -> judge::Result<String> {
    let w = input.read::<u32>()?;
    Ok(if (1..w).any(|cut| cut % 2 == 0 && (w - cut) % 2 == 0) { "YES" } else { "NO" }.into())
}
