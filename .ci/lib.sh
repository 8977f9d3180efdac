# shellcheck shell=bash
# Sourced by every step: strict mode, the repository as working directory, and installers.
set -euo pipefail
cd "$(dirname "${BASH_SOURCE[0]}")/.."

tools=${HINDSIGHT_CI_TOOLS:-${XDG_CACHE_HOME:-$HOME/.cache}/hindsight/ci}
mkdir -p "$tools"
PATH=$PATH:$tools/bin

as_root() {
	if ((EUID == 0)); then "$@"; else sudo "$@"; fi
}

# need_apt PACKAGE... installs the Debian packages that are missing.
need_apt() {
	if [[ $(dpkg-query -W -f '${db:Status-Status}\n' "$@" 2>/dev/null | grep -cx installed) != "$#" ]]; then
		as_root apt-get update -qq
		as_root env DEBIAN_FRONTEND=noninteractive apt-get install -qq --no-install-recommends "$@" >/dev/null
	fi
}

# need_python puts the peers' Python, with its test tools and linters, first on PATH.
need_python() {
	local prefix=${HINDSIGHT_CI_PYTHON:-$tools/python}
	if [[ ! -x $prefix/bin/mypy ]]; then
		micromamba create -qy -p "$prefix" -f bench/peers/environment.yml
		micromamba install -qy -p "$prefix" -c conda-forge ruff mypy pytest pandas pyarrow pip setuptools wheel
	fi
	PATH=$prefix/bin:$PATH
}

# fenced LANGUAGE FILE prints a Markdown file's code blocks in that language.
fenced() {
	awk -v opening="\`\`\`$1" '$0 == "```" { inside = 0 } inside; $0 == opening { inside = 1 }' "$2"
}
