@echo off
rem Called by run.cmd and test.cmd: installs this checkout into .venv, with the extras in its argument.
setlocal
cd /d "%~dp0.."
for %%v in (3.13 3.12 3.11) do if not exist .venv\Scripts\python.exe py -%%v -m venv .venv >nul 2>&1
if not exist .venv\Scripts\python.exe python -m venv .venv
if not exist .venv\Scripts\python.exe (
    echo castviewer needs Python 3.11, 3.12 or 3.13. 1>&2
    exit /b 1
)
copy /y /b pyproject.toml+constraints.txt .venv\wanted >nul
.venv\Scripts\python.exe -c "import filecmp, sys; sys.exit(not filecmp.cmp(*sys.argv[1:], False))" .venv\wanted ".venv\installed%~1" 2>nul
if not errorlevel 1 exit /b 0
echo Installing castviewer's libraries into .venv 1>&2
.venv\Scripts\python.exe -m pip install --quiet --constraint constraints.txt --editable ".%~1" 1>&2
if errorlevel 1 exit /b 1
copy /y /b .venv\wanted ".venv\installed%~1" >nul
exit /b 0
