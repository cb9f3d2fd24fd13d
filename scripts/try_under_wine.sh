#!/usr/bin/env bash
# Runs the Windows build under Wine as a user would, and leaves figure.png and window.png to look at.
#
# Usage: xvfb-run -s '-screen 0 1400x900x24' scripts/try_under_wine.sh SCRATCH [WHEEL]
#
# Without WHEEL it builds one. Windows' Python and the Wine prefix stay in SCRATCH for the next run.
# It needs uv, micromamba and Debian's wine, wine64, gcc-mingw-w64-x86-64-win32, xvfb, xdotool and
# imagemagick.
set -euo pipefail
: "${DISPLAY:?there must be an X display for the window}"
project=$(realpath "$(dirname "$0")/..")
scratch=$(realpath -m "${1:?give a scratch folder}")
wheel=${2:+$(realpath "$2")}
mkdir -p "$scratch"
cd "$scratch"

export LC_ALL=C.UTF-8 WINEPREFIX=$scratch/prefix WINEARCH=win64 WINEDEBUG=-all
# No offers to download Mono or Gecko, no entries in the host's menu, and no debugger to wait on.
export WINEDLLOVERRIDES='mscoree=;mshtml=;winemenubuilder.exe=d;winedbg.exe=d;ucrtbase=n,b;mscms=n,b'
version=3.12
packages=python/Lib/site-packages
# The program, its plugins and its temporary files all lie under a name outside the code page.
user="$WINEPREFIX/drive_c/users/Łukasz Ż"

step() { printf '\n== %s\n' "$1"; }
# Under Wine, Python takes pipes for its streams, but not files.
windows() { true | wine "$@" 2>&1 | cat; }
workbench() { windows "$user/program/Scripts/pattern-workbench.exe" "$@"; }
expect() { tee output.txt; grep -q "$1" output.txt; }
compile_dll() { x86_64-w64-mingw32-gcc -shared -o "$1" -x c - -ladvapi32; }
empty_functions() { xargs printf 'void *%s(void) { return 0; }\n'; }

step "Python and the dependencies"
if [ -z "$wheel" ]; then
    uv build --quiet --wheel --clear --out-dir dist "$project"
    wheel=$(realpath dist/*.whl)
fi
if [ ! -e python/python.exe ]; then
    micromamba create --quiet --yes --prefix "$scratch/python" --platform win-64 \
        --channel conda-forge "python=$version"
fi
# Wine would confuse lib with Lib, and lacks what _wmi and CopyFile2 call.
rm -rf python/lib python/DLLs/_wmi.pyd
sed -i 's/hasattr(_winapi, "CopyFile2")/False/' python/Lib/shutil.py
target=(--quiet --python-platform windows --python-version "$version" --only-binary :all:)
echo "$wheel" | uv pip compile "${target[@]}" --no-emit-package pattern-workbench - -o needs.txt
uv pip install "${target[@]}" --link-mode copy --target $packages -r needs.txt
# With these, pip builds the example plugin without a network.
[ -d wheels ] || uv tool run --quiet pip download --quiet --dest wheels hatchling

step "Wine"
trap 'wineserver --kill' EXIT
mkdir -p "$WINEPREFIX"
wineserver --kill || true
wineserver --wait
wineserver --persistent
# Started here, Wine's services inherit no pipe that a later command would wait on.
wine wineboot < /dev/null &> /dev/null
if [ ! -e prepared ]; then
    windows winecfg -v win10
    # Windows has these three libraries. Wine 8 lacks them, or functions in them that Qt imports.
    system=$WINEPREFIX/drive_c/windows/system32
    compile_dll "$system/bcryptprimitives.dll" <<< '
        unsigned char SystemFunction036(void *, unsigned long);
        int ProcessPrng(void *bytes, unsigned long long n) { return SystemFunction036(bytes, n); }'
    x86_64-w64-mingw32-objdump -p $packages/PySide6/Qt6Core.dll | grep -oE '\b(ucnv|UCNV)_\w+' |
        sort -u | empty_functions | compile_dll "$system/icuuc.dll"
    echo OpenColorProfileW CloseColorProfile GetColorProfileFromHandle WcsCreateIccProfile |
        empty_functions | compile_dll python/mscms.dll
    touch prepared
fi

step "Install"
rm -rf "$user" figure.png window.png
mkdir -p "$user/temp"
home='C:\users\Łukasz Ż'
WINEPATH="$(winepath -w python);$(winepath -w python/Library/bin)"
unset "${!PIP_@}"
export WINEPATH PATTERN_WORKBENCH_HOME=$home\\data PYTHONIOENCODING=utf-8
export PIP_NO_INDEX=1 PIP_FIND_LINKS=file:///Z:${scratch// /%20}/wheels
windows reg add 'HKCU\Environment' /v TEMP /d "$home\\temp" /f > /dev/null
windows python/python.exe -m venv --without-pip --system-site-packages "$home\\program"
windows "$user/program/Scripts/python.exe" -m pip install --quiet --no-deps "Z:$wheel"
cp "$project"/resources/*/samples/penguins.csv "$project/tests/project/version-1.pwb" "$user"
table=$home\\penguins.csv

step "Commands"
workbench compare "$table" --target species -m lda -m svm | expect "lowest test error"
workbench predict "$table" "$table" --target species -m lda -o predicted.csv
grep -q Gentoo predicted.csv
workbench export "$table" --target species -m best:effort=quick -o model.onnx
test -s model.onnx

step "A figure"
workbench plot "$table" --target species -m lda -m knn -o figure.png
test -s figure.png

step "A plugin"
workbench plugins install "Z:$project/plugins/example" | tail -n 5 | expect 'with .*logistic'
workbench compare "$table" --target species -m logistic -m tree --time-limit 5
workbench plugins remove pattern-workbench-example

step "The desktop, and the window that a project opens in"
workbench desktop
find "$WINEPREFIX/drive_c/users" -name 'Pattern Workbench.lnk' | expect 'Start Menu'
# Windows looks for associations among the user's classes too. Wine reads only the machine's.
for key in .pwb PatternWorkbench.Project; do
    windows reg copy "HKCU\\Software\\Classes\\$key" "HKLM\\Software\\Classes\\$key" /s /f
done
wine start "$home\\version-1.pwb" < /dev/null &> /dev/null
timeout 120 xdotool search --sync --onlyvisible --name 'version-1.*Pattern Workbench'
# Nothing outside the window tells when its workers have drawn.
sleep 20
import -window root window.png
workbench desktop --remove
find "$WINEPREFIX/drive_c/users" -name 'Pattern Workbench.lnk' | wc -l | expect '^0$'

step "All ran. Look at $scratch/figure.png and $scratch/window.png"
