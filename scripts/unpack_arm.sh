#!/bin/sh
# Usage: unpack_arm.sh FOLDER PACKAGE...
# Unpacks Debian's arm64 packages into a folder. The system's own architectures stay as they are.
set -eu

mkdir -p "$1/lists/partial"
cd "$1"
shift
options="-qq -o APT::Architecture=arm64 -o APT::Architectures=arm64 -o APT::Sandbox::User=$(id -un)
         -o Dir::State::Lists=$PWD/lists -o Dir::Cache=$PWD/lists -o Dir::State::Status=/dev/null"
# shellcheck disable=SC2086 # one word an option
apt-get $options update && apt-get $options download "$@"
for package in ./*.deb; do
    dpkg-deb --extract "$package" .
done
