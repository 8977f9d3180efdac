# shellcheck shell=bash
# Sourced by the packaging scripts.
set -euo pipefail
root=$(cd "$(dirname "${BASH_SOURCE[0]}")/.." && pwd)
version=$(sed -n 's/^const Number = "\(.*\)"$/\1/p' "$root/internal/version/version.go")
summary='Certified equilibria and no-regret learning in n-player games'
scratch=$(mktemp -d)
trap 'rm -rf "$scratch"' EXIT
export root version summary
