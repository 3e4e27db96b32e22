@echo off
rem The command line, run by the Node inside the installed app. Put this folder on the PATH.
setlocal
set NODE_OPTIONS=
set ELECTRON_RUN_AS_NODE=1
set "READLIFT_KEPT_CA_CERTS=%NODE_EXTRA_CA_CERTS%"
"%~dp0..\..\Readlift.exe" "%~dp0..\app.asar.unpacked\out\node\readlift.js" %*
exit /b %ERRORLEVEL%
