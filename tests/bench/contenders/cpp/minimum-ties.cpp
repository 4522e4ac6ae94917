// The usual C++ solution: one `cout` for each match.

#include <iostream>

int main() {
    std::ios::sync_with_stdio(false);
    int cases, n;
    for (std::cin >> cases; cases-- && std::cin >> n;)
        for (int first = 1; first < n; first++)
            for (int gap = 1; first + gap <= n; gap++)
                std::cout << (2 * gap < n) - (2 * gap > n) << (first + 1 < n ? ' ' : '\n');
}
