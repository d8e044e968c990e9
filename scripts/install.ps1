# Downloads da-mcp, verifies it and puts it in %LOCALAPPDATA%\Programs\da-mcp, or in DA_MCP_INSTALL_DIR.
& {
    $ErrorActionPreference = 'Stop'
    # The progress bar of Windows PowerShell slows a download many times over.
    $ProgressPreference = 'SilentlyContinue'

    # Each release carries a copy of this script with its own repository's address here.
    $downloads = if ($env:DA_MCP_DOWNLOAD_URL) { $env:DA_MCP_DOWNLOAD_URL } else { '@DOWNLOADS@' }
    if ($downloads -notmatch '^(https://|http://127\.0\.0\.1:\d+/)') {
        throw "Use the install.ps1 of a release, or set DA_MCP_DOWNLOAD_URL to the HTTPS address of a release's files."
    }
    $folder = if ($env:DA_MCP_INSTALL_DIR) { $env:DA_MCP_INSTALL_DIR } else { Join-Path $env:LOCALAPPDATA 'Programs\da-mcp' }
    $asset = 'da-mcp-win32-x64.exe'
    $target = Join-Path $folder 'da-mcp.exe'
    $staged = Join-Path $folder ".da-mcp.exe.upgrade-$([guid]::NewGuid())"
    [IO.Directory]::CreateDirectory($folder) | Out-Null

    try {
        Write-Host "Downloading $downloads/$asset"
        $web = New-Object Net.WebClient
        $web.DownloadFile("$downloads/$asset", $staged)
        $actual = (Get-FileHash -Algorithm SHA256 -LiteralPath $staged).Hash
        if ($web.DownloadString("$downloads/SHA256SUMS") -notmatch "(?m)^$actual [ *]$([regex]::Escape($asset))\s*$") {
            throw 'The checksum is missing or wrong, so nothing was installed.'
        }
        # A running exe can be renamed, but not replaced. The next upgrade clears the old one away.
        if (Test-Path -LiteralPath $target) { [IO.File]::Move($target, "$staged.old") }
        try { [IO.File]::Move($staged, $target) }
        catch {
            if (Test-Path -LiteralPath "$staged.old") { [IO.File]::Move("$staged.old", $target) }
            throw
        }
        Remove-Item -LiteralPath "$staged.old" -Force -ErrorAction SilentlyContinue
    }
    finally {
        Remove-Item -LiteralPath $staged -Force -ErrorAction SilentlyContinue
    }
    Write-Host "Installed $target. Connect a client with: & `"$target`" install"
}
