@echo off
rem Double-click to open Hybor's menu. The first run installs it in the .launcher folder, beside this file.
setlocal
pushd "%~dp0"
if not exist pyproject.toml goto zipped
if exist .launcher\ready goto run

set "PYTHON=py -3"
%PYTHON% -c "import sys; sys.exit(sys.version_info < (3, 11))" >nul 2>&1 || set "PYTHON=python"
%PYTHON% -c "import sys; sys.exit(sys.version_info < (3, 11))" >nul 2>&1 || goto no_python
echo Installing Hybor, once. / Installation de Hybor, une seule fois.
%PYTHON% -m venv --clear .launcher || goto failed
.launcher\Scripts\python.exe -m pip install --disable-pip-version-check . || goto failed
type nul > .launcher\ready

:run
.launcher\Scripts\python.exe -m hybor_cli %* || goto failed
exit /b 0

:zipped
echo Extract the whole ZIP first. / Extrayez d'abord tout le ZIP.
goto failed

:no_python
echo Install Python 3.11 or later. / Installez Python 3.11 ou plus : https://www.python.org/downloads/

:failed
pause
exit /b 1
