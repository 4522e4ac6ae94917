fn main() {
    let n: u32 = std::io::read_to_string(std::io::stdin()).unwrap().trim().parse().unwrap();
    eprintln!("[DATA] n = {n}");
    println!("{}", n + std::env::var("K").map_or(0, |k| k.parse().unwrap()));
}
