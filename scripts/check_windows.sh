#!/usr/bin/env bash
# Runs scripts/main_jobs.py against the wheel on Windows' Python, under Wine. Keeps what it sets up in FOLDER.
# Needs uv, micromamba, and Debian's wine, wine64 and gcc-mingw-w64-x86-64-win32.
#   scripts/check_windows.sh FOLDER [JOB...]
set -euo pipefail
folder=$(realpath -m "${1:?Name a folder to work in.}")
shift
cd "$(dirname "$0")/.."
python=$folder/python
export WINEPREFIX=$folder/wine WINEDEBUG=-all WINEPATH="Z:$python;Z:$python/Library/bin"
# Wine's own C runtime lacks functions that numpy calls. The other two would offer to download .NET and a browser.
export WINEDLLOVERRIDES='ucrtbase=n;mscoree=;mshtml='

[ -d "$python" ] || micromamba create --quiet --yes --prefix "$python" --platform win-64 -c conda-forge python=3.12
if [ ! -f "$python/bcryptprimitives.dll" ]; then
  # Wine 8 cannot answer the platform module's queries through _wmi, and lacks a library that pydantic loads.
  rm -f "$python/DLLs/_wmi.pyd"
  WINEDLLOVERRIDES='mscoree=;mshtml=' wine winecfg -v win10
  x86_64-w64-mingw32-gcc -shared -o "$python/bcryptprimitives.dll" -x c - -ladvapi32 <<'C'
unsigned char SystemFunction036(void *, unsigned long);
__declspec(dllexport) int ProcessPrng(void *bytes, unsigned long long size) { return SystemFunction036(bytes, size); }
C
fi

uv build --quiet --wheel --out-dir "$folder/dist"
uv pip install --quiet --python-platform x86_64-pc-windows-msvc --python-version 3.12 --only-binary :all: \
  --target "$python/Lib/site-packages" --reinstall-package oddhand "$folder"/dist/*.whl httpx
# Python under Wine needs pipes, not files, for its standard streams.
true | wine "$python/python.exe" -u -m scripts.main_jobs "$@" 2>&1 | cat
