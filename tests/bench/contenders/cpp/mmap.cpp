// C++ with every check dropped: it maps the input, trusts that one blank follows each token, and
// converts eight digits at a time.

#include "shared.hpp"
#include <charconv>
#include <sys/mman.h>
#include <sys/stat.h>
#include <type_traits>
#include <unistd.h>

constexpr u64 EACH = ~u64(0) / 255, E4 = 10000, E8 = E4 * E4, E12 = E8 * E4;
constexpr u64 POWERS[] = {1, 10, 100, 1000, E4, E4 * 10, E4 * 100, E4 * 1000, E8, E8 * 10,
                          E8 * 100, E8 * 1000, E12, E12 * 10, E12 * 100, E12 * 1000};
static char buffer[1 << 16];
static std::uint32_t quads[E4];

#define INLINE __attribute__((always_inline)) inline

struct Unchecked {
    const char* in;
    char* out = buffer;

    Unchecked() {
        for (u64 n = 0; n < E4; n++)
            quads[n] = 0x30303030 | n / 1000 | n / 100 % 10 << 8 | n / 10 % 10 << 16 | n % 10 << 24;
        // Untouched address space: it takes a pipe's bytes, or pads the mapped file for wide loads.
        auto* room = (char*)mmap(nullptr, 1 << 30, PROT_READ | PROT_WRITE,
                                 MAP_PRIVATE | MAP_ANONYMOUS | MAP_NORESERVE, -1, 0);
        in = room;
        struct stat status;
        fstat(0, &status);
        if (S_ISREG(status.st_mode))
            mmap(room, status.st_size, PROT_READ, MAP_PRIVATE | MAP_FIXED, 0, 0);
        else
            for (ssize_t count; (count = ::read(0, room, 1 << 16)) > 0;) room += count;
    }

    INLINE void flush() {
        for (char* from = buffer; from < out;) from += ::write(1, from, out - from);
        out = buffer;
    }

    INLINE u64 load() const {
        u64 word;
        std::memcpy(&word, in, 8);
        return word;
    }

    static INLINE u64 convert(u64 word) {
        word = (word & EACH * 15) * 2561 >> 8;
        word = (word & 0x00FF00FF00FF00FF) * 6553601 >> 16;
        return (word & 0x0000FFFF0000FFFF) * 42949672960001 >> 32;
    }

    INLINE u64 digits() {
        u64 value = 0, word, others;
        for (; !(others = ~(word = load()) & EACH * 16); in += 8) value = value * E8 + convert(word);
        int count = __builtin_ctzll(others) / 8;
        in += count + 1;
        return value * POWERS[count] + convert(word << 8 << (56 - 8 * count));
    }

    template <class T> INLINE T read() {
        const char* start = in;
        if constexpr (std::is_same_v<T, std::string_view>) {
            u64 whitespace;
            while (!(whitespace = ~(load() + EACH * 95) & EACH * 128)) in += 8;
            in += __builtin_ctzll(whitespace) / 8 + 1;
            return T(start, in - start - 1);
        } else if constexpr (std::is_same_v<T, u64>) {
            return digits();
        } else {
            i64 negative = *in == '-';
            in += negative;
            i64 value = digits();
            if constexpr (std::is_same_v<T, i64>) return (value ^ -negative) + negative;
            start = in;
            i64 fraction = digits(), scale = POWERS[in - start - 1];
            return double(((value * scale + fraction) ^ -negative) + negative) / scale;
        }
    }

    static INLINE u64 octet(u64 value) { return quads[value / E4] | u64(quads[value % E4]) << 32; }

    INLINE void put(u64 text, int len) {
        std::memcpy(out, &text, 8);
        out += len;
    }

    INLINE void trimmed(u64 value) {
        u64 text = octet(value);
        int zeros = __builtin_ctzll((text & EACH * 15) | u64(1) << 56) / 8;
        put(text >> 8 * zeros, 8 - zeros);
    }

    INLINE void line(u64 value) {
        if (value < E4) {
            trimmed(value);
        } else if (value < E12) {
            trimmed(value / E4), put(quads[value % E4], 4);
        } else {
            trimmed(value / E12), put(quads[value % E12 / E8], 4), put(octet(value % E8), 8);
        }
        *out++ = '\n';
        if (out >= buffer + sizeof buffer - 64) flush();
    }

    INLINE void line(i64 value) {
        *out = '-';
        out += value < 0;
        line(u64(std::abs(value)));
    }

    INLINE void finish_line() {}

    INLINE std::string read_line() {
        const char* start = in;
        in = std::strchr(in, '\n') + 1;
        return std::string(start, in - 1);
    }

    INLINE void nine_places(double value) {
        out = std::to_chars(out, out + 40, value, std::chars_format::fixed, 9).ptr;
        *out++ = '\n';
        if (out >= buffer + sizeof buffer - 64) flush();
    }

    INLINE void numbered(u64 number, i64 value) {
        std::memcpy(out, "Case #", 6);
        out += 6;
        trimmed(number);
        put(':' | ' ' << 8, 2);
        line(value);
    }
};

int main(int, char** argv) {
    Unchecked io;
    run<std::string_view>(io, argv[1]);
    io.flush();
}
