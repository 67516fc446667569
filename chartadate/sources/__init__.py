"""Where the bytes come from: folders, ZIPs and downloads."""
