//! # Range Affine Range Sum
//! <https://judge.yosupo.jp/problem/range_affine_range_sum>
//!
//! Mapping each of k values by x ↦ bx + c turns their sum s into bs + ck, so a segment needs only
//! its sum and its length. Two such maps compose into a third, so a lazy segment tree can owe one
//! to a whole segment.
//!
//! Time O(N + Q log N), memory O(N).

use ac_library::{LazySegtree, MapMonoid, ModInt998244353 as Mint, Monoid};
use common::{Input, Output};

fn main() {
    common::run(solve);
}

fn solve(input: &mut Input, out: &mut Output) {
    let n: usize = input.read_in(1..=500_000);
    let queries: usize = input.read_in(1..=500_000);
    let residue = |input: &mut Input| Mint::raw(input.read_in(0..Mint::modulus()));
    let values = input.vec_with(n, |input| (residue(input), Mint::raw(1)));
    let mut tree = LazySegtree::<Affine>::from(values);
    for _ in 0..queries {
        let is_update = input.read_in(0..=1) == 0;
        let start = input.read_in(0..n);
        let range = start..input.read_in(start + 1..=n);
        if is_update {
            tree.apply_range(range, (residue(input), residue(input)));
        } else {
            out.display(tree.prod(range).0);
        }
    }
}

struct SumAndLength;

impl Monoid for SumAndLength {
    type S = (Mint, Mint);

    fn identity() -> Self::S {
        (Mint::raw(0), Mint::raw(0))
    }

    fn binary_operation(left: &Self::S, right: &Self::S) -> Self::S {
        (left.0 + right.0, left.1 + right.1)
    }
}

struct Affine;

impl MapMonoid for Affine {
    type M = SumAndLength;
    type F = (Mint, Mint);

    fn identity_map() -> Self::F {
        (Mint::raw(1), Mint::raw(0))
    }

    fn mapping(&(b, c): &Self::F, &(sum, length): &(Mint, Mint)) -> (Mint, Mint) {
        (b * sum + c * length, length)
    }

    fn composition(&(b, c): &Self::F, earlier: &Self::F) -> Self::F {
        (b * earlier.0, b * earlier.1 + c)
    }
}
