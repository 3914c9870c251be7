#!/usr/bin/env bash
# An emulated Arm machine, made from Debian's packages under build/arm. Nothing of it is installed on this system.
#
#   machine.sh unpack PACKAGE...   adds Debian's arm64 packages to its root, which is also what a cross build links to
#   machine.sh kernel              builds its kernel, unless that is up to date
#   machine.sh run COMMAND...      boots it, runs the command in this checkout, and ends with the command's status
set -euo pipefail
cd "$(dirname "$0")/../.."
MACHINE=$PWD/build/arm
ROOT=$MACHINE/root
LIBRARIES=usr/lib/aarch64-linux-gnu

# With this system's sources, but with lists of its own, in which nothing is installed.
arm_apt() {
    apt-get -qq -o APT::Architecture=arm64 -o APT::Architectures=arm64 -o APT::Sandbox::User="$(id -un)" \
        -o Dir::State::Lists="$MACHINE/apt/lists" -o Dir::State::Status=/dev/null -o Dir::Cache="$MACHINE/apt" "$@"
}

# What the packages' scripts would have done, and links that a linker outside the root can follow.
configure_root() {
    local link
    ln -sf orterun "$ROOT/usr/bin/mpirun"
    ln -sf gcc "$ROOT/usr/bin/cc"
    ln -sf g++ "$ROOT/usr/bin/c++"
    ln -sf blas/libblas.so.3 lapack/liblapack.so.3 "$ROOT/$LIBRARIES"
    echo 'root:x:0:0::/root:/bin/sh' >"$ROOT/etc/passwd"
    echo '127.0.0.1 localhost arm' >"$ROOT/etc/hosts"
    find "$ROOT/$LIBRARIES" -maxdepth 1 -lname '/*' | while read -r link; do
        ln -sfr "$ROOT$(readlink "$link")" "$link"
    done
}

unpack() {
    local package
    ! grep -qsxF "$*" "$MACHINE/unpacked" || return 0
    mkdir -p "$MACHINE"/apt/{lists,archives}/partial "$ROOT"
    arm_apt update
    arm_apt install -y --download-only --no-install-recommends "$@"
    for package in "$MACHINE"/apt/archives/*.deb; do
        grep -qsxF "${package##*/}" "$MACHINE/unpacked" || dpkg-deb --extract "$package" "$ROOT"
        echo "${package##*/}" >>"$MACHINE/unpacked"
    done
    configure_root
    echo "$*" >>"$MACHINE/unpacked"
}

kernel() {
    local source=$MACHINE/linux archives=(/usr/src/linux-source-*.tar.xz)
    ! cmp -s tests/arm/kernel.config "$MACHINE/kernel.config" || return 0
    mkdir -p "$source"
    tar -xf "${archives[-1]}" -C "$source" --strip-components=1
    local make=(make -s -C "$source" -j "$(nproc)" ARCH=arm64 CROSS_COMPILE=aarch64-linux-gnu-)
    "${make[@]}" KCONFIG_ALLCONFIG="$PWD/tests/arm/kernel.config" allnoconfig
    "${make[@]}" Image
    cp "$source/arch/arm64/boot/Image" tests/arm/kernel.config "$MACHINE"
    rm -rf "$source"
}

# Its processors sign return addresses, and check branch targets. QEMU's own cipher for signing is the quick one.
run() {
    local job
    job=$(mktemp -d "$MACHINE/job.XXXXXX")
    mkdir -p "$ROOT"/{dev,proc,sys,tmp,root} "$ROOT$PWD"
    cp tests/arm/init.sh "$ROOT/init"
    printf '%q ' "$@" >"$job/command"
    qemu-system-aarch64 -machine virt -cpu max,pauth-impdef=on,sve512=on -smp 2 -m 4G -nodefaults -display none -no-reboot \
        -serial stdio -kernel "$MACHINE/Image" \
        -fsdev "local,id=root,path=$ROOT,security_model=none,multidevs=remap" -device virtio-9p-device,fsdev=root,mount_tag=root \
        -fsdev "local,id=checkout,path=$PWD,security_model=none,multidevs=remap" \
        -device virtio-9p-device,fsdev=checkout,mount_tag=checkout \
        -append "loglevel=0 panic=-1 root=root rootfstype=9p rootflags=cache=loose,msize=262144 rw init=/init -- \"$PWD\" \"$job\"" </dev/null
    local status=1
    [ ! -e "$job/status" ] || status=$(<"$job/status")
    rm -r "$job"
    return "$status"
}

"$@"
