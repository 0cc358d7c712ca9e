# shellcheck shell=bash
# Finds which dependencies are missing, by their Debian package names, and installs them. For run_all.sh.

missing_tools() {
  command -v "${CXX:-c++}" >/dev/null || echo g++
  command -v make >/dev/null || echo make
  command -v cmake >/dev/null || echo cmake
}

# CMake does the looking, so whatever CMAKE_PREFIX_PATH offers counts as present.
missing_libraries() {
  local root=$1 probe=$2/probe cmake_arguments
  read -ra cmake_arguments <<<"${CMAKE_ARGS:-}"
  if ! cmake -S "$root/cmake/probe" -B "$probe" "${cmake_arguments[@]}" >"$probe.log" 2>&1; then
    cat "$probe.log" >&2
    return 2
  fi
  cat "$probe/missing.txt"
  if ! has_chosen_opencl_drivers && ! compgen -G '/etc/OpenCL/vendors/*.icd' >/dev/null; then echo pocl-opencl-icd; fi
}

has_chosen_opencl_drivers() { [[ -n ${OCL_ICD_VENDORS:-}${OCL_ICD_FILENAMES:-} ]]; }

user_agrees() {
  local answer
  { true </dev/tty; } 2>/dev/null || {
    echo "There is no terminal to ask on. Pass --yes to install them." >&2
    return 1
  }
  read -r -p "Install them with sudo apt-get? [y/N] " answer </dev/tty
  [[ $answer == [yY]* ]]
}

install_packages() {
  local assume_yes=$1 as_root=()
  shift
  echo "Missing packages, by their Debian names: $*" >&2
  if ! command -v apt-get >/dev/null; then
    echo "Install them with this system's package manager, or name their folders in CMAKE_PREFIX_PATH." >&2
    return 1
  fi
  if ((EUID != 0)); then
    $assume_yes || user_agrees || return 1
    as_root=(sudo)
  fi
  "${as_root[@]}" apt-get update -qq >&2 &&
    "${as_root[@]}" env DEBIAN_FRONTEND=noninteractive apt-get install -y -qq --no-install-recommends "$@" >&2
}

ensure_packages() {
  local root=$1 build=$2 assume_yes=$3 found packages
  mapfile -t packages < <(missing_tools)
  if ((${#packages[@]} > 0)); then install_packages "$assume_yes" "${packages[@]}" || return 2; fi

  found=$(missing_libraries "$root" "$build") || return 2
  [[ -n $found ]] || return 0
  mapfile -t packages <<<"$found"
  install_packages "$assume_yes" "${packages[@]}" && return 0
  if grep -qvE 'opencl|libtiff|libexif' <<<"$found"; then return 2; fi
  echo "Going on without them, since they are optional." >&2
}

# PoCL supplies the CPU as a device. Whether another driver has one shows only once there is a program to ask it.
ensure_opencl_device() {
  local build=$1 assume_yes=$2 devices
  if has_chosen_opencl_drivers; then return 0; fi
  devices=$("$build/bin/amasia" devices) || return 0
  grep -qE '^ *opencl +none: .*no device' <<<"$devices" || return 0
  install_packages "$assume_yes" pocl-opencl-icd || echo "Going on without it, since it is optional." >&2
}

has_python() {
  python3 -c 'import ensurepip, os, sysconfig; os.stat(sysconfig.get_path("include") + "/Python.h")' 2>/dev/null
}

# Makes BUILD/venv, with what the Python package's build and tests need.
ensure_python() {
  local root=$1 build=$2 assume_yes=$3
  has_python || install_packages "$assume_yes" python3-dev python3-venv || return 2
  [[ -x $build/venv/bin/pip ]] || python3 -m venv "$build/venv" || return 2
  "$build/venv/bin/pip" install --quiet --disable-pip-version-check -r "$root/tests/python/requirements.txt" >&2 || return 2
}
