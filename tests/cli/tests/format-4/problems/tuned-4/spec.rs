fn main() {
    judge::Spec::new()
        .generator(|draw| format!("{}\n", draw.int(1..100)))
        .scorer(|_, output, _| output.read())
        .run();
}
