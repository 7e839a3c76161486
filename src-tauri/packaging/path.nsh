; Puts the `scientific-agent` command on the user's PATH, and takes it off again.
;
; PowerShell does it, because NSIS cuts strings at 1,024 characters, and a PATH is often longer.
; The registry is read unexpanded, so that entries such as %USERPROFILE%\bin stay as they are.
; The folder goes in by a variable, so that no name can be read as code.

!macro CHANGE_PATH added
  Push $INSTDIR
  System::Call 'kernel32::SetEnvironmentVariable(t "APP_FOLDER", t s)'
  nsExec::Exec `"$SYSDIR\WindowsPowerShell\v1.0\powershell.exe" -NoProfile -NonInteractive -Command "\
    $$ErrorActionPreference = 'Stop'; \
    $$path = (Get-Item HKCU:\Environment).GetValue('Path', '', 'DoNotExpandEnvironmentNames'); \
    $$kept = @($$path.Split(';').Where({ $$_ -and $$_ -ne $$env:APP_FOLDER })); \
    Set-ItemProperty HKCU:\Environment Path (($$kept + @(${added})) -join ';') -Type ExpandString"`
  Pop $0
  ; WM_SETTINGCHANGE to every window, so that new terminals see it.
  SendMessage 0xFFFF 0x1A 0 "STR:Environment" /TIMEOUT=2000
!macroend

!macro NSIS_HOOK_POSTINSTALL
  !insertmacro CHANGE_PATH "$$env:APP_FOLDER"
!macroend

!macro NSIS_HOOK_POSTUNINSTALL
  !insertmacro CHANGE_PATH ""
!macroend
