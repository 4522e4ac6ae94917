fn main() {
    common::run(|input, out| out.line(2 * input.read::<u32>()));
}
