// What both C++ contenders share; the twin of the crate `shared`.

#include <cstdint>
#include <cstdlib>
#include <cstring>
#include <string>
#include <string_view>
#include <vector>

using u64 = std::uint64_t;
using i64 = std::int64_t;

inline i64 spread(std::uint32_t index) {
    u64 scrambled = std::uint32_t(index * 2654435761u);
    return i64(scrambled * 2000000001 >> 32) - 1000000000;
}

inline u64 digest(std::string_view word) { return word.size() * word.front() + word.back(); }

inline u64 bits(double value) {
    u64 result;
    std::memcpy(&result, &value, sizeof result);
    return result;
}

inline u64 bits(float value) {
    std::uint32_t result;
    std::memcpy(&result, &value, sizeof result);
    return result;
}

// Runs a workload on any type with the calls below. `Word` is its cheapest token.
// `read<T, N>` promises a token of at most N bytes; with no N, an integer has at most 16.
template <class Word, class Io>
__attribute__((always_inline)) inline void run(Io& io, std::string_view workload) {
    auto n = io.template read<u64>();
    u64 sum = 0;
    if (workload == "sums") {
        while (n--) io.line(io.template read<u64, 19>() + io.template read<u64, 19>());
        return;
    } else if (workload == "write") {
        for (u64 index = 0; index < n; index++) io.line(spread(index));
        return;
    } else if (workload == "fixed") {
        for (u64 index = 0; index < n; index++) io.nine_places(spread(index) / 1000.3);
        return;
    } else if (workload == "numbered" || workload == "formatted") {
        for (u64 index = 0; index < n; index++) io.numbered(index + 1, spread(index));
        return;
    } else if (workload == "digits") {
        while (n--) sum += io.template read<u64>();
    } else if (workload == "indices") {
        while (n--) sum += (io.template read<u64>() - 1) ^ (io.template read<u64>() - 1);
    } else if (workload == "singles") {
        while (n--) sum += bits(io.template read<float>());
    } else if (workload == "lines") {
        io.finish_line();
        while (n--) {
            std::string line = io.read_line();
            asm volatile("" : : "r"(line.data()) : "memory");
            sum += digest(line);
        }
    } else if (workload == "signed") {
        while (n--) sum += io.template read<i64>();
    } else if (workload == "mixed") {
        while (n--) sum += io.template read<u64, 18>();
    } else if (workload == "floats") {
        while (n--) sum += bits(io.template read<double>());
    } else if (workload == "vec" || workload == "array") {
        std::vector<int> values(n);
        for (int& value : values) value = io.template read<i64>();
        for (int value : values) sum += value;
    } else if (workload == "byte-grid") {
        std::vector<Word> rows(n);
        for (Word& row : rows) row = io.template read<Word>();
        for (Word& row : rows)
            for (char cell : row) sum += cell == '#';
    } else if (workload == "words") {
        while (n--) sum += digest(io.template read<Word>());
    } else if (workload == "strings") {
        std::vector<std::string> words(n);
        for (auto& word : words) word = io.template read<Word>();
        for (auto& word : words) sum += digest(word);
    }
    io.line(sum);
}
