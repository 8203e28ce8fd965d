@echo off
rem Runs the tests on Windows. Arguments go to pytest.
setlocal
call "%~dp0packaging\prepare.cmd" [dev]
if errorlevel 1 exit /b 1
cd /d "%~dp0"
.venv\Scripts\python.exe -m pytest --numprocesses auto --maxprocesses 4 --dist worksteal %*
