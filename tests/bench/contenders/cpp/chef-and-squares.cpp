// The usual C++ solution: one `cout` for each number.

#include <iostream>

int main() {
    std::ios::sync_with_stdio(false);
    int cases, k;
    for (std::cin >> cases; cases-- && std::cin >> k;)
        for (int row = 0; row < k; row++)
            for (int column = 0; column < k; column++)
                std::cout << (row + k / 2 + 1 + k - column) % k + 1 << (column + 1 < k ? ' ' : '\n');
}
