# The command warns of those among these that it does not take.
export UPSOLVE_MAKE_VARIABLES := $(foreach name,$(.VARIABLES),$(if $(findstring command line,$(origin $(name))),$(name)))
# Arguments reach each command through the environment, so that they stay text.
ARGUMENTS = P JUDGE FROM CASE PROGRAM BRUTE GEN SEED RUNS PORT FORCE JUDGE_RUSTC ROUNDS ONLY CHANGED OPEN SEEDS JOBS AGAINST LARGEST SHAPE NOTE PARAMS BY JSON RUN
$(foreach name,$(ARGUMENTS),$(eval override $(name) := $$(value $(name))))
$(foreach name,$(ARGUMENTS),$(if $($(name)),$(eval export $(name)),$(eval unexport $(name))))
MAKEFLAGS += --no-print-directory
# Trying the built-in rules on each source file would add 80 ms to every command.
.SUFFIXES:

TARGET := $(or $(value CARGO_TARGET_DIR),target)
SPACE := $(subst ,, )
TOOL := $(subst $(SPACE),\ ,$(TARGET))/tools/upsolve
UPSOLVE = exec $(TOOL)
NAMED = -- "$${P:?name a problem, as in P=n-queens}"
MAYBE_NAMED = $${P:+-- "$$P"}
# $(call flag,seed,SEED) is --seed="$SEED", if that is set; $(call switch,force,FORCE) is --force.
flag = $${$2:+--$1="$$$2"}
switch = $(if $(filter on,$(call state,$2)),--$1)
# $(call state,FORCE) is on, off or, if that is not set, nothing.
state = $(if $(word 2,$($1))$(filter-out $(YES) $(NO),$($1)),$(error $1=$($1) is neither on nor off: write $1=1 or $1=0),$(if $(filter $(YES),$($1)),on,$(if $($1),off)))
YES := 1 y Y yes Yes YES true True TRUE on On ON
NO := 0 n N no No NO false False FALSE off Off OFF
# For the targets that do not call the command: $(call takes,ROUNDS ONLY) warns of other variables.
takes = $(foreach name,$(filter-out $1 CARGO% RUST% CHECK_EXAMPLES TOOL,$(UPSOLVE_MAKE_VARIABLES)),$(warning warning: `make $@` does not take $(name)=$(if $1,; it takes $1)))

TOOLS = upsolve upsolve-bundle upsolve-draft upsolve-driver upsolve-format upsolve-judge upsolve-judging upsolve-system upsolve-workspace
SHIPPED = balanced-brackets chef-and-squares fence-painting guess-the-number many-a-plus-b minimum-ties n-queens shortest-tour
# The examples and the template are the user's to edit or delete, so only CHECK_EXAMPLES=1 checks them.
EXAMPLES = $(if $(CHECK_EXAMPLES),$(SHIPPED) range-affine-range-sum upsolve-template)
LINTED = $(addprefix --package=,$(TOOLS) $(EXAMPLES) upsolve-bench upsolve-common upsolve-placeholder upsolve-probes)
TESTED = $(addprefix --package=,$(TOOLS) upsolve-probes)
SELF_TEST = MAKEFLAGS= sh tests/self-test.sh
COMMANDS = warm-up new listen draft import list run test debug watch stress shrink gen score runs bundle copy submit build clean

.PHONY: help $(COMMANDS) self-test print-tested lint bench portability

help:
	@sed -n 's/^## /make /p' Makefile

# The command is built again only when its own sources change, so it is still there to explain a
# manifest or a lock file that Cargo refuses.
TOOL_FOLDERS = $(addprefix tests/,bundle cli draft driver format judge judging system workspace)
$(TOOL): Cargo.toml $(wildcard $(foreach file,Cargo.toml src/*.rs src/*/*.rs src/*/*/*.rs,$(TOOL_FOLDERS:=/$(file))))
	@cargo build --profile=tools --package=upsolve --target-dir='$(TARGET)' && touch $(TOOL)

$(COMMANDS): $(TOOL)

## warm-up          build what a first problem would wait for [JUDGE=atcoder]
warm-up:
	@$(UPSOLVE) warm-up $(call flag,judge,JUDGE)

## new P=name       start a problem from tests/template [JUDGE=cses] [FROM=other]
new:
	@$(UPSOLVE) new $(call flag,judge,JUDGE) $(call flag,from,FROM) $(NAMED)

## listen           take problems from the Competitive Companion extension [OPEN="code -r"] [PORT=n]
listen:
	@$(UPSOLVE) listen $(call flag,port,PORT) $(call flag,open,OPEN)

## draft            write the format and the reading code from a copied statement [P=name] [FROM=file]
draft:
	@$(UPSOLVE) draft $(call flag,from,FROM) $(MAYBE_NAMED)

## import FROM=path take official tests, or a heuristic contest's tools, from a folder or a zip file [P=name]
import:
	@$(UPSOLVE) import --from="$${FROM:?name a folder or a zip file, as in FROM=tests.zip}" $(MAYBE_NAMED)

## list             list the problems [ONLY=text]
list:
	@$(UPSOLVE) list $(call flag,only,ONLY)

## run P=name       run a solution on stdin
run:
	@$(UPSOLVE) run $(NAMED)

