// Unsynced iostream: what most C++ contestants use.

#include "shared.hpp"
#include <iomanip>
#include <iostream>

struct Streams {
    template <class T, int = 0> T read() {
        T value;
        std::cin >> value;
        return value;
    }

    template <class T> void line(T value) { std::cout << value << '\n'; }

    void finish_line() { std::cin.ignore(); }

    std::string read_line() {
        std::string text;
        std::getline(std::cin, text);
        return text;
    }

    void nine_places(double value) { line(value); }

    void numbered(u64 number, i64 value) { std::cout << "Case #" << number << ": " << value << '\n'; }
};

int main(int, char** argv) {
    std::ios::sync_with_stdio(false);
    std::cin.tie(nullptr);
    std::cout << std::fixed << std::setprecision(9);
    Streams io;
    run<std::string>(io, argv[1]);
}
