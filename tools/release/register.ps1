# Gives this user a Start menu entry for the Starlens in this folder, and makes it open starlens:// links.
param([switch]$Remove)
$ErrorActionPreference = 'Stop'

[string]$launcher = Join-Path $PSScriptRoot 'starlensw.exe'
[string]$scheme = 'HKCU:\Software\Classes\starlens'
[string]$entry = Join-Path ([Environment]::GetFolderPath('Programs')) 'Starlens.lnk'

if ($Remove) {
    Remove-Item -LiteralPath $scheme, $entry -Recurse -ErrorAction SilentlyContinue
    return
}
New-Item -Path "$scheme\shell\open\command" -Force | Out-Null
Set-ItemProperty -Path $scheme -Name '(default)' -Value 'URL:Starlens view'
Set-ItemProperty -Path $scheme -Name 'URL Protocol' -Value ''
# After `--`, no part of a link can be taken for an option.
Set-ItemProperty -Path "$scheme\shell\open\command" -Name '(default)' -Value "`"$launcher`" -- `"%1`""

[object]$shortcut = (New-Object -ComObject WScript.Shell).CreateShortcut($entry)
$shortcut.TargetPath = $launcher
$shortcut.Save()
