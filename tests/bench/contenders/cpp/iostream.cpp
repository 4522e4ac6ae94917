// Unsynced iostream: what most C++ contestants use.

#include "shared.hpp"
#include <iostream>

struct Streams {
    template <class T> T read() {
        T value;
        std::cin >> value;
        return value;
    }

    template <class T> void line(T value) { std::cout << value << '\n'; }
};

int main(int, char** argv) {
    std::ios::sync_with_stdio(false);
    std::cin.tie(nullptr);
    Streams io;
    run<std::string>(io, argv[1]);
}