## test P=name      judge a solution; CASE=text shows cases whole [PROGRAM=path]
## test ONLY=text   judge the matching problems and their bundles; CHANGED=1, those that changed
## test             judge every problem and its bundle, and test the workspace if it has changed
test:
	@$(if $(P)$(CASE)$(PROGRAM)$(ONLY)$(call switch,changed,CHANGED),$(TEST_SOME),$(TEST_ALL))
TEST_SOME = $(UPSOLVE) test $(call flag,case,CASE) $(call flag,program,PROGRAM) $(call flag,only,ONLY) $(call switch,changed,CHANGED) $(MAYBE_NAMED)
TEST_ALL = $(TOOL) test; judged=$$?; $(SELF_TEST) $(if $(CHECK_EXAMPLES),,--if-changed) $(TESTED) && exit $$judged

## debug P=name     open gdb or lldb on a case [CASE=text]
debug:
	@$(UPSOLVE) debug $(call flag,case,CASE) $(NAMED)

## watch P=name     judge on every save
watch:
	@$(UPSOLVE) watch $(NAMED)

## stress P=name    find a small failing input [BRUTE=path] [GEN=path] [SEED=n] [RUNS=n] [LARGEST=0] [PROGRAM=path]
stress:
	@$(UPSOLVE) stress $(call flag,program,PROGRAM) $(call flag,brute,BRUTE) $(call flag,gen,GEN) $(call flag,seed,SEED) $(call flag,runs,RUNS) $(addprefix --largest=,$(call state,LARGEST)) $(NAMED)

## shrink P=name    save a smaller form of a failing case [CASE=text] [BRUTE=path] [PROGRAM=path]
shrink:
	@$(UPSOLVE) shrink $(call flag,case,CASE) $(call flag,brute,BRUTE) $(call flag,program,PROGRAM) $(NAMED)

## gen P=name       print one generated input [SEED=n] [SHAPE=highest] [GEN=path]
gen:
	@$(UPSOLVE) gen $(call flag,seed,SEED) $(call flag,shape,SHAPE) $(call flag,gen,GEN) $(NAMED)

## score P=name     score a heuristic solution, and compare runs [SEEDS=0-99] [JOBS=n] [AGAINST=n] [PROGRAM=path]
## score P=name     label, tune and group [NOTE=text] [PARAMS="A=1,2 B=3"] [BY=name] [JSON=1]
score:
	@$(UPSOLVE) score $(call flag,seeds,SEEDS) $(call flag,jobs,JOBS) $(call flag,program,PROGRAM) $(call flag,note,NOTE) $(call flag,params,PARAMS) $(REPORTING) $(NAMED)
REPORTING = $(call flag,against,AGAINST) $(call flag,by,BY) $(call switch,json,JSON)

## runs P=name      list those runs, or report on one [RUN=n] [AGAINST=n] [BY=name] [SEEDS=n] [JSON=1]
runs:
	@$(UPSOLVE) runs $(call flag,run,RUN) $(call flag,seeds,SEEDS) $(REPORTING) $(NAMED)

## bundle P=name    write one file to paste, target/bundle/<name>.rs [FORCE=1] [JUDGE_RUSTC=path]
bundle:
	@$(UPSOLVE) bundle $(call switch,force,FORCE) $(NAMED)

## copy P=name      run the largest inputs, bundle, and put the file on the clipboard [LARGEST=0]
copy:
	@$(UPSOLVE) copy $(SENDING) $(NAMED)
SENDING = $(call switch,force,FORCE) $(addprefix --largest=,$(call state,LARGEST))

## submit P=name    copy and open the submit page, or submit by the judge's submit-with [PORT=n]
submit:
	@$(UPSOLVE) submit $(SENDING) $(call flag,port,PORT) $(NAMED)

## build [P=name]   build release binaries, target/release/<name>
build:
	@$(UPSOLVE) build $(MAYBE_NAMED)

## clean            free the disk of what was built for problems, and keep the tools
clean:
	@$(UPSOLVE) clean

## self-test        test the workspace alone
self-test:
	@$(SELF_TEST) $(TESTED)$(call takes,)

# For `.ci/run`: other packages would have Cargo build the dependencies again, with other features.
print-tested:
	@echo $(TESTED)

## lint             check the project's own code; contest code is left alone
lint:
	cargo fmt --check $(LINTED)$(call takes,)
	cargo check $(LINTED)
	cargo clippy --all-targets $(LINTED) -- --deny warnings
	cargo clippy --all-targets --package=upsolve-common --features=portable -- --deny warnings
	cd common/fuzz && cargo fmt --check && cargo clippy -- --deny warnings
	cd tests/bench/contenders && cargo fmt --check -p contender -p peers -p shared && cargo clippy -- --deny warnings

## bench            race common and the solutions against their peers [ROUNDS=n] [ONLY=workload]
bench:
	@cargo run --profile=tools --package=upsolve-bench -- $(call flag,rounds,ROUNDS) $(call flag,only,ONLY)$(call takes,ROUNDS ONLY)

## portability      judge the shipped bundles as built by Rust 1.63, and for Windows
portability:
	@sh tests/portability.sh $(SHIPPED)$(call takes,OLD_RUSTC)
