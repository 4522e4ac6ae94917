// The usual C++ solution: a bitmask search, and one `cout` for each number.

#include <iostream>

static int n, queens[16];

static void place(int row, unsigned columns, unsigned left, unsigned right) {
    if (row == n) {
        for (int index = 0; index < n; index++) std::cout << index << '-' << queens[index] << ", ";
        std::cout << ".\n";
        return;
    }
    for (unsigned open = ~(columns | left | right) & ((1u << n) - 1); open; open &= open - 1) {
        unsigned bit = open & -open;
        queens[row] = __builtin_ctz(bit);
        place(row + 1, columns | bit, (left | bit) << 1, (right | bit) >> 1);
    }
}

int main() {
    std::ios::sync_with_stdio(false);
    std::cin >> n;
    place(0, 0, 0, 0);
}
