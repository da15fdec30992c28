#!/bin/sh
# Runs a command that sees the files of "$OPENCL_TEST_OVERLAY" laid over /usr. Other processes do not.
#
# That is how the tests run on drivers from a later Debian, which need its C library.
set -eu
# Without cargo, the tests build nothing, which would be linked with that C library.
unset CARGO
exec unshare --map-root-user --mount sh -euc '
    cd "$OPENCL_TEST_OVERLAY"
    mount -t overlay -o lowerdir=usr:/usr overlay /usr
    cd "$OLDPWD"
    exec "$@"
' overlay "$@"
