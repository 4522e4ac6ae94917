//! The notation, and what is read, generated and shrunk by it.

mod generating;
mod notation;
mod reading;
mod shrinking;

use input_format::{Format, Plan};

/// Between them, these use every part of the notation.
const FORMATS: [&str; 21] = [
    "t=1..50\nt times:\n  n=1..300\n  a[n]=-1e9..1e9\nsum n <= 300",
    "n=2..200\nn-1 times: u,v=1..n tree",
    "n=2..200\np[n-1]=1..i",
    "n=1..60 m=0..min(200,n*(n-1)/2)\nm times: u,v=1..n w=1..1e9 simple",
    "n=2..60 m=n-1..min(200,n*(n-1)/2)\nm times: u,v=1..n simple connected",
    "n=2..60 m=1..200\nm times: u,v=1..n dag",
    "n=1..200 q=1..200\na[n]={-1,1}\nq times: 1 p=1..n x=0..9 | 2 l=1..n r=l..n",
    "t=1..20\nt times: s[1..200]=\"()\"\nsum len(s) <= 200",
    "h=1..20 w=1..20\nh times: s[w]=\".#\"",
    "n=1..200\np[n]=1..n distinct",
    "n=1..200\na[n]=1..1e18 distinct sorted",
    "n=1..100\nn times: x,y=-20..20 distinct",
    "n=1..200 k=1..1000\na[n]=0..100 where sum(a) <= k",
    "n=2..200 where n % 2 == 0\ns[n]=\"01\" where count(s,\"1\") >= 1",
    "t=1..9\nt times:\n  n=1..40 m=1..40\n  n times: a[m]=0..9\nsum n*m <= 200",
    "n=2..99 c=\"LR\"\nn times: ADD u,v=1..n where u != v | ASK x=1..n",
    "n=2..200\np[n]=permutation where p[i] != i",
    "n=1..200\na[n]=1..1e9 where a[i] < a[i+1]\nb[n]=0..a[i]",
    "n=1..200\na[n]=a[i-1]+1..1e6",
    "n=1..200\nn times: t=1..1e9 x=1..n where t > t[i-1]",
    "n=1..200\ns[n]=\"a-c\" where s[i] != s[i-1]",
];

fn parsed(source: &str) -> Format {
    Format::parse(source).unwrap_or_else(|error| panic!("{error}\n{source}"))
}

fn small(seed: u64) -> Plan {
    Plan::Small {
        sizes: 2 + seed as u32 % 20,
        tests: 1 + seed as u32 % 5,
        value_bits: [0, 20, 125][seed as usize % 3],
    }
}

fn numbers(text: &[u8]) -> Vec<i128> {
    str::from_utf8(text).unwrap().split_whitespace().map(|token| token.parse().unwrap()).collect()
}
