//! Prints 1, 2 and 3 in the way that its input names. The tests run it.

use common::buffered::{print, println};

fn main() {
    common::run(|input, out| {
        let habit: String = input.read();
        out.line(1);
        match habit.as_str() {
            "thread" => std::thread::spawn(|| println!("2")).join().unwrap(),
            _ => println!("{}", 2),
        }
        if habit == "ask" {
            out.write(input.read::<u8>());
        } else {
            print!("3");
        }
        out.empty_line();
        match habit.as_str() {
            "exit" => std::process::exit(0),
            "panic" => panic!("as asked"),
            _ => {}
        }
    });
}
