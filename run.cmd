@echo off
rem Runs castviewer from this checkout on Windows, with the same arguments as the `castviewer` command.
call "%~dp0packaging\prepare.cmd"
if errorlevel 1 exit /b 1
"%~dp0.venv\Scripts\python.exe" -m castviewer %*
