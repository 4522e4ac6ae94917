// C++ with every check dropped, by the fastest published method. It maps the input, finds the
// whitespace of 64 bytes at once, and converts each token by a vector load that ends where it does.
// It trusts that exactly one whitespace byte follows each token.

#include "shared.hpp"
#include <charconv>
#include <immintrin.h>
#include <sys/mman.h>
#include <sys/stat.h>
#include <type_traits>
#include <unistd.h>

constexpr u64 EACH = ~u64(0) / 255, E4 = 10000, E8 = E4 * E4, E12 = E8 * E4;
constexpr u64 POWERS[] = {1, 10, 100, 1000, E4, E4 * 10, E4 * 100, E4 * 1000, E8, E8 * 10,
                          E8 * 100, E8 * 1000, E12, E12 * 10, E12 * 100, E12 * 1000};
constexpr u64 E16 = E8 * E8;
// The 16 bytes from offset n select the last n of 16.
alignas(32) static const u64 LAST_BYTES[] = {0, 0, ~u64(0), ~u64(0)};
static char buffer[1 << 16];
static std::uint32_t quads[E4];

#define INLINE __attribute__((always_inline)) inline

struct Unchecked {
    const char *in, *block;
    // The unread whitespace of `block`, a bit each.
    u64 mask = 0;
    char* out = buffer;

    INLINE Unchecked() {
        for (u64 n = 0; n < E4; n++)
            quads[n] = 0x30303030 | n / 1000 | n / 100 % 10 << 8 | n / 10 % 10 << 16 | n % 10 << 24;
        // Untouched address space: it takes a pipe's bytes, or pads the mapped file for wide loads.
        auto* room = 4096 + (char*)mmap(nullptr, 1 << 30, PROT_READ | PROT_WRITE,
                                        MAP_PRIVATE | MAP_ANONYMOUS | MAP_NORESERVE, -1, 0);
        in = room, block = room - 64;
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

    INLINE std::string_view token() {
        for (const __m256i least_visible = _mm256_set1_epi8('!'); mask == 0;) {
            auto* halves = (const __m256i*)(block += 64);
            std::uint32_t low = _mm256_movemask_epi8(_mm256_cmpgt_epi8(least_visible, halves[0]));
            std::uint32_t high = _mm256_movemask_epi8(_mm256_cmpgt_epi8(least_visible, halves[1]));
            mask = u64(high) << 32 | low;
        }
        std::string_view text(in, block + __builtin_ctzll(mask) - in);
        mask &= mask - 1;
        in = text.end() + 1;
        return text;
    }

    // The number in the `count` bytes before `end`, for a count up to 16. A minus sign counts as 0.
    static INLINE u64 digits(const char* end, u64 count) {
        __m128i bytes = _mm_loadu_si128((const __m128i*)(end - 16));
        __m128i kept = _mm_loadu_si128((const __m128i*)((const char*)LAST_BYTES + count));
        __m128i ones = _mm_subs_epu8(bytes, _mm_set1_epi8('0')) & kept;
        __m128i twos = _mm_maddubs_epi16(ones, _mm_set1_epi16(0x010A));
        __m128i fours = _mm_madd_epi16(twos, _mm_set1_epi32(0x10064));
        u64 eights = _mm_madd_epi16(_mm_packus_epi32(fours, fours), _mm_set1_epi32(0x12710))[0];
        return (eights & 0xFFFFFFFF) * E8 + (eights >> 32);
    }

    // The same for a token of up to `Most` bytes, in parts of 16 and with no branch.
    template <class T, int Most> static INLINE T magnitude(const char* end, u64 count) {
        if constexpr (Most <= 16) {
            return digits(end, count);
        } else {
            u64 low = std::min<u64>(count, 16);
            return magnitude<T, Most - 16>(end - 16, count - low) * T(E16) + digits(end, low);
        }
    }

    // As in a contest, the caller knows that no token has more than `Most` bytes.
    template <class T, int Most = 16> INLINE T read() {
        if constexpr (std::is_same_v<T, std::string_view>) {
            return token();
        } else if constexpr (std::is_floating_point_v<T>) {
            std::string_view text = token();
            const char* point = text.end() - 1;
            point -= __builtin_clz(_mm_movemask_epi8(_mm_cmpeq_epi8(
                _mm_loadu_si128((const __m128i*)(text.end() - 16)), _mm_set1_epi8('.')))) - 16;
            i64 places = text.end() - point - 1, scale = POWERS[places], sign = -(text[0] == '-');
            i64 value = digits(point, point - text.begin()) * scale + digits(text.end(), places);
            return double((value ^ sign) - sign) / scale;
        } else {
            std::string_view text = token();
            T value = magnitude<T, Most>(text.end(), text.size());
            if constexpr (std::is_same_v<T, u64>) return value;
            T sign = -(text[0] == '-');
            return (value ^ sign) - sign;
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

    INLINE void number(u64 value) {
        if (value < E4) {
            trimmed(value);
        } else if (value < E12) {
            trimmed(value / E4), put(quads[value % E4], 4);
        } else {
            trimmed(value / E12), put(quads[value % E12 / E8], 4), put(octet(value % E8), 8);
        }
    }

    INLINE void sixteen_digits(u64 value) { put(octet(value / E8), 8), put(octet(value % E8), 8); }

    INLINE void end_line() {
        *out++ = '\n';
        if (out >= buffer + sizeof buffer - 64) flush();
    }

    INLINE void line(u64 value) { number(value), end_line(); }

    INLINE void line(__int128 signed_value) {
        *out = '-';
        out += signed_value < 0;
        unsigned __int128 value = signed_value < 0 ? -signed_value : signed_value, high = value / E16;
        if (value >> 64 == 0) return line(u64(value));
        if (high >> 64 == 0) number(high);
        else number(high / E16), sixteen_digits(high % E16);
        sixteen_digits(value % E16), end_line();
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
        end_line();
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
    if (std::string_view(argv[1]) == "wide")
        for (u64 n = io.read<u64>(); n--;) io.line(io.read<__int128, 40>() + io.read<__int128, 40>());
    else
        run<std::string_view>(io, argv[1]);
    io.flush();
}
