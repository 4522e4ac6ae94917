use itertools::Itertools;

fn main() {
    let mut texts = std::env::args().skip(2).map(|path| std::fs::read_to_string(path).unwrap());
    std::process::exit(if texts.all_equal() { 0 } else { 1 });
}
