# Compiles this crate, and leaves libdendrank_r.a beside it.
set -eu
cd "$(dirname "$0")"

# R started from a desktop does not have the shell's PATH.
PATH=$PATH:$HOME/.cargo/bin
if ! command -v cargo >/dev/null; then
    echo "dendrank is written in Rust, and cargo was not found. Install it from https://rustup.rs." >&2
    exit 1
fi

profile=${DENDRANK_PROFILE:-release}
target=${CARGO_TARGET_DIR:-target}
[ "$profile" = dev ] && folder=debug || folder=$profile

# Cargo keeps the repository's versions, and adds savvy to them.
cat library/Cargo.lock >Cargo.lock
cargo build --profile "$profile" --target-dir "$target"
ln -f "$target/$folder/libdendrank_r.a" . 2>/dev/null || cp "$target/$folder/libdendrank_r.a" .
