# Arguments reach each command through the environment, so that they stay text.
override P := $(value P)
override PROGRAM := $(value PROGRAM)
override SEED := $(value SEED)
override RUNS := $(value RUNS)
override PORT := $(value PORT)
export P PROGRAM SEED RUNS PORT
MAKEFLAGS += --no-print-directory

# Cargo shows its progress on the first build only.
QUIET = $(shell test -x "$${CARGO_TARGET_DIR:-target}/tools/upsolve" && echo --quiet)
UPSOLVE = cargo run $(QUIET) --profile=tools --package=upsolve --
PROBLEM = $${P:+-- "$$P"}
NAMED = "$${P:?name a problem, as in P=n-queens}"
OF_PROGRAM = $${PROGRAM:+--program="$$PROGRAM"}

TOOLS = upsolve upsolve-bundle upsolve-judge
SHIPPED = balanced-brackets chef-and-squares guess-the-number many-a-plus-b minimum-ties n-queens
LINTED = $(addprefix --package=,$(TOOLS) $(SHIPPED) upsolve-bench upsolve-common upsolve-probes upsolve-template)

.PHONY: help new listen run test watch stress bundle copy build self-test lint bench portability

help:
	@sed -n 's/^## /make /p' Makefile

## new P=name                  start a problem from tests/template
new:
	@$(UPSOLVE) new -- $(NAMED)

## listen [PORT=n]             take problems from the Competitive Companion extension
listen:
	@$(UPSOLVE) listen $${PORT:+--port="$$PORT"}

## run P=name                  run a solution on stdin
run:
	@cargo run --quiet --bin=$(NAMED)

## test P=name [PROGRAM=path]  judge a solution, or any executable in its place
## test                        judge every problem and its paste, and test the workspace
test:
	@$(UPSOLVE) test $(OF_PROGRAM) $(PROBLEM) $(if $(P),,; judged=$$?; $(MAKE) self-test && exit $$judged)

## watch P=name                judge on every save
watch:
	@$(UPSOLVE) watch -- $(NAMED)

## stress P=name               find a failing input and shrink it [SEED=n] [RUNS=n] [PROGRAM=path]
stress:
	@$(UPSOLVE) stress $(OF_PROGRAM) $${SEED:+--seed="$$SEED"} $${RUNS:+--runs="$$RUNS"} -- $(NAMED)

## bundle P=name               write one file to paste, target/bundle/<name>.rs
bundle:
	@$(UPSOLVE) bundle -- $(NAMED)

## copy P=name                 bundle, and put the file on the clipboard
copy:
	@$(UPSOLVE) copy -- $(NAMED)

## build [P=name]              build release binaries, target/release/<name>
build:
	@cargo build --release --keep-going $${P:+--bin="$$P"}

## self-test                   test the workspace alone
self-test:
	@cargo test --quiet --profile=tools $(addprefix --package=,$(TOOLS))
	@cargo test --quiet --package=upsolve-probes
	@cargo test --quiet --profile=tools --package=upsolve-common
	@cargo test --quiet --profile=tools --package=upsolve-common --features=portable --test=reader

## lint                        check the project's own code; contest code is left alone
lint:
	cargo fmt --check $(LINTED)
	cargo check $(LINTED)
	cargo clippy --all-targets $(LINTED) -- --deny warnings
	cargo clippy --all-targets --package=upsolve-common --features=portable -- --deny warnings
	cd common/fuzz && cargo fmt --check && cargo clippy -- --deny warnings
	cd tests/bench/contenders && cargo fmt --check -p contender -p peers -p shared && cargo clippy -- --deny warnings

## bench [ROUNDS=n]            race common and the solutions against their peers
bench:
	@cargo run --profile=tools --package=upsolve-bench -- $${ROUNDS:+--rounds="$$ROUNDS"}

## portability                 judge the shipped pastes as built by Rust 1.63, and for Windows
portability:
	@sh tests/portability.sh $(SHIPPED)
